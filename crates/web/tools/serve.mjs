// Writes the demo and the examples, and serves them: `npm start -- [PORT]`, after a build.

import { rmSync } from "node:fs";
import path from "node:path";
import { buildDemo } from "./demo.mjs";
import { ASSETS, buildExample, EXAMPLES } from "./examples.mjs";
import { serve } from "./server.mjs";
import { crate, main, targetDir } from "./shell.mjs";

await main(async () => {
  const [port, examples] = [process.argv[2] ?? "8080", path.join(targetDir, "examples")];
  rmSync(examples, { recursive: true, force: true });
  for (const name of EXAMPLES) await buildExample(name, { snappick: crate, into: path.join(examples, name) });
  const demo = path.join(targetDir, "demo");
  await buildDemo({ snappick: crate, into: demo });
  console.log(`The demo is written to ${demo}, which any static server can host.`);
  const { origin } = await serve(Number(port), { "": demo, examples, ...ASSETS }).catch((error) => {
    throw new Error(`cannot serve on port ${port} (${error.code}); choose another`);
  });
  console.log(`It is at ${origin}/ until you press Ctrl-C. The examples are at`);
  for (const name of EXAMPLES) console.log(`  ${origin}/examples/${name}/index.html`);
});
