// Stops that the route does not pass where they were put, and why.

import { call } from "./api.js";
import { placeFrom, positionOf } from "./places.js";
import { state } from "./state.js";

const LEAST_MOVE_M = 0.5;
const SLOPE_WORTH_TELLING_PERCENT = 20;

/** @param {TerrainSample} sample */
function groundText({ types = [], slopePercent = 0 }) {
  const cover = types.length > 0 ? [`in ${types.join(" and ")}`] : [];
  const slope = slopePercent >= SLOPE_WORTH_TELLING_PERCENT ? [`on a ${Math.round(slopePercent)}% slope`] : [];
  return [...cover, ...slope].join(", ");
}

/** @param {TerrainSample} sample */
function reasonFor(sample) {
  const ground = groundText(sample);
  const cause = ground ? `it is ${ground}` : "it is closed, shut in, or too near an obstacle";
  return `to ground that this profile can reach: ${cause}`;
}

/**
 * @param {MakePathResponse} response
 * @param {Place[]} stops As they were asked for.
 * @param {AbortSignal} signal
 * @returns {Promise<Move[]>}
 */
export async function findMoves({ path, startOffsetM = 0, viaOffsetsM = [], goalOffsetM = 0 }, stops, signal) {
  if (!path) return [];
  const offsetsM = [startOffsetM, ...stops.slice(2).map((_, i) => viaOffsetsM[i] ?? 0), goalOffsetM];
  const moves = [0, ...path.legs.map((leg) => leg.lastPoint ?? 0)]
    .map((point, stop) => ({ stop, lengthM: offsetsM[stop], to: placeFrom(path.points[point].geodetic) }))
    .filter(({ lengthM }) => lengthM >= LEAST_MOVE_M);
  if (moves.length === 0 || state.moveType === "MOVE_TYPE_ROADS_ONLY") {
    return moves.map((move) => ({ ...move, why: "to the nearest road, as travel is by roads only" }));
  }
  const positions = moves.map(({ stop }) => positionOf(stops[stop]));
  const { samples } = await call("SampleTerrain", { world: state.world, positions }, signal);
  return moves.map((move, i) => ({ ...move, why: reasonFor(samples[i]) }));
}
