// Hosts the demo, and uses it as a person would. It reaches inside only to know where to point, and what is drawn.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { buildDemo } from "../../tools/demo.mjs";
import { installed, pages, project } from "../installed.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */
/** @import { App } from "../../demo/app.js" */
/** @import { PageOptions } from "../installed.mjs" */
/** @typedef {[x: number, y: number]} Px In the page. */
/** @typedef {(t: TestContext, options?: PageOptions & { look?: number[], pixelRatio?: number }) => Promise<Driver>} Open */

const SUB_PATH = "/some/sub/path/";
/** No server lacks these. It does not know WebAssembly's type, and sends no other header. */
const TYPES = new Map([[".html", "text/html"], [".css", "text/css"], [".js", "text/javascript"]]);

/** An eye and a target. */
export const AT_THE_DOOR = [-2.5, 1.1, 14, -2.5, 1.1, 7];

/** @param {string} folder */
async function hostPlainly(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const bytes = pathname.startsWith(SUB_PATH) ? await readFile(path.join(folder, name)).catch(() => null) : null;
    response.writeHead(bytes ? 200 : 404, { "content-type": TYPES.get(path.extname(name)) ?? "application/octet-stream" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/**
 * @param {{ after(hook: () => unknown): void }} suite
 * @returns {Promise<Open>} Opens the demo for one test, once it is no longer loading.
 */
export async function start(suite) {
  const into = path.join(project, "demo");
  await buildDemo({ snappick: installed, into });
  const [server, openPage] = [await hostPlainly(into), await pages(suite, { webGpu: false })];
  suite.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${Object(server.address()).port}${SUB_PATH}`;
  return async (t, { look, pixelRatio, ...options } = {}) => {
    const demo = new Driver(await openPage(t, look ? `${url}?look=${look}` : url, pixelRatio, options));
    await demo.loaded();
    return demo;
  };
}

export class Driver {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  loaded() {
    return this.page.getByText("Loading…").waitFor({ state: "detached" });
  }

  /**
   * Reads something off the app, once its picture is up to date.
   * @template Result
   * @param {(app: App, numbers: number[]) => Result} read
   * @param {number[]} numbers
   */
  async read(read, numbers = []) {
    /** @type {import("playwright-core").JSHandle<App>} */
    const app = await this.page.evaluateHandle('import("./main.js").then(({ app }) => app)');
    await this.page.waitForFunction((app) => app.stage.isDrawn, app);
    return app.evaluate(read, numbers);
  }

  /**
   * Where a point of the scene shows. That is Y up, and for a `.frag` or a glTF it is the file's own frame.
   * @param {number[]} point
   * @returns {Promise<Px>}
   */
  async at(point, nudgePx = 0) {
    const [x, y] = await this.read(({ stage: { camera, renderer } }, point) => {
      const { x, y } = camera.position.clone().fromArray(point).project(camera);
      const { left, top, width, height } = renderer.domElement.getBoundingClientRect();
      return [left + ((1 + x) * width) / 2, top + ((1 - y) * height) / 2];
    }, point);
    return [x + nudgePx, y + nudgePx];
  }

  /** @param {number[]} point Of a tileset, which the scene turns upright. */
  inScene(point) {
    return this.read(({ model }, point) => model?.localToWorld(model.position.clone().fromArray(point)).toArray() ?? [], point);
  }

  eye() {
    return this.read(({ stage }) => stage.camera.position.toArray());
  }

  /** @param {number[]} point */
  async hover(point, nudgePx = 0) {
    await this.page.mouse.move(...(await this.at(point, nudgePx)));
  }

  /** @param {number[]} point */
  async click(point, nudgePx = 0) {
    await this.page.mouse.click(...(await this.at(point, nudgePx)));
  }

  /** @param {Px[]} path */
  async drag([first, ...rest]) {
    await this.page.mouse.move(...first);
    await this.page.mouse.down();
    for (const place of rest) await this.page.mouse.move(...place, { steps: 2 });
    await this.page.mouse.up();
  }

  /** @param {string} title */
  control(title) {
    return this.page.locator("button, label").getByText(title, { exact: true });
  }

  /** @param {string[]} titles */
  async use(...titles) {
    for (const title of titles) await this.control(title).click();
  }

  /**
   * Waits until the elements that a selector finds have these texts.
   * @param {string} selector
   * @param {(string | RegExp)[]} expected
   */
  async shows(selector, ...expected) {
    /** @type {(given: { selector: string, expected: (string | RegExp)[] }) => boolean} */
    const haveThem = ({ selector, expected }) => {
      const texts = [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
      const isEachRight = expected.every((own, i) => (own instanceof RegExp ? own.test(texts[i]) : own === texts[i]));
      return texts.length === expected.length && isEachRight;
    };
    await this.page.waitForFunction(haveThem, { selector, expected }).catch(async () => {
      const texts = await this.page.locator(selector).allTextContents();
      assert.fail(`${selector} shows ${JSON.stringify(texts)}, not ${expected.join(" | ")}`);
    });
  }

  /** @param {string[]} values Of all measurements, in order. */
  measured(...values) {
    return this.shows("#measurements b", ...values);
  }

  /** @param {string} text Goes into the section's field, key by key. */
  async typeCut(text) {
    await this.page.fill("#cut-place", "");
    await this.page.keyboard.type(`${text}\n`);
  }

  /** Asserts that no label of a measurement covers another or leaves the picture. */
  async labelsAreClear() {
    await this.read(() => {});
    const both = this.page.locator("#labels, #labels > *");
    const [picture, ...labels] = await both.evaluateAll((all) => all.map((own) => own.getBoundingClientRect().toJSON()));
    for (const [i, a] of labels.entries()) {
      assert(labels.slice(0, i).every((b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top));
      assert(a.top >= picture.top && a.bottom <= picture.bottom, `label ${i} is at ${a.top}`);
    }
  }

  /** The selection's table. */
  async properties() {
    const cells = await this.page.locator("#properties > :not(.group)").allTextContents();
    return Object.fromEntries(cells.flatMap((name, i) => (i % 2 === 0 ? [[name, cells[i + 1]]] : [])));
  }

  /**
   * The middle of an element on screen.
   * @param {string} selector
   * @returns {Promise<Px>}
   */
  async middleOf(selector) {
    // In one step, since marks are made anew for each frame.
    await this.read(() => {});
    return this.page.evaluate((selector) => {
      const { x, y, width, height } = document.querySelector(selector)?.getBoundingClientRect() ?? new DOMRect(NaN, NaN);
      return [x + width / 2, y + height / 2];
    }, selector);
  }

  /**
   * The colour that WebGL draws at a point.
   * @param {number[]} point
   */
  colorAt(point) {
    return this.read(({ stage }, point) => new Promise((resolve) => {
      const [gl, rgba] = [stage.renderer.getContext(), new Uint8Array(4)];
      const { x, y } = stage.camera.position.clone().fromArray(point).project(stage.camera);
      // The picture can be read only in the frame that draws it.
      stage.redraw();
      requestAnimationFrame(() => {
        gl.readPixels(((1 + x) * gl.drawingBufferWidth) / 2, ((1 + y) * gl.drawingBufferHeight) / 2, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
        resolve(`#${[...rgba.subarray(0, 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`);
      });
    }), point);
  }

  /**
   * Uses a button of the header, and its chooser.
   * @param {"files" | "folder"} kind
   * @param {string[]} paths
   */
  async choose(kind, paths, gesture = /** @type {"click" | "tap"} */ ("click")) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.#opening(async () => {
      await this.page[gesture](`#open-${kind}`);
      await (await chooser).setFiles(paths);
    });
  }

  /** @param {string[]} paths Of files or folders, which are dragged in as from a file manager. */
  async drop(...paths) {
    const session = await this.page.context().newCDPSession(this.page);
    await this.#opening(async () => {
      for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
        await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data: { items: [], files: paths, dragOperationsMask: 1 } });
      }
    });
  }

  /** @param {() => Promise<void>} handOver Waits until "Loading…" has come and gone. */
  async #opening(handOver) {
    const watch = await this.page.evaluateHandle(() => ({
      hasBegun: new Promise((resolve) => {
        new MutationObserver(() => resolve(true)).observe(document.getElementById("veil") ?? document, { childList: true });
      }),
    }));
    await handOver();
    await watch.evaluate(({ hasBegun }) => hasBegun);
    await this.loaded();
  }
}
