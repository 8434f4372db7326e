// Filters, as the module takes them.

import * as check from "./check.js";
import type { Filter, FilterLists } from "./types.js";
import type { World } from "./wasm/snappick.js";

const FLAGS = ["twoSided", "throughGlass", "eachInstance"] as const;
const FILTER = ["include", "exclude", ...FLAGS];
const LISTS = ["items", "models", "categories", "storeys", "objects"];

/** @internal Makes a checked filter that of a world's next query. */
export type PackedFilter = (world: World) => void;

function packLists(include: boolean, value: unknown, name: string): PackedFilter {
  const given = check.fields(value, name, LISTS);
  const list = <T>(kind: string, read: (value: unknown, name: string) => T) =>
    given[kind] === undefined ? undefined : check.each(given[kind], `${name}.${kind}`, read);
  const [items, models, objects] = [list("items", check.item), list("models", check.whole), list("objects", check.objectId)];
  const [categories, storeys] = [list("categories", check.text), list("storeys", check.text)];
  const pairs = items && new Float64Array(items.flat());
  return (world) => {
    if (pairs) world.filter_items(include, pairs);
    if (models) world.filter_models(include, new Uint32Array(models));
    if (categories) world.filter_categories(include, categories);
    if (storeys) world.filter_storeys(include, storeys);
    if (objects) world.filter_objects(include, new Float64Array(objects));
  };
}

/** @internal */
export function packFilter(value: unknown): PackedFilter {
  const filter = check.fields(value, "filter", FILTER);
  const [twoSided, throughGlass, eachInstance] = FLAGS.map((flag) => check.flag(filter[flag] ?? false, `filter.${flag}`));
  const include = filter.include == null ? null : packLists(true, filter.include, "filter.include");
  const exclude = filter.exclude == null ? null : packLists(false, filter.exclude, "filter.exclude");
  return (world) => {
    world.set_filter(twoSided, throughGlass, eachInstance);
    include?.(world);
    exclude?.(world);
  };
}

/** @internal The filters that {@link prepareFilter} has made. */
export const preparedFilters = new WeakMap<object, PackedFilter>();

/** The same with arrays for lists, which can be read twice and sent to a worker. What is no list is left to be refused. */
export function withArrays(filter: Filter): Filter {
  const asArray = (list: unknown) => (check.isObject(list) && Symbol.iterator in list ? Object.freeze([...(list as Iterable<unknown>)]) : list);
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
