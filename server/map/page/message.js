// The panel's one message: why there is no route to show.

import { byId, make } from "./dom.js";

/**
 * @param {string} heading
 * @param {(Node | string)[]} parts
 */
export function showMessage(heading, parts, isFailure = false) {
  byId("message").replaceChildren(make("strong", {}, heading), ...parts);
  Object.assign(byId("message"), { hidden: false, className: isFailure ? "failure" : "" });
}

export function hideMessage() {
  byId("message").hidden = true;
}
