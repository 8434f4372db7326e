// Builds the example app, and drives it from Node.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { buildExample } from "../../tools/examples.mjs";
import { houseFrag } from "../house.mjs";
import { installed, pages, project } from "../installed.mjs";

/** @import { JSHandle, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */
/** @typedef {typeof import("./page.mjs")} InPage */
/** @typedef {(t: TestContext) => Promise<Driver>} Open */

const LEAST_SHARE = 0.995;
const CANVAS = "#view { width: 400px; height: 300px; margin: 13px 21px; }";

/**
 * @param {{ after(hook: () => unknown): void }} suite
 * @returns {Promise<Open>} Opens the app for one test, once the office is drawn.
 */
export async function start(suite) {
  const into = path.join(project, "thatopen");
  await buildExample("thatopen", { snappick: installed, into, scripts: { page: path.join(import.meta.dirname, "page.mjs") } });
  writeFileSync(path.join(into, "house.frag"), await houseFrag());
  const openPage = await pages(suite, { webGpu: false, folders: { app: into } });

  return async (t) => {
    const page = await openPage(t, "/app/index.html");
    await page.addStyleTag({ content: CANVAS });
    const driver = new Driver(t, page, await page.evaluateHandle("import('/app/page.js')"));
    await driver.until(({ renderer, world }) => {
      return renderer.three.domElement.width === 400 && Object(world.camera.three).aspect === 4 / 3;
    });
    await driver.run(({ draw }) => draw().then(() => {}));
    return driver;
  };
}

export class Driver {
  /**
   * What the adapter has written to the console.
   * @type {string[]}
   */
  warnings = [];

  /**
   * @param {TestContext} t
   * @param {Page} page
   * @param {JSHandle<InPage>} module
   */
  constructor(t, page, module) {
    this.t = t;
    this.page = page;
    this.module = module;
    page.on("console", (message) => message.text().startsWith("snappick:") && this.warnings.push(message.text()));
  }

  /**
   * Runs a function in the page.
   * @template Result, [Argument=undefined]
   * @param {(app: InPage, argument: Argument) => Result} work
   * @param {Argument} [argument]
   * @returns {Promise<Awaited<Result>>}
   */
  run(work, argument) {
    return this.module.evaluate(/** @type {never} */ (work), argument);
  }

  /**
   * Waits until a function in the page gives something truthy.
   * @template [Argument=undefined]
   * @param {(app: InPage, argument: Argument) => unknown} condition
   * @param {Argument} [argument]
   */
  async until(condition, argument) {
    const deadline = Date.now() + 30_000;
    while (!(await this.run(condition, argument))) {
      assert(Date.now() < deadline, `never came true: ${condition}`);
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  /**
   * Places the camera, and waits for the tiles.
   * @param {number[]} eye
   * @param {number[]} target
   */
  async look(eye, target) {
    await this.run(({ look, draw }, [eye, target]) => (look(eye, target), draw().then(() => {})), [eye, target]);
  }

  /**
   * Moves the mouse to the whole pixel nearest to where a point is drawn, or some pixels from it.
   * @param {number[]} point
   */
  async pointAt(point, [rightPx, downPx] = [0, 0]) {
    const { clientX, clientY } = await this.run(({ clientAt }, point) => clientAt(point), point);
    await this.page.mouse.move(Math.round(clientX + rightPx), Math.round(clientY + downPx));
  }

  /** ThatOpen goes by the window's size. In so small a one, it leaves out items that are wider than an outline. */
  async shrinkWindow() {
    // The screen would shrink too, and with it ThatOpen's memory budget. Over that, it loses updates of tiles by chance.
    await this.page.evaluate(() => {
      Object.defineProperties(screen, { width: { value: screen.width }, height: { value: screen.height } });
    });
    await this.page.setViewportSize({ width: 60, height: 50 });
    await this.until(() => innerWidth === 60);
  }

  /** Where the mouse is. */
  async click(clickCount = 1) {
    for (let count = 1; count <= clickCount; count++) {
      await this.page.mouse.down({ clickCount: count });
      await this.page.mouse.up({ clickCount: count });
    }
  }

  /**
   * Does something in the page, and asserts that the picture has changed and that the raycaster agrees with it.
   * @template [Argument=undefined]
   * @param {string} name
   * @param {(app: InPage, argument: Argument) => unknown} work
   * @param {Argument} [argument]
   * @returns {Promise<string[]>} The ids of the models in the picture.
   */
  async step(name, work, argument) {
    await this.run(work, argument);
    const { faults, modelIds, ...counts } = await this.run(({ compare }) => compare());
    const { cursors, agreeing, onItems, changed, changedAgreeing } = counts;
    const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(2)} %`;
    const summary = `${name}: ${percent(agreeing / cursors)} of ${cursors} cursors, ${onItems} on items`;
    this.t.diagnostic(`${summary}; ${percent(changedAgreeing / changed)} of the ${changed} that changed`);
    assert(onItems >= 500 && changed >= 40, `${summary}, and only ${changed} changed`);
    assert(agreeing >= LEAST_SHARE * cursors && changedAgreeing >= LEAST_SHARE * changed, [summary, ...faults].join("\n"));
    return modelIds;
  }

  /** Asserts that ThatOpen's own picker has done nothing, and that the adapter has had nothing to say. */
  async assertServed() {
    assert.equal(await this.run(({ stock }) => stock.passes), 0);
    assert.deepEqual(this.warnings, []);
  }
}
