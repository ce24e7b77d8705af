// Keeps the answer up with the journey.

import { Outage, stream } from "./api.js";
import { blame, withdrawRefusals } from "./box.js";
import { linkButton } from "./dom.js";
import { countText } from "./format.js";
import { Job } from "./job.js";
import { hideMessage, showMessage } from "./message.js";
import { findMoves } from "./moves.js";
import { planningCall } from "./requests.js";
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

/**
 * A unit's plan in the form of one entity's, with its members.
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {Promise<MakePathResponse & Pick<Plan, "unit" | "members">>}
 */
async function moveUnit(request, signal) {
  /** @type {UnitPlan | undefined} */
  let unit;
  const members = [];
  for await (const { plan, member } of stream("MoveUnits", request, signal)) {
    unit ??= plan;
    if (member) members.push(member.path);
  }
  if (!unit) throw new Outage();
  return { ...unit, path: unit.route, unit, members };
}

/** What to plan, or else what the journey lacks. */
function currentTask() {
  const call = planningCall(state.shown.includes("explored"));
  if (call) return { call, stops: /** @type {Place[]} */ (allStops()) };
  return state.start && state.goal ? {} : { lacks: state.start ? "goal" : "start" };
}

/**
 * @param {ReturnType<typeof currentTask>} task
 * @param {AbortSignal} signal
 * @param {Tell} tell
 * @returns {Promise<Plan | string>} A plan, or the stop that is missing.
 */
async function plan({ call, stops = [], lacks }, signal, tell) {
  if (lacks) return lacks;
  // While the server reads a typed place, the old route stays, dimmed. The place's arrival aborts this wait.
  if (!call) return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const response = await (call.method === "MoveUnits" ? moveUnit : watchPath)(call.request, signal, tell);
  if (response.worldVersion && response.worldVersion !== world.worldVersion) connect().catch(report);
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
