"""Walking across the Pyrenees: one elevation grid and no features, which every raster planner can do."""

import json
import sys
from pathlib import Path

import numpy as np
import pyproj
from osgeo import gdal

from .bench import ROOT, Bench, Run
from .tables import TIMING_HEADINGS, excess, figure, table, times, timing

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


def by_default(bench: Bench, *flags: str) -> Run:
    return as_asked(bench, "--default-search", *flags)


def published(bench: Bench, name: str) -> np.ndarray:
    return np.genfromtxt(bench.world("pyrenees") / name, delimiter=",", names=True)["seconds"]


def against_peers(bench: Bench) -> str:
    usual, cold, fast, given, graph = bench.in_turn(
        by_default,
        lambda each: by_default(each, "--cold"),
        lambda each: by_default(each, "--fast"),
        north_aligned,
        boost,
    )
    runs = {
        "Overland": usual,
        "Overland, unprepared": cold,
        "Overland, no vector instructions": by_default(bench, "--portable"),
        "Overland, fast": fast,
        "Overland, on the peers' grid": given,
        "Boost.Graph `astar_search`": graph,
        "scikit-image `MCP_Geometric`": scikit_image(bench),
        "GRASS `r.walk`": grass(bench),
    }
    best = published(bench, "near_optimum.csv")
    rows = [
        [name, *timing(run), times(graph["cpu_ms"], run["cpu_ms"]), *excess(run["cost"], best)]
        for name, run in runs.items()
    ]
    headings = ["Planner", *TIMING_HEADINGS, "Speed against Boost.Graph", "Route cost, mean", "Worst"]
    error = np.abs(given["search_cost"] / published(bench, "r_walk.csv") - 1).max()
    return (
        f"{table(headings, rows)}\n\n"
        f"On the peers' grid, Overland's `search_cost` is within {error:.2%} of `r_walk.csv` on each of the "
        f"{len(best)} requests. The prepared guide takes {figure(usual.prepared_mb)} MB."
    )
