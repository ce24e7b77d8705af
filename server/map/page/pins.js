import { pinIcon } from "./dom.js";
import { act, placeOf, preview } from "./state.js";

/** Pins that move a part of the state as they are dragged. A whole drag is one action. */
export class Pins {
  #layer = L.layerGroup();
  #isDragging = false;

  /** @param {L.Map} map */
  constructor(map) {
    this.#layer.addTo(map);
  }

  /** @param {{ kind: string, mark: string, name: string, place: Place, moved: (to: Place) => Partial<State> }[]} pins */
  show(pins) {
    if (this.#isDragging) return;
    this.#layer.clearLayers();
    for (const { kind, mark, name, place, moved } of pins) {
      const pin = L.marker(place, { icon: pinIcon(`pin ${kind}`, mark), draggable: true, title: name });
      pin.on("drag", () => {
        this.#isDragging = true;
        preview(moved(placeOf(pin.getLatLng())));
      });
      pin.on("dragend", () => {
        act(moved(placeOf(pin.getLatLng())), "pointer");
        this.#isDragging = false;
      });
      pin.addTo(this.#layer);
    }
  }
}
