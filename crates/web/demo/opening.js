// Reads chosen files into a picker. It tells the models among them from what those refer to, and from what is neither.

import { Picker } from "snappick";
import { plainWords, shortened } from "./messages.js";
import { nameOf, References } from "./references.js";

/** @import { Item, Loaded } from "snappick" */
/** @import { Files } from "./choosing.js" */

/**
 * @typedef {object} Opened
 * @property {Picker} picker
 * @property {Map<number, string>} names Of the files that are open, each by its first model, without those that they refer to.
 * @property {string[]} notes What the user should know.
 */

/** A model by itself, or a tile if there is a tileset. */
const CONTENT = /\.(glb|gltf|b3dm|i3dm|pnts|cmpt)$/i;
const NEVER_A_MODEL = /\.(bin|png|jpe?g|webp|ktx2|subtree)$/i;
/** If one of these is refused, nothing is opened. Any other file is only tried, since formats are told by content. */
const SURELY_A_MODEL = /(\.(frag|3tz|glb|gltf|b3dm|i3dm|pnts|cmpt)|(^|\/)tileset\.json)$/i;
const UNKNOWN_FORMAT = /^this is not a model/;

/** @param {Loaded} loaded */
const lacksParent = ({ warnings }) => warnings.some(({ message }) => message.startsWith("this is a delta or a subset"));

/** @param {string} path */
const depthOf = (path) => path.split("/").length;

/** One go at some files. */
class Reading {
  /** @type {Map<string, Loaded>} */
  loaded = new Map();
  /** @type {Map<string, string>} */
  refusals = new Map();
  /** @type {Set<string>} */
  referredTo = new Set();

  /**
   * @param {Picker} picker
   * @param {Files} files
   */
  constructor(picker, files) {
    this.picker = picker;
    this.files = files;
  }

  async readAll() {
    const paths = [...this.files.keys()].filter((path) => !NEVER_A_MODEL.test(path)).sort((a, b) => depthOf(a) - depthOf(b));
    for (const path of paths) if (!CONTENT.test(path)) await this.read(path);
    // A tile that its tileset has not read has no known place, and may be a coarser copy of others.
    const hasTileset = this.picker.sync.models().some(({ content }) => content !== undefined);
    for (const path of paths) if (CONTENT.test(path) && !hasTileset) await this.read(path);
    // Its parent may have come after a delta.
    for (const [path, loaded] of [...this.loaded]) if (lacksParent(loaded)) await this.read(path);
  }

  /** @param {string} path */
  async read(path) {
    if (this.referredTo.has(path)) return;
    this.drop(path);
    const references = new References(this.files, path);
    try {
      const bytes = await /** @type {Blob} */ (this.files.get(path)).arrayBuffer();
      this.loaded.set(path, await this.picker.load(bytes, { fetch: references.fetch }));
    } catch (error) {
      return void this.refusals.set(path, plainWords(error));
    }
    if (references.ambiguous) {
      const advice = "open the whole folder, so that they can be told apart";
      throw new Error(`${nameOf(path)} refers to several files named ${references.ambiguous}; ${advice}`);
    }
    // A nested tileset may have been taken for a model of its own.
    for (const inner of references.used.keys()) {
      this.drop(inner);
      this.referredTo.add(inner);
    }
  }

  /** @param {string} path */
  drop(path) {
    for (const model of this.loaded.get(path)?.models ?? []) this.picker.sync.remove({ model });
    this.loaded.delete(path);
    this.refusals.delete(path);
  }

  /** Throws if the files, as the user meant them, could not be opened. */
  requireSuccess() {
    const refusals = [...this.refusals].filter(([path]) => this.loaded.size === 0 || SURELY_A_MODEL.test(path));
    const [path, reason] = refusals.find(([path, reason]) => SURELY_A_MODEL.test(path) || !UNKNOWN_FORMAT.test(reason)) ?? [];
    if (path) throw new Error(`${nameOf(path)}: ${reason}`);
    if (this.loaded.size > 0) return;
    const names = shortened([...this.files.keys()]).join(", ") || "an empty folder";
    throw new Error(`There is no .frag, glTF or 3D Tiles model in ${names}`);
  }

  get names() {
    return new Map([...this.loaded].map(([path, { models }]) => [models[0], nameOf(path)]));
  }

  get notes() {
    const warnings = [...this.loaded].flatMap(([path, loaded]) =>
      lacksParent(loaded)
        ? `${nameOf(path)} holds edits or a part of another model, and is shown alone. To apply edits, open that model first.`
        : loaded.warnings.map((warning) => `${nameOf(path)}: ${plainWords(warning)}.`),
    );
    const refusals = [...this.refusals].filter(([, reason]) => !UNKNOWN_FORMAT.test(reason));
    const unused = [...this.files.keys()].filter((path) => !this.loaded.has(path) && !this.referredTo.has(path));
    return [
      shortened([...warnings, ...refusals.map(([path, reason]) => `${nameOf(path)}: ${reason}.`)]).join("\n"),
      unused.length > 0 ? `Not used: ${shortened(unused.sort()).join(", ")}.` : "",
    ].filter(Boolean);
  }
}

/**
 * Applies files as edits of the models that are open. If they are none of those, it changes nothing and gives `null`.
 * @param {Files} files
 * @param {Opened} parent
 * @returns {Promise<Opened | null>}
 */
async function applyEdits(files, { picker, names }) {
  const { sync } = picker;
  const [parents, reading] = [sync.models(), new Reading(picker, files)];
  await reading.readAll();
  // Once one is applied there is no way back, so those that are refused beside it are only noted.
  if (reading.loaded.size === 0) reading.requireSuccess();
  // A delta hides the items that it replaces. A subset only repeats some.
  const isRepeat = (/** @type {Item} */ { localId }) => parents.some(({ model }) => sync.isVisible({ model, localId }));
  for (const [path, loaded] of reading.loaded) {
    const items = sync.items(loaded.models[0]);
    if (lacksParent(loaded) || (items.length > 0 && items.every(isRepeat))) reading.drop(path);
  }
  if (reading.loaded.size === 0) return null;
  // A delta takes the place of the one before.
  const isOpen = (/** @type {number} */ id) => sync.models().some(({ model }) => model === id);
  return { picker, names: new Map([...names, ...reading.names].filter(([model]) => isOpen(model))), notes: reading.notes };
}

/**
 * Gives a picker of their own to files, unless they edit what is open. If it throws, that is as it was.
 * @param {Files} files
 * @param {Opened} [current]
 * @returns {Promise<Opened>}
 */
export async function open(files, current) {
  // In a picker that has held a model, the next would be lined up with that one.
  const picker = await Picker.create({ engine: "cpu" });
  /** @type {Opened | null} */
  let opened = null;
  try {
    const reading = new Reading(picker, files);
    await reading.readAll();
    reading.requireSuccess();
    if (current && [...reading.loaded.values()].every(lacksParent)) opened = await applyEdits(files, current);
    if (!opened && !picker.sync.bounds()) {
      const names = [...reading.loaded.keys()].map(nameOf);
      const isEmptyFrag = names.some((name) => /\.frag$/i.test(name)) && picker.sync.models()[0].itemCount === 0;
      const why = isEmptyFrag ? ". If it undoes or deletes edits, it does not say which, so it cannot be applied" : "";
      throw new Error(`${names.join(", ")} has nothing to draw${why}`);
    }
    return (opened ??= { picker, names: reading.names, notes: reading.notes });
  } finally {
    if (opened?.picker !== picker) picker.dispose();
  }
}
