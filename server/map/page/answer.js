import { Alternatives } from "./alternatives.js";
import { RouteCard } from "./card.js";
import { byId, linkButton, make, pinIcon } from "./dom.js";
import { showMarchTable } from "./march.js";
import { hideMessage, showMessage } from "./message.js";
import { outlineOf, placeFrom } from "./places.js";
import { remarksOn } from "./remarks.js";
import { refresh, state, watch } from "./state.js";
import { showEffort, showRemarks, showShares, showTotals } from "./summary.js";
import { Timeline } from "./timeline.js";
import { bandsOf, placesOf, trackOf, waitsIn } from "./track.js";

/** @type {Record<string, string>} */
const HEADINGS = {
  OUTCOME_UNREACHABLE: "No route",
  OUTCOME_NOT_IN_SEARCH_AREA: "No route in the search area",
  OUTCOME_START_BLOCKED: "The start is blocked",
  OUTCOME_GOAL_BLOCKED: "A stop is blocked",
  OUTCOME_OFF_TERRAIN: "Off the terrain",
  OUTCOME_BUDGET_EXHAUSTED: "The search ran out of nodes",
};

/** The latest plan: its route or its failure, on the map and in the panel. */
export class Answer {
  /** @type {Plan | null} */
  plan = null;
  /** @type {Path | undefined} The plan's route that is on show. */
  path;
  /** Whether the journey has changed since the plan was made. */
  isStale = false;
  /** @type {Moment[]} */
  #track = [];
  #route = L.layerGroup();
  #marks = L.layerGroup();
  #viewport;
  #timeline;
  #card;
  #alternatives;

  /** @param {import("./viewport.js").Viewport} viewport */
  constructor(viewport) {
    const { map } = viewport;
    this.#viewport = viewport;
    map.createPane("route").style.zIndex = "450";
    map.addLayer(this.#route).addLayer(this.#marks);
    this.#card = new RouteCard(viewport, (distanceM) => this.#timeline.pointAt(distanceM));
    this.#timeline = new Timeline(map, (moment) => this.#card.point(moment));
    this.#alternatives = new Alternatives(map);
    watch(
      () => state.colouring,
      () => this.#drawRoute(),
    );
    watch(
      () => state.choice,
      () => this.plan && this.show(this.plan, false),
    );
  }

  /** @param {boolean} isStale */
  markStale(isStale) {
    this.isStale = isStale;
    document.body.classList.toggle("stale", isStale);
    refresh();
  }

  /**
   * @param {Plan | null} plan
   * @param {boolean} isLatest False if the next is already due.
   */
  show(plan, isLatest) {
    const routes = plan?.path ? [plan.path, ...(plan.alternatives ?? [])] : [];
    const path = routes.at(state.choice) ?? routes.at(0);
    this.plan = plan;
    this.path = path;
    this.#track = path ? trackOf(path) : [];
    const others = this.#alternatives.show(routes, path);
    this.#timeline.load(this.#track, (plan?.members ?? []).map(trackOf));
    showMarchTable(plan?.unit, (place, timeS) => {
      this.#viewport.fit([place]);
      this.#timeline.goTo(timeS);
    });
    this.#marks.clearLayers();
    this.#card.show(path?.steps ?? [], this.#track);
    this.#drawRoute();
    hideMessage();
    byId("route").hidden = !path;
    if (isLatest) this.#viewport.showRoute(path?.steps ?? [], placesOf(this.#track), others);
    if (!plan) return;
    this.#drawExplored(plan.explored ?? []);
    if (!path) return this.#explain(plan);
    showTotals(path);
    showRemarks(remarksOn(plan, path, this.#track));
    showEffort(plan);
    this.#drawMoves(plan);
  }

  #drawRoute() {
    const bands = bandsOf(this.#track, state.colouring);
    const style = { pane: "route", interactive: false, smoothFactor: 0.4 };
    this.#route.clearLayers();
    const seen = this.#track
      .slice(1)
      .flatMap((to, i) => (this.#track[i].isSeen ? [[this.#track[i].place, to.place]] : []));
    L.polyline(seen, { ...style, className: "seen", color: "#e11d48", weight: 13 }).addTo(this.#route);
    L.polyline(placesOf(this.#track), { ...style, className: "route", color: "#fff", weight: 8.5 }).addTo(this.#route);
    for (const { stretches, colour } of bands) {
      L.polyline(stretches.map(placesOf), { ...style, color: colour, weight: 4.5 }).addTo(this.#route);
    }
    for (const { until } of waitsIn(this.#track)) {
      L.marker(until.place, { icon: pinIcon("pin wait"), interactive: false, keyboard: false }).addTo(this.#route);
    }
    showShares(bands);
    this.#timeline.drawChart(state.colouring);
  }

  /**
   * From each stop as it was asked for to where the route meets it.
   * @param {Plan} plan
   */
  #drawMoves({ moves, stops }) {
    const gaps = moves.map(({ stop, to }) => [stops[stop], to]);
    const style = { pane: "route", color: "#334155", weight: 2, dashArray: "1 5", interactive: false };
    L.polyline(gaps, style).addTo(this.#marks);
  }

  /** @param {Ring[]} rings */
  #drawExplored(rings) {
    if (rings.length === 0) return;
    const outlines = rings.map((ring) => [outlineOf(ring)]);
    L.polygon(outlines, {
      className: "explored",
      stroke: false,
      fillColor: "#7c3aed",
      fillOpacity: 0.2,
      fillRule: "nonzero",
      smoothFactor: 0,
      interactive: false,
    }).addTo(this.#marks);
  }

  /** @param {Plan} plan */
  #explain({ outcome, detail = "", location }) {
    const heading = HEADINGS[outcome] ?? "No route";
    if (!location) return showMessage(heading, [detail], true);
    const place = placeFrom(location);
    showMessage(heading, [detail, linkButton("Show where", () => this.#viewport.map.panTo(place))], true);
    const note = make("div", {}, make("strong", {}, heading), detail);
    L.circleMarker(place, { pane: "route", radius: 17, color: "#c2263f", weight: 2.5, interactive: false })
      .bindTooltip(note, { permanent: true, direction: "auto", offset: [20, 0], opacity: 1, className: "failure" })
      .addTo(this.#marks);
  }
}
