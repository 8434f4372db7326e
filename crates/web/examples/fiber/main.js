// An ordinary react-three-fiber app, without JSX so that it needs no compiler. The marked lines give its events to snappick.

import { Canvas, useThree } from "@react-three/fiber";
import { createElement as element, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { attach } from "snappick/three"; // 1

/** @import { ThreeEvent } from "@react-three/fiber" */

const output = document.getElementsByTagName("output")[0];
/** @type {Record<string, unknown>} */
export const app = {};

/** @param {{ x: number }} props */
function Knot({ x }) {
  const [isChosen, choose] = useState(false);
  const onClick = (/** @type {ThreeEvent<MouseEvent>} */ { faceIndex, uv }) => {
    output.textContent = `knot at ${x}: triangle ${faceIndex}, u ${uv?.x.toFixed(3)}`;
    choose(!isChosen);
  };
  return element(
    "mesh",
    { position: [x, 0, 0], onClick },
    element("torusKnotGeometry", { args: [0.6, 0.25, 200, 24] }),
    element("meshStandardMaterial", { color: isChosen ? "#ee6c4d" : "#98c1d9" }),
  );
}

function Picking() {
  const { scene, camera, gl } = useThree();
  useEffect(() => {
    const attached = attach({ scene, camera, renderer: gl }); // 2
    Object.assign(app, { scene, camera, gl, attached });
    return () => void attached.then((picking) => picking.detach()); // 3
  }, [scene, camera, gl]);
  return null;
}

const knots = [-2.5, 0, 2.5].map((x) => element(Knot, { x, key: x }));
createRoot(document.getElementsByTagName("main")[0]).render(
  element(Canvas, null, element(Picking), element("hemisphereLight", { args: [0xffffff, 0x445566, 3] }), knots),
);
