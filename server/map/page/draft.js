import { ZONE_STYLE } from "./closures.js";
import { act, state } from "./state.js";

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
    act({ zones: [...state.zones, { corners: this.#corners, typed: {} }] });
    this.discard();
    return true;
  }

  discard() {
    this.#corners = [];
    this.#shape.setLatLngs([]);
    this.#handles.clearLayers();
  }
}
