// What a click on the map does.

import { toggleRoadAt } from "./closures.js";
import { byId } from "./dom.js";
import { ZoneDraft } from "./draft.js";
import { report } from "./server.js";
import { act, placeOf, state, watch } from "./state.js";
import { addVia } from "./stops.js";

/** @type {Record<string, string>} */
const HINTS = {
  start: "Click the map to place the start",
  via: "Click the map to add a via point",
  goal: "Click the map to place the goal, or drag any pin",
  zone: "Click each corner, then the first again. Esc cancels",
  observer: "Click the map to place an observer, whose view the route will avoid",
  road: "Click a road or bridge to close or reopen it",
};

/**
 * @param {import("./basemap.js").Basemap} basemap
 * @param {import("./answer.js").Answer} answer
 */
export function offerTools(basemap, answer) {
  const draft = new ZoneDraft(basemap.map);
  const buttons = byId("tools").querySelectorAll("button");
  let tool = "";

  const choose = (chosen = state.start ? "goal" : "start") => {
    tool = chosen;
    draft.discard();
    for (const button of buttons) button.ariaPressed = `${button.value === tool}`;
    byId("hint").textContent = HINTS[tool];
  };
  for (const button of buttons) button.onclick = () => choose(button.value);
  watch(
    () => state.start === null,
    () => choose(),
  );

  // A pin lags a quick drag, and a release beside it reaches the map as a click.
  let pressedPin = false;
  basemap.map.getContainer().addEventListener(
    "pointerdown",
    (event) => {
      pressedPin = event.target instanceof Element && event.target.closest(".leaflet-marker-icon") !== null;
    },
    { capture: true },
  );

  basemap.map.on("click", (/** @type {L.LeafletMouseEvent} */ { latlng, originalEvent }) => {
    if (pressedPin) return;
    const place = placeOf(latlng);
    if (tool === "zone") {
      if (draft.click(place)) choose();
    } else if (originalEvent.detail > 1) {
      // The second half of a double click, such as one that finished a zone.
    } else if (tool === "road") {
      toggleRoadAt(basemap, place, answer.path?.steps ?? []).catch(report);
    } else if (tool === "observer") {
      act({ observers: [...state.observers, { at: place, typed: {} }] });
      choose();
    } else if (tool === "via") {
      addVia(place);
    } else {
      act({ [tool]: place }, "pointer");
      choose();
    }
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" || (key === "Enter" && draft.finish())) choose();
  });
}
