export { Picker } from "./picker.js";
export { fromThree, viewFromThree } from "./three.js";
export type { Pointer, Surface, ThreeCamera } from "./three.js";
export type * from "./measures.js";
export type * from "./types.js";
