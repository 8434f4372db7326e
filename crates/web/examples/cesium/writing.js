// Writes boxes as glTF, b3dm and i3dm. Places are in a tile's frame: metres, Z up.

/** @typedef {[x: number, y: number, z: number]} Vec3 */
/** @typedef {{ min: Vec3, max: Vec3, feature?: number }} Box */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** The corners of each side, counter-clockwise, with one bit for each axis; and its shade, which stands in for light. */
const SIDES = /** @type {const} */ ([
  [[0, 4, 6, 2], 0.62], [[1, 3, 7, 5], 0.7], [[0, 1, 5, 4], 0.82], [[2, 6, 7, 3], 0.5], [[0, 2, 3, 1], 0.4], [[4, 5, 7, 6], 1],
]);
const FLOAT = 5126;

/** @param {(Bytes | Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>)[]} parts */
export function join(...parts) {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.byteLength, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), offset);
    offset += part.byteLength;
  }
  return bytes;
}

export const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** Padded to a multiple of 8 bytes. */
export function json(/** @type {object} */ value) {
  const bytes = utf8(JSON.stringify(value));
  return join(bytes, utf8(" ".repeat(-bytes.length & 7)));
}

/** Magic, version and length, as all of these formats begin. */
export function file(/** @type {string} */ magic, /** @type {number} */ version, /** @type {Bytes} */ body) {
  return join(utf8(magic), Uint32Array.of(version, 12 + body.length), body);
}

/** A glTF in the making, with one node. */
export class Gltf {
  binary = new Uint8Array();
  /** @type {Record<string, any>} */
  document = {
    asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }], accessors: [], bufferViews: [],
  };

  /**
   * @param {Box[]} boxes
   * @param {{ idAttribute?: string, isZUp?: boolean }} [options]
   */
  constructor(boxes, { idAttribute, isZUp } = {}) {
    const vertices = boxes.flatMap(({ min, max, feature = 0 }) =>
      SIDES.flatMap(([corners, shade]) => [0, 1, 2, 0, 2, 3].map((i) => {
        const [x, y, z] = [0, 1, 2].map((axis) => ((corners[i] >> axis) & 1 ? max : min)[axis]);
        return { position: isZUp ? [x, y, z] : [x, z, -y], shade, feature };
      })),
    );
    const attributes = {
      POSITION: this.accessor(vertices.map(({ position }) => position)),
      COLOR_0: this.accessor(vertices.map(({ shade }) => [shade, shade, shade])),
      ...(idAttribute && { [idAttribute]: this.accessor(vertices.map(({ feature }) => [feature])) }),
    };
    this.document.meshes = [{ primitives: [{ attributes }] }];
  }

  /** @param {number[][]} rows */
  accessor(rows) {
    const bufferView = this.bufferView(Float32Array.from(rows.flat()));
    const [min, max] = [Math.min, Math.max].map((most) =>
      rows[0].map((_, i) => Math.fround(most(...rows.map((row) => row[i])))));
    const type = rows[0].length === 1 ? "SCALAR" : `VEC${rows[0].length}`;
    return this.document.accessors.push({ bufferView, componentType: FLOAT, count: rows.length, type, min, max }) - 1;
  }

  /** @param {Float32Array<ArrayBuffer>} values */
  bufferView(values) {
    const byteOffset = this.binary.length;
    this.binary = join(this.binary, values);
    this.document.buffers = [{ byteLength: this.binary.length }];
    return this.document.bufferViews.push({ buffer: 0, byteOffset, byteLength: values.byteLength }) - 1;
  }

  toGlb() {
    const chunk = (/** @type {string} */ type, /** @type {Bytes} */ data) =>
      join(Uint32Array.of(data.length), utf8(type), data);
    return file("glTF", 2, join(chunk("JSON", json(this.document)), chunk("BIN\0", this.binary)));
  }
}

/**
 * The lengths of a feature table and a batch table, any further words of the header, and the tables.
 * @param {object} features
 * @param {number[]} floats The binary part of the feature table.
 * @param {object | undefined} batch
 * @param {number[]} words
 */
export function tables(features, floats, batch, ...words) {
  const parts = [json(features), Float32Array.from(floats), batch ? json(batch) : new Uint8Array()];
  return join(Uint32Array.of(...parts.map((part) => part.byteLength), 0, ...words), ...parts);
}

/**
 * @param {Gltf} gltf With a `_BATCHID`.
 * @param {Record<string, unknown[]>} batch
 * @param {Vec3} [center]
 */
export function b3dm(gltf, batch, center) {
  const features = { BATCH_LENGTH: Object.values(batch)[0].length, RTC_CENTER: center };
  return file("b3dm", 1, join(tables(features, [], batch), gltf.toGlb()));
}

/**
 * @param {Gltf | string} gltf Or its URI.
 * @param {Vec3[]} positions
 * @param {Record<string, unknown[]>} [batch]
 */
export function i3dm(gltf, positions, batch) {
  const features = { INSTANCES_LENGTH: positions.length, POSITION: { byteOffset: 0 } };
  const isUri = typeof gltf === "string";
  return file("i3dm", 1, join(tables(features, positions.flat(), batch, isUri ? 0 : 1), isUri ? utf8(gltf) : gltf.toGlb()));
}
