import { starter } from "./module.js";
import { BasePicker, open } from "./picker.js";
import type { PickerOptions } from "./types.js";
import init, { Gpu, Loading, SnapRequest, Stream, World } from "./wasm/snappick.js";

export * from "./common.js";

// Bundlers look for this very `new URL`.
const start = starter(
  init,
  { Gpu, Loading, SnapRequest, Stream, World },
  () => new URL("./wasm/snappick_bg.wasm", import.meta.url),
);

/** A scene, and the engines that answer queries about it. */
export class Picker extends BasePicker {
  /** Starts the module if need be, and makes a picker with an empty scene. */
  static async create(options?: PickerOptions): Promise<Picker> {
    return new Picker(...(await open(start, options)));
  }
}
