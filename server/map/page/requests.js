// The state as the service's requests. They leave out whatever has its default.

import { LIMITS } from "./limits.js";
import { state } from "./state.js";

/** @param {Place} place */
function position([latitudeDeg, longitudeDeg]) {
  const wrapped = Math.abs(longitudeDeg) > 180 ? L.Util.wrapNum(longitudeDeg, [-180, 180]) : longitudeDeg;
  return { geodetic: { latitudeDeg, longitudeDeg: wrapped } };
}

/** @param {Record<string, unknown>} fields */
function withoutEmpty(fields) {
  const isEmpty = (/** @type {unknown} */ value) =>
    value === undefined || ['""', "[]", "{}", "false"].includes(JSON.stringify(value));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/** @param {string} part */
function limitsOf(part) {
  const keys = LIMITS.filter((limit) => limit.part === part).map(({ key }) => key);
  return withoutEmpty(Object.fromEntries(keys.map((key) => [key, state.limits[key]])));
}

/** Who moves, whatever is closed. */
export function mover() {
  const { world, profile, metric } = state;
  return withoutEmpty({ world, profile, metric, mobility: limitsOf("mobility") });
}

function overlay() {
  return withoutEmpty({
    zones: state.zones.map((zone) => ({ polygon: { outer: { points: zone.map(position) } }, closed: true })),
    closedFeatureIds: state.closed.map(({ id }) => id),
  });
}

/** Null until there are a start and a goal. */
export function pathRequest(reportExplored = false) {
  if (!state.start || !state.goal) return null;
  return withoutEmpty({
    start: position(state.start),
    via: state.via.map(position),
    goal: position(state.goal),
    ...mover(),
    moveType: state.moveType,
    search: withoutEmpty({ ...limitsOf("search"), reportExplored }),
    overlay: overlay(),
  });
}

/** Null unless reach is shown and there is a start. */
export function reachRequest() {
  if (!state.start || !state.shown.includes("reach")) return null;
  return withoutEmpty({
    starts: [position(state.start)],
    timesS: [20, 40, 60].map((seconds) => seconds * state.reachMinutes),
    ...mover(),
    moveType: state.moveType,
    nodeSpacingM: state.limits.nodeSpacingM,
    snapRadiusM: state.limits.snapRadiusM,
    overlay: overlay(),
  });
}
