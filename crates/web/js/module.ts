// Fetches and starts a WebAssembly module, once for each thread.

import type { PickerOptions } from "./types.js";
import type * as Glue from "./wasm/snappick.js";

interface Node {
  process?: { getBuiltinModule?(name: "node:fs/promises"): { readFile(url: URL): Promise<Uint8Array> } };
}

/** The classes of a module. The slim one lacks those for files and the GPU, and the calls of `World` for models. */
type Classes = Pick<typeof Glue, "World" | "SnapRequest"> & Partial<Pick<typeof Glue, "Gpu" | "Loading" | "Stream">>;

export interface Module extends Classes {
  /** Puts the stack pointer back, and says whether a call had left it elsewhere by stopping halfway. */
  resetStack(): boolean;
}

export type Starter = (wasm: PickerOptions["wasm"]) => Promise<Module>;

/** @param ownUrl Where the module lies, unless the user gives it. */
export function starter(init: typeof Glue.default, classes: Classes, ownUrl: () => URL): Starter {
  let started: Promise<Module> | undefined;

  async function start(source: NonNullable<PickerOptions["wasm"]>): Promise<Module> {
    // Node cannot fetch a file, and an `import` of its file system would upset bundlers.
    const isFile = source instanceof URL && source.protocol === "file:";
    const files = isFile ? (globalThis as Node).process?.getBuiltinModule?.("node:fs/promises") : undefined;
    const exports = await init({ module_or_path: (files ? await files.readFile(source as URL) : source) as Glue.InitInput });
    const stack = (exports as unknown as { __stack_pointer: WebAssembly.Global }).__stack_pointer;
    const top: number = stack.value;
    const resetStack = () => {
      const wasLeft = stack.value !== top;
      stack.value = top;
      return wasLeft;
    };
    return { ...classes, resetStack };
  }

  return (wasm) =>
    (started ??= start(wasm ?? ownUrl()).catch((cause) => {
      started = undefined;
      const reason = String((cause as Error)?.message ?? cause).split("\n")[0];
      throw new Error(`the WebAssembly module did not load (${reason}); give its URL or bytes as \`wasm\``, { cause });
    }));
}
