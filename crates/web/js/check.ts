// Checks of what callers give. WebAssembly would quietly turn a string into NaN and wrap an id
// around, and so answer another question than was asked.

export const MAX_U32 = 2 ** 32 - 1;
/** Stands for the model of an object, the local id of a whole model, and the instance of a whole target. */
export const NONE = -1;

type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;
export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

function describe(value: unknown): string {
  if (isList(value)) return `a list of ${value.length}`;
  if (value instanceof Promise) return "a promise; await it";
  if (isObject(value)) return "an object";
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  return typeof value === "function" || typeof value === "bigint" ? `a ${typeof value}` : String(value);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function refuse(name: string, wanted: string, value: unknown): never {
  throw new TypeError(`\`${name}\` must be ${wanted}, not ${describe(value)}`);
}

/** An object with no other fields than `known`: a misspelt option must not pass for an absent one. */
export function fields(value: unknown, name: string, known?: readonly string[]): Fields {
  if (!isObject(value) || isList(value) || value instanceof Promise) refuse(name, "an object", value);
  const stray = known && Object.keys(value).find((key) => !known.includes(key));
  if (stray !== undefined) throw new TypeError(`\`${name}\` has no field \`${stray}\`; its fields are ${known?.join(", ")}`);
  return value;
}

export function finite(value: unknown, name: string): number {
  return Number.isFinite(value) ? (value as number) : refuse(name, "a finite number", value);
}

/** A number that may be infinite. */
export function extended(value: unknown, name: string): number {
  return typeof value === "number" && !Number.isNaN(value) ? value : refuse(name, "a number", value);
}

const isWhole = (value: unknown, max: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) <= max;

export function whole(value: unknown, name: string, max = MAX_U32): number {
  return isWhole(value, max) ? value : refuse(name, `a whole number from 0 to ${max}`, value);
}

export const objectId = (value: unknown, name: string) => whole(value, name, Number.MAX_SAFE_INTEGER);

export function flag(value: unknown, name: string): boolean {
  return typeof value === "boolean" ? value : refuse(name, "true or false", value);
}

export function text(value: unknown, name: string): string {
  return typeof value === "string" ? value : refuse(name, "a string", value);
}

export function oneOf<const T extends string>(value: unknown, name: string, choices: readonly T[]): T {
  return choices.includes(value as T) ? (value as T) : refuse(name, `one of ${choices.join(", ")}`, value);
}

export function each<T>(value: unknown, name: string, read: (value: unknown, name: string) => T): T[] {
  if (!isObject(value) || !(Symbol.iterator in value)) refuse(name, "a list", value);
  return Array.from(value as Iterable<unknown>, (entry, i) => read(entry, `${name}[${i}]`));
}

export function numbers(value: unknown, name: string, length: number): number[] {
  if (!isList(value) || value.length !== length) refuse(name, `${length} numbers`, value);
  const list: number[] = [];
  for (let i = 0; i < length; i++) {
    list.push(Number.isFinite(value[i]) ? (value[i] as number) : finite(value[i], `${name}[${i}]`));
  }
  return list;
}

export const cursor = (value: unknown, name: string) =>
  numbers(isObject(value) && "x" in value ? [value.x, value.y] : value, name, 2);

export const vec3 = (value: unknown, name: string) =>
  numbers(isObject(value) && "x" in value ? [value.x, value.y, value.z] : value, name, 3);

export const matrix = (value: unknown, name: string) =>
  numbers(isObject(value) && "elements" in value ? value.elements : value, name, 16);

export function plane(value: unknown, name: string): number[] {
  if (!(isObject(value) && "normal" in value)) return numbers(value, name, 4);
  return [...vec3(value.normal, `${name}.normal`), finite(value.constant, `${name}.constant`)];
}

/** Whether a clip rule is `all`. */
export const allCut = (value: unknown, name: string) => oneOf(value ?? "any", name, ["any", "all"]) === "all";

/** For the module, which only copies it. A real typed array of more than eight numbers takes as long to make as a pick. */
export const asFloat64Array = (numbers: number[]) => numbers as unknown as Float64Array;

/** A long list of numbers. Which of them must be finite is for the mesh to say. */
export function floats(value: unknown, name: string): Float32Array | Float64Array {
  if (value instanceof Float64Array || value instanceof Float32Array) return value;
  if (!isList(value)) refuse(name, "a typed array or a list of numbers", value);
  for (let i = 0; i < value.length; i++) {
    if (typeof value[i] !== "number") refuse(`${name}[${i}]`, "a number", value[i]);
  }
  return new Float64Array(value as ArrayLike<number>);
}

export function wholes(value: unknown, name: string): Uint32Array {
  if (value instanceof Uint32Array) return value;
  if (value instanceof Uint16Array) return new Uint32Array(value);
  if (!isList(value)) refuse(name, "a typed array or a list of numbers", value);
  for (let i = 0; i < value.length; i++) {
    if (!isWhole(value[i], MAX_U32)) whole(value[i], `${name}[${i}]`);
  }
  return new Uint32Array(value as ArrayLike<number>);
}

export function bytes(value: unknown, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // Not `instanceof`, which fails for the buffers of other frames and of test runners.
  if (Object.prototype.toString.call(value).endsWith("ArrayBuffer]")) return new Uint8Array(value as ArrayBuffer);
  return refuse(name, "an ArrayBuffer or a typed array", value);
}

const MODEL_FIELDS = ["model", "itemCount", "triangleCount", "content"];

/** A model, an item or an object, as two numbers. */
function owner(value: unknown, name: string): number[] {
  if (!isObject(value) || !("model" in value || "object" in value)) {
    refuse(name, "{ model }, { model, localId } or { object }", value);
  }
  if (value.object !== undefined) return [NONE, objectId(value.object, `${name}.object`)];
  const model = whole(value.model, `${name}.model`);
  if ("localId" in value) return [model, whole(value.localId, `${name}.localId`)];
  // With a misspelt `localId` the edit would take the whole model.
  const stray = Object.keys(value).find((key) => !MODEL_FIELDS.includes(key));
  if (stray) throw new TypeError(`\`${name}\` has \`${stray}\` but no \`localId\`; a whole model is { model }`);
  return [model, NONE];
}

export function target(value: unknown, name: string): number[] {
  const pair = owner(value, name);
  return pair[1] === NONE ? refuse(name, "{ model, localId } or { object }", value) : pair;
}

export function item(value: unknown, name: string): number[] {
  const pair = owner(value, name);
  return pair.includes(NONE) ? refuse(name, "{ model, localId }", value) : pair;
}

/** A model, an item, an object or an instance, as three numbers. */
export function subject(value: unknown, name: string): number[] {
  if (!(isObject(value) && "instanceOf" in value)) return [...owner(value, name), NONE];
  const [hit, own] = [value.instanceOf, `${name}.instanceOf`];
  fields(value, name, ["instanceOf"]);
  return [...target(hit, own), whole((hit as Fields).instance, `${own}.instance`)];
}

/** One subject or many. */
export function subjects(value: unknown): Float64Array {
  const isMany = isObject(value) && Symbol.iterator in value;
  return asFloat64Array(isMany ? each(value, "subjects", subject).flat() : subject(value, "subject"));
}
