// Answers in place of a world's raycaster and fast picker.

import { type Components, FastModelPickers, Raycasters, type World } from "@thatopen/components";
import type { SnappingClass } from "@thatopen/fragments";
import type { Intersection, Vector2 } from "three";
import type { Cursor, Filter, Hit, SnapHit, View } from "../../types.js";
import type { Hooks } from "./hooks.js";
import { type Mirror, rendererOf } from "./mirror.js";
import { faceFields, modesOf, objectOf, snapFields, vector } from "./results.js";

interface Aim {
  view: View;
  cursor: Cursor;
  filter: Filter;
}

export function serve(components: Components, world: World, mirror: Mirror, hooks: Hooks): void {
  const [caster, fastPicker] = [components.get(Raycasters).get(world), components.get(FastModelPickers).get(world)];
  const { sync } = mirror.picker;

  /** `null` if there is to be no answer. The position is in normalised device coordinates. */
  function aimAt(position: Vector2): Aim | null {
    if (!fastPicker.enabled || mirror.isReleased) return null;
    // A measuring tool asks as soon as it is enabled, even if the canvas is not shown.
    const { clientWidth, clientHeight } = rendererOf(world).domElement;
    if (clientWidth === 0 || clientHeight === 0) return null;
    const { view, twoSided } = mirror.frame();
    caster.three.setFromCamera(position, world.camera.three);
    const { x = 0, y = 0, width, height } = view.viewport;
    const cursor: Cursor = [x + ((1 + position.x) / 2) * width, y + ((1 - position.y) / 2) * height];
    // The tools could make nothing of a mesh that the app has added to the picker.
    return { view, cursor, filter: { twoSided, include: { objects: [] } } };
  }

  /** Distances count from where three's ray starts, so that they compare with those of ordinary meshes. */
  function describe(hit: Hit | SnapHit | null) {
    const model = mirror.modelOf(hit?.model);
    if (!model || hit?.localId === undefined) return null;
    const [point, normal] = [vector(hit.point), hit.normal && vector(hit.normal)];
    const item = { modelId: model.host.modelId, localId: hit.localId, itemId: model.itemIdOf(hit.localId) };
    return { host: model.host, item, place: { point, normal, distance: point.distanceTo(caster.three.ray.origin) } };
  }

  function resultOf(hit: Hit | SnapHit | null) {
    const found = describe(hit);
    if (!found) return null;
    const { host, item, place } = found;
    return { localId: item.localId, itemId: item.itemId, fragments: host, object: objectOf(host), ...place };
  }

  function castAtModels({ view, cursor, filter }: Aim, classes: readonly SnappingClass[]) {
    const snapWith = (modes: SnapHit["kind"][]) => sync.snap(view, cursor, { modes, filter, faceOutline: true });
    const snap = classes.length > 0 ? snapWith(modesOf(classes)) : null;
    const result = resultOf(snap ?? sync.pick(view, cursor, { filter }));
    if (!snap || !result) return result;
    // An edge has two faces. The area tool means the one under the cursor.
    const face = snap.kind === "face" ? snap : (snapWith(["face"]) ?? snap);
    return { ...result, ...snapFields(snap), ...faceFields(face) };
  }

  hooks.replace(caster, "castRay", async (data) => {
    const position = data?.position?.clone() ?? caster.mouse.position;
    await mirror.catchUp();
    if (mirror.isReleased) return null;
    const aim = aimAt(position);
    const onModel = aim && castAtModels(aim, data?.snappingClasses ?? []);
    const onMesh = caster.castRayToObjects(data?.items as Parameters<typeof caster.castRayToObjects>[0], position);
    return onMesh && !(onModel && onModel.distance <= onMesh.distance) ? onMesh : (onModel as Intersection | null);
  });

  async function pickAt(given?: Vector2) {
    const position = given?.clone() ?? fastPicker.mouse.position;
    await mirror.catchUp();
    const aim = aimAt(position);
    return aim && describe(sync.pick(aim.view, aim.cursor, { filter: aim.filter }));
  }

  hooks.replace(fastPicker, "getModelAt", async (position) => (await pickAt(position))?.item.modelId ?? null);
  hooks.replace(fastPicker, "getItemAt", async (position) => (await pickAt(position))?.item ?? null);
  hooks.replace(fastPicker, "getPointAt", async (position) => (await pickAt(position))?.place.point ?? null);
  hooks.replace(fastPicker, "getNormalAt", async (position) => (await pickAt(position))?.place.normal ?? null);
  hooks.replace(fastPicker, "getFullPick", async (position) => {
    const found = await pickAt(position);
    return found && { ...found.item, ...found.place };
  });
}
