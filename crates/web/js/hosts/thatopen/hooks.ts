// Wraps ThatOpen's methods and listens to its events, in a way that can be undone.

import { wrap } from "../wrap.js";

interface HostEvent<Handler> {
  add(handler: Handler): void;
  remove(handler: Handler): void;
}

type Method = (...args: never[]) => unknown;

export class Hooks {
  #undos: (() => void)[] = [];

  listen<Handler>(event: HostEvent<Handler>, handler: NoInfer<Handler>): void {
    event.add(handler);
    this.#undos.push(() => event.remove(handler));
  }

  /** Puts `method` in the place of one object's own. */
  replace<Name extends string, Owner extends Record<Name, Method>>(owner: Owner, name: Name, method: Owner[Name]): void {
    this.#undos.push(wrap(owner, name, () => method));
  }

  /** Tells `observer` of each call, just before it is made. */
  observe<Name extends string, Owner extends Record<Name, Method>>(
    owner: Owner,
    name: Name,
    observer: (...args: Parameters<Owner[Name]>) => void,
  ): void {
    const original = owner[name];
    const method: Method = (...args) => {
      observer(...(args as Parameters<Owner[Name]>));
      return original.apply(owner, args);
    };
    this.replace(owner, name, method as Owner[Name]);
  }

  undo(): void {
    for (const undo of this.#undos.splice(0).reverse()) undo();
  }
}
