import { byId, fillLegend, make, swatch } from "./dom.js";
import { countText, durationText, lengthText } from "./format.js";
import { state, watch } from "./state.js";
import { Timeline } from "./timeline.js";
import { bandsOf, trackOf } from "./track.js";

/** @type {Record<string, string>} */
const HEADINGS = {
  OUTCOME_UNREACHABLE: "No route",
  OUTCOME_NOT_IN_SEARCH_AREA: "No route in the search area",
  OUTCOME_START_BLOCKED: "The start is blocked",
  OUTCOME_GOAL_BLOCKED: "A stop is blocked",
  OUTCOME_OFF_TERRAIN: "Off the terrain",
  OUTCOME_BUDGET_EXHAUSTED: "The search ran out of nodes",
};

/**
 * @param {string} heading
 * @param {(Node | string)[]} parts
 */
export function showMessage(heading, parts, isFailure = false) {
  byId("message").replaceChildren(make("strong", {}, heading), ...parts);
  Object.assign(byId("message"), { hidden: false, className: isFailure ? "failure" : "" });
}

/**
 * @param {Path} path
 * @param {MakePathResponse} response
 */
function showTotals(path, { statistics = {}, startOffsetM = 0, goalOffsetM = 0 }) {
  const { lengthM = 0, durationS = 0, ascentM = 0, descentM = 0, steepestGradePercent = 0 } = path;
  const totals = Object.entries({
    Distance: lengthText(lengthM),
    Time: durationText(durationS),
    Steepest: `${Math.round(steepestGradePercent)}%`,
    Climb: `↑ ${Math.round(ascentM)}  ↓ ${Math.round(descentM)} m`,
    "Mean speed": `${(durationS > 0 ? (3.6 * lengthM) / durationS : 0).toFixed(1)} km/h`,
    "Tight turns": countText(path.points.filter((point) => point.tightTurn).length),
  });
  byId("totals").replaceChildren(
    ...totals.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
  const moves = Object.entries({ Start: startOffsetM, Goal: goalOffsetM })
    .filter(([, metres]) => metres >= 0.5)
    .map(([end, metres]) => `${end} moved ${lengthText(metres)}. `);
  const { planningTimeMs = 0, nodesExpanded, nodeSpacingM } = statistics;
  const time = `${planningTimeMs < 10 ? planningTimeMs.toFixed(1) : countText(Math.round(planningTimeMs))} ms`;
  byId("effort").textContent =
    `${moves.join("")}Planned in ${time}: ${countText(nodesExpanded)} nodes, ${nodeSpacingM} m apart.`;
}

/** The latest response: its route or its failure, on the map and in the panel. */
export class Answer {
  /** @type {MakePathResponse | null} */
  response = null;
  /** @type {Moment[]} */
  #track = [];
  #route = L.layerGroup();
  #marks = L.layerGroup();
  #basemap;
  #timeline;

  /** @param {import("./basemap.js").Basemap} basemap */
  constructor(basemap) {
    this.#basemap = basemap;
    this.#timeline = new Timeline(basemap.map);
    basemap.map.createPane("route").style.zIndex = "450";
    basemap.map.addLayer(this.#route).addLayer(this.#marks);
    watch(
      () => state.colouring,
      () => this.#drawRoute(),
    );
  }

  /** @param {MakePathResponse | null} response */
  show(response) {
    this.response = response;
    this.#track = response?.path ? trackOf(response.path, this.#basemap) : [];
    this.#basemap.reveal(this.#track.map(({ place }) => place));
    this.#marks.clearLayers();
    this.#drawRoute();
    byId("message").hidden = true;
    byId("route").hidden = byId("export", HTMLSelectElement).disabled = !response?.path;
    if (!response) return;
    this.#drawExplored(response.explored ?? []);
    if (response.path) {
      showTotals(response.path, response);
      this.#drawOffsets(response.path);
    } else {
      this.#explain(response);
    }
  }

  #drawRoute() {
    const bands = bandsOf(this.#track, state.colouring);
    const placesOf = (/** @type {Moment[]} */ moments) => moments.map(({ place }) => place);
    const style = { pane: "route", interactive: false, smoothFactor: 0.4 };
    this.#route.clearLayers();
    L.polyline(placesOf(this.#track), { ...style, color: "#fff", weight: 8.5 }).addTo(this.#route);
    for (const { stretches, colour } of bands) {
      L.polyline(stretches.map(placesOf), { ...style, color: colour, weight: 4.5 }).addTo(this.#route);
    }
    const shares = bands.map(({ colour }) => swatch(colour));
    for (const [i, share] of shares.entries()) share.style.flexGrow = `${bands[i].lengthM}`;
    byId("shares").replaceChildren(...shares);
    fillLegend(
      "legend",
      bands.map(({ label, colour, lengthM }) => ({ colour, label: `${label}: ${lengthText(lengthM)}` })),
    );
    this.#timeline.show(this.#track, state.colouring);
  }

  /**
   * From each stop as it was asked for to where the route meets it.
   * @param {Path} path
   */
  #drawOffsets(path) {
    const met = [0, ...path.legs.map((leg) => leg.lastPoint ?? 0)].map((index) => this.#track[index].place);
    const asked = [state.start, ...state.via, state.goal];
    const gaps = met.map((place, i) => [asked[i] ?? place, place]);
    const style = { pane: "route", color: "#334155", weight: 2, dashArray: "1 5", interactive: false };
    L.polyline(gaps, style).addTo(this.#marks);
  }

  /** @param {Ring[]} rings */
  #drawExplored(rings) {
    if (rings.length === 0) return;
    const outlines = rings.map((ring) => [this.#basemap.outline(ring)]);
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

  /** @param {MakePathResponse} response */
  #explain({ outcome, detail = "", location }) {
    const heading = HEADINGS[outcome] ?? "No route";
    if (!location) return showMessage(heading, [detail], true);
    const place = this.#basemap.place(location);
    const onclick = () => this.#basemap.map.panTo(place);
    showMessage(heading, [detail, make("button", { type: "button", className: "link", onclick }, "Show where")], true);
    const note = make("div", {}, make("strong", {}, heading), detail);
    L.circleMarker(place, { pane: "route", radius: 17, color: "#c2263f", weight: 2.5, interactive: false })
      .bindTooltip(note, { permanent: true, direction: "auto", offset: [20, 0], opacity: 1, className: "failure" })
      .addTo(this.#marks);
  }
}
