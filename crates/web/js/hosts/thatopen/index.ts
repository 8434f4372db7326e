// `snappick/thatopen`: a picker that follows a ThatOpen world, and answers for its raycaster and fast picker.

import { type Components, FragmentsManager, type World } from "@thatopen/components";
import * as check from "../../check.js";
import { Picker } from "../../index.js";
import type { Measure, Measurement, MeasureOptions, NoAnswer, Spot } from "../../measures.js";
import { fromThree, type Pointer } from "../../three.js";
import type { AnySnapHit, AnySnapOptions, Filter, Hit, View } from "../../types.js";
import { type AdapterOptions, warnOnce } from "../warnings.js";
import { Hooks } from "./hooks.js";
import { Mirror, rendererOf } from "./mirror.js";
import { serve } from "./serve.js";

export interface AttachOptions extends AdapterOptions {
  /** Picks the faces that close cut solids. For apps that draw them, as `ClipStyler` does with its fills. */
  caps?: boolean;
}

/** An answer, with the id that its model has in ThatOpen. For an edited item that is the delta model's. */
export type Named<Answer> = Answer & { modelId: string | undefined };

export interface Picking {
  /** For the other queries, with {@link view}. Its models are the adapter's to edit. */
  readonly picker: Picker;
  /** What is drawn under a pointer. */
  pick(event: Pointer, options?: { filter?: Filter }): Promise<Named<Hit> | null>;
  /** The nearest visible corner, edge or other target around a pointer. */
  snap(event: Pointer, options?: Omit<AnySnapOptions, "engine">): Promise<Named<AnySnapHit> | null>;
  /** A measure of hits, snaps or points, as the clip planes leave them. */
  measure(measure: Measure, spots: Iterable<Spot>, options?: Omit<MeasureOptions, "view">): Promise<Measurement | NoAnswer>;
  /** Brings {@link picker} up to date, and gives the world's view. */
  view(): Promise<View>;
  /** The id in ThatOpen of the model of any answer of {@link picker}. */
  modelIdOf(answer: { model?: number | undefined }): string | undefined;
  /** Gives ThatOpen its own methods back, and frees the picker. Disposing of the world or the fragments does so too. */
  detach(): void;
}

const attachedWorlds = new WeakSet<World>();

function fragmentsOf(components: Components, world: World): FragmentsManager {
  if (typeof components?.get !== "function") check.refuse("components", "ThatOpen's Components", components);
  if (!(world?.meshes instanceof Set)) check.refuse("world", "a world of ThatOpen's", world);
  if (attachedWorlds.has(world)) throw new Error("snappick is already attached to this world; detach it first");
  rendererOf(world);
  const fragments = components.get(FragmentsManager);
  if (!fragments.initialized) throw new Error("the FragmentsManager has no worker yet; call its `init` before `attach`");
  return fragments;
}

/**
 * Makes snappick answer for ThatOpen's tools in one world.
 *
 * ```js
 * const picking = await attach(components, world);
 * const snap = await picking.snap(event, { modes: ["center", "vertex"] });
 * ```
 */
export async function attach(components: Components, world: World, options?: AttachOptions): Promise<Picking> {
  const given = check.fields(options ?? {}, "options", ["caps", "onWarning", "wasm"]);
  const caps = check.flag(given.caps ?? false, "options.caps");
  const warn = warnOnce(given);
  fragmentsOf(components, world);
  const picker = await Picker.create({ engine: "cpu", wasm: options?.wasm });
  // The world may have been disposed of, or attached to, while the module started.
  const fragments = fragmentsOf(components, world);

  const hooks = new Hooks();
  const mirror = new Mirror(fragments.core, world, picker, hooks, { caps, warn });
  const picking = pickingOf(mirror, world, () => {
    if (mirror.isReleased) return;
    hooks.undo();
    mirror.release();
    picker.dispose();
    attachedWorlds.delete(world);
  });
  attachedWorlds.add(world);
  serve(components, world, mirror, hooks);
  hooks.listen(world.onDisposed, picking.detach);
  hooks.listen(fragments.onBeforeDispose, picking.detach);
  await mirror.catchUp();
  return picking;
}

function pickingOf(mirror: Mirror, world: World, detach: () => void): Picking {
  const { picker } = mirror;
  const modelIdOf: Picking["modelIdOf"] = (answer) => mirror.modelOf(answer.model)?.host.modelId;
  const named = <Answer extends Hit | AnySnapHit>(hit: Answer | null) =>
    hit && Object.assign(hit, { modelId: modelIdOf(hit) });

  /** Runs a query on what is drawn, with the sides that show unless its filter says otherwise. */
  async function ask<Options extends { filter?: Filter }, Answer>(
    options: Options | undefined,
    query: (view: View, options: Options | undefined) => Answer,
  ): Promise<Answer> {
    if (options != null) check.fields(options, "options");
    await mirror.catchUp();
    if (mirror.isReleased) throw new Error("snappick has been detached from this world; attach it again");
    const { view, twoSided } = mirror.frame();
    return query(view, twoSided ? ({ ...options, filter: { twoSided, ...options?.filter } } as Options) : options);
  }

  const cursorOf = (event: Pointer) => fromThree(world.camera.three, event, rendererOf(world)).cursor;
  return {
    picker,
    pick: (event, options) => ask(options, (view, all) => named(picker.sync.pick(view, cursorOf(event), all))),
    snap: (event, options) => ask(options, (view, all) => named(picker.sync.snap(view, cursorOf(event), all))),
    measure: (measure, spots, options) => ask(options, (view, all) => picker.sync.measure(measure, spots, { ...all, view })),
    view: () => ask(undefined, (view) => view),
    modelIdOf,
    detach,
  };
}
