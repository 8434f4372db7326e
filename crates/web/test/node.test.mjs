// The installed package in Node.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync, inflateSync } from "node:zlib";
import { withSimd } from "../tools/toolchain.mjs";
import { checks, runCheck } from "./contract.mjs";
import { building, installed, project } from "./installed.mjs";
import { DOOR, ENTRANCE } from "./models.mjs";

/** By module. The slim one's bound only keeps it from growing unnoticed. */
const MAX_GZIP_BYTES = { snappick: 1_500_000, slim: 700_000 };
const wasm = readFileSync(path.join(installed, "dist/wasm/snappick_bg.wasm"));

/** @type {typeof import("./project/caller.js")} */
const { describe, Picker } = await import(pathToFileURL(path.join(project, "caller.js")).href);

test("a module that does not load is reported, and can be tried again", async () => {
  await assert.rejects(Picker.create({ wasm: new Uint8Array(8) }), /did not load.*`wasm`/);
  assert.equal((await Picker.create()).engine, "cpu");
});

test("the TypeScript caller runs", async () => {
  assert.deepEqual(await describe(building), ["Entrance door", "face"]);
});

test("the GPU, asked for by name, does not fall back", () => assert.rejects(Picker.create({ engine: "gpu" }), /no WebGPU/));

for (const name of Object.keys(checks)) test(name, () => runCheck(Picker, "cpu", name, building));

test("an item has its storey and its property sets, and filters take storeys", async () => {
  const picker = await Picker.create();
  await picker.load(readFileSync(new URL("../../fragments/samples/related.frag", import.meta.url)));
  assert.deepEqual(await picker.storeys(0), [{ localId: 900, name: "Level 1", elevation: 3.5 }]);
  const atDoor = { origin: [5.5, 1, 9], direction: [0, 0, -1] };
  const door = await picker.cast(atDoor, { filter: { include: { storeys: ["Level 1"] } } });
  assert.equal(door?.storey, "Level 1");
  assert.deepEqual(door && (await picker.properties(door)).Pset_DoorCommon, { FireRating: "EI30", IsExternal: true });
  assert.equal(await picker.cast(atDoor, { filter: { exclude: { storeys: ["Level 1"] } } }), null);
});

// Sizes have 32 bits here, so the native readers' tests do not cover this.
test("no damage inside a file makes the module trap", async () => {
  const picker = await Picker.create();
  await picker.load(building);
  const raw = inflateSync(building);
  let [seed, refused] = [1, 0];
  const random = (/** @type {number} */ below) => (seed = (seed * 48271) % 2147483647) % below;
  for (let round = 0; round < 300; round++) {
    const damaged = Buffer.from(raw);
    for (let i = 0; i < 3; i++) damaged.writeInt32LE([-1, 0x7fffffff, 0x40000000][i], 4 * random(raw.length >> 2));
    try {
      await picker.remove((await picker.load(damaged)).models.map((model) => ({ model })));
    } catch (error) {
      assert(error instanceof Error && !(error.cause instanceof WebAssembly.RuntimeError), String(error));
      refused++;
    }
  }
  assert(refused > 0);
  assert.equal((await picker.pick(ENTRANCE, [400, 300]))?.localId, DOOR.localId);
});

test("the module computes with SIMD", () => {
  const count = (/** @type {number[]} */ bytes) => wasm.toString("latin1").split(String.fromCharCode(...bytes)).length - 1;
  const [F32X4_ADD, F32X4_MUL] = [[0xfd, 0xe4, 0x01], [0xfd, 0xe6, 0x01]];
  // Three bytes come up by chance about once in 16 MB.
  assert(count(F32X4_ADD) > 20 && count(F32X4_MUL) > 20);
});

test("the build adds SIMD to a user's own flags", () => {
  const flag = "-Ctarget-feature=+simd128";
  assert.deepEqual(withSimd({}), { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: flag });
  assert.deepEqual(withSimd({ RUSTFLAGS: "-D warnings" }), { RUSTFLAGS: `-D warnings ${flag}` });
  assert.deepEqual(withSimd({ CARGO_ENCODED_RUSTFLAGS: "-g" }), { CARGO_ENCODED_RUSTFLAGS: `-g\x1f${flag}` });
});

test("the compressed modules are small enough", (t) => {
  for (const [name, maxBytes] of Object.entries(MAX_GZIP_BYTES)) {
    const { length } = gzipSync(readFileSync(path.join(installed, `dist/wasm/${name}_bg.wasm`)));
    t.diagnostic(`${name}: ${length} bytes with gzip`);
    assert(length <= maxBytes);
  }
});

test("an app with any version of a host, or with none, can install the package", () => {
  const { peerDependencies, peerDependenciesMeta } = JSON.parse(readFileSync(path.join(installed, "package.json"), "utf8"));
  for (const [host, range] of Object.entries(peerDependencies)) assert.deepEqual([range, peerDependenciesMeta[host]], ["*", { optional: true }]);
});
