// Attaching late, detaching, bad arguments and warnings.

import assert from "node:assert/strict";
import { test } from "node:test";

/** @import { Open } from "./driver.mjs" */

const HOUSE = "/app/house.frag";

/** @param {Open} open */
export function testLifetime(open) {
  test("to models that are loaded, hidden and edited, or still loading", async (t) => {
    const app = await open(t);
    await app.look([22, 9, 24], [13, 2, 3]);
    const drawn = await app.step("attached late", async (inPage, url) => {
      const { picking, attach, components, world, fragments, hider, named, move } = inPage;
      picking.detach();
      await hider.set(false, { office: new Set(await named(/^East wall/)) });
      await move(/^Roof slab$/, [0, 0, 3]);
      const file = await (await fetch(url)).arrayBuffer();
      await Promise.all([fragments.core.load(file, { modelId: "house" }), attach(components, world)]);
    }, HOUSE);
    assert.equal(drawn.length, 3);
    await app.assertServed();
  });

  test("to a model whose level of detail has been set", async (t) => {
    const app = await open(t);
    await app.shrinkWindow();
    await app.look([17, 8, 20], [4, 3, 0]);
    await app.run(({ picking }) => picking.detach());
    for (const mode of /** @type {const} */ (["ALL_VISIBLE", "DEFAULT"])) {
      await app.step(`attached in ${mode}`, async ({ attach, components, world, model, FRAGS }, mode) => {
        Object(window).latest?.detach();
        await model().setLodMode(FRAGS.LodMode[mode]);
        Object(window).latest = await attach(components, world);
      }, mode);
    }
    await app.assertServed();
  });

  test("detaching leaves nothing behind", async (t) => {
    const app = await open(t);
    const outcome = await app.run(async (inPage) => {
      const { picking, attach, components, world, fragments, editor, caster, fastPicker, model, stock } = inPage;
      const [{ list, core, onBeforeDispose }, { onDisposed }] = [fragments, world];
      const events = [list.onItemSet, list.onBeforeDelete, core.onModelLoaded, editor.onEdit, onBeforeDispose, onDisposed];
      const handlerCounts = () => events.map((event) => Object(event).handlers.length);
      const traces = () => JSON.stringify([[caster, fastPicker, model()].map(Object.keys), handlerCounts()]);
      picking.detach();
      const [before, again] = [traces(), await attach(components, world)];
      const [during, inFlight] = [traces(), caster.castRay()];
      again.detach();
      again.detach();
      const isRestored = during !== before && traces() === before;
      const errors = [again.pick({ clientX: 0, clientY: 0 }), again.picker.models()].map((call) => call.catch(String));

      // Another library wraps what the adapter has put in place.
      const [third, served] = [await attach(components, world), caster.castRay];
      const theirs = (caster.castRay = (data) => served.call(caster, data));
      third.detach();
      const answers = [await inFlight, stock.passes, (await caster.castRay())?.object.name, stock.passes > 0];
      return { isRestored, isKept: caster.castRay === theirs, errors: await Promise.all(errors), answers };
    });
    assert(outcome.isRestored && outcome.isKept);
    assert.match(outcome.errors.join("\n"), /has been detached.*\n.*has been disposed/);
    assert.deepEqual(outcome.answers, [null, 0, "office", true]);
  });

  test("models that go while they are copied, and a disposed app", async (t) => {
    const app = await open(t);
    const [count, error] = await app.run(async ({ picking, fragments, components, load, caster }, house) => {
      await load({ house });
      await Promise.all([caster.castRay(), fragments.core.disposeModel("house")]);
      const models = await picking.picker.models();
      components.dispose();
      return [models.length, await picking.view().catch(String)];
    }, HOUSE);
    assert.equal(count, 1);
    assert.match(String(error), /has been detached/);
    await app.assertServed();
  });

  test("bad arguments", async (t) => {
    const app = await open(t);
    const errors = await app.run(({ attach, components, world, picking, OBC }) => {
      const [loose, bare] = [/** @type {(...args: unknown[]) => Promise<unknown>} */ (attach), new OBC.Components()];
      const withRenderer = bare.get(OBC.Worlds).create();
      withRenderer.renderer = new OBC.SimpleRenderer(bare, document.createElement("div"));
      const calls = [
        loose(world, components),
        loose(components),
        loose(components, world),
        loose(bare, bare.get(OBC.Worlds).create()),
        loose(bare, withRenderer),
        loose(components, world, { cap: true }),
        loose(components, world, { onWarning: "log" }),
        picking.pick(Object({ x: 1, y: 2 })),
        picking.snap({ clientX: 1, clientY: 2 }, Object({ mode: "edge" })),
      ];
      return Promise.all(calls.map((call) => call.catch(String)));
    });
    const wanted = [/`components`/, /`world`/, /already/, /no renderer/, /`init`/, /`cap`/, /onWarning/, /clientX/, /`mode`/];
    for (const [i, pattern] of wanted.entries()) assert.match(String(errors[i]), pattern);
  });

  test("caps, when they are asked for", async (t) => {
    const app = await open(t);
    await app.look([-2.5, 12, 8], [-2.5, 3, 6.85]);
    const [through, capped] = await app.run(async ({ picking, attach, components, world, renderer, clientAt, THREE }) => {
      renderer.setPlane(true, new THREE.Plane(new THREE.Vector3(0, -1, 0), 3));
      const through = await picking.pick(clientAt([-2.5, 3, 6.85]));
      picking.detach();
      return [through, await (await attach(components, world, { caps: true })).pick(clientAt([-2.5, 3, 6.85]))];
    });
    assert.deepEqual([through?.cap, capped?.cap, capped?.name], [undefined, true, "South wall, ground floor"]);
  });

  test("what cannot be followed is said once", async (t) => {
    const app = await open(t);
    const warnings = await app.run(async (inPage, house) => {
      const { picking, attach, components, world, fragments, caster, model, load, THREE } = inPage;
      /** @type {string[]} */
      const warnings = [];
      picking.detach();
      await attach(components, world, { onWarning: (message) => warnings.push(message) });
      const [plane, [tile]] = [new THREE.Plane(), model().tiles.values()];
      fragments.list.onItemSet.add(({ value }) => (value.getBuffer = async () => new ArrayBuffer(9)));
      const changes = [
        () => ([tile.material].flat()[0].clippingPlanes = [plane]),
        () => (model().getClippingPlanesEvent = () => [plane]),
        () => model().useCamera(new THREE.PerspectiveCamera()),
        () => (model().object.scale.x = -1),
        () => (model().graphicsQuality = 1.2),
        () => load({ house }),
        () => load({ house }),
      ];
      for (const change of changes) {
        await change();
        await Promise.all([caster.castRay(), caster.castRay()]);
      }
      return warnings;
    }, HOUSE);
    const wanted = [/different clip/, /not cut it/, /camera/, /mirrored/, /Quality/, /"house" cannot be picked/, /two models/];
    assert.equal(warnings.length, wanted.length, warnings.join("\n"));
    for (const [i, pattern] of wanted.entries()) assert.match(warnings[i], pattern);
  });
}
