// A tape measure on a small town in 3D Tiles. Zoom out, and its houses give way to blocks.

import {
  Cartesian3, Cesium3DTileset, Cesium3DTileStyle, CesiumWidget, Color, HeadingPitchRange, ScreenSpaceEventHandler,
  ScreenSpaceEventType, Transforms,
} from "cesium";
import { attach } from "snappick/cesium";
import { townUrl } from "./town.js";

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

// Without a globe or a sky, nothing comes from the network.
export const { scene, camera } = new CesiumWidget("view", {
  globe: false,
  baseLayer: false,
  skyBox: false,
  skyAtmosphere: false,
  requestRenderMode: true,
  creditContainer: document.createElement("div"),
});
scene.backgroundColor = Color.fromCssColorString("#dbe7f3");

export const worldFromTown = Transforms.eastNorthUpToFixedFrame(Cartesian3.fromDegrees(8.54, 47.37, 400));
export const town = await Cesium3DTileset.fromUrl(townUrl(), {
  modelMatrix: worldFromTown,
  environmentMapOptions: { enabled: false },
});
town.style = new Cesium3DTileStyle({ color: "color(${color})" });
scene.primitives.add(town);
camera.lookAtTransform(worldFromTown, new HeadingPitchRange(0.5, -0.6, 170));

export const picking = await attach(scene);

/** @type {Cartesian3[]} */
let ends = [];

const input = new ScreenSpaceEventHandler(scene.canvas);

input.setInputAction((/** @type {ScreenSpaceEventHandler.MotionEvent} */ { endPosition }) => {
  const snap = picking.snap(endPosition);
  element("under").textContent = snap ? `${snap.object.getProperty("name")}: ${snap.hit.kind}` : "";
  element("marker").style.cssText = snap ? `r: 6px; cx: ${snap.screenPosition.x}px; cy: ${snap.screenPosition.y}px` : "";
}, ScreenSpaceEventType.MOUSE_MOVE);

input.setInputAction((/** @type {ScreenSpaceEventHandler.PositionedEvent} */ { position }) => {
  const snap = picking.snap(position);
  if (!snap) return;
  ends = ends.length === 1 ? [ends[0], snap.position] : [snap.position];
  const metres = ends.length === 2 ? picking.measure("distance", ends).value : null;
  element("measured").textContent = metres === null ? "Click the other end." : `${metres.toFixed(3)} m`;
  scene.requestRender();
}, ScreenSpaceEventType.LEFT_CLICK);

scene.postRender.addEventListener(() => {
  const points = ends.flatMap((end) => scene.cartesianToCanvasCoordinates(end) ?? []);
  element("tape").setAttribute("points", points.map(({ x, y }) => `${x},${y}`).join(" "));
});
