// A ThatOpen viewer whose stock tools run on snappick. The lines that concern snappick are marked.

import * as OBC from "@thatopen/components";
import * as OBF from "@thatopen/components-front";
import { attach } from "snappick/thatopen"; // snappick

const element = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

export const components = new OBC.Components();
/** @type {OBC.SimpleWorld<OBC.SimpleScene, OBC.OrthoPerspectiveCamera, OBF.RendererWith2D>} */
export const world = components.get(OBC.Worlds).create();
world.scene = new OBC.SimpleScene(components);
world.renderer = new OBF.RendererWith2D(components, element("#view"));
world.camera = new OBC.OrthoPerspectiveCamera(components);
world.scene.setup();
world.scene.three.background = null;
world.camera.controls.setLookAt(17, 13, 25, 0, 3, 0);
components.init();

export const fragments = components.get(OBC.FragmentsManager);
fragments.init(new URL("worker.js", location.href).href);
world.camera.controls.addEventListener("update", () => fragments.core.update());
fragments.core.onModelLoaded.add((model) => {
  model.useCamera(world.camera.three);
  world.scene.three.add(model.object);
  fragments.core.update(true);
});

export const picking = await attach(components, world); // snappick

export const highlighter = components.get(OBF.Highlighter);
export const hoverer = components.get(OBF.Hoverer);
export const clipper = components.get(OBC.Clipper);
export const lengths = components.get(OBF.LengthMeasurement);
export const areas = components.get(OBF.AreaMeasurement);
highlighter.setup({ world });
hoverer.world = lengths.world = areas.world = world;
areas.mode = "face";

const TOOLS = {
  select: { parts: [highlighter, hoverer], hint: "Click an item.", use() {} },
  section: { parts: [clipper], hint: "Double-click a face to cut there. Escape clears.", use: () => clipper.create(world) },
  length: { parts: [lengths], hint: "Double-click two corners. Escape clears.", use: () => lengths.create() },
  area: { parts: [areas], hint: "Double-click a face. Escape clears.", use: () => areas.create() },
};
const chosenTool = () => TOOLS[/** @type {keyof typeof TOOLS} */ (element("#tools :checked").getAttribute("value"))];

function switchTool() {
  for (const tool of Object.values(TOOLS)) for (const part of tool.parts) part.enabled = tool === chosenTool();
  element("#hint").textContent = chosenTool().hint;
}

switchTool();
element("#tools").addEventListener("change", switchTool);
element("#view").addEventListener("dblclick", () => chosenTool().use());
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") for (const { list } of [clipper, lengths, areas]) list.clear();
});

element("#view").addEventListener("pointermove", async (event) => {
  const hit = await picking.pick(event); // snappick
  const thickness = hit && (await picking.measure("thickness", [hit])).value; // snappick
  const facts = [hit?.modelId, hit?.name, thickness && `${Math.round(thickness * 1000)} mm thick`];
  element("output").textContent = facts.filter(Boolean).join(" · ");
});

const file = await fetch("/fixtures/building.frag");
await fragments.core.load(await file.arrayBuffer(), { modelId: "office" });
