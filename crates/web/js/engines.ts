// Opens WebGPU, and chooses an engine for each query.

import type { Adapter, Engine, QueryName } from "./types.js";
import { Gpu } from "./wasm/snappick.js";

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
  private constructor(
    readonly choice: Engine | "auto",
    readonly opened: { gpu: Gpu; adapter: Adapter } | null,
  ) {}

  static async open(choice: Engine | "auto"): Promise<Engines> {
    try {
      const adapter = choice === "cpu" ? null : await findAdapter();
      if (adapter) return new Engines(choice, { gpu: await Gpu.open(), adapter });
    } catch (error) {
      if (choice === "gpu") throw error;
    }
    if (choice === "gpu") throw new Error('there is no WebGPU adapter here; use the engine "auto" or "cpu"');
    return new Engines(choice, null);
  }

  /** An engine that was asked for by name stays, and fails, when its device is lost. */
  get usable() {
    return this.choice === "auto" && this.opened?.gpu.lost ? null : this.opened;
  }

  /**
   * One cursor takes the CPU microseconds, and any readback takes a millisecond or more. A few
   * hundred cursors are worth a readback from hardware, and a whole picture is worth any adapter.
   */
  for(query: QueryName): Engine {
    if (query === "drill") return "cpu";
    if (this.choice !== "auto") return this.choice;
    if (query === "pick" || query === "snap") return "cpu";
    const adapter = this.usable?.adapter;
    return adapter && (query === "select" || !adapter.software) ? "gpu" : "cpu";
  }
}
