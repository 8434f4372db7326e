// The generated house as a .frag.

import { readFileSync } from "node:fs";
import path from "node:path";
import { IfcImporter } from "@thatopen/fragments";
import { crate, fixtures } from "../tools/shell.mjs";

/** The house, moved to stand east of the office. ThatOpen's importer brings it back to the origin, and notes how far. */
export async function houseFrag() {
  const ifc = readFileSync(path.join(fixtures, "house.ifc"), "utf8");
  const moved = ifc.replace("#26=IFCCARTESIANPOINT((0.,0.,0.));", "#26=IFCCARTESIANPOINT((19.,-7.1,0.));");
  const importer = new IfcImporter();
  importer.wasm = { path: path.join(crate, "node_modules/web-ifc/"), absolute: true };
  return importer.process({ bytes: new TextEncoder().encode(moved) });
}
