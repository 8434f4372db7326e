// Listening to calls of a method that all scenes share.

type Method = (...args: never[]) => unknown;

/** Runs before the method. What it returns is given the method's result. */
type Observer<Owner, M extends Method> = (self: Owner, ...args: Parameters<M>) => ((result: ReturnType<M>) => void) | void;
type AnyObserver = (self: unknown, ...args: unknown[]) => ((result: unknown) => void) | void;

const wrappers = new WeakMap<Method, { original: Method; observers: Set<AnyObserver> }>();

/** Gives the function that stops it. Observers share one wrapper, so that scenes may be detached in any order. */
export function observe<Name extends string, Owner extends Record<Name, Method>>(
  owner: Owner,
  name: Name,
  observer: Observer<Owner, Owner[Name]>,
): () => void {
  const methods: Record<Name, Method> = owner;
  const wrapper = wrappers.has(methods[name]) ? methods[name] : wrap(methods[name]);
  const { original, observers } = wrappers.get(wrapper)!;
  methods[name] = wrapper;
  observers.add(observer as AnyObserver);
  return () => {
    observers.delete(observer as AnyObserver);
    // If the app has since wrapped it too, ours has to stay, and only passes calls on.
    if (observers.size === 0 && methods[name] === wrapper) methods[name] = original;
  };
}

function wrap(original: Method): Method {
  const observers = new Set<AnyObserver>();
  function wrapper(this: unknown, ...args: never[]) {
    const followUps = Array.from(observers, (observer) => observer(this, ...args));
    const result = original.apply(this, args);
    for (const followUp of followUps) followUp?.(result);
    return result;
  }
  wrappers.set(wrapper, { original, observers });
  return wrapper;
}
