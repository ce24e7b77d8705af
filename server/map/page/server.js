// What the page knows of the server: its world, and whether it answers. After an outage the page carries on by itself.

import { call, connection, Outage } from "./api.js";
import { byId, toast } from "./dom.js";
import { refresh, state } from "./state.js";

const RETRY_MS = 1000;

/** @type {World} Set once connect() has ended. */
export let world;

/** Rises after an outage or a change to the world. Whatever came from the server watches it, to be fetched again. */
export let generation = 0;

/** @type {Promise<void> | null} */
let connecting = null;

/** @returns {Promise<World>} */
async function awaitWorld() {
  for (;;) {
    try {
      return await call("GetWorld", { world: state.world });
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Reads the world, as soon as the server answers. Fails if the server has no such world. */
export function connect() {
  connecting ??= awaitWorld()
    .finally(() => {
      connecting = null;
      byId("outage").hidden = true;
    })
    .then((answer) => {
      world = answer;
      generation++;
      refresh();
    });
  return connecting;
}

/**
 * Tells of any failure but an outage, which has its own notice, or a request that the page itself gave up.
 * @param {Error} error
 */
export function report(error) {
  if (error.name !== "AbortError" && !(error instanceof Outage)) toast(error.message);
}

/** The chosen profile, if the world has it. */
export function chosenProfile() {
  return world.profiles.find(({ name }) => name === state.profile);
}

connection.addEventListener("outage", () => {
  byId("outage").hidden = false;
  if (!connecting) setTimeout(() => byId("outage").hidden || connect().catch(report), RETRY_MS);
});
