// After each thing that an app can do to its models, the raycaster is compared with the picture.

import assert from "node:assert/strict";
import { test } from "node:test";

/** @import { Open } from "./driver.mjs" */

const [OFFICE, HOUSE] = ["/fixtures/building.frag", "/app/house.frag"];

/** @param {Open} open */
export function testFollowing(open) {
  test("loading at once in either order, and disposing", async (t) => {
    const app = await open(t);
    // ThatOpen leaves in place whichever model is ready first, and that need not be the first in its list.
    for (const [urls, first] of /** @type {const} */ ([
      [{ office: OFFICE, house: HOUSE }, "office"],
      [{ office: OFFICE, house: HOUSE }, "house"],
      [{ house: HOUSE, office: OFFICE }, "house"],
      [{ house: HOUSE, office: OFFICE }, "office"],
    ])) {
      const name = `loaded ${Object.keys(urls).join(" and ")}, the ${first} ready first`;
      const drawn = await app.step(name, async ({ fragments, draw, load, look, model }, { urls, first }) => {
        for (const modelId of [...fragments.list.keys()]) await fragments.core.disposeModel(modelId);
        await draw();
        await load(urls, first);
        const { position } = model().object;
        look([22 + position.x, 9, 24 + position.z], [13 + position.x, 2, 3 + position.z]);
      }, { urls, first });
      assert.deepEqual(drawn, ["house", "office"]);
      for (const modelId of drawn) {
        const offset = await app.run(({ model }, modelId) => model(modelId).object.position.length(), modelId);
        assert(modelId === first ? offset === 0 : offset > 7, `coordination has moved the ${modelId} by ${offset} m`);
      }
    }
    assert.deepEqual(await app.step("disposed", ({ fragments }) => fragments.core.disposeModel("house")), ["office"]);
    assert.equal((await app.run(({ picking }) => picking.picker.models())).length, 1);

    await app.look([4, 9, 20], [0, 2, 0]);
    await app.step("loaded without coordination", ({ fragments, load, model }, house) => {
      fragments.core.settings.autoCoordinate = false;
      model().object.position.z = -16;
      return load({ house });
    }, HOUSE);
    await app.assertServed();
  });

  test("moving and animating", async (t) => {
    const app = await open(t);
    await app.step("moved and turned", ({ model }) => void model().object.translateX(4).rotateY(0.6));
    await app.step("in a group that is scaled", ({ model, world, THREE }) => {
      const group = new THREE.Group().add(model().object);
      group.scale.set(1.2, 1.5, 1);
      world.scene.three.add(group);
    });
    for (const frame of [1, 2, 3]) {
      await app.step(`frame ${frame}`, ({ model }) => void model().object.rotateY(0.2).translateY(-0.3));
    }
    await app.step("mirrored", async ({ model, FRAGS }) => {
      await model().setLodMode(FRAGS.LodMode.ALL_GEOMETRY);
      model().object.scale.x = -1;
    });
    await app.step("in an orthographic view", async ({ world, model }) => {
      await world.camera.projection.set("Orthographic");
      model().useCamera(world.camera.three);
    });
    await app.assertServed();
  });

  test("hiding", async (t) => {
    const app = await open(t);
    await app.run(({ load }, house) => load({ house }), HOUSE);
    await app.look([22, 9, 24], [13, 2, 3]);
    await app.step("Hider.set", async ({ hider, named }) => hider.set(false, { office: new Set(await named(/wall|Glass/)) }));
    await app.step("Hider.toggle", async ({ hider, named }) => hider.toggle({ office: new Set(await named(/East|slab/)) }));
    await app.step("Hider.isolate", async ({ hider, named }) => hider.isolate({ office: new Set(await named(/slab|Col/)) }));
    await app.step("resetVisible", ({ model }) => model("house").resetVisible());
    await app.step("all shown", ({ hider }) => hider.set(true));
    assert.deepEqual(await app.step("an invisible object", ({ model }) => void (model().object.visible = false)), ["house"]);
    const drawn = await app.step("out of the scene", ({ model }) => {
      model().object.visible = true;
      model("house").object.removeFromParent();
    });
    assert.deepEqual(drawn, ["office"]);

    const unawaited = await app.run(async ({ caster, model, THREE }) => {
      const position = new THREE.Vector2(-0.4, 0);
      const before = await caster.castRay({ position });
      model().setVisible(undefined, false);
      return [before !== null, await caster.castRay({ position })];
    });
    assert.deepEqual(unawaited, [true, null]);
    await app.assertServed();
  });

  test("cutting", async (t) => {
    const app = await open(t);
    await app.step("a global plane", ({ clipper, world, model, renderer, THREE }) => {
      model().getClippingPlanesEvent = () => renderer.clippingPlanes;
      clipper.createFromNormalAndCoplanarPoint(world, new THREE.Vector3(0, -1, 0), new THREE.Vector3(0, 5.3, 0));
    });
    await app.step("the plane dragged", ({ renderer }) => void (renderer.clippingPlanes[0].constant = 8.1));
    await app.step("both sides drawn", ({ fragments, THREE }) => {
      for (const material of fragments.core.models.materials.list.values()) material.side = THREE.DoubleSide;
    });

    // The Clipper gives a local plane only to materials that are made from now on: the house's, and not the office's.
    await app.run(async ({ clipper, world, fragments, model, load, THREE }, house) => {
      for (const material of fragments.core.models.materials.list.values()) material.side = THREE.FrontSide;
      model().getClippingPlanesEvent = () => [];
      clipper.deleteAll();
      clipper.localClippingPlanes = true;
      await load({ house });
      clipper.createFromNormalAndCoplanarPoint(world, new THREE.Vector3(0, 0, -1), new THREE.Vector3(0, 0, 100));
    }, HOUSE);
    await app.look([22, 9, 24], [13, 2, 3]);
    await app.step("a local plane that cuts one model", ({ renderer }) => void (renderer.clippingPlanes[0].constant = 4.3));
    await app.step("local planes that cut out a corner", ({ model, THREE }) => {
      const clippingPlanes = [new THREE.Plane().setComponents(-1, 0, 0, 5.3), new THREE.Plane().setComponents(0, -1, 0, 4.3)];
      for (const { material } of model().tiles.values()) {
        Object.assign([material].flat()[0], { clippingPlanes, clipIntersection: true });
      }
    });
    await app.step("local clipping off", ({ renderer }) => void (renderer.three.localClippingEnabled = false));
    await app.assertServed();
  });

  test("editing", async (t) => {
    const app = await open(t);
    await app.look([2, 4, 16], [-3, 2, 7]);
    await app.step("moved", ({ move }) => move(/^Entrance door$/, [1, 0.5, 3]));
    await app.step("the last edit undone", async ({ editor, model, named }) => {
      await editor.selectRequest("office", -1);
      await editor.edit("office", [], { removeRedo: false });
      await model().setVisible(await named(/^Entrance door$/), true);
    });
    await app.step("deleted", async ({ editor, named }) => {
      editor.deleteElements("office", await editor.getElements("office", await named(/^South wall, first/)));
      await editor.applyChanges("office");
    });
    await app.step("reset, and shown again", ({ editor, hider }) => editor.reset("office").then(() => hider.set(true)));
    await app.step("created", async ({ editor, THREE }) => {
      const sample = { localTransform: new THREE.Matrix4(), representation: new THREE.BoxGeometry(2, 2, 1) };
      await editor.createElements("office", [{
        attributes: { _category: { value: "IFCFURNITURE" }, Name: { value: "Crate", type: "IFCLABEL" } },
        globalTransform: new THREE.Matrix4().setPosition(-4, 1, 10),
        samples: [{ ...sample, material: new THREE.MeshLambertMaterial() }],
      }]);
    });
    await app.step("moved as well", ({ move }) => move(/^South wall, ground/, [0.5, 0.2, 1]));
    await app.step("an edited item hidden", async ({ hider, model, named }) => {
      await hider.set(false, { [String(model().deltaModelId)]: new Set(await named(/^South wall, ground/)) });
    });
    await app.step("all shown, which draws it twice", ({ hider, look }) => (look([6, 5, 12], [-3, 2, 7]), hider.set(true)));
    await app.step("the edited model moved", ({ model }) => void model().object.translateY(1));
    assert.deepEqual(await app.step("saved", ({ editor }) => editor.save("office").then(() => {})), ["office"]);
    await app.step("edited after saving", ({ move }) => move(/^South wall, first/, [0.5, 0, 1]));
    await app.step("reset, which leaves a gap", ({ editor }) => editor.reset("office"));
    await app.assertServed();
  });

  test("editing an item whose index is the local id of another edited one, which ThatOpen confuses", async (t) => {
    const app = await open(t);
    await app.run(async ({ hider, model, named }) => {
      const [[paving], [wall]] = [await named(/^Paving$/), await named(/^South corridor wall, first/)];
      if ((await model().getItemsIdsWithGeometry())[paving] !== wall) throw new Error("choose another pair of items");
      await hider.isolate({ office: new Set([paving, wall, ...(await named(/^Ground$/))]) });
    });
    await app.step("both moved", ({ move }) => move(/^Paving$|^South corridor wall, first/, [0, 4, 0]));
    await app.step("setVisible, which shows one", async ({ model, named }) => {
      await model().setVisible(await named(/^Paving$|^South corridor wall, first/), true);
    });
    await app.step("resetVisible, which shows both", async ({ model, named }) => {
      await model().resetVisible();
      await model().setVisible(await named(/^(?!Ground$|Paving$)/), false);
    });
    await app.assertServed();
  });

  test("streaming at each level of detail", async (t) => {
    const app = await open(t);
    await app.shrinkWindow();
    await app.run(({ model, FRAGS }) => model().setLodMode(FRAGS.LodMode.ALL_VISIBLE));
    await app.look([17, 8, 20], [4, 3, 0]);
    await app.step("the default mode", ({ model, FRAGS }) => model().setLodMode(FRAGS.LodMode.DEFAULT));
    await app.step("the best quality", ({ model }) => void (model().graphicsQuality = 1));
    await app.step("from nearer", ({ look }) => look([10, 4, 12], [4, 3, 0]));
    await app.step("from further", ({ model, look }) => ((model().graphicsQuality = 0), look([22, 10, 25], [4, 3, 0])));
    await app.step("no wires", ({ model, FRAGS }) => model().setLodMode(FRAGS.LodMode.ALL_GEOMETRY));
    await app.step("full detail", ({ model, FRAGS }) => model().setLodMode(FRAGS.LodMode.ALL_VISIBLE));
    await app.step("a delta, which has a level of its own", ({ move }) => move(/^Glass|^Mullion/, [0, 0, 3]));
    await app.assertServed();
  });
}
