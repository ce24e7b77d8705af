import { byId } from "./dom.js";
import { worldBounds } from "./places.js";
import { allStops, amend, cause, placeOf, state, watch } from "./state.js";

/** @type {L.FitBoundsOptions} */
const FIT = { paddingTopLeft: [40, 90], paddingBottomRight: [56, 30], maxZoom: 17, animate: false };

/** Leaflet rounds each vertex to a whole pixel, which makes a gentle curve wobble. */
class SmoothMap extends L.Map {
  /** @param {L.LatLngExpression} place */
  latLngToLayerPoint(place) {
    return this.project(place).subtract(this.getPixelOrigin());
  }
}

/** The map, and which part of the world it shows. It follows the route only where the user would expect it to. */
export class Viewport {
  map = new SmoothMap("map", {
    attributionControl: false,
    doubleClickZoom: false,
    zoomControl: false,
    minZoom: 2,
    maxZoom: 20,
  });
  /** @type {{ places: Place[], ids: Set<string>, closures: string }} The last route, and what was closed for it. */
  #route = { places: [], ids: new Set(), closures: "" };
  #isUnchosen = false; // Neither the URL nor the user has chosen a view.
  #isMoving = false;

  constructor() {
    const { map } = this;
    L.control.zoom({ position: "topright" }).addTo(map);
    Object.assign(new L.Control({ position: "topright" }), { onAdd: () => byId("fit-control") }).addTo(map);
    L.DomEvent.disableClickPropagation(byId("fit-control"));
    L.control.scale({ imperial: false }).addTo(map);
    byId("fit").onclick = () => this.#fitJourney(this.#route.places);
    new ResizeObserver(() => map.invalidateSize({ debounceMoveend: true })).observe(map.getContainer());
    map.on("moveend", () => {
      this.#isMoving = true;
      amend({ view: [...placeOf(map.getCenter()), map.getZoom()] });
      this.#isMoving = false;
    });
    map.on("dragstart zoomstart", () => {
      this.#isUnchosen = false;
    });
    watch(
      () => state.view,
      (view) => this.#isMoving || this.#adopt(view),
    );
  }

  /** @param {Place[]} places */
  fit(places) {
    this.map.fitBounds(L.latLngBounds(places), FIT);
  }

  /**
   * @param {Step[]} steps
   * @param {Place[]} route Empty if there is none.
   * @param {Place[]} alternatives
   */
  showRoute(steps, route, alternatives) {
    const places = [...route, ...alternatives];
    const closures = JSON.stringify([state.zones, state.closed]);
    if (this.#isUnchosen || !this.#holds(this.#partToKeepInView(steps, places, closures))) this.#fitJourney(places);
    this.#route = { places, ids: new Set(steps.flatMap(({ featureIds = [] }) => featureIds)), closures };
    this.#isUnchosen = false;
  }

  /**
   * @param {Step[]} steps
   * @param {Place[]} places
   * @param {string} closures
   */
  #partToKeepInView(steps, places, closures) {
    const last = this.#route;
    if (cause === "typing") return [...places, ...this.#stopsOnTerrain()];
    if (cause !== "setting") return [];
    if (this.#holds(last.places)) return places;
    if (closures === last.closures) return [];
    const detour = steps.filter(({ featureIds = [] }, index) =>
      featureIds.length > 0 ? featureIds.some((id) => !last.ids.has(id)) : index > 0 && index < steps.length - 1,
    );
    return detour.flatMap(({ firstPoint = 0, lastPoint = 0 }) => places.slice(firstPoint, lastPoint + 1));
  }

  /** @param {number[]} view */
  #adopt([latitude, longitude, zoom]) {
    if (zoom === undefined) this.#fitJourney([]);
    else this.map.setView([latitude, longitude], zoom, { animate: false });
    this.#isUnchosen = zoom === undefined;
  }

  /** @param {Place[]} route */
  #fitJourney(route) {
    const places = [...route, ...this.#stopsOnTerrain()];
    if (places.length > 1) this.fit(places);
    else this.map.fitBounds(worldBounds(), FIT);
  }

  #stopsOnTerrain() {
    return allStops().flatMap((stop) => (Array.isArray(stop) && worldBounds().contains(stop) ? [stop] : []));
  }

  /** @param {Place[]} places */
  #holds(places) {
    return places.length === 0 || this.map.getBounds().contains(L.latLngBounds(places));
  }
}
