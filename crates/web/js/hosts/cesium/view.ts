// The camera of a scene, as the picker takes it.

import { type BoundingSphere, Cartesian2, Cartesian3, Matrix4 } from "cesium";
import { prepareView } from "../../index.js";
import type { View } from "../../types.js";
import type { Scene } from "./internals.js";

/** Gives a function for the present view, which is prepared anew only when it has changed. */
export function followView(scene: Scene): () => View {
  const [eyeFromWorld, clipFromEye, sizePx] = [new Matrix4(), new Matrix4(), new Cartesian2()];
  let view: View | undefined;
  return () => {
    const { viewMatrix, frustum: { projectionMatrix } } = scene.camera;
    const { clientWidth: width, clientHeight: height } = scene.canvas;
    const isSameCamera = Matrix4.equals(viewMatrix, eyeFromWorld) && Matrix4.equals(projectionMatrix, clipFromEye);
    if (view && isSameCamera && width === sizePx.x && height === sizePx.y) return view;
    view = prepareView({
      camera: { viewMatrix: Matrix4.toArray(viewMatrix), projectionMatrix: Matrix4.toArray(projectionMatrix) },
      viewport: { width, height },
    });
    Matrix4.clone(viewMatrix, eyeFromWorld);
    Matrix4.clone(projectionMatrix, clipFromEye);
    Cartesian2.fromElements(width, height, sizePx);
    return view;
  };
}

/** At the far side of a sphere. */
export function metresPerPx({ camera, canvas }: Scene, { center, radius }: BoundingSphere): number {
  const clipFromEye = camera.frustum.projectionMatrix;
  const isOrthographic = clipFromEye[Matrix4.COLUMN3ROW3] !== 0;
  const depth = isOrthographic ? 1 : Cartesian3.distance(camera.positionWC, center) + radius;
  return (2 * depth) / (clipFromEye[Matrix4.COLUMN1ROW1] * canvas.clientHeight);
}

/** Gives a test of whether a sphere may show within `reachPx` of a cursor. */
export function nearCursor(scene: Scene, [x, y]: number[], reachPx: number): (sphere: BoundingSphere) => boolean {
  const ray = scene.camera.getPickRay(new Cartesian2(x, y));
  const across = new Cartesian3();
  return (sphere) => {
    if (!ray) return true;
    Cartesian3.cross(Cartesian3.subtract(sphere.center, ray.origin, across), ray.direction, across);
    return Cartesian3.magnitude(across) <= sphere.radius + reachPx * metresPerPx(scene, sphere);
  };
}
