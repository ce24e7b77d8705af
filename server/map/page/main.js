import { Answer, showMessage } from "./answer.js";
import { call, send } from "./api.js";
import { Basemap } from "./basemap.js";
import { showClosures } from "./closures.js";
import { make } from "./dom.js";
import { showBarredGround, showReach } from "./insights.js";
import { Planning } from "./planning.js";
import { offerSettings } from "./settings.js";
import { offerSharing } from "./sharing.js";
import { state, update } from "./state.js";
import { showStops } from "./stops.js";
import { offerTools } from "./tools.js";

/**
 * So that a first visit opens on a route.
 * @param {World} world
 */
async function proposeJourney({ name, extent: { westDeg = 0, eastDeg = 0 } }) {
  /** @type {Place[]} */
  const ends = await (await send(`map/journey?${new URLSearchParams({ world: name })}`)).json();
  for (const end of ends) end[1] += eastDeg < westDeg && end[1] < 0 ? 360 : 0;
  update({ start: ends[0], goal: ends[1] });
}

async function start() {
  /** @type {World} */
  const world = await call("GetWorld", { world: state.world });
  if (!state.start && !state.goal && state.view.length === 0) await proposeJourney(world);
  const basemap = new Basemap(world);
  const answer = new Answer(basemap);
  offerSettings(world);
  offerTools(basemap);
  offerSharing(answer);
  showStops(basemap.map);
  showClosures(basemap);
  new Planning(answer);
  showBarredGround(basemap);
  showReach(basemap);
}

start().catch((error) =>
  showMessage("Could not open the world", [`${error.message} `, make("a", { href: "." }, "Start afresh")], true),
);
