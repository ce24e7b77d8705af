import { Chart } from "./chart.js";
import { byId, pinIcon } from "./dom.js";
import { clockText, durationText, lengthText } from "./format.js";
import { momentAt, WAYS } from "./track.js";

const NEAR_PIXELS = 14;
const FOLLOW_EVERY_MS = 500;

/**
 * @param {Moment} moment
 * @param {string} time
 */
function describe(moment, time) {
  return [
    lengthText(moment.distanceM),
    time,
    `${Math.round(moment.heightM)} m high`,
    `${moment.speedKmh.toFixed(moment.speedKmh < 10 ? 1 : 0)} km/h`,
    `${Math.round(moment.gradePercent)}%`,
    WAYS[moment.way].label,
    ...(moment.isSeen ? ["In view"] : []),
  ].join(" · ");
}

/**
 * @param {L.Marker} marker
 * @param {Moment} moment
 */
function pose(marker, { place, headingDeg }) {
  marker.setLatLng(place).getElement()?.querySelector("div")?.style.setProperty("rotate", `${headingDeg}deg`);
}

/**
 * One moment of the route, marked on the chart and the map alike, with every member of a unit where it then is.
 * Pointing at either moves it; so does Play.
 */
export class Timeline {
  #chart = new Chart((distanceM) => this.pointAt(distanceM));
  /** @type {Moment[]} */
  #track = [];
  /** @type {{ track: Moment[], marker: L.Marker }[]} */
  #entities = [];
  /** @type {number | null} On the scenario's clock. */
  #nowS = null;
  #frame = 0;
  #followedMs = 0;
  #map;
  #onMark;

  /**
   * @param {L.Map} map
   * @param {(moment: Moment | null) => void} onMark
   */
  constructor(map, onMark) {
    this.#map = map;
    this.#onMark = onMark;
    byId("play").onclick = () => (this.#frame ? this.#pause() : this.#play());
    map.on("mousemove", (/** @type {L.LeafletMouseEvent} */ { latlng }) => this.#pointNear(latlng));
  }

  /**
   * @param {Moment[]} track
   * @param {Moment[][]} members Empty unless the track is a unit's.
   */
  load(track, members) {
    this.#pause();
    this.#mark(null);
    this.#track = track;
    const classOf = (/** @type {number} */ index) => (index === 0 ? "entity member leader" : "entity member");
    this.#entities = (members.length > 0 ? members : [track]).map((each, index) => {
      const icon = pinIcon(members.length > 0 ? classOf(index) : "entity");
      const options = { icon, interactive: false, keyboard: false, zIndexOffset: index === 0 ? 900 : 500 };
      return { track: each, marker: L.marker([0, 0], options) };
    });
    byId("readout").textContent = track.length > 0 ? "Play the route, or point at it" : "No route to play";
    byId("play", HTMLButtonElement).disabled = track.length === 0;
  }

  /** @param {string} colouring */
  drawChart(colouring) {
    this.#chart.draw(this.#track, colouring);
  }

  /** @param {number} distanceM */
  pointAt(distanceM) {
    if (!this.#frame && this.#track.length > 0) this.#mark(momentAt(this.#track, "distanceM", distanceM).timeS);
  }

  /** @param {number} timeS */
  goTo(timeS) {
    this.#pause();
    this.#mark(timeS);
  }

  /** @param {L.LatLng} place */
  #pointNear(place) {
    const pointer = this.#map.project(place);
    const pixels = this.#track.map((moment) => this.#map.project(moment.place));
    let nearest = { gap: NEAR_PIXELS, distanceM: -1 };
    for (let i = 1; i < pixels.length; i++) {
      const foot = L.LineUtil.closestPointOnSegment(pointer, pixels[i - 1], pixels[i]);
      const gap = foot.distanceTo(pointer);
      if (gap >= nearest.gap) continue;
      const from = this.#track[i - 1];
      nearest = { gap, distanceM: from.distanceM + this.#map.unproject(foot).distanceTo(from.place) };
    }
    if (nearest.distanceM >= 0) this.pointAt(nearest.distanceM);
  }

  /** @param {number | null} timeS */
  #mark(timeS) {
    const moment = timeS === null ? null : momentAt(this.#track, "timeS", timeS);
    this.#nowS = timeS;
    this.#chart.point(moment);
    this.#onMark(moment);
    for (const { track, marker } of this.#entities) {
      // A member of a column appears at the start when it is due there.
      if (timeS === null || timeS < track[0].timeS) marker.remove();
      else pose(marker.addTo(this.#map), momentAt(track, "timeS", timeS));
    }
    if (!moment || timeS === null) return;
    const hasClock = this.#track[0].timeS !== 0 || this.#entities.length > 1;
    byId("readout").textContent = describe(moment, hasClock ? clockText(timeS) : durationText(moment.timeS));
  }

  /**
   * Plays one frame. If the leader drives out of the view, the view goes after it.
   * @param {number} timeS
   */
  #advance(timeS) {
    const leader = this.#entities[0].marker;
    const wasInView = this.#map.getBounds().contains(leader.getLatLng());
    this.#mark(timeS);
    if (!wasInView || this.#map.getBounds().contains(leader.getLatLng())) return;
    if (performance.now() - this.#followedMs < FOLLOW_EVERY_MS) return;
    this.#followedMs = performance.now();
    this.#map.panTo(leader.getLatLng(), { animate: false });
  }

  #play() {
    const tracks = [this.#track, ...this.#entities.map(({ track }) => track)];
    const beginS = Math.min(...tracks.map((track) => track[0].timeS));
    const endS = Math.max(...tracks.map((track) => track[track.length - 1].timeS));
    let timeS = this.#nowS !== null && this.#nowS < endS ? this.#nowS : beginS;
    let beforeMs = performance.now();
    const step = () => {
      const nowMs = performance.now();
      timeS = Math.min(endS, timeS + ((nowMs - beforeMs) / 1000) * Number(byId("rate", HTMLSelectElement).value));
      beforeMs = nowMs;
      this.#advance(timeS);
      if (timeS < endS) this.#frame = requestAnimationFrame(step);
      else this.#pause();
    };
    Object.assign(byId("play"), { ariaPressed: "true", ariaLabel: "Pause" });
    step();
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    Object.assign(byId("play"), { ariaPressed: "false", ariaLabel: "Play" });
  }
}
