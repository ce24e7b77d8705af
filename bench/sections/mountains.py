"""Walking across the Pyrenees: one elevation grid and no features, which every raster planner can do."""

import json
import sys
from pathlib import Path

import numpy as np
import pyproj
from osgeo import gdal

from .bench import ROOT, Bench, Run
from .tables import TIMING_HEADINGS, excess, figure, ms, table, times, timing

PEERS = ROOT / "bench" / "peers"
gdal.UseExceptions()


def trips(bench: Bench) -> str:
    """A line for each request: the start's column and row, then the goal's."""
    dem = gdal.Open(str(bench.world("pyrenees") / "dem.tif"))
    project = pyproj.Proj(dem.GetProjection())
    to_cell = gdal.InvGeoTransform(dem.GetGeoTransform())
    lines = []
    for line in (bench.world("pyrenees") / "requests.jsonl").read_text().splitlines():
        ends = [json.loads(line)[end]["geodetic"] for end in ("start", "goal")]
        cells = [gdal.ApplyGeoTransform(to_cell, *project(e["longitudeDeg"], e["latitudeDeg"])) for e in ends]
        lines.append(" ".join(str(int(index)) for cell in cells for index in cell))
    return "\n".join(lines) + "\n"


def raw_grid(bench: Bench) -> tuple[Path, int, float]:
    """The heights as bare floats, their columns and their cell size: a peer need not load GDAL."""
    dem = gdal.Open(str(bench.world("pyrenees") / "dem.tif"))
    dem.ReadAsArray().astype(np.float32).tofile(bench.scratch / "heights")
    return bench.scratch / "heights", dem.RasterXSize, dem.GetGeoTransform()[1]


def boost(bench: Bench) -> Run:
    return bench.measure(bench.program("peers/peer_boost_astar"), *raw_grid(bench), bench.runs, stdin=trips(bench))


def grass_session(bench: Bench) -> list[object]:
    """Put before a command, runs it in a GRASS location that leaves nothing behind."""
    return ["env", f"HOME={bench.scratch}", "grass", "--tmp-location", bench.world("pyrenees") / "dem.tif", "--exec"]


def grass(bench: Bench) -> Run:
    dem = bench.world("pyrenees") / "dem.tif"
    return bench.measure(*grass_session(bench), sys.executable, PEERS / "r_walk.py", dem, stdin=trips(bench))


def scikit_image(bench: Bench) -> Run:
    return bench.measure(sys.executable, PEERS / "mcp_geometric.py", *raw_grid(bench), stdin=trips(bench))


def as_asked(bench: Bench, *flags: str) -> Run:
    return bench.plans(bench.world("pyrenees"), *flags)


def north_aligned(bench: Bench, *flags: str) -> Run:
    """Overland on the grid that the peers search."""
    return as_asked(bench, "--grid-bearing", "0", *flags)


def against_peers(bench: Bench) -> str:
    published = np.genfromtxt(bench.world("pyrenees") / "r_walk.csv", delimiter=",", names=True)["seconds"]
    exact, turned, fast, graph = bench.in_turn(north_aligned, as_asked, lambda each: as_asked(each, "--fast"), boost)
    runs = {
        "Overland, exact": exact,
        "Overland, exact, no vector instructions": north_aligned(bench, "--portable"),
        "Overland, exact, grid turned to the goal": turned,
        "Overland, fast, grid turned to the goal": fast,
        "Boost.Graph `astar_search`": graph,
        "scikit-image `MCP_Geometric`": scikit_image(bench),
        "GRASS `r.walk`": grass(bench),
    }
    rows = [
        [name, *timing(run), times(run["cpu_ms"], exact["cpu_ms"]), *excess(run["cost"], published)]
        for name, run in runs.items()
    ]
    headings = ["Planner", *TIMING_HEADINGS, "Time against exact", "Route cost, mean", "Worst"]
    return (
        f"{table(headings, rows)}\n\n"
        f"Overland's `search_cost` is within {100 * np.abs(exact['search_cost'] / published - 1).max():.2f}% of "
        f"`r_walk.csv` on each of the {len(published)} requests.\n"
        f"Boost.Graph takes {times(graph['cpu_ms'], fast['cpu_ms'])} as long as a fast "
        f"plan. The first plan after loading also reads the elevation, and takes {ms(exact['first_ms'][0])} against "
        f"its best of {ms(exact['cpu_ms'][0])}."
    )


def finishing_share(bench: Bench) -> str:
    rows = []
    for name in ("pyrenees", "andorra"):
        run = bench.plans(bench.world(name))
        long = run.rows[(run["length_m"] > 15_000) & (run["expanded"] > 20_000)]
        shares = [long["finish_ms"].sum() / long["cpu_ms"].sum(), (long["finish_ms"] / long["cpu_ms"]).max()]
        rows.append([f"`{name}`", len(long), ms(np.median(long["cpu_ms"])), *(f"{share:.0%}" for share in shares)])
    return table(["World", "Long plans", "Median", "Finishing, of all their time", "Greatest share"], rows)


def against_finer_grid(bench: Bench) -> str:
    world = bench.world("pyrenees")
    usual = bench.plans(world)
    finer = bench.plans(world, "--node-spacing", usual["spacing_m"][0] / 4, runs=1)
    rows = [
        [f"{figure(run['spacing_m'][0])} m, {name}", *excess(run[column], finer["search_cost"]),
         *excess(run[column], finer["cost"])]
        for run, name, column in ((usual, "before finishing", "search_cost"), (usual, "finished", "cost"))
    ]  # fmt: skip
    return table(["Cost at", "Against the finer search, mean", "Worst", "Against it finished, mean", "Worst"], rows)
