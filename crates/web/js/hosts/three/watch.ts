// three.js reports no changes, so they are found by comparing values with those of the last look.

import type { Plane } from "three";

/** Some values that are looked at again and again, always in one order. Nothing is allocated while they stay. */
export class Watch {
  #values: unknown[] = [];
  #position = 0;
  #hasChanged = true;

  see(value: unknown): this {
    const last = this.#values[this.#position];
    // The first test is far quicker, and the second is for NaN.
    if (last !== value && !Object.is(last, value)) {
      this.#values[this.#position] = value;
      this.#hasChanged = true;
    }
    this.#position++;
    return this;
  }

  seeEach(values: ArrayLike<unknown>): this {
    for (let i = 0; i < values.length; i++) this.see(values[i]);
    return this;
  }

  seePlanes(planes: readonly Plane[]): this {
    for (const { normal, constant } of planes) this.see(normal.x).see(normal.y).see(normal.z).see(constant);
    return this;
  }

  /** Ends a look, and says whether it differed from the last. The first does. */
  changed(): boolean {
    const hasChanged = this.#hasChanged || this.#position !== this.#values.length;
    if (hasChanged) this.#values.length = this.#position;
    this.#position = 0;
    this.#hasChanged = false;
    return hasChanged;
  }

  /** Likewise, but a change is still one at the next look. */
  wouldChange(): boolean {
    return (this.#hasChanged = this.changed());
  }

  /** Makes the next look count as a change. */
  forget(): void {
    this.#hasChanged = true;
  }
}
