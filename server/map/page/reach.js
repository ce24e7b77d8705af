// The ground that can be reached from the start in a given time.

import { call } from "./api.js";
import { blame } from "./box.js";
import { isTimed } from "./closures.js";
import { byId, fillLegend, linkButton } from "./dom.js";
import { durationText } from "./format.js";
import { Job } from "./job.js";
import { outlineOf } from "./places.js";
import { reachRequest } from "./requests.js";
import { state, watch } from "./state.js";

const COLOURS = ["#047857", "#0d9488", "#38a9d6"];

/** @param {(Node | string)[]} parts */
function tell(...parts) {
  byId("reach-note").replaceChildren(...parts);
  byId("reach-note").hidden = !parts[0];
}

/** @param {L.Map} map */
export function showReach(map) {
  const layers = L.layerGroup().addTo(map);

  /** @param {FindReachResponse} response */
  const draw = ({ reaches = [], detail = "" }) => {
    layers.clearLayers();
    for (const [i, { polygons = [] }] of [...reaches.entries()].reverse()) {
      const outlines = polygons.map(({ outer, holes = [] }) => [outer, ...holes].map(outlineOf));
      const style = { className: "reach", color: COLOURS[i], weight: 1.2, fillOpacity: 0.2, interactive: false };
      L.polygon(outlines, style).addTo(layers);
    }
    fillLegend(
      "reach-legend",
      reaches.map(({ timeS }, i) => ({ label: durationText(timeS), colour: COLOURS[i] })),
    );
    tell(detail);
  };

  const job = new Job({
    text: "Working out the reach…",
    request: reachRequest,
    run: async (request, signal) => (request ? call("FindReach", request, signal) : {}),
    markStale: (isStale) => {
      document.body.classList.toggle("stale-reach", isStale);
      if (isStale) tell();
    },
    show: draw,
    fail: (error) => {
      draw({});
      const box = error && blame(error)?.box;
      if (box) return tell(`Check “${box.label}”.`);
      const again = linkButton("Work it out again", () => job.restart());
      tell(`${error?.message ?? "Stopped."} `, again);
    },
  });
  job.follow();
  watch(
    () => state.shown.includes("reach") && [...state.zones, ...state.closed].some(isTimed),
    (leavesOut) => byId("reach-caveat").toggleAttribute("hidden", !leavesOut),
  );
}
