// The server, through the same JSON calls that any client has.

import { byId } from "./dom.js";

const TOKEN_KEY = "overland-token";
const OUTAGE_STATUSES = [502, 503, 504];
const UNAVAILABLE = 14; // gRPC's code, from a server that is shutting down.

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

/** Fires "outage" whenever the server cannot be reached. */
export const connection = new EventTarget();

/** The server is down or out of reach. Nothing is known to be wrong with the request. */
export class Outage extends Error {
  constructor() {
    super("The server does not answer. The page will carry on when it is back.");
    connection.dispatchEvent(new Event("outage"));
  }
}

/**
 * A fetch, or the reading of its body, fails with a TypeError when the network does.
 * @param {Error} error
 * @returns {never}
 */
function rethrow(error) {
  throw error instanceof TypeError ? new Outage() : error;
}

/**
 * @param {string} path
 * @param {{ body?: object | string, signal?: AbortSignal }} options
 * @returns {Promise<Response>}
 */
async function send(path, { body, signal }) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: typeof body === "string" ? body : JSON.stringify(body),
    signal,
  }).catch(rethrow);
  if (response.status === 401) {
    if (token === sessionStorage.getItem(TOKEN_KEY)) await askForToken(Boolean(token));
    return send(path, { body, signal });
  }
  if (OUTAGE_STATUSES.includes(response.status)) throw new Outage();
  if (!response.ok) {
    const reply = await response.json().catch(() => ({}));
    throw new Error(reply.error?.message ?? `The server answered ${response.status}.`);
  }
  return response;
}

/**
 * Like all below, this fails with an Outage, or else with the server's own message.
 * @param {string} path
 * @param {{ body?: object | string, signal?: AbortSignal }} options
 */
export async function fetchFile(path, options) {
  return (await send(path, options)).blob().catch(rethrow);
}

/**
 * One of the page's own questions.
 * @param {string} name
 * @param {Record<string, string>} query
 */
export async function ask(name, query) {
  return (await send(`map/${name}?${new URLSearchParams(query)}`, {})).json().catch(rethrow);
}

/**
 * @param {string} method
 * @param {object} body
 * @param {AbortSignal} [signal] Aborting it cancels the call on the server too.
 */
export async function call(method, body, signal) {
  return (await send(`v1/${method}`, { body, signal })).json().catch(rethrow);
}

/**
 * The replies of a call that streams.
 * @param {string} method
 * @param {object} body
 * @param {AbortSignal} signal
 */
export async function* stream(method, body, signal) {
  const reader = (await send(`v1/${method}`, { body, signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  const read = async () => (await reader?.read().catch(rethrow))?.value;
  let unended = "";
  for (let part = await read(); part; part = await read()) {
    const lines = part.split("\n");
    lines[0] = unended + lines[0];
    unended = lines.pop() ?? "";
    for (const reply of lines.map((line) => JSON.parse(line))) {
      if (reply.error) throw reply.error.code === UNAVAILABLE ? new Outage() : new Error(reply.error.message);
      yield reply;
    }
  }
}

let tilesUnderWay = 0;
/** @type {((value?: unknown) => void)[]} */
const waitingTiles = [];

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
export async function fetchTile(path, signal) {
  if (tilesUnderWay++ >= TILES_AT_ONCE) await new Promise((resolve) => waitingTiles.push(resolve));
  try {
    return await fetchFile(path, { signal });
  } finally {
    tilesUnderWay--;
    waitingTiles.shift()?.();
  }
}
