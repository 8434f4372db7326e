// The package on a smaller module, which has the CPU engine and no readers.

import { starter } from "./module.js";
import { BasePicker, open } from "./picker.js";
import type { PickerOptions } from "./types.js";
import init, { SnapRequest, World } from "./wasm/slim.js";

export * from "./common.js";

// Its types are those of the whole module, less what is refused before it is called. Bundlers look for this very `new URL`.
const start = starter(init as never, { SnapRequest, World } as never, () => new URL("./wasm/slim_bg.wasm", import.meta.url));

/** A scene of your own meshes. The calls for files and models reject. */
export class Picker extends BasePicker {
  /** Starts the module if need be, and makes a picker with an empty scene. */
  static async create(options?: PickerOptions): Promise<Picker> {
    return new Picker(...(await open(start, options)));
  }
}
