import { fetchTile } from "./api.js";
import { worldBounds } from "./places.js";
import { report, world } from "./server.js";
import { state } from "./state.js";

export const TILE_SIDE = 256;
export const LEAST_TILE_ZOOM = 7;

/** @typedef {(pen: CanvasRenderingContext2D, tile: L.Coords, signal: AbortSignal) => Promise<void>} Painter */

/** A layer of canvases. A tile that leaves the screen stops its own fetching. */
export class PaintedLayer extends L.GridLayer {
  /** @type {WeakMap<Element, AbortController>} */
  #controllers = new WeakMap();
  #paint;

  /**
   * @param {Painter} paint
   * @param {L.GridLayerOptions} options
   */
  constructor(paint, options) {
    super({ minZoom: LEAST_TILE_ZOOM, maxZoom: 22, updateWhenZooming: false, ...options });
    this.#paint = paint;
    this.on("tileunload", (event) => this.#controllers.get(/** @type {L.TileEvent} */ (event).tile)?.abort());
  }

  /**
   * Draws every tile afresh.
   * @param {L.Map} map
   */
  repaint(map) {
    L.Util.setOptions(this, { bounds: worldBounds() });
    this.remove().addTo(map);
  }

  /**
   * @param {L.Coords} tile
   * @param {L.DoneCallback} done
   */
  createTile(tile, done) {
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = Math.ceil(TILE_SIDE * devicePixelRatio);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(canvas.width / TILE_SIDE, canvas.height / TILE_SIDE);
    const controller = new AbortController();
    this.#controllers.set(canvas, controller);
    this.#paint(pen, tile, controller.signal)
      .catch(report)
      .then(() => controller.signal.aborted || done(undefined, canvas));
    return canvas;
  }
}

/**
 * The world's version is in the address, so that a browser never shows an old one's tile.
 * @param {string} layer
 * @param {Tile} tile
 * @param {AbortSignal} [signal]
 * @param {object} [request] For a layer that depends on who moves.
 */
export function fetchLayer(layer, { z, x, y }, signal, request) {
  const query = new URLSearchParams({ world: state.world, version: world.worldVersion });
  if (request) query.set("request", JSON.stringify(request));
  return fetchTile(`map/${layer}/${z}/${x}/${y}?${query}`, signal);
}
