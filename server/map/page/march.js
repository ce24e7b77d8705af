// A unit's march table.

import { byId, linkButton, make } from "./dom.js";
import { clockText, durationText, lengthText } from "./format.js";
import { placeFrom } from "./places.js";

/**
 * @param {UnitPlan | undefined} unit
 * @param {(place: Place, timeS: number) => void} onChoose Is given a row's place, and when the head arrives there.
 */
export function showMarchTable(unit, onChoose) {
  const { marchTable = [], speedKmh = 0, lengthM = 0, passTimeS = 0 } = unit ?? {};
  const rows = marchTable.map(({ name, location, distanceM = 0, arriveS = 0, clearS = 0 }) => {
    const place = linkButton(name, () => onChoose(placeFrom(location), arriveS));
    const cells = [place, lengthText(distanceM), clockText(arriveS), clockText(clearS)];
    return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
  });
  byId("march-rows").replaceChildren(...rows);
  byId("march-note").textContent = `· at ${Number(speedKmh.toFixed(1))} km/h`;
  byId("march-figures").textContent = `Column length ${lengthText(lengthM)}, pass time ${durationText(passTimeS)}`;
  byId("march-fold").hidden = rows.length === 0;
}
