// The ready-made worker.

import { after, test } from "node:test";
import { checks } from "./contract.mjs";
import { BLANK, pages } from "./installed.mjs";

const open = await pages({ after }, { webGpu: true });

/**
 * @param {import("playwright-core").Page} page
 * @param {keyof typeof import("./worker-page.mjs")} name
 * @param {unknown[]} args
 */
const callIn = async (page, name, ...args) =>
  void (await page.evaluate(`import("/test/worker-page.mjs").then((module) => module.${name}(...${JSON.stringify(args)}))`));

test("a picker in a worker keeps the contract", async (t) => {
  const page = await open(t, BLANK);
  for (const name of Object.keys(checks)) await t.test(name, () => callIn(page, "keepsContract", name));
});

test("the page goes on while its worker loads", async (t) => callIn(await open(t, BLANK), "leavesThePageFree"));

test("a worker takes what three.js gives, and a prepared filter once", async (t) =>
  callIn(await open(t, BLANK), "takesHostsData"));

test("a worker that cannot start says so, and one that is disposed still answers", async (t) =>
  callIn(await open(t, BLANK), "endsCleanly"));
