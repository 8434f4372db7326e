// A Rust that builds for the web: the one on PATH, with rustup's help if need be, or conda-forge's.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { findProgram, root, run, targetDir } from "./shell.mjs";

export const TARGET = "wasm32-unknown-unknown";
/** The package's modules, by the names of their files. */
export const MODULES = {
  snappick: { profile: "wasm", features: [] },
  slim: { profile: "wasm-slim", features: ["--no-default-features"] },
};
/** conda-forge has no standard library for the web in the workspace's own `rust-version`. */
const CONDA_RUST = "1.96.0";

/** @param {NodeJS.ProcessEnv} env */
function hasTarget(env) {
  const args = ["--print", "target-libdir", "--target", TARGET];
  const { status, stdout } = spawnSync("rustc", args, { cwd: root, env, encoding: "utf8" });
  return status === 0 && existsSync(stdout.trim());
}

/** @returns {NodeJS.ProcessEnv} */
function findToolchain() {
  const prefix = path.join(targetDir, `rust-${CONDA_RUST}`);
  const withConda = { ...process.env, PATH: path.join(prefix, "bin") + path.delimiter + process.env.PATH };
  const ready = [process.env, withConda].find(hasTarget);
  if (ready) return ready;

  if (findProgram("rustup")) {
    console.error(`Adding ${TARGET} with rustup`);
    spawnSync("rustup", ["target", "add", TARGET], { cwd: root, stdio: "inherit" });
    if (hasTarget(process.env)) return process.env;
  }
  const conda = findProgram("micromamba", "mamba", "conda");
  if (conda) {
    console.error(`Installing Rust ${CONDA_RUST} from conda-forge in ${prefix}`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    run(conda, ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", ...packages]);
    if (hasTarget(withConda)) return withConda;
  }
  throw new Error(`Rust's target ${TARGET} is missing; run \`rustup target add ${TARGET}\`, or install micromamba`);
}

/**
 * Adds SIMD to the flags that cargo would use anyway. It reads only the first source that is set.
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function withSimd(env) {
  const ofTarget = `CARGO_TARGET_${TARGET.toUpperCase().replaceAll("-", "_")}_RUSTFLAGS`;
  const name = ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS"].find((name) => env[name] !== undefined) ?? ofTarget;
  const separator = name === "CARGO_ENCODED_RUSTFLAGS" ? "\x1f" : " ";
  return { ...env, [name]: [env[name], "-Ctarget-feature=+simd128"].filter(Boolean).join(separator) };
}

/** @type {NodeJS.ProcessEnv | undefined} */
let env;

/**
 * Runs a cargo command on this crate. One for the web gets SIMD.
 * @param {string} command
 * @param {string[]} args
 */
export function cargo(command, ...args) {
  env ??= findToolchain();
  run("cargo", [command, "--package", "snappick-web", "--target-dir", targetDir, ...args], {
    env: args.includes(TARGET) ? withSimd(env) : env,
  });
}
