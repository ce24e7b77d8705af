// What can be typed into a request. A field's `path` is its place there, as the server's errors name it.

import { readNumber } from "./typed.js";

/**
 * @param {string} path
 * @param {string} name
 * @param {string} unit
 * @param {string} [unset] What an empty box means, unless that is the profile's value.
 * @returns {Field}
 */
function quantity(path, name, unit, unset) {
  const key = path.replace(/.*\./, "").replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return { key, path, label: unit ? `${name}, ${unit}` : name, unset, read: (text) => readNumber(text, unit) };
}

export const MOBILITY = [
  quantity("mobility.top_speed_kmh", "Top speed", "km/h"),
  quantity("mobility.max_grade_percent", "Steepest grade", "%"),
  quantity("mobility.max_side_slope_percent", "Side slope", "%"),
  quantity("mobility.turning_radius_m", "Turning radius", "m"),
  quantity("mobility.clearance_m", "Clearance", "m"),
  quantity("mobility.fording_depth_m", "Fording depth", "m"),
  quantity("mobility.cross_country_penalty", "Cross-country penalty", ""),
];

export const SEARCH = [
  quantity("search.node_spacing_m", "Node spacing", "m", "automatic"),
  quantity("search.segment_node_spacing_m", "Road node spacing", "m", "automatic"),
  quantity("search.area_width_m", "Search width", "m", "as needed"),
  quantity("search.snap_radius_m", "Snap radius", "m", "default"),
];

/** @type {Field} */
export const REACH_MINUTES = {
  key: "reachMinutes",
  path: "times_s",
  label: "Minutes of reach",
  unset: "6",
  read: (text) => {
    const minutes = readNumber(text, "min");
    if (minutes > 0 && minutes <= 10_000) return minutes;
    throw new Error(`got ${minutes}; give more than 0, up to 10000`);
  },
};

/** Those whose text is in `state.typed`. */
export const FIELDS = [...MOBILITY, ...SEARCH, REACH_MINUTES];

/**
 * What is wrong with a field's text, or "".
 * @param {Field} field
 */
export function problemIn({ read }, text = "") {
  try {
    if (text) read(text);
    return "";
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}

/**
 * The values of the fields that are not blank, by key. Throws as the server would: "PATH: PROBLEM".
 * @param {Field[]} fields
 * @param {Texts} texts
 * @param {string} within The path that theirs are relative to, with its last dot.
 */
export function valuesOf(fields, texts, within = "") {
  const filled = fields.filter(({ key }) => texts[key]);
  for (const field of filled) {
    const problem = problemIn(field, texts[field.key]);
    if (problem) throw new Error(`${within}${field.path}: ${problem}`);
  }
  return Object.fromEntries(filled.map(({ key, read }) => [key, read(texts[key])]));
}
