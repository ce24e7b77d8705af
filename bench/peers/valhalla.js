// Routes Overland's requests with Valhalla, in process, and prints a CSV row for each.
//
//   node valhalla.js PACKAGE_FOLDER CONFIG REQUESTS RUNS
"use strict";

const fs = require("node:fs");

const [folder, config, requests, runs] = process.argv.slice(2);

function processorMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function lengthM(actor, request) {
  const locations = [request.start, request.goal].map(({ geodetic }) => ({
    lat: geodetic.latitudeDeg,
    lon: geodetic.longitudeDeg,
  }));
  try {
    const costing = request.profile === "truck" ? "truck" : "auto";
    const reply = await actor.route({ locations, costing, directions_type: "none" });
    return 1000 * reply.trip.summary.length;
  } catch {
    return 0; // No route.
  }
}

async function main() {
  const began = processorMs();
  const actor = await require(folder).Actor.fromConfigFile(config);
  console.log(`# prepare_ms ${processorMs() - began}\nfound,length_m,cpu_ms`);
  for (const line of fs.readFileSync(requests, "utf8").trim().split("\n")) {
    let length = 0;
    let best = Infinity;
    for (let run = 0; run < Number(runs); run++) {
      const start = processorMs();
      length = await lengthM(actor, JSON.parse(line));
      best = Math.min(best, processorMs() - start);
    }
    console.log(`${Number(length > 0)},${length},${best}`);
  }
}

main();
