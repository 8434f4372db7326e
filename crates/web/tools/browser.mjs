// Headless Chromium, for the tests and the benchmark.

import { chromium } from "playwright-core";
import { findProgram } from "./shell.mjs";

const FLAGS = [
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
];

/**
 * With `webGpu` there is an adapter, a software one if need be. Without it there is none.
 * @param {{ webGpu: boolean }} options
 */
export function launch({ webGpu }) {
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  if (!executablePath) throw new Error("there is no Chromium on PATH; install it");
  const flag = webGpu ? "--enable-unsafe-webgpu" : "--disable-features=WebGPUService";
  return chromium.launch({ executablePath, args: [flag, ...FLAGS] });
}
