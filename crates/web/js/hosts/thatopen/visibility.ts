// Which items of a model ThatOpen draws. Only its worker knows, and no event tells of a change.

import type { FragmentsModel } from "@thatopen/fragments";
import type { Hooks } from "./hooks.js";

export class Visibility {
  /** Whether the flags may have changed since they were last read. */
  isStale = true;
  #model: FragmentsModel;
  #wasResetSinceEdit = false;

  constructor(model: FragmentsModel, hooks: Hooks) {
    this.#model = model;
    // The Hider ends in these. The worker takes calls in order, so any later read sees what they did.
    hooks.observe(model, "setVisible", () => (this.isStale = true));
    hooks.observe(model, "toggleVisible", () => (this.isStale = true));
    hooks.observe(model, "resetVisible", () => (this.isStale = this.#wasResetSinceEdit = true));
  }

  /** The editor has hidden the items that it changed. */
  noteEdit(): void {
    [this.isStale, this.#wasResetSinceEdit] = [true, false];
  }

  /**
   * Those of `localIds` that are drawn.
   * @param isListed Whether the model may still be asked. Asking a disposed one starts a worker, which then fails.
   */
  async read(localIds: Iterable<number>, isListed: () => boolean): Promise<Set<number>> {
    this.isStale = false;
    const model = this.#model;
    const lists = await Promise.all([model.getItemsByVisibility(true), model.getItemsByVisibility(false)]);
    const [shown, hidden] = lists.map((list) => new Set(list));
    // Both lists leave out edited items, even after `editor.reset`. Yet showing everything draws those again.
    const edited = [...localIds].filter((localId) => !shown.has(localId) && !hidden.has(localId));
    if (edited.length === 0 || !isListed()) return shown;
    const mayShowAny = this.#wasResetSinceEdit || (await model.getVisible(edited)).includes(true);
    if (!mayShowAny || !isListed()) return shown;

    // `getVisible` skips an item whose index equals the local id of an edited one, so each is asked for alone.
    // A skipped item is deaf to `setVisible` too: only `resetVisible` shows it.
    const flags = await Promise.all(edited.map((localId) => model.getVisible([localId])));
    for (const [i, localId] of edited.entries()) {
      if (flags[i].length > 0 ? flags[i].includes(true) : this.#wasResetSinceEdit) shown.add(localId);
    }
    return shown;
  }
}
