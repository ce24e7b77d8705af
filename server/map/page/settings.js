// The panel's choices: world, profile, limits and what to show.

import { byId, make } from "./dom.js";
import { LIMITS } from "./limits.js";
import { state, update, watch } from "./state.js";

const NO_SLOPE_LIMIT = 1000;

/**
 * @param {string} id
 * @param {"profile" | "moveType" | "metric" | "colouring"} key
 * @param {string[]} names To add as options.
 */
function bindSelect(id, key, names = []) {
  const select = byId(id, HTMLSelectElement);
  select.append(...names.map((name) => new Option(name, name)));
  select.onchange = () => update({ [key]: select.value });
  watch(
    () => state[key],
    (value) => {
      select.value = value || select.options[0].value;
    },
  );
}

/**
 * @param {Profile | undefined} profile
 * @param {string} key
 */
function profileValue(profile, key) {
  const keys = key === "maxGradePercent" ? ["maxGradeUpPercent", "maxGradeDownPercent"] : [key];
  const values = keys.map((each) => Number(profile?.mobility[each]));
  const texts = values.map((value) => (value < NO_SLOPE_LIMIT ? `${Number(value.toPrecision(4))}` : "no limit"));
  return [...new Set(texts)].join(" / ");
}

/**
 * The server checks ranges, and says what it takes.
 * @param {(typeof LIMITS)[number]} limit
 * @param {() => Profile | undefined} profile
 * @returns {HTMLElement}
 */
function limitField({ key, label, unset }, profile) {
  const input = make("input", { id: key, type: "number", step: "any", min: "0" });
  input.addEventListener("change", () => {
    const others = Object.fromEntries(Object.entries(state.limits).filter(([other]) => other !== key));
    if (input.validity.badInput) input.reportValidity();
    else update({ limits: input.value === "" ? others : { ...others, [key]: input.valueAsNumber } });
  });
  watch(
    () => ({ value: `${state.limits[key] ?? ""}`, placeholder: unset ?? profileValue(profile(), key) }),
    ({ value, placeholder }) => {
      input.value = value;
      input.placeholder = placeholder;
    },
  );
  return make("label", {}, label, input);
}

/** @param {World} world */
function offerMover(world) {
  const profile = () => world.profiles.find(({ name }) => name === state.profile);
  const names = world.profiles.map(({ name }) => name);
  const ownMetric = new Option("", "");
  byId("metric").append(ownMetric);
  bindSelect("profile", "profile", names);
  bindSelect("move-type", "moveType");
  bindSelect("metric", "metric", world.metrics);
  watch(
    () => state.profile,
    () => {
      byId("profile-description").textContent = profile()?.description ?? "";
      ownMetric.text = `Default: ${profile()?.metric ?? "none"}`;
    },
  );
  byId("limits").append(...LIMITS.map((limit) => limitField(limit, profile)));
  byId("reset-limits").onclick = () => update({ limits: {}, metric: "" });
  watch(
    () => Object.keys(state.limits).length + (state.metric ? 1 : 0),
    (count) => byId("limits-count").replaceChildren(count ? `· ${count} changed` : ""),
  );
}

function offerLayers() {
  for (const name of ["barred", "explored", "reach"]) {
    const box = byId(`show-${name}`, HTMLInputElement);
    box.onchange = () =>
      update({ shown: box.checked ? [...state.shown, name] : state.shown.filter((other) => other !== name) });
    watch(
      () => state.shown.includes(name),
      (checked) => Object.assign(box, { checked }),
    );
  }
  const minutes = byId("reach-minutes", HTMLInputElement);
  minutes.required = true;
  minutes.onchange = () => minutes.reportValidity() && update({ reachMinutes: minutes.valueAsNumber });
  watch(
    () => state.reachMinutes,
    (valueAsNumber) => Object.assign(minutes, { valueAsNumber }),
  );
  bindSelect("colouring", "colouring");
}

/** @param {World} world */
export function offerSettings(world) {
  const select = byId("world", HTMLSelectElement);
  select.append(...world.worlds.map((name) => new Option(name, name, false, name === world.name)));
  select.hidden = world.worlds.length < 2;
  select.onchange = () => location.assign(`#${new URLSearchParams({ world: select.value })}`);
  offerMover(world);
  offerLayers();
}
