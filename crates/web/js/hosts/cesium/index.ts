// `snappick/cesium`: picks, snaps and measures on the 3D Tiles that a CesiumJS scene draws.

import * as cesium from "cesium";
import { Scene } from "cesium";
import * as check from "../../check.js";
import { Picker } from "../../index.js";
import { warnOnce } from "../warnings.js";
import type * as internals from "./internals.js";
import { Queries } from "./queries.js";
import { SceneMirror } from "./scene.js";
import type { AttachOptions, Picking } from "./types.js";

export type * from "./types.js";

const LEAST_VERSION = "1.148";

/** Follows every tileset of a scene, present or added later. It resolves once the tiles that are drawn can be picked. */
export async function attach(scene: Scene, options?: AttachOptions): Promise<Picking> {
  if (!((scene as unknown) instanceof Scene)) {
    check.refuse("scene", "a Scene, such as `viewer.scene`, of the same copy of `cesium` that snappick imports", scene);
  }
  // An older one lacks private members that are read here, and would fail in mid-frame. Its types leave the version out.
  const version = (cesium as unknown as { VERSION: string }).VERSION;
  if (version.localeCompare(LEAST_VERSION, "en", { numeric: true }) < 0) {
    throw new Error(`snappick needs CesiumJS ${LEAST_VERSION} or later, and this is ${version}`);
  }
  const warn = warnOnce(check.fields(options ?? {}, "options", ["onWarning", "wasm"]));

  const picker = await Picker.create({ engine: "cpu", wasm: options?.wasm });
  if (scene.isDestroyed()) {
    picker.dispose();
    throw new Error("the scene has been destroyed");
  }
  const mirror = new SceneMirror(scene as internals.Scene, picker, warn);
  let queries: Queries | undefined = new Queries(mirror);
  // With `requestRenderMode` no frame might come to tell exactly which tiles are drawn.
  scene.requestRender();
  await mirror.ready();

  function attached(): Queries {
    if (!queries) throw new Error("snappick has been detached from this scene; attach it again");
    if (scene.isDestroyed()) throw new Error("the scene has been destroyed");
    return queries;
  }
  return {
    picker,
    pick: (windowPosition, options) => attached().pick(windowPosition, options),
    snap: (windowPosition, options) => attached().snap(windowPosition, options),
    measure: (measure, spots, options) => attached().measure(measure, spots, options),
    ready: () => mirror.ready(),
    detach() {
      if (!queries) return;
      queries = undefined;
      mirror.stop();
      picker.dispose();
    },
  };
}
