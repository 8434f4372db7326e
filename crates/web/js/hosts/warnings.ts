// An adapter that meets what it cannot mirror says so, once.

import * as check from "../check.js";
import type { PickerOptions } from "../types.js";

export interface AdapterOptions extends Pick<PickerOptions, "wasm"> {
  /** Told once of each thing that the host draws and picks cannot follow. By default the console is. */
  onWarning?: (message: string) => void;
}

export type Warn = (message: string) => void;

export function warnOnce({ onWarning }: AdapterOptions): Warn {
  if (onWarning != null && typeof onWarning !== "function") check.refuse("onWarning", "a function", onWarning);
  const said = new Set<string>();
  return (message) => {
    if (said.has(message)) return;
    said.add(message);
    if (onWarning) onWarning(message);
    else console.warn(`snappick: ${message}`);
  };
}
