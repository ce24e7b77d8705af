import { closeRoad } from "./closures.js";
import { byId, make } from "./dom.js";
import { durationText, lengthText } from "./format.js";
import { placeOf } from "./state.js";
import { momentAt, placesOf, WAYS } from "./track.js";

/**
 * In the words of `overland route --card`.
 * @param {Step} step
 */
function turnText({ turnDeg = 0 }) {
  const sizeDeg = Math.abs(turnDeg);
  if (sizeDeg < 20 || sizeDeg > 165) return sizeDeg < 20 ? "Go on" : "Turn round";
  const kind = sizeDeg < 125 ? "Turn" : "Sharp";
  return `${sizeDeg < 50 ? "Bear" : kind} ${turnDeg > 0 ? "right" : "left"}`;
}

/** @param {Step} step */
function roadText({ way, type, name }) {
  const title = name || type || WAYS[way].label;
  return way === "WAY_BRIDGE" || way === "WAY_TUNNEL" ? `${title} (${WAYS[way].label.toLowerCase()})` : title;
}

/** The route's steps as a list. Pointing at a step lights it on the map, and pointing at the route marks its step. */
export class RouteCard {
  #halo = L.polyline([], { className: "halo", color: "#facc15", weight: 16, opacity: 0.8, interactive: false });
  /** @type {{ row: HTMLElement, fromM: number }[]} */
  #rows = [];
  /** @type {{ steps: Step[], track: Moment[] }} */
  #route = { steps: [], track: [] };
  #viewport;
  #onChoose;

  /**
   * @param {import("./viewport.js").Viewport} viewport
   * @param {(distanceM: number) => void} onChoose
   */
  constructor(viewport, onChoose) {
    this.#viewport = viewport;
    this.#onChoose = onChoose;
    byId("card-fold").addEventListener("toggle", () => this.#fill());
  }

  /**
   * @param {Step[]} steps
   * @param {Moment[]} track
   */
  show(steps, track) {
    this.#route = { steps, track };
    byId("card-count").textContent = `· ${steps.length} ${steps.length === 1 ? "step" : "steps"}`;
    this.#fill();
  }

  /** @param {Moment | null} moment */
  point(moment) {
    const current = moment && this.#rows.findLast(({ fromM }) => fromM <= moment.distanceM)?.row;
    for (const { row } of this.#rows) row.ariaCurrent = row === current ? "step" : null;
    const list = byId("card");
    if (!current || list.matches(":hover")) return;
    const least = current.offsetTop + current.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), current.offsetTop);
  }

  // Only while it is open: a long route has hundreds of steps, and a drag plans many times a second.
  #fill() {
    const { steps, track } = this.#route;
    this.#halo.remove();
    this.#rows = (byId("card-fold", HTMLDetailsElement).open ? steps : []).map((step, index) => {
      const stretch = track.slice(step.firstPoint ?? 0, (step.lastPoint ?? 0) + 1);
      return { row: this.#rowFor(step, stretch, index === 0), fromM: stretch[0].distanceM };
    });
    byId("card").replaceChildren(...this.#rows.map(({ row }) => row));
  }

  /**
   * @param {Step} step
   * @param {Moment[]} stretch
   * @param {boolean} isFirst
   */
  #rowFor(step, stretch, isFirst) {
    const { featureIds = [], lengthM = 0, durationS = 0 } = step;
    const middleM = stretch[0].distanceM + lengthM / 2;
    const name = roadText(step);
    const figures = `${isFirst ? "Start" : turnText(step)} · ${lengthText(lengthM)} · ${durationText(durationS)}`;
    const onclick = () => {
      this.#viewport.fit(placesOf(stretch));
      this.#onChoose(middleM);
    };
    const words = [make("span", { className: "name" }, name), make("span", { className: "note" }, figures)];
    const row = make("li", {}, make("button", { type: "button", className: "step", title: name, onclick }, ...words));
    row.style.borderColor = WAYS[step.way].colour;
    if (featureIds.length > 0) {
      const middle = placeOf(momentAt(stretch, "distanceM", middleM).place);
      // The second half of a double click would fall on a line of the new route's card.
      const close = (/** @type {MouseEvent} */ { detail }) => detail > 1 || closeRoad(featureIds, middle);
      const label = `Close ${name}`;
      row.append(make("button", { type: "button", className: "link", ariaLabel: label, onclick: close }, "Close"));
    }
    const light = () => this.#halo.setLatLngs(placesOf(stretch)).addTo(this.#viewport.map);
    for (const type of ["pointerenter", "focusin"]) row.addEventListener(type, light);
    for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => this.#halo.remove());
    return row;
  }
}
