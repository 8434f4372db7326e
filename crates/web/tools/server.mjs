// Serves the package and other folders, to this machine only.

import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { crate, fixtures } from "./shell.mjs";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};
/** Isolation gives `performance.now()` a resolution of microseconds. */
const HEADERS = {
  "cache-control": "no-store",
  "cross-origin-embedder-policy": "require-corp",
  "cross-origin-opener-policy": "same-origin",
};

/**
 * @param {string} url
 * @param {Record<string, string>} folders
 */
function fileAt(url, folders) {
  // Parsing has resolved every `..`, and nothing is decoded afterwards.
  const [, first, ...rest] = new URL(url, "http://localhost").pathname.split("/");
  const top = first && Object.hasOwn(folders, first) ? folders[first] : path.join(folders[""], first || "index.html");
  const file = path.join(top, ...rest);
  if (!statSync(file).isFile()) throw new Error(`${file} is no file`);
  return file;
}

/**
 * @param {number} port 0 takes any that is free.
 * @param {Record<string, string>} [more] Folders, by the first part of their URL's path. That under `""` has all other paths.
 */
export async function serve(port, more) {
  const folders = { snappick: crate, three: path.join(crate, "node_modules/three"), fixtures, ...more };
  const server = createServer((request, response) => {
    try {
      const file = fileAt(request.url ?? "/", folders);
      response.writeHead(200, { ...HEADERS, "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" });
      createReadStream(file).on("error", () => response.destroy()).pipe(response);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", () => resolve(null)));
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${address.port}`, close: () => void server.close().closeAllConnections() };
}
