// The long arrays of the present call, which the module asks for when it has made room. See `src/inputs.rs`.

import type { File } from "./fetching.js";

const INPUTS = ["positions", "indices", "edges", "featureIds", "numbers", "file"] as const;

export type Inputs = { [Name in (typeof INPUTS)[number]]?: ArrayLike<number> | undefined } & {
  files?: ReadonlyMap<string, File>;
};

let lent: Inputs = {};

export function lend<R>(inputs: Inputs, call: () => R): R {
  lent = inputs;
  try {
    return call();
  } finally {
    lent = {};
  }
}

export const lengthOf = (input: number): number | undefined => lent[INPUTS[input]]?.length;

export const isNarrow = (input: number): boolean => lent[INPUTS[input]] instanceof Float32Array;

export const copyInto = (input: number, target: { set(numbers: ArrayLike<number>): void }): void =>
  target.set(lent[INPUTS[input]] ?? []);

export function openFile(uri: string): string | undefined {
  const file = lent.files?.get(uri) ?? "";
  if (typeof file === "string") return file;
  lent.file = file;
  return undefined;
}
