// Starts the demo, and opens files in it. `?look=x,y,z,x,y,z` gives the sample an eye and a target.

import { Picker } from "snappick";
import { attach } from "snappick/three";
import { Vector3 } from "three";
import { App } from "./app.js";
import { onFilesChosen } from "./choosing.js";
import { byId } from "./dom.js";
import { closeMessages, plainWords, say, shortened, veil } from "./messages.js";
import { Model } from "./model.js";
import { open } from "./opening.js";
import { Stage } from "./stage.js";

/** @import { Files } from "./choosing.js" */
/** @import { Opened } from "./opening.js" */

const SAMPLE = "building.frag";

/** @type {Opened | undefined} */
let current;

/** @type {(n: number, noun: string) => string} */
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** Gives nothing if the demo cannot run, and then says why. */
async function start() {
  let stage;
  try {
    stage = new Stage(/** @type {HTMLCanvasElement} */ (byId("canvas")));
  } catch {
    return veil("This demo needs WebGL 2. Turn on graphics acceleration in your browser's settings, or try another browser.");
  }
  const { scene, camera, renderer } = stage;
  renderer.domElement.addEventListener("webglcontextlost", () => (byId("lost").hidden = false));
  renderer.domElement.addEventListener("webglcontextrestored", () => (byId("lost").hidden = true));
  try {
    const [picking] = await Promise.all([
      // From here on `picking` answers for whatever the scene draws. This is all the set-up that snappick needs.
      attach({ scene, camera, renderer, caps: true, onWarning: (message) => say("note", message) }),
      // The module that reads files is another, and downloads meanwhile.
      Picker.create({ engine: "cpu" }).then((picker) => picker.dispose()),
    ]);
    return new App(stage, picking);
  } catch (error) {
    console.warn(error);
    return veil("A part of the demo could not be downloaded or started. Check your connection, and reload in a recent browser.");
  }
}

/**
 * Shows files in place of the open model, or says why that stays.
 * @param {App} app
 * @param {Promise<Files>} files
 */
async function show(app, files) {
  closeMessages();
  veil("Loading…");
  try {
    const opened = await open(await files, current);
    const [model, isEdit] = [new Model(opened.picker.sync), opened.picker === current?.picker];
    app.show(model, { isEdit });
    if (!isEdit) current?.picker.dispose();
    current = opened;
    byId("model").textContent = shortened([...opened.names.values()]).join(", ");
    const counts = Object.entries({ element: model.elements.length, ...model.primitiveCounts }).filter(([, n]) => n > 0);
    byId("size").textContent = counts.map(([noun, n]) => count(n, noun)).join(", ");
    for (const note of opened.notes) say("note", note);
  } catch (error) {
    say("error", `${plainWords(error)}.`);
  }
  veil(current ? null : "No model is open. Open a file, or drop one here.");
}

/** @returns {Promise<Files>} */
async function downloadSample() {
  const blob = await fetch(SAMPLE).then((response) => (response.ok ? response.blob() : null)).catch(() => null);
  if (!blob) throw new Error("The sample building could not be downloaded. Check your connection, and reload the page");
  return new Map([[SAMPLE, blob]]);
}

/** For the console, and for tests. */
export const app = await start();

if (app) {
  // One at a time, since a delta must find its parent open.
  let showing = show(app, downloadSample());
  onFilesChosen((files) => (showing = showing.then(() => show(app, files))));
  await showing;
  const look = new URLSearchParams(location.search).get("look")?.split(",").map(Number);
  if (look?.length === 6 && look.every(Number.isFinite)) {
    app.stage.look(new Vector3().fromArray(look), new Vector3().fromArray(look, 3));
  }
}
