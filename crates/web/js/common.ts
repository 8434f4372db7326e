// What `snappick` and `snappick/slim` both export.

export { prepareFilter } from "./filter.js";
export type * from "./measures.js";
export type { SyncPicker } from "./sync.js";
export { fromThree, viewFromThree } from "./three.js";
export type { Pointer, Surface, ThreeCamera } from "./three.js";
export type * from "./types.js";
export { prepareView } from "./view.js";
