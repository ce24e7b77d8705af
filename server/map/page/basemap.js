import { drawGround, drawLines } from "./cartography.js";
import { worldBounds } from "./places.js";
import { generation, world } from "./server.js";
import { state, watch } from "./state.js";
import { fetchLayer, LEAST_TILE_ZOOM, PaintedLayer, TILE_SIDE } from "./tiles.js";

const MOST_TILES_KEPT = 200;
const NEAR_PIXELS = 10;

/**
 * How near a line passes a point, and its bearing there in degrees clockwise from north.
 * @param {Piece} line
 * @param {L.Point} point
 * @returns {NearLine}
 */
function approach(line, point) {
  const [run] = line.runs;
  let nearest = { line, pixels: Number.POSITIVE_INFINITY, bearingDeg: 0 };
  for (let i = 2; i < run.length; i += 2) {
    const [from, to] = [L.point(run[i - 2], run[i - 1]), L.point(run[i], run[i + 1])];
    const pixels = L.LineUtil.pointToSegmentDistance(point, from, to);
    const bearingDeg = (Math.atan2(to.x - from.x, from.y - to.y) * 180) / Math.PI;
    if (pixels < nearest.pixels) nearest = { line, pixels, bearingDeg };
  }
  return nearest;
}

/** A world's ground and features, drawn on the map. */
export class Basemap {
  /** @type {Map<string, Piece[]>} By "VERSION/ZOOM/COLUMN/ROW", oldest first. */
  #pieces = new Map();

  /** @param {L.Map} map */
  constructor(map) {
    this.map = map;
    const closedIds = () => state.closed.flatMap(({ ids }) => ids);
    /** @type {import("./tiles.js").Painter} */
    const paintGround = async (pen, tile, signal) => {
      const relief = await createImageBitmap(await fetchLayer("relief", tile, signal));
      drawGround(pen, relief, await this.#piecesOf(tile, signal));
    };
    /** @type {import("./tiles.js").Painter} */
    const paintLines = async (pen, tile, signal) =>
      drawLines(pen, await this.#piecesOf(tile, signal), tile.z, closedIds());
    const ground = new PaintedLayer(paintGround, { zIndex: 1, className: "ground" });
    const lines = new PaintedLayer(paintLines, { zIndex: 3, className: "lines" });
    const outline = L.rectangle(worldBounds(), { color: "#64748b", weight: 1, interactive: false });
    watch(
      () => generation,
      () => {
        ground.repaint(map);
        outline.setBounds(worldBounds());
      },
    );
    watch(
      () => [closedIds(), generation],
      () => lines.repaint(map),
    );
    map.on("zoomend", () => (map.getZoom() < LEAST_TILE_ZOOM ? outline.addTo(map) : outline.remove()));
    map.fire("zoomend");
  }

  /**
   * The lines that are drawn near a place, nearest first. A bridge counts as nearer than the roads that lead to it.
   * @param {Place} place
   */
  async linesNear(place, zoom = Math.max(LEAST_TILE_ZOOM, Math.round(this.map.getZoom()))) {
    const pixel = this.map.project(L.latLng(place).wrap(), zoom);
    const tile = pixel.divideBy(TILE_SIDE).floor();
    const inTile = pixel.subtract(tile.multiplyBy(TILE_SIDE));
    const rank = (/** @type {NearLine} */ { line, pixels }) =>
      line.level === "bridge" ? pixels - NEAR_PIXELS / 2 : pixels;
    return (await this.#piecesOf({ x: tile.x, y: tile.y, z: zoom }))
      .filter((piece) => !piece.area)
      .map((line) => approach(line, inTile))
      .filter(({ pixels }) => pixels <= NEAR_PIXELS)
      .sort((a, b) => rank(a) - rank(b));
  }

  /**
   * @param {Tile} tile
   * @param {AbortSignal} [signal]
   */
  async #piecesOf(tile, signal) {
    const key = `${world.worldVersion}/${tile.z}/${tile.x}/${tile.y}`;
    /** @type {Piece[]} */
    const pieces = this.#pieces.get(key) ?? JSON.parse(await (await fetchLayer("features", tile, signal)).text());
    this.#pieces.delete(key);
    this.#pieces.set(key, pieces);
    if (this.#pieces.size > MOST_TILES_KEPT) this.#pieces.delete([...this.#pieces.keys()][0]);
    return pieces;
  }
}
