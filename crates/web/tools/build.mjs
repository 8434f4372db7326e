// Builds the package into dist/: `npm run build`.

import { copyFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { crate, main, root, targetDir, tsc } from "./shell.mjs";
import { cargo, MODULES, TARGET } from "./toolchain.mjs";

await main(() => {
  const dist = path.join(crate, "dist");
  rmSync(dist, { recursive: true, force: true });
  for (const [name, { profile, features }] of Object.entries(MODULES)) {
    cargo("build", "--lib", "--profile", profile, "--target", TARGET, ...features);
    const [module, folder] = [path.join(targetDir, TARGET, profile, "snappick_web.wasm"), path.join(dist, "wasm")];
    cargo("run", "--bin", "bindgen", "--features", "bindgen", "--profile", "bindgen", "--", module, folder, name);
  }
  tsc("js");
  for (const name of readdirSync(root).filter((name) => name.startsWith("LICENSE-"))) {
    copyFileSync(path.join(root, name), path.join(crate, name));
  }
});
