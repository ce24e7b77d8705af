import { drawGround, drawLines } from "./cartography.js";
import { byId } from "./dom.js";
import { pieceText, placeText } from "./format.js";
import { placeOf, state, update, watch } from "./state.js";
import { fetchLayer, LEAST_TILE_ZOOM, PaintedLayer, TILE_SIDE } from "./tiles.js";

const MOST_TILES_KEPT = 200;
const NEAR_PIXELS = 10;
/** @type {L.FitBoundsOptions} */
const FIT = { paddingTopLeft: [40, 90], paddingBottomRight: [40, 30], maxZoom: 17, animate: false };

/**
 * @param {Piece} line
 * @param {L.Point} point
 */
function pixelsFrom({ runs: [run] }, point) {
  let least = Number.POSITIVE_INFINITY;
  for (let i = 2; i < run.length; i += 2) {
    const [from, to] = [L.point(run[i - 2], run[i - 1]), L.point(run[i], run[i + 1])];
    least = Math.min(least, L.LineUtil.pointToSegmentDistance(point, from, to));
  }
  return least;
}

/** Leaflet rounds each vertex to a whole pixel, which makes a gentle curve wobble. */
class SmoothMap extends L.Map {
  /** @param {L.LatLngExpression} place */
  latLngToLayerPoint(place) {
    return this.project(place).subtract(this.getPixelOrigin());
  }
}

/** The map, with a world's ground and features drawn on it. */
export class Basemap {
  /** @type {Map<string, Piece[]>} By "ZOOM/COLUMN/ROW", oldest first. */
  #pieces = new Map();
  /** @type {Map<string, string>} What to call each closed feature that has been on the screen, by its id. */
  names = new Map();
  #viewIsOurs = state.view.length === 0;

