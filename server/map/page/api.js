// The server, through the same JSON calls that any client has.

import { byId } from "./dom.js";

const TOKEN_KEY = "overland-token";

// A browser opens six connections to a server. Tiles leave some free for plans.
const TILES_AT_ONCE = 3;

/** @type {Promise<void> | null} */
let asking = null;

/** @param {boolean} refused */
function askForToken(refused) {
  asking ??= new Promise((resolve) => {
    const dialog = byId("token-dialog", HTMLDialogElement);
    const input = byId("token", HTMLInputElement);
    byId("token-problem").textContent = refused
      ? "The server did not accept that token."
      : "It is kept until you close this tab.";
    input.value = "";
    dialog.onclose = () => {
      sessionStorage.setItem(TOKEN_KEY, input.validity.valid ? input.value.trim() : "");
      asking = null;
      resolve();
    };
    dialog.showModal();
  });
  return asking;
}

/**
 * Fails with the server's own message.
 * @param {string} path
 * @param {{ body?: object, signal?: AbortSignal }} options
 * @returns {Promise<Response>}
 */
export async function send(path, { body, signal } = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: JSON.stringify(body),
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.status === 401) {
    if (token === sessionStorage.getItem(TOKEN_KEY)) await askForToken(Boolean(token));
    return send(path, { body, signal });
  }
  if (!response.ok) {
    const reply = await response.json().catch(() => ({}));
    throw new Error(reply.error?.message ?? `The server answered ${response.status}.`);
  }
  return response;
}

/**
 * @param {string} method
 * @param {object} body
 * @param {AbortSignal} [signal] Aborting it cancels the call on the server too.
 */
export async function call(method, body, signal) {
  return (await send(`v1/${method}`, { body, signal })).json();
}

/**
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<MakePathResponse>}
 */
export async function watchPath(request, signal, onProgress) {
  const { body } = await send("v1/WatchPath", { body: { request }, signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let answer = null;
  let unended = "";
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    const lines = part.value.split("\n");
    lines[0] = unended + lines[0];
    unended = lines.pop() ?? "";
    for (const news of lines.map((line) => JSON.parse(line))) {
      if (news.error) throw new Error(news.error.message);
      if (news.progress) onProgress(news.progress);
      answer = news.response;
    }
  }
  if (!answer) throw new Error("The server stopped before it answered.");
  return answer;
}

let tilesUnderWay = 0;
/** @type {((value?: unknown) => void)[]} */
const waitingTiles = [];

/**
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function fetchTile(path, signal) {
  if (tilesUnderWay++ >= TILES_AT_ONCE) await new Promise((resolve) => waitingTiles.push(resolve));
  try {
    return await (await send(path, { signal })).blob();
  } finally {
    tilesUnderWay--;
    waitingTiles.shift()?.();
  }
}
