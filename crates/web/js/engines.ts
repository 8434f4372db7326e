// Finds WebGPU. Which engine a query goes to is decided in the module.

import * as check from "./check.js";
import type { Module } from "./module.js";
import type { Adapter, Engine, QueryName } from "./types.js";
import type { Gpu, Route } from "./wasm/snappick.js";

interface WebGpu {
  requestAdapter(options: object): Promise<{
    info?: { vendor: string; architecture: string; description: string; isFallbackAdapter?: boolean };
    isFallbackAdapter?: boolean;
  } | null>;
}

async function findAdapter(): Promise<Adapter | null> {
  const webGpu = (globalThis as { navigator?: { gpu?: WebGpu } }).navigator?.gpu;
  const adapter = await webGpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return null;
  const { info } = adapter;
  return {
    name: info?.description || `${info?.vendor ?? ""} ${info?.architecture ?? ""}`.trim() || "unnamed",
    software: info?.isFallbackAdapter ?? adapter.isFallbackAdapter ?? false,
  };
}

export class Engines {
  private constructor(readonly opened: { gpu: Gpu; adapter: Adapter } | null) {}

  static async open({ Gpu }: Module, choice: Engine | "auto"): Promise<Engines> {
    if (!Gpu && choice === "gpu") throw new Error('snappick/slim has no GPU engine; import the picker from "snappick"');
    try {
      const adapter = Gpu && choice !== "cpu" ? await findAdapter() : null;
      if (Gpu && adapter) return new Engines({ gpu: await Gpu.open(choice), adapter });
    } catch (error) {
      if (choice === "gpu") throw error;
    }
    if (choice === "gpu") throw new Error('there is no WebGPU adapter here; use the engine "auto" or "cpu"');
    return new Engines(null);
  }

  /** An engine that was asked for by name stays, and fails, when its device is lost. */
  get usable() {
    return this.opened?.gpu.usable ? this.opened : null;
  }

  for(query: QueryName): Engine {
    return this.opened?.gpu.takes(query) ? "gpu" : "cpu";
  }

  /** The way to the GPU, if a query goes there. `engine` is its option of that name. */
  route(query: QueryName, engine: unknown): Route | undefined {
    const chosen = engine == null ? this.for(query) : check.oneOf(engine, "engine", ["gpu", "cpu"]);
    if (chosen === "cpu") return undefined;
    if (!this.opened) throw new Error('this picker has no WebGPU device; leave `engine` out, or use "cpu"');
    return this.opened.gpu.route(engine != null);
  }
}
