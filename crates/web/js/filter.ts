// Filters, as the module takes them.

import * as check from "./check.js";
import { lend } from "./inputs.js";
import type { Filter, FilterLists } from "./types.js";
import type { World } from "./wasm/snappick.js";

const FLAGS = ["twoSided", "throughGlass", "eachInstance"] as const;
const FILTER = ["include", "exclude", ...FLAGS];
const LISTS = ["items", "models", "categories", "storeys", "objects"];

/** @internal Makes a checked filter that of a world's next query. */
export type PackedFilter = (world: World) => void;

/** The lists of one side as `src/filter.rs` reads them. Their names are added to `names`. */
function packLists(value: unknown, side: string, names: string[]): number[][] {
  const given = check.fields(value ?? {}, side, LISTS);
  const named = (entry: unknown, name: string) => names.push(check.text(entry, name)) - 1;
  const readers: ((entry: unknown, name: string) => number | number[])[] = [
    check.item,
    check.whole,
    named,
    named,
    check.objectId,
  ];
  return LISTS.flatMap((kind, i) => {
    const list = given[kind] === undefined ? null : check.each(given[kind], `${side}.${kind}`, readers[i]).flat();
    return list ? [[list.length], list] : [[check.NONE]];
  });
}

/** @internal */
export function packFilter(value: unknown): PackedFilter {
  const filter = check.fields(value, "filter", FILTER);
  const [twoSided, throughGlass, eachInstance] = FLAGS.map((flag) => check.flag(filter[flag] ?? false, `filter.${flag}`));
  const names: string[] = [];
  const sides = filter.include == null && filter.exclude == null ? [] : ["include", "exclude"];
  const numbers = sides.flatMap((side) => packLists(filter[side], `filter.${side}`, names)).flat();
  return (world) => lend({ numbers }, () => world.set_filter(twoSided, throughGlass, eachInstance, names));
}

/** @internal The filters that {@link prepareFilter} has made. */
export const preparedFilters = new WeakMap<object, PackedFilter>();

/** The same with arrays for lists, which can be read twice. What is no list is left to be refused. */
function withArrays(filter: Filter): Filter {
  const asArray = (list: unknown) =>
    check.isObject(list) && Symbol.iterator in list ? Object.freeze([...(list as Iterable<unknown>)]) : list;
  const copy = { ...check.fields(filter, "filter") };
  for (const side of ["include", "exclude"].filter((side) => copy[side] != null)) {
    const lists = Object.entries(check.fields(copy[side], `filter.${side}`));
    copy[side] = Object.freeze(Object.fromEntries(lists.map(([kind, list]) => [kind, asArray(list)]))) as FilterLists;
  }
  return copy;
}

/** A frozen copy of a filter that is checked and packed once. However long its lists, a query then spends nothing on them. */
export function prepareFilter(filter: Filter): Filter {
  const prepared = Object.freeze(withArrays(filter));
  preparedFilters.set(prepared, packFilter(prepared));
  return prepared;
}
