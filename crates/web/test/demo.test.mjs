// The demo as a static folder on the installed package, driven with a real mouse, keys and fingers.

import { after, describe } from "node:test";
import { start } from "./demo/driver.mjs";
import { testFiles } from "./demo/files.mjs";
import { testMouse } from "./demo/mouse.mjs";
import { testStart } from "./demo/start.mjs";
import { testTouch } from "./demo/touch.mjs";

const open = await start({ after });

describe("the demo with a mouse", () => testMouse(open));
describe("the demo on a phone", () => testTouch(open));
describe("opening files in the demo", () => testFiles(open));
describe("a demo that cannot start", () => testStart(open));
