"""Street-to-street trips by car and truck, against Valhalla."""

import itertools
import json
import random
import shutil
import sys
from pathlib import Path

import numpy as np
from osgeo import gdal

from .bench import BUILD, ROOT, Bench, Run
from .tables import ms, table, times

PACKAGE = "@valhallajs/valhallajs"
VERSION = "3.9.2"
STREETS = ("primary", "secondary", "tertiary", "residential")
TRIPS = 100


def install_valhalla(bench: Bench) -> Path:
    """Debian has no Valhalla, so it comes from its makers' npm package."""
    home = BUILD / "valhalla"
    if not (home / "node_modules" / PACKAGE).exists():
        if shutil.which("npm") is None:
            bench.output(ROOT / "scripts/install-packages", ROOT / "scripts/packages-npm.txt")
        bench.output("npm", "install", "--prefix", home, "--no-audit", "--ignore-scripts", f"{PACKAGE}@{VERSION}")
    return home / "node_modules" / PACKAGE


def build_tiles(bench: Bench, package: Path, osm: Path, folder: Path) -> Path:
    """Returns Valhalla's configuration file."""
    pbf, config = folder / "sorted.osm.pbf", folder / "valhalla.json"
    bench.output("osmium", "sort", osm, "-o", pbf)
    flags = ["--mjolnir-tile-dir", folder / "tiles", "--mjolnir-tile-extract", folder / "none.tar"]
    settings = json.loads(bench.output(sys.executable, package / "valhalla_build_config", *flags))
    settings["logging"] = {"type": ""}
    settings["mjolnir"]["concurrency"] = 1
    config.write_text(json.dumps(settings))
    bench.output(package / "linux/x64/valhalla_build_tiles", "-c", config, pbf)
    return config


def write_trips(dem: Path, folder: Path, profile: str) -> Path:
    """Between the middles of random segments of streets, well inside the elevation."""
    corners = np.array(gdal.Info(str(dem), format="json")["wgs84Extent"]["coordinates"][0])
    least, most = corners.min(axis=0) + 0.002, corners.max(axis=0) - 0.002
    source = gdal.OpenEx(str(folder / "sorted.osm.pbf"))
    ends = []
    for street in source.GetLayerByName("lines"):
        tags = street["other_tags"] or ""
        if street["highway"] in STREETS and not any(word in tags for word in ("bridge", "tunnel", "access")):
            points = np.array(street.GetGeometryRef().GetPoints())
            middles = (points[1:] + points[:-1]) / 2
            ends += list(middles[((middles > least) & (middles < most)).all(axis=1)])
    dice = random.Random(2)
    with open(folder / "trips.jsonl", "w", encoding="utf-8") as trips:
        for _ in range(TRIPS):
            start, goal = ({"geodetic": {"longitudeDeg": x, "latitudeDeg": y}} for x, y in dice.sample(ends, 2))
            print(json.dumps({"start": start, "goal": goal, "profile": profile}), file=trips)
    return folder / "trips.jsonl"


def compare(bench: Bench, package: Path, world: str, profile: str) -> list[Run]:
    folder = bench.scratch / f"streets-{world}-{profile}"
    folder.mkdir()
    dem, osm = bench.world(world) / "dem.tif", next((bench.world(world) / "original").glob("*.osm.*"))
    config = build_tiles(bench, package, osm, folder)
    trips = write_trips(dem, folder, profile)
    files = ["--dem", dem, "--features", osm, "--requests", trips, "--runs", 1, "--with-reply"]
    return bench.in_turn(
        lambda each: each.measure(each.program("plans/bench_plans"), *files),
        lambda each: each.measure("node", ROOT / "bench/peers/valhalla.js", package, config, trips, 1),
        lambda each: each.measure(each.program("plans/bench_plans"), *files, "--cold"),
    )


def against_valhalla(bench: Bench) -> str:
    package = install_valhalla(bench)
    rows = []
    for world, profile in itertools.product(("andorra", "bayreuth"), ("car", "truck")):
        ours, theirs, cold = compare(bench, package, world, profile)
        both = ours.found & theirs.found
        alike = np.abs(ours["length_m"][both] / theirs["length_m"][both] - 1) <= 0.05
        rows.append(
            [
                f"`{world}`, `{profile}`",
                *(ms(np.median(run["cpu_ms"])) for run in (ours, theirs)),
                *(times(run["cpu_ms"][both], theirs["cpu_ms"][both]) for run in (ours, cold)),
                f"{ours.found.sum()} and {theirs.found.sum()} of {TRIPS}",
                f"{alike.sum()} of {both.sum()}",
            ]
        )
    headings = ["Overland, median", "Valhalla, median", "Time against Valhalla", "Unprepared"]
    return table(["World", *headings, "Found by each", "Within 5% in length"], rows)
