// Keeps our scene like a tree of three.js objects.

import type * as THREE from "three";
import type { SyncPicker } from "../../sync.js";
import { type Cuts, cutsBelow, NO_CUTS } from "./clipping.js";
import { Meshes } from "./meshes.js";
import { isDrawable } from "./pieces.js";
import { type Frame, type Part, Twin } from "./twin.js";

export interface Pass extends Frame {
  /** An object is drawn if it is in a layer of each of these. */
  layers: THREE.Layers[];
  cutsByGroup: boolean;
}

export class Mirror {
  /** Rises with every change of our scene. */
  version = 0;
  readonly meshes: Meshes<Part>;
  readonly #twins = new Map<THREE.Object3D, Twin>();
  #updates = 0;

  constructor(
    readonly root: THREE.Object3D,
    picker: SyncPicker,
  ) {
    this.meshes = new Meshes(picker);
  }

  update(pass: Pass): void {
    this.#updates++;
    if (this.#visit(this.root, pass, true, NO_CUTS) < this.#twins.size) this.#removeUnseen();
  }

  /** Whether an object takes our rays, as it is now. A Raycaster is also asked between frames, about what has just been moved. */
  takesRays(object: THREE.Object3D, pass: Pass): boolean {
    const twin = this.#twins.get(object);
    if (twin?.takesRays && twin.isStale && twin.follow(pass)) this.version++;
    return twin?.takesRays ?? false;
  }

  /** Gives how many twins it has found. */
  #visit(object: THREE.Object3D, pass: Pass, isParentVisible: boolean, parentCuts: Cuts): number {
    const [isVisible, cuts] = [
      isParentVisible && object.visible,
      pass.cutsByGroup ? cutsBelow(parentCuts, object) : parentCuts,
    ];
    let found = 0;
    if (isDrawable(object)) {
      let twin = this.#twins.get(object);
      if (!twin) this.#twins.set(object, (twin = new Twin(object, this.meshes)));
      twin.lastSeen = this.#updates;
      const isShown = isVisible && pass.layers.every((layers) => object.layers.test(layers));
      const isToggled = twin.show(isShown);
      if ((isShown && twin.follow(pass, cuts)) || isToggled) this.version++;
      found++;
    }
    for (const child of object.children) found += this.#visit(child, pass, isVisible, cuts);
    return found;
  }

  #removeUnseen(): void {
    for (const [object, twin] of this.#twins) {
      if (twin.lastSeen === this.#updates) continue;
      twin.remove();
      this.#twins.delete(object);
      this.version++;
    }
  }
}
