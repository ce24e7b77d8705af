// What can be typed into a request. A field's `path` is its place there, as the server's errors name it.

import { readClock, readMembers, readNumber } from "./typed.js";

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

/**
 * @param {string} path
 * @param {string} label
 * @param {string} unset
 * @returns {Field}
 */
function clock(path, label, unset) {
  return { ...quantity(path, label, "", unset), read: readClock };
}

/**
 * For a box that the request takes in another unit, so that the server's own message would confuse.
 * @param {number} below
 * @returns {Field["read"]}
 */
function minutesBelow(below) {
  return (text) => {
    const minutes = readNumber(text, "min");
    if (minutes > 0 && minutes < below) return minutes;
    throw new Error(`got ${minutes}; give more than 0 and less than ${below}`);
  };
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

export const TIMES = [clock("depart_at_s", "Leave at", "00:00"), clock("arrive_at_s", "Arrive at", "when it can")];

export const MARCH = [
  quantity("gap_m", "Gap", "m", "50; on foot, 5"),
  quantity("speed_kmh", "Rate of march", "km/h", "automatic"),
  { key: "haltMinutes", path: "halts", label: "Halt each hour, min", unset: "none", read: minutesBelow(60) },
];

/** @type {Field<string[]>} */
export const MEMBERS = { key: "members", path: "members", label: "Members", preset: "6", read: readMembers };

/** @type {Field} */
export const REACH_MINUTES = {
  key: "reachMinutes",
  path: "times_s",
  label: "Minutes of reach",
  preset: "6",
  read: minutesBelow(10_000),
};

/** Those whose text is in `state.typed`. */
export const FIELDS = [...MOBILITY, ...SEARCH, ...TIMES, ...MARCH, MEMBERS, REACH_MINUTES];

/** Each closed zone or road has these. */
export const WINDOW = [clock("from_s", "Closed from", "the beginning"), clock("until_s", "Until", "the end")];

/** Each observer has these. */
export const SIGHT = [
  { ...quantity("range_m", "Range", "m"), preset: "3000" },
  quantity("eye_height_m", "Eye height", "m", "2"),
  { ...quantity("cost_factor", "Cost factor", ""), preset: "10" },
];

/**
 * What is wrong with a field's text, or "".
 * @param {Field<unknown>} field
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
 * The values of the fields that have text or a preset, by key. Throws as the server would: "PATH: PROBLEM".
 * @template T
 * @param {Field<T>[]} fields
 * @param {Texts} texts
 * @param {string} within The path that theirs are relative to, with its last dot.
 * @returns {Record<string, T>}
 */
export function valuesOf(fields, texts, within = "") {
  const entries = fields.flatMap((field) => {
    const text = texts[field.key] || field.preset;
    const problem = problemIn(field, text);
    if (problem) throw new Error(`${within}${field.path}: ${problem}`);
    return text ? [[field.key, field.read(text)]] : [];
  });
  return Object.fromEntries(entries);
}
