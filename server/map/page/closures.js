// Closed zones and roads, on the map and in a list.

import { fieldBoxes } from "./box.js";
import { byId, keptRows, linkButton, make, pinIcon, removeButton, toast } from "./dom.js";
import { WINDOW } from "./fields.js";
import { pieceText } from "./format.js";
import { generation, report } from "./server.js";
import { act, refresh, state, watch } from "./state.js";

export const ZONE_STYLE = { color: "#c2263f", weight: 2, fillOpacity: 0.18, interactive: false };

// A closed road is looked for at these zooms in turn. The further out, the further from its sign it may be.
const NAMING_ZOOMS = [16, 13, 10];
const COMPASS = ["north", "east", "south", "west"];

/**
 * @param {string[]} ids
 * @param {Place} at Where its sign is to stand.
 */
export function closeRoad(ids, at) {
  const others = state.closed.filter((road) => !road.ids.every((id) => ids.includes(id)));
  act({ closed: [...others, { ids, at, typed: {} }] });
}

/** @param {Zone | ClosedRoad} closure */
export function isTimed({ typed }) {
  return WINDOW.some(({ key }) => typed[key]);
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
  if (index < 0) closeRoad([road.id], at);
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
 * @param {"zones" | "closed"} list The part of the state that it is in.
 * @param {number} index
 */
function closureRow(list, index) {
  const [title, details] = [make("span", { className: "name" }), make("span", { className: "note" })];
  const words = make("div", { className: "words" }, title, details);
  const remove = removeButton("", () => act({ [list]: state[list].toSpliced(index, 1) }));
  const times = fieldBoxes(WINDOW, `${list}[${index}].`, (changes) =>
    act({
      [list]: state[list].map((each, i) => (i === index ? { ...each, typed: { ...each.typed, ...changes } } : each)),
    }),
  );
  const opener = linkButton("Times", () => {
    showTimes(true);
    times.element.querySelector("input")?.focus();
  });
  const showTimes = (/** @type {boolean} */ isShown) => {
    times.element.hidden = !isShown;
    opener.hidden = isShown;
  };
  const fill = (/** @type {(Zone | ClosedRoad) & { name: string, note?: string }} */ closure) => {
    const { name, note = "" } = closure;
    title.textContent = name;
    details.textContent = note;
    words.title = `${name} ${note}`;
    remove.title = remove.ariaLabel = `Reopen ${name}`;
    times.fill(closure.typed);
    sign.classList.toggle("timed", list === "closed" && isTimed(closure));
    showTimes(isTimed(closure) || times.element.contains(document.activeElement));
  };
  const sign = make("i", { className: list === "zones" ? "dot zone" : "dot shut" });
  return { element: make("div", { className: "row" }, sign, words, opener, remove, times.element), fill };
}

/** @param {import("./basemap.js").Basemap} basemap */
export function showClosures(basemap) {
  const layers = L.layerGroup().addTo(basemap.map);
  const nameOf = roadNamer(basemap);
  const fillZones = keptRows(byId("closed-zones"), (index) => closureRow("zones", index));
  const fillRoads = keptRows(byId("closed-roads"), (index) => closureRow("closed", index));
  watch(
    () => ({
      zones: state.zones.map((zone, index) => ({ ...zone, name: `Zone ${index + 1}` })),
      roads: state.closed.map((road) => ({ ...road, ...nameOf(road) })),
    }),
    ({ zones, roads }) => {
      layers.clearLayers();
      for (const zone of zones) {
        L.polygon(zone.corners, { ...ZONE_STYLE, dashArray: isTimed(zone) ? "7 5" : undefined }).addTo(layers);
      }
      for (const [index, road] of roads.entries()) {
        const icon = pinIcon(isTimed(road) ? "pin shut timed" : "pin shut");
        const sign = L.marker(road.at, { icon, title: `Reopen ${road.name}` });
        sign.addTo(layers).on("click", () => reopenRoad(index));
      }
      byId("closures-section").hidden = zones.length + roads.length === 0;
      fillZones(zones);
      fillRoads(roads);
    },
  );
  byId("reopen").onclick = () => act({ zones: [], closed: [] });
}
