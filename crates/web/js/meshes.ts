// The host's own meshes into a scene.

import * as check from "./check.js";
import { lend } from "./inputs.js";
import type { World } from "./wasm/snappick.js";

const PLACING = ["transform", "instances", "twoSided", "glass"];
const MESH = ["positions", "indices", "kind", "size", "edges", "featureIds", ...PLACING];
const KINDS = ["triangles", "lines", "lineStrip", "lineLoop", "points", "sprites", "worldSprites"] as const;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

type Kind = (typeof KINDS)[number];

function requireMultiple(length: number, of: number, what: string): void {
  if (length % of !== 0) throw new TypeError(`there are ${length} ${what}, which is no multiple of ${of}`);
}

/** What the greatest number of an integer array is, which stands for 1 if that is normalised. */
function greatestIn(array: unknown): number {
  const isSigned = array instanceof Int8Array || array instanceof Int16Array || array instanceof Int32Array;
  const isUnsigned = array instanceof Uint8Array || array instanceof Uint16Array || array instanceof Uint32Array;
  return isSigned || isUnsigned ? 2 ** (8 * array.BYTES_PER_ELEMENT - Number(isSigned)) - 1 : 1;
}

/** x, y and z of each vertex of an attribute, which is ours or three.js's. */
function unpack(attribute: Record<string, unknown>): Float32Array | Float64Array {
  const { array, normalized = false, itemSize = 3, data } = attribute;
  if (!check.isList(array)) check.refuse("positions.array", "a typed array or a list of numbers", array);
  if (attribute.isFloat16BufferAttribute) throw new TypeError("`positions` has half floats; give them as a Float32Array");
  if (check.whole(itemSize, "positions.itemSize") < 3) check.refuse("positions.itemSize", "3 or more", itemSize);
  const stride = check.whole(attribute.stride ?? Object(data).stride ?? itemSize, "positions.stride");
  if (stride < 3) check.refuse("positions.stride", "3 or more", stride);
  const offset = check.whole(attribute.offset ?? 0, "positions.offset");
  const fitting = Math.max(0, Math.floor((array.length - offset - 3) / stride) + 1);
  const count = check.whole(attribute.count ?? fitting, "positions.count", fitting);
  const greatest = check.flag(normalized, "positions.normalized") ? greatestIn(array) : 1;
  if (array instanceof Float32Array && stride === 3) return array.subarray(offset, offset + 3 * count);

  const numbers = ArrayBuffer.isView(array) ? (array as ArrayLike<number>) : check.floats(array, "positions.array");
  const positions = array instanceof Float32Array ? new Float32Array(3 * count) : new Float64Array(3 * count);
  for (let vertex = 0; vertex < count; vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      const number = numbers[offset + vertex * stride + axis];
      positions[3 * vertex + axis] = greatest === 1 ? number : Math.max(number / greatest, -1);
    }
  }
  return positions;
}

export function positionsOf(value: unknown): Float32Array | Float64Array {
  const positions = check.isObject(value) && "array" in value ? unpack(value) : check.floats(value, "positions");
  requireMultiple(positions.length, 3, "numbers in `positions`");
  return positions;
}

function sequence(length: number, entry: (position: number) => number): Uint32Array {
  const list = new Uint32Array(length);
  for (let position = 0; position < length; position++) list[position] = entry(position);
  return list;
}

/** The vertices of each primitive in turn. */
function indicesOf(indices: unknown, kind: Kind, vertexCount: number): Uint32Array {
  const takesIndices = kind === "triangles" || kind === "lines";
  if (indices != null && !takesIndices) throw new TypeError(`a mesh of the kind ${kind} takes no \`indices\``);
  if (kind === "lineStrip") return sequence(2 * Math.max(0, vertexCount - 1), (end) => (end + 1) >> 1);
  if (kind === "lineLoop") return sequence(2 * vertexCount, (end) => ((end + 1) >> 1) % vertexCount);
  const given = check.isObject(indices) && "array" in indices ? indices.array : indices;
  const list = given == null ? sequence(vertexCount, (vertex) => vertex) : check.wholes(given, "indices");
  if (takesIndices)
    requireMultiple(list.length, kind === "lines" ? 2 : 3, given == null ? "vertices and no `indices`" : "`indices`");
  return list;
}

function edgesOf(value: unknown, vertexCount: number): Uint32Array {
  const edges = check.wholes(value ?? [], "edges");
  requireMultiple(edges.length, 2, "numbers in `edges`");
  const stray = edges.find((end) => end >= vertexCount);
  if (stray !== undefined) throw new TypeError(`\`edges\` uses vertex ${stray}, but there are only ${vertexCount} vertices`);
  return edges;
}

function addGeometry(world: World, object: number, mesh: Record<string, unknown>, twoSided: boolean, glass: boolean): void {
  const kind = check.oneOf(mesh.kind ?? "triangles", "kind", KINDS);
  const positions = positionsOf(mesh.positions);
  const size = mesh.size ?? 1;
  const hasTwoSizes = typeof size !== "number" && (kind === "sprites" || kind === "worldSprites");
  const [width, height = width] = hasTwoSizes ? check.numbers(size, "size", 2) : [check.finite(size, "size")];
  const inputs = {
    positions,
    indices: indicesOf(mesh.indices, kind, positions.length / 3),
    edges: edgesOf(mesh.edges, positions.length / 3),
    featureIds: mesh.featureIds == null ? undefined : check.wholes(mesh.featureIds, "featureIds"),
    numbers: matricesOf(mesh),
  };
  lend(inputs, () => world.add_object(object, kind.startsWith("line") ? "lines" : kind, width, height, twoSided, glass));
}

/** The transform, and then that of each instance. */
function matricesOf({ transform, instances }: Record<string, unknown>): Float64Array {
  const isFlat = instances instanceof Float32Array || instances instanceof Float64Array;
  const each = isFlat ? instances : check.each(instances ?? [IDENTITY], "instances", check.matrix).flat();
  requireMultiple(each.length, 16, "numbers in `instances`");
  const matrices = new Float64Array(16 + each.length);
  matrices.set(check.matrix(transform ?? IDENTITY, "transform"));
  matrices.set(each, 16);
  return matrices;
}

export function addMesh(world: World, id: unknown, value: unknown): number {
  const object = check.objectId(id, "id");
  const isCopy = "copyOf" in check.fields(value, "mesh");
  const mesh = check.fields(value, "mesh", isCopy ? ["copyOf", ...PLACING] : MESH);
  const [twoSided, glass] = ["twoSided", "glass"].map((name) => check.flag(mesh[name] ?? false, name));
  if (isCopy)
    lend({ numbers: matricesOf(mesh) }, () => world.add_copy(object, check.objectId(mesh.copyOf, "copyOf"), twoSided, glass));
  else addGeometry(world, object, mesh, twoSided, glass);
  return object;
}

export function updateMesh(world: World, id: unknown, mesh: unknown): void {
  const positions = positionsOf(check.fields(mesh, "mesh", ["positions"]).positions);
  lend({ positions }, () => world.move_vertices(check.objectId(id, "id")));
}
