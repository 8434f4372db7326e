// The little that must be known of a content's bytes before the picker reads them.

import { Axis } from "cesium";

const wordAt = (bytes: Uint8Array, offset: number) =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength).getUint32(offset, true);

const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
const magicAt = (bytes: Uint8Array, offset: number) => textOf(bytes.subarray(offset, offset + 4));

/** The binary content that starts at an offset. Every format has its length in the third word. */
export function contentAt(bytes: Uint8Array, offset: number): Uint8Array {
  // Only within a cmpt does that length matter. Some exporters get it wrong elsewhere.
  return offset === 0 ? bytes : bytes.subarray(offset, offset + wordAt(bytes, offset + 8));
}

export function innerContent(composite: Uint8Array, index: number): Uint8Array {
  const HEADER_BYTES = 16;
  let offset = HEADER_BYTES;
  for (let i = 0; i < index; i++) offset += wordAt(composite, offset + 8);
  return contentAt(composite, offset);
}

/** Whether it may name other files. In doubt it does, which is slower but never wrong. */
export function mayNameFiles(bytes: Uint8Array): boolean {
  const LONGEST_HEADER_BYTES = 32;
  if (bytes.length < LONGEST_HEADER_BYTES) return true;
  const pastTables = (headerBytes: number) => [12, 16, 20, 24].reduce((sum, at) => sum + wordAt(bytes, at), headerBytes);
  const glbAt = (offset: number) => magicAt(bytes, offset) !== "glTF" || mayNameFiles(bytes.subarray(offset));
  const namesFiles = (json: Uint8Array) => /"uri"\s*:\s*"(?!data:)/.test(textOf(json));
  switch (magicAt(bytes, 0)) {
    case "pnts":
      return false;
    case "b3dm":
      return glbAt(pastTables(28));
    case "i3dm":
      return glbAt(pastTables(32));
    case "glTF":
      return namesFiles(bytes.subarray(20, 20 + wordAt(bytes, 12)));
    default:
      return namesFiles(bytes);
  }
}

/** The name of the content in {@link tilesetOfOne}. */
export const CONTENT_URI = "content.tile";

/**
 * A tileset of one tile. A content that is loaded alone comes out Y-up or Z-up by its format, and only a tileset can give
 * the up axis of an i3dm's model. Loaded through this, every content lies in its tile's frame.
 */
export function tilesetOfOne(upAxis: Axis): Uint8Array {
  const gltfUpAxis = { [Axis.X]: "X", [Axis.Y]: "Y", [Axis.Z]: "Z" }[upAxis];
  const root = { boundingVolume: { sphere: [0, 0, 0, 1] }, geometricError: 0, refine: "ADD", content: { uri: CONTENT_URI } };
  return new TextEncoder().encode(JSON.stringify({ asset: { version: "1.1", gltfUpAxis }, geometricError: 0, root }));
}
