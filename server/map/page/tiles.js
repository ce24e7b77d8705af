import { fetchTile } from "./api.js";
import { report } from "./dom.js";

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
 * @param {string} layer
 * @param {L.Coords} tile
 * @param {Record<string, string>} query
 * @param {AbortSignal} signal
 */
export function fetchLayer(layer, { z, x, y }, query, signal) {
  return fetchTile(`map/${layer}/${z}/${x}/${y}?${new URLSearchParams(query)}`, signal);
}
