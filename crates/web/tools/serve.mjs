// Serves the demo: `npm start -- [PORT]`, after a build.

import { serve } from "./server.mjs";
import { main } from "./shell.mjs";

await main(async () => {
  const port = process.argv[2] ?? "8080";
  const { origin } = await serve(Number(port)).catch((error) => {
    throw new Error(`cannot serve on port ${port} (${error.code}); choose another`);
  });
  console.log(`The demo is at ${origin}/ until you press Ctrl-C.`);
});
