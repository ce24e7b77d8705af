// The state as the service's requests. They leave out whatever has its default. Each throws if a box has a mistake.

import { Outage } from "./api.js";
import { MOBILITY, REACH_MINUTES, SEARCH, valuesOf } from "./fields.js";
import { failureOf, positionOf } from "./places.js";
import { allStops, state } from "./state.js";
import { stopRoles } from "./stops.js";

/** @param {Record<string, unknown>} fields */
function withoutEmpty(fields) {
  const isEmpty = (/** @type {unknown} */ value) =>
    value === undefined || ['""', "[]", "{}", "false"].includes(JSON.stringify(value));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/** Who moves, whatever is closed. */
export function mover() {
  const { world, profile, metric } = state;
  return withoutEmpty({ world, profile, metric, mobility: valuesOf(MOBILITY, state.typed) });
}

function overlay() {
  return withoutEmpty({
    zones: state.zones.map(({ corners }) => ({
      polygon: { outer: { points: corners.map(positionOf) } },
      closed: true,
    })),
    closedFeatureIds: state.closed.flatMap(({ ids }) => ids),
  });
}

/** Null until every stop is a place. */
export function pathRequest(reportExplored = false) {
  const stops = allStops();
  for (const [i, failure] of stops.map(failureOf).entries()) {
    if (failure) throw failure instanceof Outage ? failure : new Error(`${stopRoles()[i].path}: ${failure.message}`);
  }
  const rest = {
    ...mover(),
    moveType: state.moveType,
    search: withoutEmpty({ ...valuesOf(SEARCH, state.typed), reportExplored }),
    overlay: overlay(),
  };
  if (!stops.every((stop) => Array.isArray(stop))) return null;
  const positions = stops.map(positionOf);
  return withoutEmpty({ start: positions[0], via: positions.slice(1, -1), goal: positions.at(-1), ...rest });
}

/** Null unless reach is shown and there is a start. */
export function reachRequest() {
  if (!Array.isArray(state.start) || !state.shown.includes("reach")) return null;
  const { reachMinutes = Number(REACH_MINUTES.unset) } = valuesOf([REACH_MINUTES], state.typed);
  const { nodeSpacingM, snapRadiusM } = valuesOf(SEARCH, state.typed);
  return withoutEmpty({
    starts: [positionOf(state.start)],
    timesS: [20, 40, 60].map((seconds) => seconds * reachMinutes),
    ...mover(),
    moveType: state.moveType,
    nodeSpacingM,
    snapRadiusM,
    overlay: overlay(),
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
