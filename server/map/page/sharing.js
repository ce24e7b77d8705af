// Taking the route or its request elsewhere.

import { fetchFile } from "./api.js";
import { byId, make, toast } from "./dom.js";
import { pathRequest, unlessMistaken } from "./requests.js";
import { report } from "./server.js";
import { watch } from "./state.js";

const DOWNLOAD_KEPT_MS = 60_000;

/**
 * @param {string} download The file's name.
 * @param {object} body What to make it of.
 */
async function save(download, body) {
  const file = await fetchFile(`map/export/${download}`, { body });
  const href = URL.createObjectURL(file);
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

// On one line, as `overland route --requests` takes it.
async function copyRequest() {
  const text = JSON.stringify(pathRequest());
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied. POST it to /v1/MakePath.");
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
  exporter.onclick = () => {
    const ending = byId("format", HTMLSelectElement).value;
    save(`route.${ending}`, { outcome: answer.plan?.outcome, path: answer.path }).catch(report);
  };
  copier.onclick = copyRequest;
  watch(
    () => answer.isStale || !answer.path,
    (disabled) => Object.assign(exporter, { disabled }),
  );
  watch(
    () => unlessMistaken(pathRequest) === null,
    (disabled) => Object.assign(copier, { disabled }),
  );
}
