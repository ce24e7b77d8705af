"""Alternatives, sight and going maps: what they cost, and whether checks that share no code with them agree."""

import itertools
import json
import random
import resource
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyproj
from scipy.spatial import cKDTree

from .bench import Bench
from .ground import Raster, line_of_sight_m, open_osm, samples_of
from .tables import ms, table, times

STREETS = ("primary", "secondary", "tertiary", "residential")
SEED = 19
SHARED_WITHIN_M = 20
OBSERVERS = 10
RANGE_M = 5000
GEOD = pyproj.Geod(ellps="WGS84")

Place = tuple[float, float]  # Longitude and latitude.


def position(place: Place) -> dict:
    return {"geodetic": {"longitudeDeg": place[0], "latitudeDeg": place[1]}}


def street_places(world: Path) -> list[Place]:
    """The middles of the segments of streets, well inside the elevation."""
    dem = Raster(world / "dem.tif")
    source = open_osm(next(world.glob("original/*.osm.*")))
    places = []
    for street in source.GetLayerByName("lines"):
        tags = street["other_tags"] or ""
        if street["highway"] in STREETS and not any(word in tags for word in ("bridge", "tunnel", "access")):
            points = np.array(street.GetGeometryRef().GetPoints())
            middles = (points[1:] + points[:-1]) / 2
            places += map(tuple, middles[dem.holds(*middles.T, margin=3)])
    return places


def trips(places: list[Place], profile: str, count: int, least_m: float, most_m: float = np.inf) -> list[dict]:
    dice = random.Random(SEED)
    pairs = (dice.sample(places, 2) for _ in itertools.count())
    apart = (pair for pair in pairs if least_m < GEOD.inv(*pair[0], *pair[1])[2] < most_m)
    return [{"start": position(a), "goal": position(b), "profile": profile} for a, b in itertools.islice(apart, count)]


def save(bench: Bench, name: str, requests: list[dict]) -> Path:
    file = bench.scratch / f"{name}.jsonl"
    file.write_text("".join(json.dumps(request) + "\n" for request in requests))
    return file


def answers(bench: Bench, flags: list[object], requests: Path) -> list[dict]:
    printed = bench.output(bench.program("../overland").resolve(), "route", *flags, "--requests", requests)
    return [json.loads(line) for line in printed.splitlines()]


def slowdowns(bench: Bench, flags: list[object], plain: Path, dearer: Path) -> list[str]:
    """The ratio of the times for two files of requests, with prepared guides and without."""

    def rival(requests: Path, *more: str) -> Callable:
        words = [*flags, "--requests", requests, "--runs", bench.runs, "--with-reply", *more]
        return lambda each: each.measure(each.program("plans/bench_plans"), *words)

    runs = bench.in_turn(rival(dearer), rival(plain), rival(dearer, "--cold"), rival(plain, "--cold"))
    return [times(slower["cpu_ms"], faster["cpu_ms"]) for slower, faster in (runs[:2], runs[2:])]


def world_flags(world: Path) -> list[object]:
    return ["--dem", world / "dem.tif", *(w for osm in world.glob("original/*.osm.*") for w in ("--features", osm))]


def places_in(world: Path) -> list[Place]:
    return street_places(world) if (world / "original").exists() else Raster(world / "dem.tif").places(2000, SEED)


def greatest_share(paths: list[dict]) -> float:
    """Of one path's length that lies near another."""
    samples = [samples_of(path, 5) for path in paths]
    points = [each.geocentric() for each in samples]
    return max(
        np.average(cKDTree(points[j]).query(points[i])[0] <= SHARED_WITHIN_M, weights=samples[i].length_m)
        for i, j in itertools.permutations(range(len(paths)), 2)
    )


def alternatives(bench: Bench) -> str:
    rows = []
    for name, profile, count in (("bayreuth", "car", 100), ("andorra", "car", 20), ("pyrenees", "foot", 20)):
        world = bench.world(name)
        plain = trips(places_in(world), profile, count, 5000, 20_000)
        files = save(bench, f"{name}-one", plain), save(bench, name, [r | {"maxAlternatives": 2} for r in plain])
        found = [answer for answer in answers(bench, world_flags(world), files[1]) if "path" in answer]
        choices = [[answer["path"], *answer["alternatives"]] for answer in found if answer.get("alternatives")]
        rows.append(
            [
                f"`{name}`, `{profile}`",
                f"{len(choices)} of {len(found)}",
                sum(len(paths) == 3 for paths in choices),
                f"{max(path['cost'] / paths[0]['cost'] - 1 for paths in choices for path in paths):+.1%}",
                f"{max(map(greatest_share, choices)):.0%}",
                *slowdowns(bench, world_flags(world), *files),
            ]
        )
    headings = ["With one or more", "With two", "Dearest", "Most shared", "Time against one plan", "Unprepared"]
    return table(["World", *headings], rows)


