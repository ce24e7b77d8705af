// What the user has chosen. The URL holds all of it, so a link shares it and Back undoes a change.

import { LIMITS } from "./limits.js";

const URL_DELAY_MS = 300;
const TEXTS = /** @type {const} */ (["world", "profile", "moveType", "metric", "colouring"]);

/** @param {string | null} text */
function numbersIn(text) {
  const numbers = (text ?? "").split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  return numbers.every(Number.isFinite) ? numbers : [];
}

/**
 * @param {string | null} text "LAT,LON"
 * @returns {Place | null}
 */
export function placeIn(text) {
  const numbers = numbersIn(text);
  const [latitude, longitude] = numbers;
  const sound = numbers.length === 2 && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 360;
  return sound ? [latitude, longitude] : null;
}

/** @param {string | null} text */
function placesIn(text) {
  return (text ?? "")
    .split(";")
    .map(placeIn)
    .filter((place) => place !== null);
}

/** @returns {State} */
function readUrl() {
  const query = new URLSearchParams(location.hash.slice(1));
  return {
    world: query.get("world") ?? "",
    start: placeIn(query.get("from")),
    via: placesIn(query.get("via")),
    goal: placeIn(query.get("to")),
    profile: query.get("profile") ?? "offroad",
    moveType: query.get("moveType") ?? "",
    metric: query.get("metric") ?? "",
    limits: Object.fromEntries(LIMITS.flatMap(({ key }) => numbersIn(query.get(key)).map((n) => [key, n]))),
    zones: query
      .getAll("zone")
      .map(placesIn)
      .filter((zone) => zone.length >= 3),
    closed: query.getAll("closed").flatMap((text) => {
      const [where, ...id] = text.split(";");
      return placesIn(where).map((at) => ({ at, id: id.join(";") }));
    }),
    shown: query.get("show")?.split(",") ?? [],
    colouring: query.get("colouring") ?? "",
    reachMinutes: numbersIn(query.get("reachMinutes"))[0] ?? 6,
    view: numbersIn(query.get("view")),
  };
}

/** @param {State} from */
function hashOf(from) {
  const pairs = [
    ["from", from.start ?? ""],
    ["via", from.via.join(";")],
    ["to", from.goal ?? ""],
    ...TEXTS.map((key) => [key, from[key]]),
    ...Object.entries(from.limits),
    ...from.zones.map((zone) => ["zone", zone.join(";")]),
    ...from.closed.map(({ at, id }) => ["closed", `${at};${id}`]),
    ["show", from.shown],
    ["reachMinutes", from.shown.includes("reach") ? from.reachMinutes : ""],
    ["view", from.view],
  ].filter(([, value]) => `${value}` !== "");
  const readable = (/** @type {unknown} */ value) =>
    encodeURIComponent(`${value}`).replace(/%2C|%3B|%2F/g, decodeURIComponent);
  return `#${pairs.map(([key, value]) => `${key}=${readable(value)}`).join("&")}`;
}

/** Change it only through update(). */
export const state = readUrl();

/** @type {(() => void)[]} */
const watchers = [];
let urlTimer = 0;

/**
 * Calls `react` now, and whenever what `select` gives has changed.
 * @template T
 * @param {() => T} select
 * @param {(value: T) => void} react
 */
export function watch(select, react) {
  let seen = "";
  const check = () => {
    const value = select();
    if (JSON.stringify(value) === seen) return;
    seen = JSON.stringify(value);
    react(value);
  };
  watchers.push(check);
  check();
}

// Moving the map is no step to undo, and nor is the page's own first journey.
function writeUrl() {
  const isStep = location.hash && hashOf({ ...readUrl(), view: [] }) !== hashOf({ ...state, view: [] });
  history[isStep ? "pushState" : "replaceState"](null, "", hashOf(state));
}

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(state, changes);
  clearTimeout(urlTimer);
  urlTimer = setTimeout(writeUrl, URL_DELAY_MS);
  for (const check of watchers) check();
}

addEventListener("hashchange", () => (readUrl().world === state.world ? update(readUrl()) : location.reload()));

/**
 * To about a decimetre, which keeps the URL short.
 * @param {L.LatLng} point
 * @returns {Place}
 */
export function placeOf(point) {
  return [Number(point.lat.toFixed(6)), Number(point.lng.toFixed(6))];
}
