// The state as the part of the URL after "#", and back.

import { FIELDS, SIGHT, WINDOW } from "./fields.js";

const CHOICES = /** @type {const} */ ([
  "world",
  "profile",
  "moveType",
  "metric",
  "conditions",
  "formation",
  "colouring",
]);

/** @param {string | null} text */
function numbersIn(text) {
  const numbers = (text ?? "").split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  return numbers.every(Number.isFinite) ? numbers : [];
}

/**
 * Only the form that the page itself writes: "LAT,LON", or "LAT,LON,HEIGHTm". The server reads every other.
 * @param {string} text
 * @returns {Place | null}
 */
function placeIn(text) {
  const numbers = numbersIn(text.replace(/^(.*,.*,.*)m$/, "$1"));
  const sound = Math.abs(numbers[0]) <= 90 && Math.abs(numbers[1]) <= 360;
  return sound && numbers.length === (text.endsWith("m") ? 3 : 2) ? /** @type {Place} */ (numbers) : null;
}

/** @param {string | null} text */
function stopIn(text) {
  return text ? (placeIn(text) ?? text) : null;
}

/** @param {Stop | null} stop */
function stopText(stop) {
  return Array.isArray(stop) ? `${stop}${stop.length > 2 ? "m" : ""}` : (stop ?? "");
}

/**
 * An item of a list, with what is typed in its boxes: "ITEM|TEXT|TEXT".
 * @param {string} item
 * @param {Field[]} fields
 * @param {Texts} typed
 */
function packed(item, fields, typed) {
  const texts = fields.map(({ key }) => (typed[key] ?? "").replace(/[|;]/g, " "));
  return [item.replaceAll("|", " "), ...texts].join("|").replace(/\|+$/, "");
}

/**
 * @param {string} text
 * @param {Field[]} fields
 */
function unpacked(text, fields) {
  const [item, ...texts] = text.split("|");
  return { item, typed: Object.fromEntries(fields.map(({ key }, i) => [key, texts[i] ?? ""])) };
}

/**
 * @param {string} text "LAT,LON;LAT,LON;...|FROM|UNTIL"
 * @returns {Zone | null}
 */
function zoneIn(text) {
  const { item, typed } = unpacked(text, WINDOW);
  const corners = item.split(";").map(placeIn);
  return corners.length >= 3 && corners.every((corner) => corner !== null) ? { corners, typed } : null;
}

/**
 * @param {string} text "LAT,LON|FROM|UNTIL;ID"
 * @returns {ClosedRoad | null}
 */
function roadIn(text) {
  const [sign, ...id] = text.split(";");
  const { item, typed } = unpacked(sign, WINDOW);
  const at = placeIn(item);
  return at && id.length > 0 ? { ids: [id.join(";")], at, typed } : null;
}

/**
 * @param {string} text "PLACE|RANGE|EYE HEIGHT|COST FACTOR"
 * @returns {Observer | null}
 */
function observerIn(text) {
  const { item, typed } = unpacked(text, SIGHT);
  const at = stopIn(item);
  return at ? { at, typed } : null;
}

/**
 * Features that were closed with one click are at one place.
 * @param {ClosedRoad[]} roads
 */
function joinedByPlace(roads) {
  /** @type {Map<string, ClosedRoad>} */
  const joined = new Map();
  for (const road of roads) {
    joined.set(`${road.at}`, { ...road, ids: [...(joined.get(`${road.at}`)?.ids ?? []), ...road.ids] });
  }
  return [...joined.values()];
}

/**
 * @param {string} hash
 * @param {(part: string) => void} [onUnread] Is told of each part that had to be left out.
 * @returns {State}
 */
export function stateIn(hash, onUnread) {
  const query = new URLSearchParams(hash.slice(1));
  /** @type {<T>(key: string, read: (text: string) => T | null) => T[]} */
  const all = (key, read) =>
    query.getAll(key).flatMap((text) => {
      const item = read(text);
      if (!item) onUnread?.(`${key}=${text}`);
      return item ? [item] : [];
    });
  const view = numbersIn(query.get("view"));
  return {
    world: query.get("world") ?? "",
    start: stopIn(query.get("from")),
    via: (query.get("via") ?? "")
      .split(";")
      .map(stopIn)
      .filter((stop) => stop !== null),
    goal: stopIn(query.get("to")),
    profile: query.get("profile") ?? "offroad",
    moveType: query.get("moveType") ?? "",
    metric: query.get("metric") ?? "",
    conditions: query.get("conditions") ?? "",
    formation: query.get("formation") ?? "",
    choice: Number.parseInt(query.get("choice") ?? "", 10) || 0,
    observers: all("observer", observerIn),
    typed: Object.fromEntries(FIELDS.map(({ key }) => [key, query.get(key)?.trim() ?? ""])),
    zones: all("zone", zoneIn),
    closed: joinedByPlace(all("closed", roadIn)),
    shown: query.get("show")?.split(",") ?? [],
    colouring: query.get("colouring") === "grade" ? "grade" : "",
    view: view.length === 3 ? view : [],
  };
}

/** @param {State} state */
export function hashOf(state) {
  const pairs = [
    ["from", stopText(state.start)],
    ["via", state.via.map((stop) => stopText(stop).replaceAll(";", " ")).join(";")],
    ["to", stopText(state.goal)],
    ...CHOICES.map((key) => [key, state[key]]),
    ...FIELDS.map(({ key }) => [key, state.typed[key] ?? ""]),
    ...state.zones.map(({ corners, typed }) => ["zone", packed(corners.join(";"), WINDOW, typed)]),
    ...state.closed.flatMap(({ at, ids, typed }) =>
      ids.map((id) => ["closed", `${packed(`${at}`, WINDOW, typed)};${id}`]),
    ),
    ...state.observers.map(({ at, typed }) => ["observer", packed(stopText(at), SIGHT, typed)]),
    ["choice", `${state.choice || ""}`],
    ["show", `${state.shown}`],
    ["view", `${state.view}`],
  ].filter(([, text]) => text !== "");
  const readable = (/** @type {string} */ text) =>
    encodeURIComponent(text).replace(/%2C|%3B|%2F|%3A|%7C/g, decodeURIComponent);
  return `#${pairs.map(([key, text]) => `${key}=${readable(text)}`).join("&")}`;
}
