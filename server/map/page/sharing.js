// Taking the route or its request elsewhere.

import { fetchFile } from "./api.js";
import { byId, make, toast } from "./dom.js";
import { planningCall, unlessMistaken } from "./requests.js";
import { report } from "./server.js";
import { watch } from "./state.js";

const DOWNLOAD_KEPT_MS = 60_000;
const TIMED_FORMATS = ["geojson", "csv", "czml"];

/**
 * Of a unit, every member's timed path, in the formats that can hold those. Otherwise the route on show.
 * @param {import("./answer.js").Answer} answer
 * @param {string} ending
 */
async function save({ plan, path }, ending) {
  const members = TIMED_FORMATS.includes(ending) ? plan?.members : undefined;
  const download = `${members ? "members" : "route"}.${ending}`;
  const body = members?.map((each) => JSON.stringify(each)).join("\n") ?? { outcome: plan?.outcome, path };
  const file = await fetchFile(`map/${members ? "members" : "export"}/${download}`, { body });
  const href = URL.createObjectURL(file);
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

// On one line, as `overland route --requests` and `overland march` take it.
async function copyRequest() {
  const { method, request } = planningCall() ?? {};
  const text = JSON.stringify(request);
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied. POST it to /v1/${method}.`);
  } catch {
    // A browser lends its clipboard only to localhost and HTTPS.
    const box = byId("request-text", HTMLTextAreaElement);
    box.value = text;
    byId("request-dialog", HTMLDialogElement).showModal();
    box.select();
  }
}

/** @param {import("./answer.js").Answer} answer */
export function offerSharing(answer) {
  const [exporter, copier] = [byId("export", HTMLButtonElement), byId("copy-request", HTMLButtonElement)];
  exporter.onclick = () => save(answer, byId("format", HTMLSelectElement).value).catch(report);
  copier.onclick = copyRequest;
  watch(
    () => answer.isStale || !answer.path,
    (disabled) => Object.assign(exporter, { disabled }),
  );
  watch(
    () => unlessMistaken(planningCall) === null,
    (disabled) => Object.assign(copier, { disabled }),
  );
}
