// The ways in which a user hands over files: two choosers, and dropping.

import { byId, inputById } from "./dom.js";

/** @typedef {Map<string, Blob>} Files By path, which is a bare name unless they came in a folder. */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const children = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return (await Promise.all(children.map(filesIn))).flat();
    children.push(...some);
  }
}

/**
 * @param {DataTransferItem} item
 * @returns {Promise<[string, File][]>}
 */
async function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return filesIn(entry);
  return file ? [[file.name, file]] : [];
}

/** @param {[string, File][]} entries A Mac may spell "ü" in a name as two characters, where a tileset has one. */
const byPath = (entries) => new Map(entries.map(([path, file]) => [path.normalize(), file]));

/** @param {(files: Promise<Files>) => void} listener */
export function onFilesChosen(listener) {
  for (const id of ["files", "folder"]) {
    const input = inputById(id);
    Object.assign(byId(`open-${id}`), { disabled: false, onclick: () => input.click() });
    input.onchange = () => {
      const files = byPath([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
      // So that the same file can be chosen again.
      input.value = "";
      if (files.size > 0) listener(Promise.resolve(files));
    };
  }
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    if (items.length > 0) listener(Promise.all(items.map(filesOf)).then((lists) => byPath(lists.flat())));
  };
}
