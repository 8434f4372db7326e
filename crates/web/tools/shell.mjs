// Where things are, and running other programs.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const crate = fileURLToPath(new URL("..", import.meta.url));
export const root = path.join(crate, "../..");
export const fixtures = path.join(root, "fixtures");
/** Apart from native builds, which may come from another compiler. */
export const targetDir = path.resolve(root, process.env.CARGO_TARGET_DIR || "target", "web");

/**
 * The first of some programs that is on `PATH`.
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const suffix = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name + suffix))).find(existsSync);
}

/**
 * Runs a program to its end, by default in the crate's folder, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { error, status, signal } = spawnSync(program, args, { cwd: crate, stdio: "inherit", ...options });
  if (error) throw new Error(`cannot start ${program}: ${error.message}`);
  if (status !== 0) throw new Error(`\`${[program, ...args].join(" ")}\` ended with ${signal ?? `status ${status}`}`);
}

/** @param {string} project The folder or file of a TypeScript configuration. */
export const tsc = (project) =>
  run(process.execPath, [path.join(crate, "node_modules/typescript/bin/tsc"), "--project", project]);

/**
 * Runs a script's work, and reports a failure in one line.
 * @param {() => unknown} work
 */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
