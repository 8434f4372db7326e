// Finding and making parts of the page.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Strings among the children become text, so a name from a file is never read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A radio button in its label.
 * @param {string} title
 * @param {Pick<HTMLInputElement, "name" | "checked"> & { onclick(): void }} properties
 */
export function radio(title, properties) {
  return make("label", {}, Object.assign(document.createElement("input"), { type: "radio" }, properties), title);
}

/**
 * @param {string} ariaLabel
 * @param {() => void} onclick
 */
export const closeButton = (ariaLabel, onclick) => make("button", { className: "close", ariaLabel, onclick }, "×");
