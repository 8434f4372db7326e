// What opens, what a click then takes, and what is said of the rest.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { fixtures, root } from "../../tools/shell.mjs";
import { near } from "../expect.mjs";
import { houseFrag } from "../house.mjs";
import { building } from "../installed.mjs";
import { signGltf } from "../models.mjs";
import { AT_THE_DOOR } from "./driver.mjs";
import { DOOR } from "./mouse.mjs";
import { cubeAs, houses, lamps, onGlobe, posts, specks, tilesetOf, TOWN, written } from "./scenes.mjs";

/** @import { Open } from "./driver.mjs" */

const { SNAPPICK_SHARED } = process.env;
const MESSAGES = "#messages p";

/** @param {string} name A wall, a door and a bar; a delta that renames the door and adds a beam; or the door as a subset. */
const sample = (name) => path.join(root, "crates/fragments/samples", name);

/** @param {Open} open */
export function testFiles(open) {
  test("a click takes one building of a tile, or one instance, with its properties", async (t) => {
    const demo = await open(t);
    await demo.choose("folder", [written(TOWN)()]);
    /** @type {(east: number, north: number, up: number) => Promise<void>} */
    const click = async (...place) => demo.click(await demo.inScene(onGlobe(...place)));
    await click(25, 5, 8);
    await demo.shows("#selection", "School");
    assert.deepEqual(await demo.properties(), { Tile: "built up/houses.b3dm", "Feature id": "1", floors: "3" });
    await demo.shows("#coordinates", /^Lat 0\.0000\d+°, lon 90\.00022\d+°, height 8\.000 m$/);
    await demo.use("Hide");
    await click(25, 5, 8);
    await demo.shows("#selection", "Nothing");
    await click(5, 5, 6);
    await demo.shows("#selection", "Bakery");
    await click(45, 5, 10);
    await demo.shows("#selection", "<img src=x>");
    await click(25, -20, 5);
    await demo.shows("#selection", "Lime");
    await demo.use("Hide");
    await click(5, -20, 5);
    await demo.shows("#selection", "Oak");

    await demo.use("Measure");
    await click(0, 0, 6);
    await click(50, 10, 10);
    await demo.shows("#measurements small", "ΔE 50.000, ΔN 10.000, ΔU 4.000 m");
    await demo.use("Volume");
    await click(5, 5, 6);
    await demo.measured(`${Math.hypot(50, 10, 4).toFixed(3)} m`, "600.000 m³");

    await demo.drop(written({ "posts.glb": posts() })("posts.glb"));
    await demo.measured();
    await demo.use("Select");
    await demo.click([3.5, 1, 1]);
    await demo.shows("#selection", "Post, instance 2");
    await demo.use("Hide");
    await demo.click([3.5, 1, 1]);
    await demo.shows("#selection", "Nothing");
    await demo.click([6.5, 1, 1]);
    await demo.shows("#selection", "Post, instance 3");
  });

  test("a feature of several nodes is one element", async (t) => {
    const demo = await open(t);
    await demo.drop(written({ "lamps.i3dm": lamps(), "tileset.json": tilesetOf("lamps.i3dm") })());
    await demo.shows("#size", "2 elements, 48 triangles");
    await demo.use("Measure", "Volume");
    await demo.click(await demo.inScene([4.5, -1, 1.5]));
    await demo.measured("4.000 m³");
  });

  test("no model opens on a picture that seems empty", async (t) => {
    const demo = await open(t);
    const file = written({ "specks.glb": specks(), "points.glb": cubeAs(0), "lines.glb": cubeAs(1) });
    await demo.drop(file("specks.glb"));
    await demo.shows(MESSAGES, /small and far apart/);
    const [[left], [right]] = [await demo.at([0, 1, 1]), await demo.at([1, 1, 0])];
    assert(right - left > 200, `the first cube is ${right - left} px wide`);

    await demo.drop(file("lines.glb"));
    await demo.shows("#size", "1 element, 18 lines");
    await demo.drop(file("points.glb"));
    await demo.shows("#size", "1 element, 36 points");
    await demo.shows(MESSAGES);
    assert.match(await demo.colorAt([1, 1, 1]), /^#([4-7].){3}$/);
  });

  test("a real city has its forty buildings", { skip: !SNAPPICK_SHARED && "needs the outside models of SNAPPICK_SHARED" }, async (t) => {
    const demo = await open(t);
    await demo.drop(path.join(SNAPPICK_SHARED ?? "", "models/tiles/City"));
    await demo.shows("#size", "40 elements, 480 triangles");
    await demo.use("Measure", "Thickness");
    // The middle of a roof.
    const roof = await demo.read(({ model }) => {
      const { min, max } = model?.elements[13].bounds ?? Object();
      return [(min.x + max.x) / 2, max.y, (min.z + max.z) / 2];
    });
    await demo.click(roof);
    await demo.use("Select");
    await demo.click(roof);
    await demo.shows("#selection", /^Feature \d$/);
    await demo.measured(`${Number((await demo.properties()).Height).toFixed(3)} m`);
  });

  test("a tileset opens from a folder, dropped or chosen, and from its files alone", async (t) => {
    const demo = await open(t);
    const town = written({ ...TOWN, "notes.txt": "Surveyed in May" });
    const loose = [...Object.keys(TOWN).reverse(), "notes.txt"].map(town);
    for (const handOver of [() => demo.drop(town()), () => demo.choose("folder", [town()]), () => demo.choose("files", loose)]) {
      await demo.drop(sample("whole.frag"));
      await handOver();
      await demo.shows("#model", "town.json");
      await demo.shows("#size", "5 elements, 60 triangles");
      await demo.shows(MESSAGES, /^Not used: \S*notes\.txt\.$/);
    }

    // A browser lists a folder a hundred files at a time.
    const names = Array.from({ length: 120 }, (_, i) => `Straße #${i}.b3dm`);
    const tiles = Object.fromEntries(names.map((name) => [name, houses]));
    await demo.drop(written({ ...tiles, root: gzipSync(tilesetOf(...names.map(encodeURIComponent))) })());
    await demo.shows("#size", /^360 elements/);
    await demo.shows(MESSAGES);

    // As Windows and macOS write paths.
    const spelt = { "tiles/a.b3dm": houses, ["Süd.b3dm".normalize("NFD")]: houses, "100% done.b3dm": houses, "b.b3dm": houses };
    await demo.drop(written({ ...spelt, "tileset.json": tilesetOf("tiles\\a.b3dm", "Süd.b3dm", "100% done.b3dm", "B.B3DM") })());
    await demo.shows(MESSAGES);
    await demo.shows("#size", /^12 elements/);

    await demo.drop(written({ ...TOWN, "about this tileset.json": "{}" })());
    await demo.shows(MESSAGES, /^Not used: \S*about this tileset\.json\.$/);
  });

  test("coordinates are the file's own, whatever was open before", async (t) => {
    const demo = await open(t);
    // The importer has moved the house to the origin, from 19 m east and 7.1 m south.
    const file = written({ "house.frag": await houseFrag(), "building.frag": building });
    await demo.use("Measure");
    for (const before of ["building.frag", "house.frag"]) {
      await demo.drop(file(before));
      await demo.drop(file("house.frag"));
      // The top left corner of its front.
      await demo.hover(await demo.read(({ model }) => [model?.bounds.min.x, model?.bounds.max.y, model?.bounds.max.z].map(Number)));
      const onMap = [452_000 + 0.6 * 19 + 0.8 * 7.1, 4_539_000 + 0.8 * 19 - 0.6 * 7.1].map((value) => value.toFixed(3));
      await demo.shows("#coordinates", `X 19.000, Y -7.100, Z 5.800 m\nMap: E ${onMap[0]}, N ${onMap[1]}, H 115.800`);
    }
    await demo.drop(file("building.frag"));
    await demo.hover([12.1, 0, 7.1]);
    await demo.shows("#coordinates", "X 12.100, Y -7.100, Z 0.000 m");
  });

  test("a delta applies to its parent, and says so if that is not open", async (t) => {
    const demo = await open(t);
    const door = [5.5, 1, 0.125];
    await demo.drop(sample("edits.frag"));
    await demo.shows(MESSAGES, /^edits\.frag holds edits .* open that model first\.$/);

    await demo.drop(sample("whole.frag"));
    await demo.click(door);
    await demo.shows("#selection", 'Tür "A"');
    await demo.page.keyboard.press("f");
    const eye = await demo.eye();
    await demo.drop(sample("edits.frag"));
    await demo.shows("#model", "whole.frag, edits.frag");
    await demo.shows("#size", /^4 elements/);
    await demo.shows(MESSAGES);
    near(await demo.eye(), eye);
    await demo.click(door);
    await demo.shows("#selection", "Renamed");
    await demo.drop(written({ "later.frag": readFileSync(sample("edits.frag")) })("later.frag"));
    await demo.shows("#model", "whole.frag, later.frag");

    await demo.drop(sample("whole.frag"));
    await demo.drop(sample("subset.frag"));
    await demo.shows("#size", /^1 element/);
    await demo.drop(sample("edits.frag"), sample("whole.frag"));
    await demo.shows("#size", /^4 elements/);
    await demo.shows(MESSAGES);
  });

  test("a refusal names its cause in a user's words, loses nothing, and can be closed", async (t) => {
    const demo = await open(t, { look: AT_THE_DOOR });
    await demo.use("Measure", "Area");
    await demo.click(DOOR.middle);
    const { gltf, vertices } = signGltf();
    const file = written({
      "broken.frag": building.subarray(0, 5000),
      "sign.gltf": gltf,
      "sign.bin": vertices,
      "<b>notes.txt": "Surveyed in May",
      "empty.gltf": '{ "asset": { "version": "2.0" } }',
      "twins.json": tilesetOf("east/0.b3dm", "west/0.b3dm"),
      "remote.json": tilesetOf("https://tiles.invalid/0.b3dm"),
      "0.b3dm": houses,
      "house.ifc": readFileSync(path.join(fixtures, "house.ifc")),
    });
    /** @type {[string[], RegExp][]} */
    const refusals = [
      [["broken.frag"], /^broken\.frag: .*cut short/],
      [["broken.frag", "sign.gltf", "sign.bin"], /^broken\.frag: .*cut short/],
      [["sign.gltf"], /^sign\.gltf: .*"sign\.bin".* not among the chosen files/],
      [["<b>notes.txt", "sign.bin"], /^There is no \.frag, glTF or 3D Tiles model in <b>notes\.txt, sign\.bin\.$/],
      [["empty.gltf"], /^empty\.gltf has nothing to draw\.$/],
      [["twins.json", "0.b3dm"], /several files named 0\.b3dm; open the whole folder/],
      [["remote.json"], /^remote\.json: .*not on this device/],
      [["house.ifc"], /^house\.ifc: this demo does not read IFC; convert it/],
    ];
    for (const [names, message] of refusals) {
      await demo.drop(...names.map(file));
      await demo.shows("#messages .error p", message);
      assert.doesNotMatch(String(await demo.page.textContent(MESSAGES)), /`/);
    }
    await demo.page.getByLabel("Close this message").click();
    await demo.shows(MESSAGES);
    await demo.measured("1.890 m²");
    await demo.use("Select");
    await demo.click(DOOR.middle);
    await demo.shows("#selection", "Entrance door");

    await demo.drop(...["sign.gltf", "sign.bin", "house.ifc"].map(file));
    await demo.shows("#model", "sign.gltf");
    await demo.shows(MESSAGES, /^house\.ifc: this demo does not read IFC/, "Not used: house.ifc.");
    await demo.page.keyboard.press("Escape");
    await demo.shows(MESSAGES);
    await demo.click([-2.5, 1.1, 9]);
    await demo.shows("#selection", "Sign");
  });
}