  /** @param {World} world */
  constructor(world) {
    const { southDeg = 0, westDeg = 0, northDeg = 0, eastDeg = 0 } = world.extent;
    this.bounds = L.latLngBounds([southDeg, westDeg], [northDeg, eastDeg < westDeg ? eastDeg + 360 : eastDeg]);
    this.query = { world: world.name, version: world.worldVersion };
    this.map = new SmoothMap("map", {
      attributionControl: false,
      doubleClickZoom: false,
      zoomControl: false,
      minZoom: 2,
      maxZoom: 20,
    });
    L.control.zoom({ position: "topright" }).addTo(this.map);
    L.control.scale({ imperial: false }).addTo(this.map);
    new ResizeObserver(() => this.map.invalidateSize()).observe(this.map.getContainer());
    this.#followView();
    this.#addLayers();
    this.map.on("mousemove", (/** @type {L.LeafletMouseEvent} */ event) => this.#describe(event.latlng));
    this.map.on("mouseout", () => byId("under-pointer").toggleAttribute("hidden", true));
  }

  /**
   * On the same side of longitude 180 as the world is drawn.
   * @param {Geodetic} geodetic
   * @returns {Place}
   */
  place({ latitudeDeg, longitudeDeg }) {
    return [latitudeDeg, longitudeDeg + 360 * Math.round((this.bounds.getCenter().lng - longitudeDeg) / 360)];
  }

  /** @param {Ring} ring */
  outline(ring) {
    return ring.points.map(({ geodetic }) => this.place(geodetic));
  }

  /**
   * The line drawn nearest a place, if any is near. A bridge wins over the roads that lead to it.
   * @param {L.LatLng} place
   * @param {string} kind
   */
  lineAt(place, kind = "") {
    const zoom = this.map.getZoom();
    const pixel = this.map.project(place.wrap(), zoom);
    const tile = pixel.divideBy(TILE_SIDE).floor();
    const inTile = pixel.subtract(tile.multiplyBy(TILE_SIDE));
    const rank = (/** @type {{ line: Piece, pixels: number }} */ { line, pixels }) =>
      line.level === "bridge" ? pixels - NEAR_PIXELS / 2 : pixels;
    return (this.#pieces.get(`${zoom}/${tile.x}/${tile.y}`) ?? [])
      .filter((piece) => !piece.area && piece.type.startsWith(kind))
      .map((line) => ({ line, pixels: pixelsFrom(line, inTile) }))
      .filter(({ pixels }) => pixels <= NEAR_PIXELS)
      .sort((a, b) => rank(a) - rank(b))
      .at(0)?.line;
  }

  /**
   * Widens the view to hold the first route, unless the URL or the user has chosen one.
   * @param {Place[]} route
   */
  reveal(route) {
    if (this.#viewIsOurs && route.length > 0 && !this.map.getBounds().contains(route)) this.map.fitBounds(route, FIT);
    this.#viewIsOurs = false;
  }

  #followView() {
    const stops = [state.start, ...state.via, state.goal].filter((place) => place !== null);
    this.map.fitBounds(stops.length > 1 ? stops : this.bounds, FIT);
    this.map.once("dragstart zoomstart", () => {
      this.#viewIsOurs = false;
    });
    let settled = false;
    watch(
      () => state.view,
      ([latitude, longitude, zoom]) => {
        if (!settled && zoom !== undefined) this.map.setView([latitude, longitude], zoom, { animate: false });
      },
    );
    this.map.on("moveend", () => {
      settled = true;
      update({ view: [...placeOf(this.map.getCenter()), this.map.getZoom()] });
      settled = false;
    });
  }

  #addLayers() {
    const bounds = this.bounds;
    const closedIds = () => state.closed.map(({ id }) => id);
    /** @type {import("./tiles.js").Painter} */
    const paintGround = async (pen, tile, signal) => {
      const relief = await createImageBitmap(await fetchLayer("relief", tile, this.query, signal));
      drawGround(pen, relief, await this.#piecesOf(tile, signal));
    };
    /** @type {import("./tiles.js").Painter} */
    const paintLines = async (pen, tile, signal) => {
      const pieces = await this.#piecesOf(tile, signal);
      drawLines(pen, pieces, tile.z, closedIds());
      this.#learnNames(pieces.filter(({ id }) => closedIds().includes(id) && !this.names.has(id)));
    };
    new PaintedLayer(paintGround, { bounds, zIndex: 1 }).addTo(this.map);
    const lines = new PaintedLayer(paintLines, { bounds, zIndex: 3 });
    watch(closedIds, () => lines.remove().addTo(this.map));

    const outline = L.rectangle(bounds, { color: "#64748b", weight: 1, interactive: false });
    this.map.on("zoomend", () => (this.map.getZoom() < LEAST_TILE_ZOOM ? outline.addTo(this.map) : outline.remove()));
    this.map.fire("zoomend");
  }

  /** @param {Piece[]} pieces */
  #learnNames(pieces) {
    for (const piece of pieces) this.names.set(piece.id, pieceText(piece));
    if (pieces.length > 0) update({});
  }

  /**
   * @param {L.Coords} tile
   * @param {AbortSignal} signal
   */
  async #piecesOf(tile, signal) {
    const key = `${tile.z}/${tile.x}/${tile.y}`;
    /** @type {Piece[]} */
    const pieces =
      this.#pieces.get(key) ?? JSON.parse(await (await fetchLayer("features", tile, this.query, signal)).text());
    this.#pieces.delete(key);
    this.#pieces.set(key, pieces);
    if (this.#pieces.size > MOST_TILES_KEPT) this.#pieces.delete([...this.#pieces.keys()][0]);
    return pieces;
  }

  /** @param {L.LatLng} place */
  #describe(place) {
    const line = this.lineAt(place);
    byId("under-pointer").textContent = `${line ? `${pieceText(line)} · ` : ""}${placeText(placeOf(place))}`;
    byId("under-pointer").hidden = false;
  }
}
