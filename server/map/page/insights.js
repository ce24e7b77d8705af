// Layers that tell why a route goes where it does.

import { call } from "./api.js";
import { fillLegend, report } from "./dom.js";
import { durationText } from "./format.js";
import { mover, reachRequest } from "./requests.js";
import { state, watch } from "./state.js";
import { fetchLayer, PaintedLayer, TILE_SIDE } from "./tiles.js";

const BARRED_BANDS = [
  { label: "Barred off road", colour: "#c81e3c96" },
  { label: "At some headings", colour: "#f0961470" },
];
const REACH_COLOURS = ["#047857", "#0d9488", "#38a9d6"];
const REACH_DELAY_MS = 120;

/** @param {import("./basemap.js").Basemap} basemap */
export function showBarredGround({ map, bounds, query }) {
  /** @type {import("./tiles.js").Painter} */
  const paint = async (pen, tile, signal) => {
    const image = await fetchLayer("barred", tile, { ...query, request: JSON.stringify(mover()) }, signal);
    pen.drawImage(await createImageBitmap(image), 0, 0, TILE_SIDE, TILE_SIDE);
  };
  const layer = new PaintedLayer(paint, { bounds, zIndex: 2, className: "barred" });
  watch(
    () => state.shown.includes("barred") && mover(),
    (shown) => {
      layer.remove();
      if (shown) layer.addTo(map);
      fillLegend("barred-legend", shown ? BARRED_BANDS : []);
    },
  );
}

/** @param {import("./basemap.js").Basemap} basemap */
export function showReach(basemap) {
  const layers = L.layerGroup().addTo(basemap.map);

  /** @param {FindReachResponse} response */
  const draw = ({ reaches = [], detail }) => {
    layers.clearLayers();
    for (const [i, { polygons = [] }] of [...reaches.entries()].reverse()) {
      const outlines = polygons.map(({ outer, holes = [] }) => [outer, ...holes].map((ring) => basemap.outline(ring)));
      const style = { className: "reach", color: REACH_COLOURS[i], weight: 1.2, fillOpacity: 0.2, interactive: false };
      L.polygon(outlines, style).addTo(layers);
    }
    const bands = reaches.map(({ timeS }, i) => ({ label: durationText(timeS), colour: REACH_COLOURS[i] }));
    fillLegend("reach-legend", detail ? [{ label: detail, colour: "#c2263f" }] : bands);
  };

  let controller = new AbortController();
  let timer = 0;
  watch(reachRequest, (request) => {
    controller.abort();
    controller = new AbortController();
    clearTimeout(timer);
    if (!request) return draw({});
    const { signal } = controller;
    const fail = (/** @type {Error} */ error) => signal.aborted || draw({ detail: error.message });
    fillLegend("reach-legend", [{ label: "Working it out…", colour: "#cbd3db" }]);
    timer = setTimeout(() => call("FindReach", request, signal).then(draw, fail).catch(report), REACH_DELAY_MS);
  });
}
