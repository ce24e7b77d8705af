// A route's figures in the panel.

import { byId, fillLegend, make, swatch } from "./dom.js";
import { countText, durationText, lengthText } from "./format.js";

/** @param {Path} path */
export function showTotals(path) {
  const { lengthM = 0, durationS = 0, ascentM = 0, descentM = 0, steepestGradePercent = 0 } = path;
  const totals = Object.entries({
    Distance: lengthText(lengthM),
    Time: durationText(durationS),
    Steepest: `${Math.round(steepestGradePercent)}%`,
    Climb: `↑ ${Math.round(ascentM)}  ↓ ${Math.round(descentM)} m`,
    "Mean speed": `${(durationS > 0 ? (3.6 * lengthM) / durationS : 0).toFixed(1)} km/h`,
    "Tight turns": countText(path.points.filter((point) => point.tightTurn).length),
  });
  byId("totals").replaceChildren(
    ...totals.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
}

/** @param {(Band & { lengthM: number })[]} bands */
export function showShares(bands) {
  const shares = bands.map(({ colour }) => swatch(colour));
  for (const [i, share] of shares.entries()) share.style.flexGrow = `${bands[i].lengthM}`;
  byId("shares").replaceChildren(...shares);
  fillLegend(
    "legend",
    bands.map(({ label, colour, lengthM }) => ({ colour, label: `${label}: ${lengthText(lengthM)}` })),
  );
}

/** @param {string[]} remarks */
export function showRemarks(remarks) {
  byId("remarks").replaceChildren(...remarks.map((remark) => make("li", {}, remark)));
  byId("remarks").hidden = remarks.length === 0;
}

/** @param {Plan} plan */
export function showEffort({ statistics }) {
  byId("effort").hidden = !statistics;
  const { planningTimeMs = 0, nodesExpanded, nodeSpacingM } = statistics ?? {};
  const time = `${planningTimeMs < 10 ? planningTimeMs.toFixed(1) : countText(Math.round(planningTimeMs))} ms`;
  byId("effort").textContent = `Planned in ${time}: ${countText(nodesExpanded)} nodes, ${nodeSpacingM} m apart.`;
}
