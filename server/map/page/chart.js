import { byId } from "./dom.js";
import { bandsOf } from "./track.js";

const MARGIN = { left: 58, right: 66, top: 10, bottom: 28 };
const ROWS = 2;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/**
 * The least round number that is no less.
 * @param {number} least
 * @param {number[]} leads
 */
function roundUp(least, leads) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * (leads.find((lead) => lead * power >= least) ?? 10);
}

/**
 * An axis of ROWS round steps that holds the values.
 * @param {number[]} values
 * @param {number} heightPx
 */
function axisFor(values, heightPx) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const unit = roundUp(Math.max(1, (most - least) / 20), [1, 2, 5]);
  const bottom = unit * Math.floor(least / unit);
  const step = unit * Math.max(1, Math.ceil((most - bottom) / ROWS / unit));
  const y = (/** @type {number} */ value) => MARGIN.top + heightPx * (1 - (value - bottom) / (ROWS * step));
  return { y, ticks: Array.from({ length: ROWS + 1 }, (_, row) => bottom + row * step) };
}

/** Height and speed against distance, with a cursor. */
export class Chart {
  #svg = byId("chart", SVGSVGElement);
  #cursor = shape("line", { class: "cursor", y1: 0, visibility: "hidden" });
  /** @type {Moment[]} */
  #track = [];
  #colouring = "";
  #lengthM = 1;
  #size = { width: 1, height: 1 };

  /** @param {(distanceM: number) => void} onPoint */
  constructor(onPoint) {
    new ResizeObserver(() => this.draw(this.#track, this.#colouring)).observe(this.#svg);
    this.#svg.onpointermove = this.#svg.onpointerdown = ({ clientX }) => {
      const x = clientX - this.#svg.getBoundingClientRect().left - MARGIN.left;
      onPoint((x / this.#size.width) * this.#lengthM);
    };
  }

  /**
   * @param {Moment[]} track
   * @param {string} colouring
   */
  draw(track, colouring) {
    this.#track = track;
    this.#colouring = colouring;
    this.#lengthM = Math.max(1, track.at(-1)?.distanceM ?? 0);
    this.#size = {
      width: Math.max(1, this.#svg.clientWidth - MARGIN.left - MARGIN.right),
      height: Math.max(1, this.#svg.clientHeight - MARGIN.top - MARGIN.bottom),
    };
    this.#cursor.setAttribute("y2", `${MARGIN.top + this.#size.height}`);
    const parts = track.length > 0 ? [...this.#curves(), ...this.#ribbon(), ...this.#distances()] : [];
    this.#svg.replaceChildren(...parts, this.#cursor);
  }

  /** @param {Moment | null} moment */
  point(moment) {
    this.#cursor.setAttribute("visibility", moment ? "visible" : "hidden");
    this.#cursor.setAttribute("transform", `translate(${this.#x(moment?.distanceM ?? 0)})`);
  }

  /** @param {number} distanceM */
  #x(distanceM) {
    return (MARGIN.left + (distanceM / this.#lengthM) * this.#size.width).toFixed(1);
  }

  #curves() {
    const track = this.#track;
    const heightsM = track.map(({ heightM }) => heightM);
    const heights = axisFor(heightsM, this.#size.height);
    const speeds = axisFor([0, ...track.map(({ speedKmh }) => speedKmh)], this.#size.height);
    const ground = track.map((at) => `${this.#x(at.distanceM)},${heights.y(at.heightM).toFixed(1)}`);
    const pace = track.map((at) => `${this.#x(at.distanceM)},${speeds.y(at.speedKmh).toFixed(1)}`);
    const [left, right] = [MARGIN.left, MARGIN.left + this.#size.width];
    const rows = heights.ticks.flatMap((heightM, row) => {
      const y = heights.y(heightM);
      return [
        shape("line", { class: "grid", x1: left, x2: right, y1: y, y2: y }),
        shape("text", { x: left - 7, y: y + 4, "text-anchor": "end" }, `${heightM} m`),
        shape("text", { class: "speed", x: right + 7, y: y + 4 }, `${speeds.ticks[row]} km/h`),
      ];
    });
    return [
      ...rows,
      shape("path", { class: "height", d: `M${ground.join("L")}V${speeds.y(0)}H${left}Z` }),
      shape("path", { class: "speed", d: `M${pace.join("L")}` }),
    ];
  }

  #ribbon() {
    const y = MARGIN.top + this.#size.height + 4;
    return bandsOf(this.#track, this.#colouring).map(({ colour, stretches }) => {
      const parts = stretches.map((s) => `M${this.#x(s[0].distanceM)},${y}H${this.#x(s[s.length - 1].distanceM)}`);
      return shape("path", { d: parts.join(""), stroke: colour, "stroke-width": 4 });
    });
  }

  #distances() {
    const stepM = roundUp(Math.max(1, (this.#lengthM * 90) / this.#size.width), [1, 2, 5]);
    const y = MARGIN.top + this.#size.height + 21;
    return Array.from({ length: Math.floor(this.#lengthM / stepM) }, (_, i) => {
      const metres = (i + 1) * stepM;
      const text = this.#lengthM < 2000 ? `${metres} m` : `${metres / 1000} km`;
      return shape("text", { x: this.#x(metres), y, "text-anchor": "middle" }, text);
    });
  }
}
