// Finds what a glTF or a tileset refers to, among the files that were chosen with it.

/** @import { Files } from "./choosing.js" */

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

export class References {
  /**
   * For each file that was read, the path by which it was asked for.
   * @type {Map<string, string>}
   */
  used = new Map();
  /** The name of a file that was asked for by two paths, and so cannot be both. */
  ambiguous = "";
  #files;
  #base;
  /** @type {Map<string, string> | undefined} */
  #pathsInLowerCase;

  /**
   * @param {Files} files
   * @param {string} path Of the file that refers to the others.
   */
  constructor(files, path) {
    this.#files = files;
    this.#base = `file:///${path.split("/").map(encodeURIComponent).join("/")}`;
  }

  /** @param {string} uri */
  fetch = (uri) => {
    // Exporters leave names unescaped, as in "100% done.b3dm".
    const url = new URL(uri.replace(/%(?![\da-f]{2})/gi, "%25"), this.#base);
    if (url.protocol !== "file:" || url.host) throw new Error("it is not on this device, and the demo downloads nothing");
    const wanted = decodeURIComponent(url.pathname.slice(1)).normalize();
    // Files that are chosen one by one come without their folders.
    const path = this.#find(wanted) ?? this.#find(nameOf(wanted)) ?? "";
    const file = this.#files.get(path);
    if (!file) throw new Error("it was not among the chosen files (choose it too, or open the whole folder)");
    if ((this.used.get(path) ?? wanted).toLowerCase() !== wanted.toLowerCase()) this.ambiguous = path;
    this.used.set(path, wanted);
    return file;
  };

  /** @param {string} path A model that was made on Windows or macOS may spell it in another case. */
  #find(path) {
    if (this.#files.has(path)) return path;
    this.#pathsInLowerCase ??= new Map([...this.#files.keys()].map((own) => [own.toLowerCase(), own]));
    return this.#pathsInLowerCase.get(path.toLowerCase());
  }
}
