// snappick/three, in its two examples.

import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { buildExample } from "../tools/examples.mjs";
import { installed, pages, project } from "./installed.mjs";

/** @typedef {ReturnType<typeof import("./three/drawn.mjs").compare>} Tally */

const MIN_AGREEMENT = 0.995;

const folders = { app: path.join(project, "three"), fiber: path.join(project, "fiber") };
const scripts = {
  steps: path.join(import.meta.dirname, "three/steps.mjs"),
  checks: path.join(import.meta.dirname, "three/checks.mjs"),
};
await buildExample("three", { snappick: installed, into: folders.app, scripts });
await buildExample("fiber", { snappick: installed, into: folders.fiber });
const openPage = await pages({ after }, { webGpu: false, folders });

/**
 * @param {import("node:test").TestContext} t
 * @param {keyof typeof folders} folder
 */
async function open(t, folder, pixelRatio = 1) {
  const page = await openPage(t, "/tools/blank.html", pixelRatio);
  await page.setViewportSize({ width: 400, height: 300 });
  await page.goto(new URL(`/${folder}/index.html`, page.url()).href);
  return page;
}

/**
 * The share is of the cursors that are on something, since it is easy to agree about the sky. And of those at which the last
 * step has changed the picture, so few may be wrong that a step which was not followed would show.
 * @param {import("node:test").TestContext} t
 * @param {Tally} tally
 */
function assertAgreement(t, { cursors, onThings, changed, wrong, example }) {
  t.diagnostic(
    `${JSON.stringify(wrong)} wrong of ${cursors} cursors; ${onThings} on things, ${changed} changed. ${example ?? ""}`,
  );
  assert(onThings > 1000 && changed > 100);
  for (const count of Object.values(wrong)) assert(count <= Math.min((1 - MIN_AGREEMENT) * onThings, changed / 20));
}

test("three.js: picks agree with what is drawn", async (t) => {
  const page = await open(t, "app", 1.5);
  const call = (/** @type {string} */ code) => page.evaluate(`import("/app/steps.js").then((steps) => steps.${code})`);
  for (const name of /** @type {string[]} */ (await call("stepNames()"))) {
    await t.test(name, async (t) => assertAgreement(t, /** @type {Tally} */ (await call(`step(${JSON.stringify(name)})`))));
  }
});

test("three.js: picks agree with what ClippingGroups leave", async (t) => {
  const page = await open(t, "app");
  const tallies = await page.evaluate('import("/app/steps.js").then((steps) => steps.clipByGroups())');
  for (const tally of /** @type {Tally[]} */ (tallies)) assertAgreement(t, tally);
});

test("three.js: the adapter's calls", async (t) => {
  const load = 'import("/app/checks.js")';
  const names = await (await open(t, "app")).evaluate(`${load}.then(({ checks }) => Object.keys(checks))`);
  for (const name of /** @type {string[]} */ (names)) {
    await t.test(name, async (t) => {
      await (await open(t, "app")).evaluate(`${load}.then(({ checks }) => checks[${JSON.stringify(name)}]())`);
    });
  }
});

test("three.js: the example names the corner under the mouse", async (t) => {
  const page = await open(t, "app");
  const at = await page.evaluate('import("/app/checks.js").then((checks) => checks.pointerAt([-1.8, 2, 1]))');
  const { clientX, clientY } = /** @type {{ clientX: number, clientY: number }} */ (at);
  await page.mouse.move(clientX - 3, clientY + 3);
  assert.match(String(await page.textContent("output")), /^house +· vertex at -1.800, 2.000, 1.000$/);
});

test("react-three-fiber: each click is answered, and by snappick", async (t) => {
  const page = await open(t, "fiber");
  await page.evaluate('import("/fiber/main.js").then(({ app }) => (window.app = app))');
  await page.waitForFunction("app.attached && app.gl.info.render.frame > 1");
  await page.evaluate("app.attached.then(() => {})");
  // With three.js's own ray test broken, only ours can answer.
  await page.evaluate(
    "void (Object.getPrototypeOf(app.scene.getObjectByProperty('isMesh', true))._computeIntersections = null)",
  );
  for (const x of [-2.5, 0, 2.5]) {
    // The knot's curve starts 0.9 to the right of its centre.
    const [clientX, clientY] = /** @type {number[]} */ (
      await page.evaluate(
        `{ const p = app.camera.position.clone().set(${x + 0.9}, 0, 0).project(app.camera); [200 * (1 + p.x), 150 * (1 - p.y)] }`,
      )
    );
    await page.mouse.click(clientX, clientY);
    assert.match(String(await page.textContent("output")), new RegExp(`^knot at ${x}: triangle \\d+, u [01]\\.\\d+$`));
  }
});
