// Stands in for a method of the host's, until the adapter is detached.

/**
 * Puts `replace(own)` in place of a method. The function returned puts that back. If the app has meanwhile wrapped or replaced
 * ours, that stays, and ours only passes its calls on.
 */
export function wrap<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  replace: (own: Owner[Name]) => Owner[Name],
): () => void {
  const [own, wasOwn] = [owner[name], Object.hasOwn(owner, name)];
  let current = replace(own);
  const ours = function (this: unknown, ...args: unknown[]) {
    return (current as (...args: unknown[]) => unknown).apply(this, args);
  } as Owner[Name];
  owner[name] = ours;
  return () => {
    current = own;
    if (owner[name] !== ours) return;
    if (wasOwn) owner[name] = own;
    else delete owner[name];
  };
}
