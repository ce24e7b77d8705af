// Tiles that tell why a route goes where it does. The server draws them for the mover.

import { fillLegend } from "./dom.js";
import { mover, observers, unlessMistaken } from "./requests.js";
import { generation } from "./server.js";
import { state, watch } from "./state.js";
import { fetchLayer, PaintedLayer, TILE_SIDE } from "./tiles.js";

/** @type {{ name: string, request: () => object | false, bands: Band[] }[]} A layer is hidden while it has no request. */
const LAYERS = [
  {
    name: "barred",
    request: () => state.shown.includes("barred") && mover(),
    bands: [
      { label: "Barred off road", colour: "#c81e3c96" },
      { label: "At some headings", colour: "#f0961470" },
    ],
  },
  {
    name: "going",
    request: () => state.shown.includes("going") && mover(),
    bands: [
      { label: "Go", colour: "#2e9e4f60" },
      { label: "Slow-go", colour: "#f0b41498" },
      { label: "No-go", colour: "#c81e3c96" },
    ],
  },
  {
    name: "view",
    request: () => Boolean(observers()?.length) && { ...mover(), overlay: { observers: observers() } },
    bands: [{ label: "Where this profile would be seen", colour: "#9333ea60" }],
  },
];

/** @param {L.Map} map */
export function showLayers(map) {
  for (const { name, request, bands } of LAYERS) {
    /** @type {import("./tiles.js").Painter} */
    const paint = async (pen, tile, signal) => {
      const image = await fetchLayer(name, tile, signal, request() || undefined);
      pen.drawImage(await createImageBitmap(image), 0, 0, TILE_SIDE, TILE_SIDE);
    };
    const layer = new PaintedLayer(paint, { zIndex: 2, className: name });
    watch(
      () => [unlessMistaken(request), generation],
      ([shown]) => {
        if (shown) layer.repaint(map);
        else layer.remove();
        fillLegend(`${name}-legend`, shown ? bands : []);
      },
    );
  }
}
