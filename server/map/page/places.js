// Places as text. The server reads whatever is typed, so the page takes just what the command line takes.

import { ask } from "./api.js";
import { generation, report, world } from "./server.js";
import { allStops, amend, refresh, state, watch } from "./state.js";

const MOST_REFERENCES_KEPT = 2000;

/** @type {Map<string, Error>} Why a text was not turned into a place. */
const failures = new Map();
/** @type {Map<string, string>} MGRS references by "LAT,LON", oldest first. */
const references = new Map();
let isAskingForReference = false;

/**
 * On the same side of longitude 180 as the world is drawn.
 * @param {Place} place
 * @returns {Place}
 */
function besideWorld(place) {
  const turns = Math.round((worldBounds().getCenter().lng - place[1]) / 360);
  return /** @type {Place} */ (place.with(1, place[1] + 360 * turns));
}

export function worldBounds() {
  const { southDeg = 0, westDeg = 0, northDeg = 0, eastDeg = 0 } = world.extent;
  return L.latLngBounds([southDeg, westDeg], [northDeg, eastDeg < westDeg ? eastDeg + 360 : eastDeg]);
}

/** @param {Geodetic} geodetic */
export function placeFrom({ latitudeDeg, longitudeDeg }) {
  return besideWorld([latitudeDeg, longitudeDeg]);
}

/** @param {Ring} ring */
export function outlineOf(ring) {
  return ring.points.map(({ geodetic }) => placeFrom(geodetic));
}

/** @param {Place} place */
export function positionOf(place) {
  const [latitudeDeg, longitude] = place;
  const longitudeDeg = Math.abs(longitude) > 180 ? L.Util.wrapNum(longitude, [-180, 180]) : longitude;
  return { geodetic: { latitudeDeg, longitudeDeg, heightM: place.at(2) } };
}

/** So that a first visit opens on a route. */
export async function proposeJourney() {
  const [start, goal] = (await ask("journey", { world: state.world })).map(besideWorld);
  amend({ start, goal });
}

/**
 * Why a stop is still text. Unset if it is not, or the server has yet to answer.
 * @param {Stop | null} stop
 */
export function failureOf(stop) {
  return typeof stop === "string" ? failures.get(stop) : undefined;
}

/** @param {string} text */
async function resolve(text) {
  try {
    const place = besideWorld(await ask("place", { text, world: state.world }));
    /** @type {<T>(stop: T) => T | Place} */
    const resolved = (stop) => (stop === text ? place : stop);
    const observers = state.observers.map((observer) => ({ ...observer, at: resolved(observer.at) }));
    amend({ start: resolved(state.start), via: state.via.map(resolved), goal: resolved(state.goal), observers });
  } catch (error) {
    failures.set(text, /** @type {Error} */ (error));
    refresh();
  }
}

/** Turns each stop or observer that is text, from a box or the URL, into a place. */
export function resolveStops() {
  /** @type {Set<string>} */
  const asking = new Set();
  watch(
    () => generation,
    () => failures.clear(),
  );
  watch(
    () =>
      [...allStops(), ...state.observers.map(({ at }) => at)].flatMap((stop) =>
        typeof stop === "string" && !failures.has(stop) ? [stop] : [],
      ),
    (texts) => {
      for (const text of new Set(texts)) {
        if (asking.has(text)) continue;
        asking.add(text);
        resolve(text).finally(() => asking.delete(text));
      }
    },
  );
}

/**
 * One at a time. Each answer refreshes the page, which then asks for the next that it still shows.
 * @param {string} at
 */
async function askForReference(at) {
  if (isAskingForReference) return;
  isAskingForReference = true;
  try {
    references.set(at, await ask("mgrs", { at }));
  } catch (error) {
    return report(/** @type {Error} */ (error));
  } finally {
    isAskingForReference = false;
  }
  if (references.size > MOST_REFERENCES_KEPT) references.delete([...references.keys()][0]);
  refresh();
}

/**
 * In the form that the user has chosen. Call it from what is watched: MGRS is "…" until the server has given it.
 * @param {Place} place
 */
export function placeText(place) {
  const { latitudeDeg, longitudeDeg } = positionOf(place).geodetic;
  if (!state.shown.includes("mgrs")) return `${latitudeDeg.toFixed(5)}, ${longitudeDeg.toFixed(5)}`;
  const at = `${latitudeDeg.toFixed(8)},${longitudeDeg.toFixed(8)}`;
  if (!references.has(at)) askForReference(at);
  return references.get(at) ?? "…";
}
