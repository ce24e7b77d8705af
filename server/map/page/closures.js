// Closed zones and roads, on the map and in a list.

import { byId, make, pinIcon, removeButton, toast } from "./dom.js";
import { placeOf, state, update, watch } from "./state.js";

const ZONE_STYLE = { color: "#c2263f", weight: 2, fillOpacity: 0.18, interactive: false };
const SAME_CORNER_PIXELS = 12;

/** A zone that is being drawn. */
export class ZoneDraft {
  /** @type {Place[]} */
  #corners = [];
  #shape = L.polygon([], { ...ZONE_STYLE, dashArray: "5 5" });
  #handles = L.layerGroup();
  #map;

  /** @param {L.Map} map */
  constructor(map) {
    this.#map = map;
    this.#shape.addTo(map);
    this.#handles.addTo(map);
    map.on("mousemove", (/** @type {L.LeafletMouseEvent} */ { latlng }) => {
      if (this.#corners.length > 0) this.#shape.setLatLngs([...this.#corners, latlng]);
    });
  }

  /**
   * A click on the first corner or the last, as in a double click, finishes the zone.
   * @param {Place} place
   * @returns Whether it did.
   */
  click(place) {
    const isAt = (/** @type {Place | undefined} */ corner) =>
      corner && this.#map.project(corner).distanceTo(this.#map.project(place)) < SAME_CORNER_PIXELS;
    if (isAt(this.#corners.at(0)) || isAt(this.#corners.at(-1))) return this.finish();
    this.#corners.push(place);
    this.#shape.setLatLngs(this.#corners);
    L.circleMarker(place, { ...ZONE_STYLE, radius: 4, fillColor: "#fff", fillOpacity: 1 }).addTo(this.#handles);
    return false;
  }

  /** @returns Whether there were corners enough. */
  finish() {
    if (this.#corners.length < 3) return false;
    update({ zones: [...state.zones, this.#corners] });
    this.discard();
    return true;
  }

  discard() {
    this.#corners = [];
    this.#shape.setLatLngs([]);
    this.#handles.clearLayers();
  }
}

/** @param {string} id */
function reopen(id) {
  update({ closed: state.closed.filter((closed) => closed.id !== id) });
}

/**
 * @param {import("./basemap.js").Basemap} basemap
 * @param {L.LatLng} place
 */
export function toggleRoadAt(basemap, place) {
  const road = basemap.lineAt(place, "road");
  if (!road) toast("There is no road there.");
  else if (state.closed.some(({ id }) => id === road.id)) reopen(road.id);
  else update({ closed: [...state.closed, { id: road.id, at: placeOf(place) }] });
}

/**
 * @param {string} className
 * @param {string} name
 * @param {() => void} remove
 */
function row(className, name, remove) {
  const label = make("span", { className: "name", title: name }, name);
  return make("li", {}, make("i", { className }), label, removeButton(`Reopen ${name}`, remove));
}

/** @param {import("./basemap.js").Basemap} basemap */
export function showClosures(basemap) {
  const layers = L.layerGroup().addTo(basemap.map);
  const named = () => state.closed.map((road) => ({ ...road, name: basemap.names.get(road.id) ?? road.id }));
  watch(
    () => ({ zones: state.zones, roads: named() }),
    ({ zones, roads }) => {
      layers.clearLayers();
      for (const zone of zones) L.polygon(zone, ZONE_STYLE).addTo(layers);
      for (const { id, at, name } of roads) {
        const sign = L.marker(at, { icon: pinIcon("pin shut"), title: `Reopen ${name}` });
        sign.addTo(layers).on("click", () => reopen(id));
      }
      byId("closures-section").hidden = zones.length + roads.length === 0;
      byId("closures").replaceChildren(
        ...zones.map((_, i) => row("dot zone", `Zone ${i + 1}`, () => update({ zones: zones.toSpliced(i, 1) }))),
        ...roads.map(({ id, name }) => row("dot shut", name, () => reopen(id))),
      );
    },
  );
  byId("reopen").onclick = () => update({ zones: [], closed: [] });
}
