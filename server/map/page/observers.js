// Observers: pins to drag, with their range, and a list to type in. Their view is one of the layers.

import { fieldBoxes } from "./box.js";
import { byId, keptRows } from "./dom.js";
import { SIGHT, valuesOf } from "./fields.js";
import { Pins } from "./pins.js";
import { unlessMistaken } from "./requests.js";
import { act, state, watch } from "./state.js";
import { entryOf, placeRow } from "./stops.js";

const RANGE_STYLE = { color: "#7e22ce", weight: 1.2, dashArray: "4 5", fill: false, interactive: false };

/**
 * @param {number} index
 * @param {Partial<Observer>} changes
 */
function changed(index, changes) {
  return { observers: state.observers.with(index, { ...state.observers[index], ...changes }) };
}

/**
 * @param {number} index
 * @returns {import("./stops.js").Role}
 */
function roleOf(index) {
  return {
    kind: "observer",
    mark: `${index + 1}`,
    name: `Observer ${index + 1}`,
    path: `overlay.observers[${index}].position`,
    moved: (at) => (at ? changed(index, { at }) : { observers: state.observers.toSpliced(index, 1) }),
  };
}

/** @param {number} index */
function observerRow(index) {
  const place = placeRow(roleOf(index));
  const sight = fieldBoxes(SIGHT, `overlay.observers[${index}].`, (changes) =>
    act(changed(index, { typed: { ...state.observers[index].typed, ...changes } })),
  );
  place.element.append(sight.element);
  const fill = (/** @type {ReturnType<typeof entryOf> & { typed: Texts }} */ entry) => {
    place.fill(entry);
    sight.fill(entry.typed);
  };
  return { element: place.element, fill };
}

/** @param {L.Map} map */
export function showObservers(map) {
  const pins = new Pins(map);
  const ranges = L.layerGroup().addTo(map);
  watch(
    () => state.observers.map(({ at, typed }) => ({ ...entryOf(at), typed })),
    keptRows(byId("observers"), observerRow),
  );
  watch(
    () => state.observers,
    (observers) => {
      const placed = observers.flatMap(({ at, typed }, i) =>
        Array.isArray(at) ? [{ ...roleOf(i), place: at, typed }] : [],
      );
      pins.show(placed);
      ranges.clearLayers();
      for (const { place, typed } of placed) {
        const radius = unlessMistaken(() => valuesOf(SIGHT, typed).rangeM);
        if (radius && radius > 0) L.circle(place, { ...RANGE_STYLE, radius }).addTo(ranges);
      }
      byId("observers-section").hidden = observers.length === 0;
    },
  );
  byId("dismiss").onclick = () => act({ observers: [] });
}
