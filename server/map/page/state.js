// What the user has chosen. The URL holds all of it, so a link shares it and Back undoes one action.

import { toast } from "./dom.js";
import { hashOf, stateIn } from "./url.js";

// A change to anything else leads to other routes, and the choice among them returns to the main one.
const KEEPING_THE_CHOICE = ["choice", "colouring", "shown"];

function readUrl() {
  return stateIn(location.hash, (part) => toast(`This part of the link could not be read, and is left out: ${part}`));
}

/** Change it only through act(), preview() and amend(). */
export const state = readUrl();

/** @type {Cause} What last changed the state. It decides whether the view follows the route. */
export let cause = "link";

/** @type {(() => void)[]} */
const watchers = [];

/**
 * Calls `react` now, and whenever what `select` gives has changed.
 * @template T
 * @param {() => T} select
 * @param {(value: T) => void} react
 */
export function watch(select, react) {
  /** @type {string | undefined} */
  let seen = "";
  const check = () => {
    const value = select();
    if (JSON.stringify(value) === seen) return;
    seen = JSON.stringify(value);
    react(value);
  };
  watchers.push(check);
  check();
}

/** For when something that is watched has changed, and it is no part of the state. */
export function refresh() {
  for (const check of watchers) check();
}

/**
 * One action of the user's, which Back undoes.
 * @param {Partial<State>} changes
 * @param {Cause} by
 */
export function act(changes, by = "setting") {
  const isSameJourney = Object.keys(changes).every((key) => KEEPING_THE_CHOICE.includes(key));
  Object.assign(state, isSameJourney ? {} : { choice: 0 }, changes);
  cause = by;
  if (hashOf(state) !== hashOf(stateIn(location.hash))) history.pushState(null, "", hashOf(state));
  refresh();
}

/**
 * A moment of a drag. The URL stays as it is until act() ends the drag.
 * @param {Partial<State>} changes
 */
export function preview(changes) {
  Object.assign(state, changes);
  cause = "pointer";
  refresh();
}

/**
 * A change that is no step to undo, such as moving the map.
 * @param {Partial<State>} changes
 */
export function amend(changes) {
  Object.assign(state, changes);
  history.replaceState(null, "", hashOf({ ...stateIn(location.hash), ...changes }));
  refresh();
}

addEventListener("hashchange", () => {
  if (stateIn(location.hash).world !== state.world) return location.reload();
  Object.assign(state, readUrl());
  cause = "link";
  refresh();
});

/** The start, via points and goal, in order. */
export function allStops() {
  return [state.start, ...state.via, state.goal];
}

/**
 * To about a decimetre, which keeps the URL short.
 * @param {L.LatLngExpression} point
 * @returns {Place}
 */
export function placeOf(point) {
  const { lat, lng } = L.latLng(point);
  return [Number(lat.toFixed(6)), Number(lng.toFixed(6))];
}