def lookouts(dem: Raster, paths: list[dict]) -> list[Place]:
    """For each of the first few paths, the highest of eight places 500 m from its middle."""
    places = []
    for path in paths[:OBSERVERS]:
        middle = path["points"][len(path["points"]) // 2]["geodetic"]
        ring = [GEOD.fwd(middle["longitudeDeg"], middle["latitudeDeg"], turn, 500)[:2] for turn in range(0, 360, 45)]
        places.append(ring[np.nanargmax(dem.heights(*np.transpose(ring)))])
    return places


def paths_for(bench: Bench, world: Path, requests: Path) -> list[dict]:
    return [answer["path"] for answer in answers(bench, world_flags(world), requests) if "path" in answer]


def sight(bench: Bench) -> str:
    rows = []
    movers = (("pyrenees", "foot", 1.8), ("andorra", "truck", 2.9))
    for (name, profile, height_m), cost_factor in itertools.product(movers, (1, 10)):
        world = bench.world(name)
        dem = Raster(world / "dem.tif")
        plain = trips(places_in(world), profile, 20, 5000, 20_000)
        unwatched = save(bench, f"{name}-{profile}", plain)
        observers = [
            {"position": position(place), "rangeM": RANGE_M, "costFactor": cost_factor}
            for place in lookouts(dem, paths_for(bench, world, unwatched))
        ]
        overlay = {"overlay": {"observers": observers}}
        watched = save(bench, f"{name}-{profile}-{cost_factor}", [request | overlay for request in plain])
        paths = paths_for(bench, world, watched)
        screens = next(world.glob("original/*.osm.*"), None)
        ours_m = np.array([path.get("exposedM", 0) for path in paths])
        theirs_m = np.array([line_of_sight_m(dem, screens, path, observers, height_m) for path in paths])
        long = theirs_m >= 500
        rows.append(
            [
                f"`{name}`, `{profile}`, factor {cost_factor}",
                f"{ours_m.sum() / 1000:.1f} km",
                f"{ours_m.sum() / theirs_m.sum() - 1:+.1%}",
                f"{np.abs(ours_m[long] / theirs_m[long] - 1).max():.1%} of {long.sum()}" if long.any() else "",
                f"{np.abs(ours_m - theirs_m)[~long].max():.0f} m" if not long.all() else "",
                *slowdowns(bench, world_flags(world), unwatched, watched),
            ]
        )
    headings = ["In view", "Against lines of sight", "Worst path with 500 m in view", "Worst of the rest"]
    return table(["World", *headings, "Time against no observers", "Unprepared"], rows)


def processor_ms(bench: Bench, *words: object) -> float:
    """Of a whole run of the program."""
    program = bench.program("../overland").resolve()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    bench.output(program, *words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def going(bench: Bench) -> str:
    world = bench.world("pyrenees")
    flags = [*world_flags(world), "--threads", 1]
    places = places_in(world)
    classes, speed, field = (bench.scratch / f"{name}.tif" for name in ("classes", "speed", "field"))
    rows = []
    for profile, conditions in (("foot", ""), ("foot", "snow"), ("tracked", ""), ("offroad", "wet")):
        mover = ["--profile", profile, *(["--conditions", conditions] if conditions else [])]
        requests = [trip | {"conditions": conditions} for trip in trips(places, profile, 40, 500, 3000)]
        paths = paths_for(bench, world, save(bench, "going", requests))
        goal = max(paths, key=lambda path: path["lengthM"])["points"][-1]["geodetic"]
        rivals = (
            ["going", *flags, *mover, "--classes", classes, "--speed", speed],
            ["field", *flags, *mover, "--to", f"{goal['latitudeDeg']},{goal['longitudeDeg']}", "-o", field],
        )
        best_ms = np.min([[processor_ms(bench, *words) for words in rivals] for _ in range(bench.rounds)], axis=0)
        mapped = Raster(classes)
        samples = [samples_of(path, 1) for path in paths]
        no_go_m = sum(each.length_m[mapped.cells(each.longitude, each.latitude) == 3].sum() for each in samples)
        rows.append(
            [
                f"`{profile}` {conditions}".strip(),
                *map(ms, best_ms),
                f"{np.isfinite(Raster(field).values).sum() / np.isfinite(mapped.values).sum():.0%}",
                f"{(mapped.values == 3).sum() / np.isfinite(mapped.values).sum():.1%}",
                f"{len(paths)}, {sum(path['lengthM'] for path in paths) / 1000:,.0f} km",
                f"{no_go_m:.0f} m",
            ]
        )
    headings = ["Going map", "Field", "Which reaches", "No-go cells", "Routes", "Of which in no-go"]
    return table(["Profile", *headings], rows)
