import { showMessage } from "./answer.js";
import { watchPath } from "./api.js";
import { byId, make } from "./dom.js";
import { countText } from "./format.js";
import { pathRequest } from "./requests.js";
import { state, watch } from "./state.js";

// A plan younger than this may finish though the request has changed, so that the route follows a dragged pin.
const PATIENCE_MS = 150;
const BUSY_AFTER_MS = 300;

const currentRequest = () => pathRequest(state.shown.includes("explored"));

/** @param {Progress} progress */
function showProgress({ nodesExpanded, fraction }) {
  byId("busy-text").textContent = nodesExpanded ? `Planning: ${countText(nodesExpanded)} nodes` : "Planning…";
  byId("progress", HTMLProgressElement).value = fraction ?? 0;
}

/** Keeps the answer up with the request, one plan at a time. */
export class Planning {
  /** @type {{ controller: AbortController, beganMs: number, outdated: boolean } | null} */
  #running = null;
  #answer;

  /** @param {import("./answer.js").Answer} answer */
  constructor(answer) {
    this.#answer = answer;
    byId("stop").onclick = () => this.#running?.controller.abort();
    watch(currentRequest, () => {
      const running = this.#running;
      if (!running) return void this.#plan();
      running.outdated = true;
      setTimeout(() => running.controller.abort(), running.beganMs + PATIENCE_MS - performance.now());
    });
  }

  async #plan() {
    const request = currentRequest();
    if (!request) {
      this.#answer.show(null);
      return showMessage("No journey yet", [`Click the map to place the ${state.start ? "goal" : "start"}.`]);
    }
    const running = { controller: new AbortController(), beganMs: performance.now(), outdated: false };
    this.#running = running;
    showProgress({});
    document.body.classList.add("stale");
    const timer = setTimeout(() => byId("busy").toggleAttribute("hidden", false), BUSY_AFTER_MS);
    try {
      this.#answer.show(await watchPath(request, running.controller.signal, showProgress));
    } catch (error) {
      if (!running.outdated) this.#giveUp(running.controller.signal.aborted ? null : /** @type {Error} */ (error));
    }
    clearTimeout(timer);
    byId("busy").hidden = true;
    document.body.classList.remove("stale");
    this.#running = null;
    if (running.outdated) this.#plan();
  }

  /** @param {Error | null} error Null if the user stopped the plan. */
  #giveUp(error) {
    const again = make(
      "button",
      { type: "button", className: "link", onclick: () => this.#running ?? this.#plan() },
      "Plan again",
    );
    this.#answer.show(null);
    showMessage(error ? "Could not plan" : "Stopped", [error?.message ?? "", again], error !== null);
  }
}
