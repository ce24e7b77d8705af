import { Answer } from "./answer.js";
import { Basemap } from "./basemap.js";
import { showClosures } from "./closures.js";
import { make } from "./dom.js";
import { showLayers } from "./layers.js";
import { showMessage } from "./message.js";
import { showObservers } from "./observers.js";
import { proposeJourney, resolveStops } from "./places.js";
import { keepPlanning } from "./planning.js";
import { describeUnderPointer } from "./pointer.js";
import { showReach } from "./reach.js";
import { connect, report } from "./server.js";
import { offerSettings } from "./settings.js";
import { offerSharing } from "./sharing.js";
import { state } from "./state.js";
import { showStops } from "./stops.js";
import { offerTools } from "./tools.js";
import { Viewport } from "./viewport.js";

async function start() {
  await connect();
  if (!state.start && !state.goal && state.view.length === 0) await proposeJourney().catch(report);
  resolveStops();
  const viewport = new Viewport();
  const basemap = new Basemap(viewport.map);
  const answer = new Answer(viewport);
  offerSettings();
  offerTools(basemap, answer);
  offerSharing(answer);
  showStops(viewport.map);
  showClosures(basemap);
  showObservers(viewport.map);
  describeUnderPointer(basemap);
  keepPlanning(answer);
  showLayers(viewport.map);
  showReach(viewport.map);
}

start().catch((error) =>
  showMessage("Could not open the world", [`${error.message} `, make("a", { href: "." }, "Start afresh")], true),
);
