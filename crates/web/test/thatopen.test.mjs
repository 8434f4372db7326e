// `snappick/thatopen` in its example app, on the installed package.

import { after, describe } from "node:test";
import { start } from "./thatopen/driver.mjs";
import { testFollowing } from "./thatopen/following.mjs";
import { testLifetime } from "./thatopen/lifetime.mjs";
import { testTools } from "./thatopen/tools.mjs";

const open = await start({ after });

describe("ThatOpen's tools run on snappick", () => testTools(open));
describe("picks agree with what ThatOpen draws", () => testFollowing(open));
describe("attaching to ThatOpen", () => testLifetime(open));
