// Runs the contract's checks in a Web Worker, which has no import map.

import { runCheck } from "./contract.mjs";

const PACKAGE = "/snappick/dist/index.js";

onmessage = async ({ data: { engine, name, building } }) => {
  try {
    await runCheck((await import(PACKAGE)).Picker, engine, name, building);
    postMessage(null);
  } catch (error) {
    postMessage(String(error));
  }
};
