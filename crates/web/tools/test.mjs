// Tests the package as it is published: `npm test`, after a build. Arguments go to `node --test`.

import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { crate, main, run, tsc } from "./shell.mjs";

/**
 * @param {string} cwd
 * @param {string[]} args
 */
function npm(cwd, ...args) {
  const cli = process.env.npm_execpath;
  if (!cli) throw new Error("run this with `npm test`");
  run(process.execPath, [cli, ...args, "--loglevel=error"], { cwd });
}

/**
 * Makes an empty project, installs the tarball, and adds a caller's source.
 * @param {string} project
 */
function install(project) {
  npm(crate, "pack", "--pack-destination", project);
  const [tarball] = readdirSync(project);
  writeFileSync(path.join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  npm(project, "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  cpSync(path.join(crate, "test/project"), project, { recursive: true });
}

await main(() => {
  const project = mkdtempSync(path.join(tmpdir(), "snappick-"));
  try {
    install(project);
    tsc(project);
    const files = readdirSync(path.join(crate, "test")).filter((name) => name.endsWith(".test.mjs"));
    const options = ["--test", "--test-concurrency=1", "--test-reporter=spec", ...process.argv.slice(2)];
    const env = { ...process.env, SNAPPICK_PROJECT: project };
    run(process.execPath, [...options, ...files.map((name) => path.join("test", name))], { env });
  } finally {
    rmSync(project, { recursive: true });
  }
});
