// Fetches and starts the WebAssembly module, once for each thread.

import type { PickerOptions } from "./types.js";
import init, { type InitInput } from "./wasm/snappick.js";

interface Node {
  process?: { getBuiltinModule?(name: "node:fs/promises"): { readFile(url: URL): Promise<Uint8Array> } };
}

let started: Promise<unknown> | undefined;

async function start(wasm: PickerOptions["wasm"]) {
  // Bundlers look for this very expression.
  const source = wasm ?? new URL("./wasm/snappick_bg.wasm", import.meta.url);
  try {
    // Node cannot fetch a file, and an `import` of its file system would upset bundlers.
    const isFile = source instanceof URL && source.protocol === "file:";
    const files = isFile ? (globalThis as Node).process?.getBuiltinModule?.("node:fs/promises") : undefined;
    await init({ module_or_path: (files ? await files.readFile(source as URL) : source) as InitInput });
  } catch (cause) {
    started = undefined;
    const reason = String((cause as Error)?.message ?? cause).split("\n")[0];
    throw new Error(`the WebAssembly module did not load (${reason}); give its URL or bytes as \`wasm\``, { cause });
  }
}

export const startModule = (wasm: PickerOptions["wasm"]) => (started ??= start(wasm));
