// The panel's choices: world, profile, limits and what to show.

import { fieldBox } from "./box.js";
import { byId } from "./dom.js";
import { MARCH, MEMBERS, MOBILITY, REACH_MINUTES, SEARCH, TIMES } from "./fields.js";
import { chosenProfile, world } from "./server.js";
import { act, state, watch } from "./state.js";

const NO_SLOPE_LIMIT = 1000;
const MOVE_TYPES = { "": "Anywhere", MOVE_TYPE_ROADS_ONLY: "Roads only", MOVE_TYPE_CROSS_COUNTRY: "Cross-country" };
/** @type {Record<string, string>} */
const FORMATIONS = {
  "": "None: one entity",
  FORMATION_COLUMN: "Column",
  FORMATION_LINE: "Line",
  FORMATION_WEDGE: "Wedge",
  FORMATION_VEE: "Vee",
};

/** @param {string[]} names */
function labelled(names) {
  return Object.fromEntries(names.map((name) => [name, name]));
}

/**
 * A choice from the URL that is not on offer is listed too, so that the list shows what is being asked for.
 * @param {string} id
 * @param {Choice} key
 * @param {() => Record<string, string>} options Labels by value.
 */
function bindSelect(id, key, options) {
  const select = byId(id, HTMLSelectElement);
  select.onchange = () => act({ [key]: select.value });
  watch(
    () => Object.entries({ ...options(), [state[key]]: options()[state[key]] ?? state[key] }),
    (entries) => select.replaceChildren(...entries.map(([value, label]) => new Option(label, value))),
  );
  watch(
    () => [state[key], options()],
    () => Object.assign(select, { value: state[key] }),
  );
}

/** @param {string} key */
function profileValue(key) {
  const keys = key === "maxGradePercent" ? ["maxGradeUpPercent", "maxGradeDownPercent"] : [key];
  const values = keys.map((each) => Number(chosenProfile()?.mobility[each]));
  const texts = values.map((value) => (value < NO_SLOPE_LIMIT ? `${Number(value.toPrecision(4))}` : "no limit"));
  return `${[...new Set(texts)].join(" / ")}${state.conditions ? " normally" : ""}`;
}

/**
 * The server checks ranges, and says what it takes.
 * @param {Field<unknown>} field
 */
function boxFor(field) {
  const { key, preset, unset } = field;
  const { box, element, fill } = fieldBox(field, (text) => act({ typed: { ...state.typed, [key]: text } }));
  box.input.id = key;
  watch(() => state.typed[key], fill);
  watch(
    () => preset ?? unset ?? profileValue(key),
    (placeholder) => Object.assign(box.input, { placeholder }),
  );
  return element;
}

/**
 * Says beside a fold's title what has been chosen inside it.
 * @param {string} id
 * @param {() => unknown} text Anything false if nothing has.
 */
function noteOnFold(id, text) {
  watch(text, (note) => byId(id).replaceChildren(note ? `· ${note}` : ""));
}

function offerLimits() {
  const limits = [...MOBILITY, ...SEARCH];
  const blank = Object.fromEntries(limits.map(({ key }) => [key, ""]));
  const count = () => limits.filter(({ key }) => state.typed[key]).length + (state.metric ? 1 : 0);
  bindSelect("metric", "metric", () => ({
    "": `Default: ${chosenProfile()?.metric ?? "none"}`,
    ...labelled(world.metrics),
  }));
  byId("limits").append(...limits.map(boxFor));
  byId("reset-limits").onclick = () => act({ typed: { ...state.typed, ...blank }, metric: "" });
  noteOnFold("limits-note", () => count() && `${count()} changed`);
}

function offerTimeAndConditions() {
  bindSelect("conditions", "conditions", () => ({ "": "Normal", ...labelled(chosenProfile()?.conditions ?? []) }));
  byId("times").append(...TIMES.map(boxFor));
  noteOnFold("times-note", () =>
    [state.conditions, ...TIMES.map(({ key }) => state.typed[key])].filter(Boolean).join(", "),
  );
}

function offerUnit() {
  bindSelect("formation", "formation", () => FORMATIONS);
  byId("unit").append(...[MEMBERS, ...MARCH].map(boxFor));
  noteOnFold("unit-note", () => state.formation && FORMATIONS[state.formation]);
  watch(
    () => state.formation !== "",
    (isUnit) => {
      byId("unit-details").hidden = !isUnit;
      byId("choices").hidden = isUnit;
      byId("show-explored", HTMLInputElement).disabled = isUnit;
    },
  );
}

// The checkbox "show-NAME" puts NAME in `state.shown`.
function offerSwitches() {
  const boxes = [...document.querySelectorAll("input")].filter(({ id }) => id.startsWith("show-"));
  for (const box of boxes) {
    const name = box.id.slice("show-".length);
    box.onchange = () =>
      act({ shown: box.checked ? [...state.shown, name] : state.shown.filter((other) => other !== name) });
    watch(
      () => state.shown.includes(name),
      (checked) => Object.assign(box, { checked }),
    );
  }
  const count = () => boxes.filter((box) => box.checked && byId("show-fold").contains(box)).length;
  noteOnFold("show-note", () => count() && `${count()} on`);
}

function offerWorlds() {
  const select = byId("world", HTMLSelectElement);
  select.onchange = () => location.assign(`#${new URLSearchParams({ world: select.value })}`);
  watch(
    () => world.worlds,
    (names) => {
      select.replaceChildren(...names.map((name) => new Option(name, name, false, name === world.name)));
      select.hidden = names.length < 2;
    },
  );
}

export function offerSettings() {
  offerWorlds();
  bindSelect("profile", "profile", () => labelled(world.profiles.map(({ name }) => name)));
  bindSelect("move-type", "moveType", () => MOVE_TYPES);
  bindSelect("colouring", "colouring", () => ({ "": "By way", grade: "By grade" }));
  watch(
    () => chosenProfile()?.description ?? "",
    (text) => byId("profile-description").replaceChildren(text),
  );
  offerTimeAndConditions();
  offerUnit();
  offerLimits();
  offerSwitches();
  byId("reach-row").append(boxFor(REACH_MINUTES));
}
