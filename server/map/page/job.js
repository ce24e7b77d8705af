// Work on the server that follows the state, with one bar for its progress and one Stop for all of it.

import { byId } from "./dom.js";
import { generation } from "./server.js";
import { watch } from "./state.js";

// Work younger than this may finish though its request has changed, so that the route follows a dragged pin.
const PATIENCE_MS = 150;
const BUSY_AFTER_MS = 300;

/** @typedef {{ controller: AbortController, beganMs: number, isOutdated: boolean, text: string, fraction?: number }} Run */

/** @type {Run[]} Oldest first. */
const runs = [];

function showProgress() {
  const run = runs.find(({ beganMs }) => performance.now() - beganMs >= BUSY_AFTER_MS);
  byId("busy").hidden = !run;
  byId("busy-text").textContent = run?.text ?? "";
  if (run?.fraction === undefined) byId("progress").removeAttribute("value");
  else byId("progress", HTMLProgressElement).value = run.fraction;
}

byId("stop").onclick = () => {
  for (const { controller } of runs) controller.abort();
};

/**
 * @template Request, Result
 * @typedef {object} Work
 * @property {string} text What the bar says of it.
 * @property {() => Request} request Throws if the state has a mistake.
 * @property {(request: Request, signal: AbortSignal, tell: Tell) => Promise<Result>} run
 * @property {(isStale: boolean) => void} markStale Whether what is shown is of an earlier request.
 * @property {(result: Result, isLatest: boolean) => void} show
 * @property {(error: Error | null) => void} fail Null if the user stopped it.
 */

/**
 * Keeps one piece of work up with its request, one call at a time.
 * @template Request, Result
 */
export class Job {
  /** @type {Run | null} */
  #run = null;
  #work;

  /** @param {Work<Request, Result>} work */
  constructor(work) {
    this.#work = work;
  }

  /** Begins, and begins again whenever the request or the server has changed. */
  follow() {
    const requestOrMistake = () => {
      try {
        return this.#work.request();
      } catch (error) {
        return `${error}`;
      }
    };
    watch(
      () => [requestOrMistake(), generation],
      () => this.restart(),
    );
  }

  restart() {
    const run = this.#run;
    if (!run) return void this.#begin();
    run.isOutdated = true;
    setTimeout(() => run.controller.abort(), run.beganMs + PATIENCE_MS - performance.now());
  }

  async #begin() {
    const work = this.#work;
    /** @type {Run} */
    const run = { controller: new AbortController(), beganMs: performance.now(), isOutdated: false, text: work.text };
    const { signal } = run.controller;
    this.#run = run;
    runs.push(run);
    work.markStale(true);
    const timer = setInterval(showProgress, BUSY_AFTER_MS / 2);
    try {
      const result = await work.run(work.request(), signal, (text, fraction) => Object.assign(run, { text, fraction }));
      work.show(result, !run.isOutdated);
    } catch (error) {
      if (!run.isOutdated) work.fail(signal.aborted ? null : /** @type {Error} */ (error));
    }
    clearInterval(timer);
    runs.splice(runs.indexOf(run), 1);
    showProgress();
    this.#run = null;
    if (run.isOutdated) this.#begin();
    else work.markStale(false);
  }
}
