// The measuring tools. Each is one of the library's measures, and what to snap to for it.

/** @import { Measure, SnapMode } from "snappick" */
/** @import { Quantity } from "./units.js" */

/**
 * @typedef {object} Tool
 * @property {Measure} measure
 * @property {string} title
 * @property {Quantity} quantity
 * @property {SnapMode[]} modes
 * @property {string[]} prompts One for each spot that it takes.
 * @property {string} [symbol] Stands before the value on its label.
 * @property {boolean} [isOfElements] It takes whole elements. That can be slow, so it is not tried on each hover.
 */

/** @type {Tool[]} */
export const TOOLS = [
  {
    measure: "distance",
    title: "Distance",
    quantity: "length",
    modes: ["vertex", "midpoint", "center", "edge", "face"],
    prompts: ["Choose the first point", "Choose the second point"],
  },
  { measure: "length", title: "Length", quantity: "length", modes: ["edge"], prompts: ["Choose an edge or an arc"] },
  {
    measure: "radius",
    title: "Radius",
    quantity: "length",
    symbol: "R",
    modes: ["edge", "face"],
    prompts: ["Choose an arc, a cylinder or a sphere"],
  },
  {
    measure: "angle",
    title: "Angle",
    quantity: "angle",
    modes: ["edge", "face"],
    prompts: ["Choose an edge or a face", "Choose a second edge or face"],
  },
  { measure: "area", title: "Area", quantity: "area", modes: ["face"], prompts: ["Choose a face"] },
  { measure: "volume", title: "Volume", quantity: "volume", modes: ["face"], prompts: ["Choose a solid"], isOfElements: true },
  { measure: "thickness", title: "Thickness", quantity: "length", modes: ["face"], prompts: ["Choose a face"] },
  {
    measure: "least",
    title: "Clearance",
    quantity: "length",
    modes: ["face"],
    prompts: ["Choose an element", "Choose another, for the least distance"],
    isOfElements: true,
  },
];
