// What lies under the pointer, in the map's corner.

import { byId } from "./dom.js";
import { pieceText } from "./format.js";
import { placeText, worldBounds } from "./places.js";
import { report } from "./server.js";
import { placeOf, refresh, watch } from "./state.js";

/** @param {import("./basemap.js").Basemap} basemap */
export function describeUnderPointer(basemap) {
  const label = byId("under-pointer");
  /** @type {Place | null} */
  let pointer = null;
  /** @type {{ place: Place, line?: Piece } | null} */
  let described = null;
  let isLooking = false;

  // One look at a time, since a look may have to wait for a tile.
  const look = async () => {
    isLooking = true;
    while (pointer && pointer !== described?.place) {
      /** @type {Place} */
      const place = pointer;
      const near = worldBounds().contains(place) ? await basemap.linesNear(place).catch(report) : [];
      described = { place, line: near?.at(0)?.line };
      refresh();
    }
    isLooking = false;
  };
  basemap.map.on("mousemove", (/** @type {L.LeafletMouseEvent} */ { latlng }) => {
    pointer = placeOf(latlng);
    label.hidden = false;
    if (!isLooking) look();
  });
  basemap.map.on("mouseout", () => label.toggleAttribute("hidden", true));
  watch(
    () => (described ? `${described.line ? `${pieceText(described.line)} · ` : ""}${placeText(described.place)}` : ""),
    (text) => label.replaceChildren(text),
  );
}
