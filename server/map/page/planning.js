// Keeps the answer up with the journey.

import { Outage, stream } from "./api.js";
import { blame, withdrawRefusals } from "./box.js";
import { linkButton } from "./dom.js";
import { countText } from "./format.js";
import { Job } from "./job.js";
import { hideMessage, showMessage } from "./message.js";
import { findMoves } from "./moves.js";
import { pathRequest } from "./requests.js";
import { connect, report, world } from "./server.js";
import { allStops, state } from "./state.js";

/**
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {Tell} tell
 * @returns {Promise<MakePathResponse>}
 */
async function watchPath(request, signal, tell) {
  let answer = null;
  for await (const { progress, response } of stream("WatchPath", { request }, signal)) {
    if (progress?.nodesExpanded) tell(`Planning: ${countText(progress.nodesExpanded)} nodes`, progress.fraction ?? 0);
    answer = response;
  }
  if (!answer) throw new Outage();
  return answer;
}

/** What to plan, or else what the journey lacks. */
function currentTask() {
  const request = pathRequest(state.shown.includes("explored"));
  if (request) return { request, stops: /** @type {Place[]} */ (allStops()) };
  if (!state.start || !state.goal) return { lacks: state.start ? "goal" : "start" };
  return { isReading: true };
}

/**
 * @param {ReturnType<typeof currentTask>} task
 * @param {AbortSignal} signal
 * @param {Tell} tell
 * @returns {Promise<Plan | string>} A plan, or the stop that is missing.
 */
async function plan({ request, stops = [], lacks }, signal, tell) {
  if (lacks) return lacks;
  // While the server reads a typed place, the old route stays, dimmed. The place's arrival aborts this wait.
  if (!request) return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const response = await watchPath(request, signal, tell);
  if (response.worldVersion !== world.worldVersion) connect().catch(report);
  return { ...response, stops, moves: await findMoves(response, stops, signal) };
}

/** @param {Error | null} error Null if the user stopped the plan. */
function explain(error) {
  const again = linkButton("Plan again", () => connect().catch(report));
  if (!error) return showMessage("Stopped", [again]);
  const blamed = blame(error);
  if (!blamed) return showMessage("Could not plan", [error.message, again], true);
  const { box, problem } = blamed;
  const mend = () => {
    box.reveal();
    box.input.focus();
  };
  box.refuse(problem);
  showMessage("Could not plan", [linkButton(`Check “${box.label}”`, mend)], true);
  box.reveal();
}

/** @param {import("./answer.js").Answer} answer */
export function keepPlanning(answer) {
  new Job({
    text: "Planning…",
    request: currentTask,
    run: plan,
    markStale: (isStale) => {
      answer.markStale(isStale);
      if (!isStale) return;
      withdrawRefusals();
      if (!answer.plan) hideMessage();
    },
    show: (result, isLatest) => {
      answer.show(typeof result === "string" ? null : result, isLatest);
      if (typeof result === "string") showMessage("No journey yet", [`Click the map to place the ${result}.`]);
    },
    fail: (error) => {
      answer.show(null, true);
      explain(error);
    },
  }).follow();
}
