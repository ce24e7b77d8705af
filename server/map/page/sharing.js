// Taking the route or its request elsewhere.

import { send } from "./api.js";
import { byId, make, report, toast } from "./dom.js";
import { pathRequest } from "./requests.js";
import { watch } from "./state.js";

const DOWNLOAD_KEPT_MS = 60_000;

/**
 * @param {string} download The file's name.
 * @param {MakePathResponse} response
 */
async function save(download, { outcome, path }) {
  const file = await (await send(`map/export/${download}`, { body: { outcome, path } })).blob();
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
  const formats = byId("export", HTMLSelectElement);
  formats.onchange = () => {
    if (answer.response) save(`route.${formats.value}`, answer.response).catch(report);
    formats.value = "";
  };
  const copy = byId("copy-request", HTMLButtonElement);
  copy.onclick = copyRequest;
  watch(
    () => pathRequest() === null,
    (disabled) => Object.assign(copy, { disabled }),
  );
}
