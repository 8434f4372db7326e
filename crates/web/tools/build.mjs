// Builds the package into dist/: `npm run build`.

import { copyFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { crate, main, root, targetDir, tsc } from "./shell.mjs";
import { cargo, TARGET } from "./toolchain.mjs";

await main(() => {
  const dist = path.join(crate, "dist");
  const module = path.join(targetDir, TARGET, "wasm/snappick_web.wasm");
  cargo("build", "--lib", "--profile", "wasm", "--target", TARGET);
  rmSync(dist, { recursive: true, force: true });
  cargo("run", "--bin", "bindgen", "--features", "bindgen", "--profile", "bindgen", "--", module, path.join(dist, "wasm"));
  tsc("js");
  for (const name of readdirSync(root).filter((name) => name.startsWith("LICENSE-"))) {
    copyFileSync(path.join(root, name), path.join(crate, name));
  }
});
