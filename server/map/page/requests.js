// The state as the service's requests. They leave out whatever has its default. Each throws if a box has a mistake.

import { Outage } from "./api.js";
import { isTimed } from "./closures.js";
import { MARCH, MEMBERS, MOBILITY, REACH_MINUTES, SEARCH, SIGHT, TIMES, valuesOf, WINDOW } from "./fields.js";
import { failureOf, positionOf } from "./places.js";
import { world } from "./server.js";
import { allStops, state } from "./state.js";
import { stopRoles } from "./stops.js";

const MOST_ALTERNATIVES = 3;

/** @param {Record<string, unknown>} fields */
function withoutEmpty(fields) {
  const isEmpty = (/** @type {unknown} */ value) =>
    value === undefined || ['""', "[]", "{}", "false"].includes(JSON.stringify(value));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/**
 * Null until it is a place.
 * @param {Stop | null} stop
 * @param {string} path
 */
function position(stop, path) {
  const failure = failureOf(stop);
  if (failure) throw failure instanceof Outage ? failure : new Error(`${path}: ${failure.message}`);
  return Array.isArray(stop) ? positionOf(stop) : null;
}

/** Who moves, whatever is closed. */
export function mover() {
  const { world, profile, metric, conditions } = state;
  return withoutEmpty({ world, profile, metric, conditions, mobility: valuesOf(MOBILITY, state.typed) });
}

/**
 * @param {Texts} typed
 * @param {string} within
 */
function timeWindow(typed, within) {
  const during = valuesOf(WINDOW, typed, within);
  if (during.untilS <= during.fromS) throw new Error(`${within}until_s: give a time after ${typed.fromS}`);
  return during;
}

/** Null until each is at a place. */
export function observers() {
  const all = state.observers.map(({ at, typed }, i) => ({
    position: position(at, `overlay.observers[${i}].position`),
    ...valuesOf(SIGHT, typed, `overlay.observers[${i}].`),
  }));
  return all.every((observer) => observer.position) ? all : null;
}

/**
 * @param {Zone[]} zones
 * @param {ClosedRoad[]} roads
 */
function closures(zones, roads) {
  return withoutEmpty({
    zones: zones.map(({ corners, typed }, i) =>
      withoutEmpty({
        polygon: { outer: { points: corners.map(positionOf) } },
        closed: true,
        during: timeWindow(typed, `zones[${i}].`),
      }),
    ),
    closedFeatureIds: roads.flatMap((road) => (isTimed(road) ? [] : road.ids)),
    closures: roads.flatMap((road, i) =>
      (isTimed(road) ? road.ids : []).map((featureId) => ({
        featureId,
        during: timeWindow(road.typed, `closed[${i}].`),
      })),
    ),
  });
}

/**
 * Null until every stop and observer is a place.
 * @param {object} search More options for the search.
 */
function journey(search) {
  const positions = allStops().map((stop, i) => position(stop, stopRoles()[i].path));
  const request = withoutEmpty({
    start: positions[0],
    via: positions.slice(1, -1),
    goal: positions.at(-1),
    ...mover(),
    moveType: state.moveType,
    ...valuesOf(TIMES, state.typed),
    search: withoutEmpty({ ...valuesOf(SEARCH, state.typed), ...search }),
    overlay: withoutEmpty({ ...closures(state.zones, state.closed), observers: observers() }),
  });
  return positions.includes(null) || !observers() ? null : request;
}

/** @param {string} typed A profile's name in any case, and perhaps in the plural. */
function member(typed) {
  const names = world.profiles.map(({ name }) => name);
  const isMeant = (/** @type {string} */ name) => [name, `${name}s`].includes(typed.toLowerCase());
  return withoutEmpty({ profile: names.includes(typed) ? typed : (names.find(isMeant) ?? typed) });
}

/** @param {object} route */
function unit(route) {
  const { haltMinutes, ...march } = valuesOf(MARCH, state.typed);
  const members = valuesOf([MEMBERS], state.typed).members.map(member);
  const halts = haltMinutes && { everyS: 3600, forS: 60 * haltMinutes };
  return withoutEmpty({ route, members, formation: state.formation, ...march, halts });
}

/** The call that plans the journey. Null until every stop and observer is a place. */
export function planningCall(reportExplored = false) {
  const route = journey({ reportExplored: reportExplored && !state.formation });
  if (!route) return null;
  if (state.formation) return { method: "MoveUnits", request: { units: [unit(route)] } };
  const maxAlternatives = state.shown.includes("alternatives") && MOST_ALTERNATIVES;
  return { method: "MakePath", request: withoutEmpty({ ...route, maxAlternatives }) };
}

/** Null unless reach is shown and there is a start. A reach has no clock, so it leaves out closures with times. */
export function reachRequest() {
  if (!Array.isArray(state.start) || !state.shown.includes("reach")) return null;
  const { reachMinutes } = valuesOf([REACH_MINUTES], state.typed);
  const { nodeSpacingM, snapRadiusM } = valuesOf(SEARCH, state.typed);
  const isLasting = (/** @type {Zone | ClosedRoad} */ closure) => !isTimed(closure);
  return withoutEmpty({
    starts: [positionOf(state.start)],
    timesS: [20, 40, 60].map((seconds) => seconds * reachMinutes),
    ...mover(),
    moveType: state.moveType,
    nodeSpacingM,
    snapRadiusM,
    overlay: closures(state.zones.filter(isLasting), state.closed.filter(isLasting)),
  });
}

/**
 * Null if there is a mistake. The plan's own message tells of that.
 * @template T
 * @param {() => T} request
 */
export function unlessMistaken(request) {
  try {
    return request();
  } catch {
    return null;
  }
}
