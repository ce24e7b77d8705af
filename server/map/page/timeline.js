import { Chart } from "./chart.js";
import { byId, pinIcon } from "./dom.js";
import { durationText, lengthText } from "./format.js";
import { momentAt, WAYS } from "./track.js";

const NEAR_PIXELS = 14;

/** @param {Moment} moment */
function describe(moment) {
  return [
    lengthText(moment.distanceM),
    durationText(moment.timeS),
    `${Math.round(moment.heightM)} m high`,
    `${moment.speedKmh.toFixed(moment.speedKmh < 10 ? 1 : 0)} km/h`,
    `${Math.round(moment.gradePercent)}%`,
    WAYS[moment.way].label,
  ].join(" · ");
}

/** One moment of the route, marked on the chart and the map alike. Pointing at either moves it; so does Play. */
export class Timeline {
  #chart = new Chart((distanceM) => this.pointAt(distanceM));
  #entity = L.marker([0, 0], { icon: pinIcon("entity"), interactive: false, keyboard: false, zIndexOffset: 500 });
  /** @type {Moment[]} */
  #track = [];
  /** @type {Moment | null} */
  #now = null;
  #frame = 0;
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
   * @param {string} colouring
   */
  show(track, colouring) {
    this.#chart.draw(track, colouring);
    if (track === this.#track) return;
    this.#track = track;
    this.#pause();
    this.#mark(null);
    byId("play", HTMLButtonElement).disabled = track.length === 0;
  }

  /** @param {number} distanceM */
  pointAt(distanceM) {
    if (!this.#frame && this.#track.length > 0) this.#mark(momentAt(this.#track, "distanceM", distanceM));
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

  /** @param {Moment | null} moment */
  #mark(moment) {
    this.#now = moment;
    this.#chart.point(moment);
    this.#onMark(moment);
    const hint = this.#track.length > 0 ? "Play the route, or point at it" : "No route to play";
    byId("readout").textContent = moment ? describe(moment) : hint;
    if (moment) this.#entity.setLatLng(moment.place).addTo(this.#map);
    else this.#entity.remove();
    this.#entity.getElement()?.querySelector("div")?.style.setProperty("rotate", `${moment?.headingDeg}deg`);
  }

  #play() {
    const endS = this.#track.at(-1)?.timeS ?? 0;
    let timeS = this.#now && this.#now.timeS < endS ? this.#now.timeS : 0;
    let beforeMs = performance.now();
    const step = () => {
      const nowMs = performance.now();
      timeS += ((nowMs - beforeMs) / 1000) * Number(byId("rate", HTMLSelectElement).value);
      beforeMs = nowMs;
      this.#mark(momentAt(this.#track, "timeS", timeS));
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
