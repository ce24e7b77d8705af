// The start, via points and goal: pins to drag, and a list to type in.

import { Outage } from "./api.js";
import { Box } from "./box.js";
import { byId, keptRows, make, removeButton } from "./dom.js";
import { Pins } from "./pins.js";
import { failureOf, placeText } from "./places.js";
import { act, allStops, state, watch } from "./state.js";

/**
 * @typedef {object} Role
 * @property {string} kind
 * @property {string} mark
 * @property {string} name
 * @property {string} path
 * @property {(to: Stop | null) => Partial<State>} moved
 */

/** @type {Role} */
const START = { kind: "start", mark: "A", name: "Start", path: "start", moved: (start) => ({ start }) };
/** @type {Role} */
const GOAL = { kind: "goal", mark: "B", name: "Goal", path: "goal", moved: (goal) => ({ goal }) };

/**
 * @param {number} index
 * @returns {Role}
 */
function viaRole(index) {
  const moved = (/** @type {Stop | null} */ to) => ({ via: state.via.toSpliced(index, 1, ...(to ? [to] : [])) });
  return { kind: "via", mark: `${index + 1}`, name: `Via point ${index + 1}`, path: `via[${index}]`, moved };
}

/** Of each of allStops(). */
export function stopRoles() {
  return [START, ...state.via.map((_, index) => viaRole(index)), GOAL];
}

/**
 * Puts a via point between the two stops that it lengthens the journey least between.
 * @param {Place} place
 */
export function addVia(place) {
  const ends = allStops().map((stop) => L.latLng(Array.isArray(stop) ? stop : place));
  const detours = ends
    .slice(1)
    .map((to, i) => ends[i].distanceTo(place) + to.distanceTo(place) - to.distanceTo(ends[i]));
  act({ via: state.via.toSpliced(detours.indexOf(Math.min(...detours)), 0, place) }, "pointer");
}

/**
 * What a place's box shows.
 * @param {Stop | null} stop
 */
export function entryOf(stop) {
  const failure = failureOf(stop);
  return {
    text: Array.isArray(stop) ? placeText(stop) : (stop ?? ""),
    problem: failure && !(failure instanceof Outage) ? failure.message : "",
  };
}

/** @param {Role} role */
export function placeRow({ kind, mark, name, path, moved }) {
  const box = new Box(name, path, (text) => act(moved(text || null), "typing"));
  box.input.placeholder = "Click the map, or type a place";
  const isEnd = kind === START.kind || kind === GOAL.kind;
  const remove = isEnd ? [] : [removeButton(`Remove ${name.toLowerCase()}`, () => act(moved(null)))];
  const pin = make("i", { className: `pin ${kind}` }, mark);
  return {
    element: make("div", { className: "row" }, pin, box.input, ...remove, box.note),
    fill: (/** @type {ReturnType<typeof entryOf>} */ { text, problem }) => box.show(text, problem),
  };
}

/** @param {L.Map} map */
export function showStops(map) {
  const [start, goal] = [placeRow(START), placeRow(GOAL)];
  const fillVia = keptRows(byId("via"), (index) => placeRow(viaRole(index)));
  byId("via").before(start.element);
  byId("via").after(goal.element);
  watch(() => entryOf(state.start), start.fill);
  watch(() => state.via.map(entryOf), fillVia);
  watch(() => entryOf(state.goal), goal.fill);

  const pins = new Pins(map);
  watch(allStops, (stops) =>
    pins.show(stops.flatMap((place, i) => (Array.isArray(place) ? [{ ...stopRoles()[i], place }] : []))),
  );
  byId("reverse").onclick = () => act({ start: state.goal, via: state.via.toReversed(), goal: state.start });
  byId("clear").onclick = () => act({ start: null, via: [], goal: null });
}
