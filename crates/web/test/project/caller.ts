// A user's program. It is compiled in a project that holds nothing but the packed package.

import { type Bytes, type Hit, Picker, type SnapHit, type View } from "snappick";
import { Picker as SlimPicker } from "snappick/slim";
import { Picker as WorkerPicker } from "snappick/worker";

export * from "snappick";

const view: View = {
  camera: { eye: [-2.5, 1.1, 12], target: [-2.5, 1.1, 7], fovYDegrees: 60 },
  viewport: { width: 800, height: 600 },
};

/** The name of what is in the middle of the view, and the kind of snap there. */
export async function describe(file: Bytes): Promise<[string | undefined, string | undefined]> {
  const picker = await Picker.create();
  await picker.load(file);
  const hit: Hit | null = await picker.pick(view, [400, 300]);
  const snap: SnapHit | null = await picker.snap(view, { x: 400, y: 300 }, { modes: ["face"] });
  if (hit) await picker.setVisible(hit, false);
  picker.dispose();
  return [hit?.name, snap?.kind];
}

/** Never run: the compiler must refuse each line. */
export async function mistakes(picker: Picker): Promise<void> {
  // @ts-expect-error A pick can miss.
  (await picker.pick(view, [0, 0])).point;
  // @ts-expect-error There is no such mode.
  await picker.snap(view, [0, 0], { modes: ["corner"] });
  // @ts-expect-error A file is given as bytes.
  await picker.load("building.frag");
  // @ts-expect-error A worker cannot answer at once.
  (await WorkerPicker.create()).sync;
  // @ts-expect-error This answer is no promise.
  (await SlimPicker.create()).sync.pick(view, [0, 0])?.then;
  // @ts-expect-error An item needs its model.
  await picker.remove({ localId: 1 });
}
