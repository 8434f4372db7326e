// The parts of the worker's tests that run in the page.

import { Picker, prepareFilter, prepareView } from "snappick/worker";
import * as THREE from "three";
import { checks } from "./contract.mjs";
import { near, rejects, same } from "./expect.mjs";
import { DOOR, ENTRANCE, TRIANGLE } from "./models.mjs";

const building = new Uint8Array(await (await fetch("/fixtures/building.frag")).arrayBuffer());
const CENTRE = [400, 300];

/** @param {string} name */
export async function keepsContract(name) {
  const picker = await Picker.create({ engine: "cpu" });
  try {
    await picker.load(building);
    await checks[name](/** @type {any} */ (picker), building);
  } finally {
    picker.dispose();
  }
}

export async function leavesThePageFree() {
  const picker = await Picker.create({ engine: "gpu" });
  /** @type {string[]} */
  const order = [];
  const loaded = Promise.all(Array.from({ length: 20 }, () => picker.load(building))).then(() => order.push("loaded"));
  await new Promise((resolve) => setTimeout(resolve)).then(() => order.push("timer"));
  await loaded;
  same([order, picker.engine, (await picker.pick(ENTRANCE, CENTRE))?.localId], [["timer", "loaded"], "gpu", DOOR.localId]);
}

export async function takesHostsData() {
  const worker = new Worker("/snappick/dist/worker/thread.js", { type: "module" });
  const picker = await Picker.create({ worker, wasm: "../snappick/dist/wasm/snappick_bg.wasm" });
  const interleaved = new THREE.InterleavedBuffer(
    new Float32Array([0, 3, 6].flatMap((at) => [7, ...TRIANGLE.slice(at, at + 3)])),
    4,
  );
  const [positions, indices] = [
    new THREE.InterleavedBufferAttribute(interleaved, 3, 1),
    new THREE.Uint16BufferAttribute([0, 1, 2], 1),
  ];
  await picker.addMesh(1, { positions, indices, transform: new THREE.Matrix4().makeTranslation(0, 0, 1) });
  near((await picker.cast(new THREE.Ray(new THREE.Vector3(-2.5, 1, 12), new THREE.Vector3(0, 0, -1))))?.point, [-2.5, 1, 10]);

  let sent = "";
  const { postMessage } = worker;
  worker.postMessage = (message) => ((sent += JSON.stringify(message)), postMessage.call(worker, message));
  const [view, filter] = [prepareView(ENTRANCE), prepareFilter({ exclude: { objects: [1, 123456] } })];
  const hits = await Promise.all([filter, undefined, filter].map((filter) => picker.pick(view, CENTRE, { filter })));
  same([hits.map((hit) => hit?.object), sent.split("123456").length - 1], [[undefined, 1, undefined], 1]);
}

export async function endsCleanly() {
  const broken = new Worker(URL.createObjectURL(new Blob(["throw new Error('no')"], { type: "text/javascript" })));
  broken.addEventListener("error", (event) => event.preventDefault());
  await rejects(Picker.create({ worker: broken }), /the worker has failed/);
  await rejects(Picker.create({ wasm: new Uint8Array(8) }), /module did not load/);
  const picker = await Picker.create();
  void picker.load(building);
  const inFlight = picker.pick(ENTRANCE, CENTRE);
  picker.dispose();
  await rejects(picker.bounds(), /disposed/);
  same((await inFlight)?.localId, DOOR.localId);
}
