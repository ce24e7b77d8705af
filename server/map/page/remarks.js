// Sentences on whatever about a route might surprise.

import { isTimed } from "./closures.js";
import { MOBILITY, TIMES, valuesOf } from "./fields.js";
import { clockText, durationText, lengthText } from "./format.js";
import { unlessMistaken } from "./requests.js";
import { chosenProfile } from "./server.js";
import { state } from "./state.js";
import { lengthWhere, waitsIn } from "./track.js";

const ROAD_WAYS = ["WAY_ROAD", "WAY_BRIDGE", "WAY_TUNNEL", "WAY_OTHER_PREFERRED"];

/** @param {Plan} plan */
function movedStops({ moves, stops }) {
  return moves.map(({ stop, lengthM, why }) => {
    const end = stop === 0 ? "The start" : "The goal";
    return `${stop > 0 && stop < stops.length - 1 ? `Via point ${stop}` : end} is moved ${lengthText(lengthM)}, ${why}.`;
  });
}

/** @param {Path} path */
function escapeFromZone(path) {
  const lengthM = lengthWhere(path, (point) => point.escaping);
  return lengthM > 0 && `The start is in a closed zone, so the first ${lengthText(lengthM)} lead out of it.`;
}

/**
 * @param {Path} path
 * @param {Moment[]} track
 */
function steepness({ steepestGradePercent = 0 }, track) {
  const typed = unlessMistaken(() => valuesOf(MOBILITY, state.typed))?.maxGradePercent;
  const steepest = track.reduce((a, b) => (Math.abs(b.gradePercent) > Math.abs(a.gradePercent) ? b : a));
  const key = steepest.gradePercent > 0 ? "maxGradeUpPercent" : "maxGradeDownPercent";
  const limit = typed ?? Number(chosenProfile()?.mobility[key]);
  if (!(Math.round(steepestGradePercent) > limit)) return false;
  const onRoads = track.filter(({ way }) => ROAD_WAYS.includes(way));
  const why = onRoads.some(({ gradePercent }) => Math.abs(gradePercent) > steepestGradePercent - 1)
    ? "it is on a road, and the limit holds only off road"
    : "on rough ground a short stretch may pass it a little";
  // Conditions, or a unit's weakest member, may have lowered the profile's limit.
  const figure =
    typed === undefined && (state.conditions || state.formation) ? "" : ` of ${Number(limit.toPrecision(3))}%`;
  return `The steepest grade is over the limit${figure}: ${why}.`;
}

/**
 * Nothing until the user has given some time. A unit's waits are in its march table.
 * @param {Plan} plan
 * @param {Moment[]} track
 */
function timetable({ unit, lateS = 0 }, track) {
  if (!TIMES.some(({ key }) => state.typed[key]) && ![...state.zones, ...state.closed].some(isTimed)) return [];
  const [first, last] = [track[0], track[track.length - 1]].map(({ timeS }) => clockText(timeS));
  const waits = waitsIn(unit ? [] : track).map(
    ({ until, durationS }) =>
      `Waits ${durationText(durationS)} at ${lengthText(until.distanceM)}, until ${clockText(until.timeS)}.`,
  );
  return [`Leaves at ${first} and arrives at ${last}${lateS >= 1 ? `, ${durationText(lateS)} late` : ""}.`, ...waits];
}

/** @param {Path} path */
function exposure({ exposedM = 0 }) {
  if (state.observers.length === 0) return false;
  return exposedM > 0 ? `In view for ${lengthText(exposedM)}, edged in red.` : "Out of sight all the way.";
}

/**
 * @param {Plan} plan
 * @param {Path} path One of the plan's.
 * @param {Moment[]} track Of that path.
 */
export function remarksOn(plan, path, track) {
  const { unmappedM = 0 } = path;
  return [
    plan.detail,
    ...movedStops(plan),
    ...timetable(plan, track),
    exposure(path),
    escapeFromZone(path),
    steepness(path, track),
    unmappedM > 0 && `${lengthText(unmappedM)} lie outside the map's features, where obstacles are not known.`,
  ].filter((remark) => typeof remark === "string");
}
