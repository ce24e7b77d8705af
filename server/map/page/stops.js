// The start, via points and goal: pins to drag, and a list to type in.

import { byId, make, pinIcon, removeButton } from "./dom.js";
import { placeText } from "./format.js";
import { placeIn, placeOf, state, update, watch } from "./state.js";

/** @returns {{ role: string, mark: string, name: string, place: Place | null, move: (to: Place | null) => void }[]} */
function stops() {
  const via = state.via.map((place, index) => ({
    role: "via",
    mark: `${index + 1}`,
    name: `Via point ${index + 1}`,
    place,
    move: (/** @type {Place | null} */ to) => update({ via: state.via.toSpliced(index, 1, ...(to ? [to] : [])) }),
  }));
  return [
    { role: "start", mark: "A", name: "Start", place: state.start, move: (start) => update({ start }) },
    ...via,
    { role: "goal", mark: "B", name: "Goal", place: state.goal, move: (goal) => update({ goal }) },
  ];
}

/**
 * Puts a via point between the two stops that it lengthens the journey least between.
 * @param {Place} place
 */
export function addVia(place) {
  const ends = [state.start ?? place, ...state.via, state.goal ?? place].map((end) => L.latLng(end));
  const detours = ends
    .slice(1)
    .map((to, i) => ends[i].distanceTo(place) + to.distanceTo(place) - to.distanceTo(ends[i]));
  update({ via: state.via.toSpliced(detours.indexOf(Math.min(...detours)), 0, place) });
}

/**
 * @param {ReturnType<typeof stops>[number]} stop
 * @param {L.Map} map
 */
function rowFor({ role, mark, name, place, move }, map) {
  const input = make("input", {
    value: place ? placeText(place) : "",
    placeholder: "Click the map, or type lat, lon",
    ariaLabel: name,
    oninput: () => input.setCustomValidity(""),
    onchange: () => {
      const typed = placeIn(input.value.trim().replace(/\s*[,;\s]\s*/, ","));
      if (typed) map.panInside(typed, { padding: [40, 80] });
      if (typed || input.value.trim() === "") return move(typed);
      input.setCustomValidity("Give latitude and longitude in degrees, such as 42.5, 1.52");
      input.reportValidity();
    },
  });
  const remove = role === "via" ? [removeButton(`Remove ${name.toLowerCase()}`, () => move(null))] : [];
  return make("li", {}, make("i", { className: `pin ${role}` }, mark), input, ...remove);
}

/** @param {L.Map} map */
export function showStops(map) {
  const pins = L.layerGroup().addTo(map);
  let dragging = false;
  watch(stops, (all) => {
    byId("stops").replaceChildren(...all.map((stop) => rowFor(stop, map)));
    if (dragging) return;
    pins.clearLayers();
    for (const { role, mark, name, place, move } of all) {
      if (!place) continue;
      const pin = L.marker(place, { icon: pinIcon(`pin ${role}`, mark), draggable: true, title: name }).addTo(pins);
      pin.on("drag", () => {
        dragging = true;
        move(placeOf(pin.getLatLng()));
        dragging = false;
      });
    }
  });
  byId("reverse").onclick = () => update({ start: state.goal, via: state.via.toReversed(), goal: state.start });
  byId("clear").onclick = () => update({ start: null, via: [], goal: null });
}
