// Values as text, in the unit that is chosen. Models are in metres, as .frag, glTF and 3D Tiles all prescribe.

import { byId, make } from "./dom.js";

/** @typedef {"length" | "area" | "volume" | "angle"} Quantity */

const UNITS = {
  m: { metres: 1, decimals: 3 },
  mm: { metres: 0.001, decimals: 2 },
  ft: { metres: 0.3048, decimals: 3 },
  in: { metres: 0.0254, decimals: 3 },
};
const POWERS = /** @type {const} */ ({ length: [1, ""], area: [2, "²"], volume: [3, "³"] });
/** A model that is smaller is a part and not a building, and starts in millimetres. */
const MAX_PART_SIZE_M = 3;

const choice = /** @type {HTMLSelectElement} */ (byId("unit"));
choice.append(...Object.keys(UNITS).map((symbol) => make("option", {}, symbol)));

export function unit() {
  const symbol = /** @type {keyof typeof UNITS} */ (choice.value);
  return { symbol, ...UNITS[symbol] };
}

/** @param {number} sizeM The model's diagonal. */
export function chooseUnitFor(sizeM) {
  choice.value = sizeM < MAX_PART_SIZE_M ? "mm" : "m";
}

/** @param {() => void} listener */
export const onUnitChange = (listener) => choice.addEventListener("change", listener);

/**
 * Without the sign of a value that rounds to zero.
 * @param {number} value
 * @param {number} decimals
 */
export const fixed = (value, decimals) => value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");

/** @param {number} metres Gives the bare number. */
export const inUnit = (metres) => fixed(metres / unit().metres, unit().decimals);

/** @param {string} text A bare number, with a decimal point or comma. A number field would drop the comma, and read 1,5 as 15. */
export function metresOf(text) {
  const value = Number(text.replace(",", "."));
  return text.trim() === "" || Number.isNaN(value) ? undefined : value * unit().metres;
}

/**
 * @param {number} value In metres, their square or cube, or degrees.
 * @param {Quantity} quantity
 */
export function format(value, quantity) {
  if (quantity === "angle") return `${value.toFixed(2)}°`;
  const [{ symbol, metres, decimals }, [power, exponent]] = [unit(), POWERS[quantity]];
  const own = value / metres ** power;
  // A bolt's volume in m³ would be all zeros.
  const isTiny = power > 1 && own > 0 && own < 0.1;
  return `${isTiny ? own.toPrecision(3) : fixed(own, decimals)} ${symbol}${exponent}`;
}
