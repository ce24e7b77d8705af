import { byId, keptRows, make } from "./dom.js";
import { durationText, lengthText } from "./format.js";
import { act, state } from "./state.js";
import { placesOf, trackOf } from "./track.js";

const STYLE = { pane: "route", smoothFactor: 0.4, bubblingMouseEvents: false };

/** @param {number} choice */
function choiceRow(choice) {
  const figures = make("span", { className: "note" });
  const name = choice === 0 ? "Best route" : `Alternative ${choice}`;
  const element = make("button", { type: "button", onclick: () => act({ choice }) }, name, figures);
  const fill = (/** @type {{ route: Path, isChosen: boolean }} */ { route, isChosen }) => {
    figures.textContent = `${lengthText(route.lengthM ?? 0)} · ${durationText(route.durationS ?? 0)}`;
    element.ariaPressed = `${isChosen}`;
  };
  return { element, fill };
}

/** A plan's routes to click between, in the panel and on the map. */
export class Alternatives {
  #lines = L.layerGroup();
  #fillRows = keptRows(byId("alternatives"), choiceRow);

  /** @param {L.Map} map */
  constructor(map) {
    this.#lines.addTo(map);
  }

  /**
   * @param {Path[]} routes The best first.
   * @param {Path | undefined} chosen The one that is drawn elsewhere, in full colour.
   * @returns The places on the others.
   */
  show(routes, chosen) {
    this.#fillRows(routes.length > 1 ? routes.map((route) => ({ route, isChosen: route === chosen })) : []);
    byId("alternatives").hidden = routes.length < 2;
    byId("no-alternative").hidden = routes.length > 1 || !state.shown.includes("alternatives");
    this.#lines.clearLayers();
    return routes.flatMap((route, choice) => {
      if (route === chosen) return [];
      const places = placesOf(trackOf(route));
      const casing = L.polyline(places, { ...STYLE, className: "alternative", color: "#fff", weight: 9 });
      casing.on("click", () => act({ choice })).addTo(this.#lines);
      L.polyline(places, { ...STYLE, color: "#7f97b8", weight: 4.5, interactive: false }).addTo(this.#lines);
      return places;
    });
  }
}
