// A route as a list of moments, and the bands that it is coloured in.

import { placeFrom } from "./places.js";

/** @type {Record<string, Band>} */
export const WAYS = {
  WAY_ROAD: { label: "Road", colour: "#1d5fd6" },
  WAY_OFF_ROAD: { label: "Off road", colour: "#ea6a0c" },
  WAY_BRIDGE: { label: "Bridge", colour: "#c026d3" },
  WAY_TUNNEL: { label: "Tunnel", colour: "#334155" },
  WAY_WATER: { label: "Water", colour: "#06b6d4" },
  WAY_OTHER_PREFERRED: { label: "Other line", colour: "#16a34a" },
};

const LEAST_WAIT_S = 1;

const GRADES = [
  { below: 5, label: "Under 5%", colour: "#1d5fd6" },
  { below: 10, label: "5–10%", colour: "#14b8a6" },
  { below: 20, label: "10–20%", colour: "#eab308" },
  { below: 30, label: "20–30%", colour: "#ea6a0c" },
  { below: Number.POSITIVE_INFINITY, label: "Over 30%", colour: "#a3122c" },
];

/**
 * @param {Path} path
 * @returns {Moment[]}
 */
export function trackOf(path) {
  return path.points.map((point) => ({
    place: placeFrom(point.geodetic),
    way: point.way,
    isSeen: point.exposed ?? false,
    distanceM: point.distanceM ?? 0,
    timeS: (path.departAtS ?? 0) + (point.timeS ?? 0),
    heightM: point.geodetic.heightM ?? 0,
    speedKmh: 3.6 * (point.speedMps ?? 0),
    headingDeg: point.headingDeg ?? 0,
    gradePercent: 100 * Math.tan(((point.pitchDeg ?? 0) * Math.PI) / 180),
  }));
}

/** @param {Moment[]} track */
export function placesOf(track) {
  return track.map(({ place }) => place);
}

/**
 * The metres of the stretches that leave such points.
 * @param {Path} path
 * @param {(point: PathPoint) => unknown} isSuch
 */
export function lengthWhere({ points }, isSuch) {
  const stretchM = (/** @type {number} */ i) => (points[i + 1].distanceM ?? 0) - (points[i].distanceM ?? 0);
  return points.slice(0, -1).reduce((sum, point, i) => sum + (isSuch(point) ? stretchM(i) : 0), 0);
}

/**
 * Where a path stands still for a while, and until when.
 * @param {Moment[]} track
 */
export function waitsIn(track) {
  return track.slice(1).flatMap((until, i) => {
    const durationS = until.timeS - track[i].timeS;
    return until.distanceM === track[i].distanceM && durationS >= LEAST_WAIT_S ? [{ until, durationS }] : [];
  });
}

/**
 * Between two points, or at an end.
 * @param {Moment[]} track
 * @param {"distanceM" | "timeS"} measure
 * @param {number} value
 * @returns {Moment}
 */
export function momentAt(track, measure, value) {
  const next = track.findIndex((moment) => moment[measure] > value);
  if (next <= 0) return track[next === 0 ? 0 : track.length - 1];
  const [from, to] = [track[next - 1], track[next]];
  const share = (value - from[measure]) / (to[measure] - from[measure]);
  const between = (/** @type {number} */ a, /** @type {number} */ b) => a + share * (b - a);
  return {
    ...from,
    place: [between(from.place[0], to.place[0]), between(from.place[1], to.place[1])],
    distanceM: between(from.distanceM, to.distanceM),
    timeS: between(from.timeS, to.timeS),
    heightM: between(from.heightM, to.heightM),
    speedKmh: between(from.speedKmh, to.speedKmh),
  };
}

/**
 * The bands that a track has any of, each with its stretches and their length.
 * @param {Moment[]} track
 * @param {string} colouring
 */
export function bandsOf(track, colouring) {
  const byGrade = colouring === "grade";
  const kinds = byGrade ? GRADES : Object.values(WAYS);
  const bands = kinds.map((kind) => ({ ...kind, lengthM: 0, stretches: /** @type {Moment[][]} */ ([]) }));
  for (let i = 1; i < track.length; i++) {
    const [from, to] = [track[i - 1], track[i]];
    const index = byGrade
      ? GRADES.findIndex(({ below }) => Math.abs(from.gradePercent) < below)
      : Object.keys(WAYS).indexOf(from.way);
    const band = bands[index];
    const last = band.stretches.at(-1);
    if (last?.at(-1) === from) last.push(to);
    else band.stretches.push([from, to]);
    band.lengthM += to.distanceM - from.distanceM;
  }
  return bands.filter((band) => band.lengthM > 0);
}
