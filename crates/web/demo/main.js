// Loads models and wires up the toolbar. `?engine=gpu` and `?look=x,y,z,x,y,z` set how it starts.

import { Picker } from "snappick";
import { byId, tell, tellEngine, tellError } from "./panel.js";
import { Stage } from "./stage.js";
import { Tools } from "./tools.js";

/** @import { Engine } from "snappick" */

const MODEL_FILE = /\.(frag|glb|gltf|b3dm|i3dm|pnts|cmpt|3tz)$/i;
const MAX_WARNINGS = 3;

const query = new URLSearchParams(location.search);
const choice = /** @type {HTMLSelectElement} */ (byId("choice"));
const fileInput = /** @type {HTMLInputElement} */ (byId("files"));
const picker = await Picker.create().catch((error) => (tellError(error), Promise.reject(error)));
const stage = new Stage(/** @type {HTMLCanvasElement} */ (byId("canvas")));
const tools = new Tools(picker, stage);
let chosenEngine = "auto";

/** @param {Promise<unknown>} action */
const report = (action) => action.then(() => tellError(null), tellError);

/**
 * Replaces the models by those among `files`, or keeps them if one is refused.
 * @param {Iterable<File>} files
 * @param {number[]} [look] An eye and a target. By default the camera takes in everything.
 */
async function open(files, look) {
  const bytes = new Map(await Promise.all([...files].map(async (f) => /** @type {const} */ ([f.name, await f.arrayBuffer()]))));
  if (bytes.size === 0) return;
  const isTop = (/** @type {string} */ name) => (bytes.has("tileset.json") ? name === "tileset.json" : MODEL_FILE.test(name));
  const named = [...bytes].filter(([name]) => isTop(name));
  const tops = named.length > 0 ? named : [...bytes];
  const before = await picker.models();
  const added = [];
  const warnings = [];
  for (const [name, file] of tops) {
    try {
      const loaded = await picker.load(file, { files: bytes });
      added.push(...loaded.models.map((model) => ({ model })));
      warnings.push(...loaded.warnings.map(({ message }) => message));
    } catch (error) {
      await picker.remove(added.reverse());
      throw new Error(`${name}: ${/** @type {Error} */ (error).message}`);
    }
  }
  // Backwards, since a delta goes with its parent.
  await picker.remove(before.reverse());
  await showAllButRooms();
  stage.frame((await picker.bounds()) ?? { min: [0, 0, 0], max: [1, 1, 1] }, await picker.up());
  if (look?.length === 6) stage.look(look.slice(0, 3), look.slice(3));
  const triangles = (await picker.models()).reduce((sum, model) => sum + model.triangleCount, 0);
  const size = `${triangles.toLocaleString("en")} triangles`;
  tell("model", ...tops.map(([name]) => name), size, ...warnings.slice(0, MAX_WARNINGS));
}

/** Rooms are boxes of air, which would be picked in place of what stands in them. */
async function showAllButRooms() {
  await picker.showAll();
  for (const { model } of await picker.models()) {
    await picker.setVisible((await picker.items(model)).filter((item) => item.category === "IFCSPACE"), false);
  }
  await refresh();
}

async function refresh() {
  await stage.show(picker);
  tools.reset();
}

/** @param {string} engine */
async function setEngine(engine) {
  try {
    await picker.setEngine(/** @type {Engine} */ (engine));
    chosenEngine = engine;
  } finally {
    choice.value = chosenEngine;
    tellEngine(picker);
  }
}

byId("hide").onclick = () => report(picker.setVisible(tools.selection, false).then(refresh));
byId("show").onclick = () => report(showAllButRooms());
byId("open").onclick = () => fileInput.click();
fileInput.onchange = () => report(open(fileInput.files ?? []).finally(() => (fileInput.value = "")));
choice.onchange = () => report(setEngine(choice.value));
for (const tool of document.getElementsByName("tool")) tool.onchange = () => tools.reset();
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  report(open(event.dataTransfer?.files ?? []));
};

tellEngine(picker);
const engine = query.get("engine");
if (engine) await setEngine(engine).catch(tellError);
const building = new File([await (await fetch("/fixtures/building.frag")).blob()], "building.frag");
await open([building], query.get("look")?.split(",").map(Number)).catch(tellError);
