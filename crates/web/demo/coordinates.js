// The scene is always Y up, as OrbitControls like it. This turns a model that way, and gives points in its source's own terms.

import { Matrix4, Vector3 } from "three";
import { fixed, inUnit, unit } from "./units.js";

/** @import { Box, SyncPicker } from "snappick" */

/**
 * A point of the scene has the coordinate `direction · point + offsetM`.
 * @typedef {{ name: string, direction: Vector3, offsetM: number }} Axis
 */

const Y_UP = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const Z_UP = [new Vector3(1, 0, 0), new Vector3(0, 0, -1), new Vector3(0, 1, 0)];
/** About a millimetre on the ground. */
const DEGREE_DECIMALS = 8;

/**
 * @param {string} names A letter for each.
 * @param {Vector3[]} directions
 * @returns {Axis[]}
 */
const axesOf = (names, directions, offsetsM = [0, 0, 0]) =>
  directions.map((direction, i) => ({ name: names[i], direction, offsetM: offsetsM[i] }));

export class Coordinates {
  worldFromScene = new Matrix4();
  /** Along which differences are given, and sections are cut. */
  axes = axesOf("XYZ", Y_UP);
  #picker;

  /** @param {SyncPicker} picker It has something to draw. */
  constructor(picker) {
    this.#picker = picker;
    const [[{ model }], { min, max }] = [picker.models(), /** @type {Box} */ (picker.bounds())];
    const [center, up] = [new Vector3(...min).lerp(new Vector3(...max), 0.5), new Vector3(...picker.up())];
    const projectOrigin = picker.sourceFromWorld(model, "project", [0, 0, 0]);
    if (up.y === 1) {
      if (projectOrigin) this.axes = axesOf("XYZ", Z_UP, projectOrigin);
    } else if (up.z === 1) {
      this.worldFromScene.makeRotationX(Math.PI / 2);
      this.axes = axesOf("XYZ", Z_UP);
    } else {
      // On the globe: east, north and up, from the middle of the model.
      const east = new Vector3(-up.y, up.x, 0).normalize();
      this.worldFromScene.makeBasis(east, up, east.clone().cross(up)).setPosition(center);
      this.axes = axesOf("ENU", Z_UP, [0, 0, picker.sourceFromWorld(model, "geographic", center)?.[2] ?? 0]);
    }
  }

  /**
   * A line for each system that a model has.
   * @param {Vector3} pointInScene
   * @param {number} model
   */
  describe(pointInScene, model) {
    const point = pointInScene.clone().applyMatrix4(this.worldFromScene);
    const geographic = this.#picker.sourceFromWorld(model, "geographic", point);
    if (geographic) {
      const [longitude, latitude] = geographic.map((degrees) => fixed(degrees, DEGREE_DECIMALS));
      return `Lat ${latitude}°, lon ${longitude}°, height ${inUnit(geographic[2])} ${unit().symbol}`;
    }
    const [x, y, z] = (this.#picker.sourceFromWorld(model, "project", point) ?? point.toArray()).map(inUnit);
    // A map has a unit of its own.
    const onMap = this.#picker.sourceFromWorld(model, "map", point)?.map((value) => fixed(value, 3));
    return `X ${x}, Y ${y}, Z ${z} ${unit().symbol}${onMap ? `\nMap: E ${onMap[0]}, N ${onMap[1]}, H ${onMap[2]}` : ""}`;
  }
}
