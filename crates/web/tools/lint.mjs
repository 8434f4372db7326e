// Clippy for the web target, and `tsc` on the JavaScript: `npm run lint`, after a build.

import { main, tsc } from "./shell.mjs";
import { cargo, MODULES, TARGET } from "./toolchain.mjs";

await main(() => {
  tsc(".");
  // In the profile of the build, so that macros and build scripts are not compiled again.
  for (const { profile, features } of Object.values(MODULES)) {
    cargo("clippy", "--lib", "--profile", profile, "--target", TARGET, ...features, "--", "-D", "warnings");
  }
  cargo("check", "--lib", "--profile", "wasm", "--target", TARGET, "--features", "check-send");
});
