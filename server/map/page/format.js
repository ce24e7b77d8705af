/** @param {number} metres */
export function lengthText(metres) {
  if (metres < 999.5) return `${Math.round(metres)} m`;
  return `${(metres / 1000).toFixed(metres < 10_000 ? 2 : 1)} km`;
}

/** @param {number} seconds */
export function durationText(seconds) {
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes === 0) return `${whole} s`;
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return whole % 60 === 0 ? `${minutes} min` : `${minutes} min ${whole % 60} s`;
}

/**
 * A time on the scenario's clock.
 * @param {number} seconds
 */
export function clockText(seconds) {
  const whole = Math.round(seconds);
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  return parts.map((part) => `${part}`.padStart(2, "0")).join(":");
}

/**
 * JSON gives a 64-bit count as text.
 * @param {string | number} count
 */
export function countText(count = 0) {
  return Number(count).toLocaleString("en");
}

/** @param {Piece} piece */
export function pieceText({ type, level, name }) {
  const kind = level === "ground" ? type : `${type}, ${level}`;
  return name ? `${name} (${kind})` : kind;
}
