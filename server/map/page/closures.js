// Closed zones and roads, on the map and in a list.

import { byId, keptRows, make, pinIcon, removeButton, toast } from "./dom.js";
import { pieceText } from "./format.js";
import { generation, report } from "./server.js";
import { act, refresh, state, watch } from "./state.js";

export const ZONE_STYLE = { color: "#c2263f", weight: 2, fillOpacity: 0.18, interactive: false };

// A closed road is looked for at these zooms in turn. The further out, the further from its sign it may be.
const NAMING_ZOOMS = [16, 13, 10];
const COMPASS = ["north", "east", "south", "west"];

/** @param {ClosedRoad} road */
export function closeRoad(road) {
  act({ closed: [...state.closed, road] });
}

/** @param {number} index */
function reopenRoad(index) {
  act({ closed: state.closed.toSpliced(index, 1) });
}

/**
 * Of the roads near a place, one that the route uses wins: the two halves of a dual carriageway can share a pixel.
 * @param {import("./basemap.js").Basemap} basemap
 * @param {Place} at
 * @param {Step[]} steps The route's.
 */
export async function toggleRoadAt(basemap, at, steps) {
  const used = new Set(steps.flatMap(({ featureIds = [] }) => featureIds));
  const lines = (await basemap.linesNear(at)).map(({ line }) => line);
  const road = lines.find(({ id }) => used.has(id)) ?? lines.find(({ type }) => type.startsWith("road"));
  if (!road) return toast("There is no road there.");
  const index = state.closed.findIndex(({ ids }) => ids.includes(road.id));
  if (index < 0) closeRoad({ ids: [road.id], at });
  else reopenRoad(index);
}

/**
 * Its name, and for a one-way road the way that it leads.
 * @param {import("./basemap.js").Basemap} basemap
 * @param {ClosedRoad} road
 */
async function describe(basemap, { at, ids }) {
  for (const zoom of NAMING_ZOOMS) {
    const near = (await basemap.linesNear(at, zoom)).find(({ line }) => ids.includes(line.id));
    if (!near) continue;
    const quarter = Math.round(near.bearingDeg / 90) + (near.line.oneway < 0 ? 6 : 4);
    return { name: pieceText(near.line), bound: near.line.oneway ? `${COMPASS[quarter % 4]}bound` : "" };
  }
  return undefined;
}

/**
 * Names closed roads, by their ids until the map has told more.
 * @param {import("./basemap.js").Basemap} basemap
 */
function roadNamer(basemap) {
  /** @type {Map<string, Awaited<ReturnType<typeof describe>>>} */
  const known = new Map();
  return (/** @type {ClosedRoad} */ road) => {
    const key = `${generation} ${road.ids}`;
    if (!known.has(key)) {
      known.set(key, undefined);
      describe(basemap, road).then((found) => known.set(key, found) && refresh(), report);
    }
    const { name = "Road", bound = "" } = known.get(key) ?? {};
    return { name, note: [bound, road.ids.join(", ")].filter(Boolean).join(" · ") };
  };
}

/**
 * @param {string} className Of its sign.
 * @param {() => void} reopen
 */
function closureRow(className, reopen) {
  const [title, details] = [make("span", { className: "name" }), make("span", { className: "note" })];
  const words = make("div", { className: "words" }, title, details);
  const remove = removeButton("", reopen);
  const fill = (/** @type {{ name: string, note?: string }} */ { name, note = "" }) => {
    title.textContent = name;
    details.textContent = note;
    words.title = `${name} ${note}`;
    remove.title = remove.ariaLabel = `Reopen ${name}`;
  };
  return { element: make("div", { className: "row" }, make("i", { className }), words, remove), fill };
}

/** @param {import("./basemap.js").Basemap} basemap */
export function showClosures(basemap) {
  const layers = L.layerGroup().addTo(basemap.map);
  const nameOf = roadNamer(basemap);
  const fillZones = keptRows(byId("closed-zones"), (index) =>
    closureRow("dot zone", () => act({ zones: state.zones.toSpliced(index, 1) })),
  );
  const fillRoads = keptRows(byId("closed-roads"), (index) => closureRow("dot shut", () => reopenRoad(index)));
  watch(
    () => ({
      zones: state.zones.map((zone, index) => ({ ...zone, name: `Zone ${index + 1}` })),
      roads: state.closed.map((road) => ({ ...road, ...nameOf(road) })),
    }),
    ({ zones, roads }) => {
      layers.clearLayers();
      for (const { corners } of zones) L.polygon(corners, ZONE_STYLE).addTo(layers);
      for (const [index, { at, name }] of roads.entries()) {
        const sign = L.marker(at, { icon: pinIcon("pin shut"), title: `Reopen ${name}` });
        sign.addTo(layers).on("click", () => reopenRoad(index));
      }
      byId("closures-section").hidden = zones.length + roads.length === 0;
      fillZones(zones);
      fillRoads(roads);
    },
  );
  byId("reopen").onclick = () => act({ zones: [], closed: [] });
}
