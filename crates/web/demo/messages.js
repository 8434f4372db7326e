// Messages over the picture, in a user's words.

import { byId, closeButton, make } from "./dom.js";

const MAX_LISTED = 5;

/**
 * The library advises programmers, who can set options. A user can only choose other files.
 * @type {[RegExp, string][]}
 */
const REWORDINGS = [
  [/this is an IFC file.*/, "this demo does not read IFC; convert it to .frag or glTF first"],
  [/the file passes the limit `.*/, "it is too large or too complex for this demo"],
  [/the file is within the limit `\w+`, but needs/, "it needs"],
  [/snappick ran out of memory.*/, "it needs more memory than the browser has"],
  [/; (load it|if it is a delta).*/, ""],
];

/** @param {unknown} fault An error or a warning of the library's. */
export function plainWords(fault) {
  const message = String(Object(fault).message ?? fault);
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
}

/** @param {string[]} entries The first few are kept, and the rest counted. */
export function shortened(entries) {
  const more = entries.length - MAX_LISTED;
  return more > 1 ? [...entries.slice(0, MAX_LISTED), `and ${more} more`] : entries;
}

/**
 * @param {"error" | "note"} kind
 * @param {string} text
 */
export function say(kind, text) {
  const message = make("div", { className: kind, role: kind === "error" ? "alert" : "status" }, make("p", {}, text));
  message.append(closeButton("Close this message", () => message.remove()));
  byId("messages").append(message);
}

/** Says whether there were any. */
export function closeMessages() {
  const wereAny = byId("messages").hasChildNodes();
  byId("messages").replaceChildren();
  return wereAny;
}

/** @param {string | null} text Covers the picture, or with `null` uncovers it. */
export function veil(text) {
  Object.assign(byId("veil"), { textContent: text, hidden: text === null });
}
