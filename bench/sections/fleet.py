"""Fields: one search that serves every entity bound for the same place."""

import sys

import numpy as np
import pyproj
from osgeo import gdal

from . import mountains
from .bench import ROOT, Bench
from .tables import figure, ms, table, times

FLEET = ROOT / "bench" / "fleet"
CHANGES = 21
CROWD = 5000
MIDDLE_CELL = (15, -15)  # Of `pyrenees`, in its own metres.


def percent_from_r_walk(bench: Bench) -> np.ndarray:
    """How far `overland field` is from r.walk's raster, at each cell over ten minutes from the start."""
    dem = bench.world("pyrenees") / "dem.tif"
    theirs = gdal.Open(str(bench.scratch / "r_walk.tif"))
    longitude, latitude = pyproj.Proj(gdal.Open(str(dem)).GetProjection())(*MIDDLE_CELL, inverse=True)
    flags = ["--dem", dem, "--profiles", FLEET / "langmuir.toml", "--profile", "langmuir", "--node-spacing-m", 30]
    ours = bench.scratch / "field.tif"
    bench.output(
        bench.program("../overland").resolve(), "field", *flags, "--from", f"{latitude},{longitude}", "-o", ours
    )
    warped = gdal.Translate("", str(dem), format="MEM", outputType=gdal.GDT_Float32, noData=np.nan)
    warped.GetRasterBand(1).Fill(np.nan)
    gdal.Warp(warped, str(ours))
    ours_s, theirs_s = warped.ReadAsArray(), theirs.ReadAsArray()
    compared = np.isfinite(ours_s) & (theirs_s > 600)
    if compared.mean() < 0.99:
        sys.exit(f"{ours}: covers only {compared.mean():.1%} of the world")
    return 100 * np.abs(ours_s[compared] / theirs_s[compared] - 1)


def whole_and_repaired(bench: Bench) -> str:
    program = bench.program("fleet/bench_fields")
    world = bench.world("pyrenees")
    runs = {
        "`pyrenees`, walking": bench.measure(program, world, FLEET / "langmuir.toml", 30, CHANGES),
        "`bayreuth`, `offroad`": bench.measure(program, bench.world("bayreuth"), "offroad", 0, CHANGES),
    }
    rows = [
        [
            name,
            f"{run['nodes'][0]:,.0f}",
            figure(run["bytes"][0] / run["nodes"][0]),
            *(ms(np.median(run[column][1:])) for column in ("fresh_ms", "repair_ms")),
            f"{figure(np.median(run['fresh_ms'][1:] / run['repair_ms'][1:]))}×",
        ]
        for name, run in runs.items()
    ]
    heights, columns, cell_m = mountains.raw_grid(bench)
    middle = f"{columns // 2} {columns // 2}\n"
    peer = [sys.executable, mountains.PEERS / "mcp_geometric.py", heights, columns, cell_m]
    first, mcp = bench.in_turn(
        lambda each: each.measure(program, world, FLEET / "langmuir.toml", 30, 0),
        lambda each: each.measure(*peer, stdin=middle),
    )
    start = ",".join(map(str, MIDDLE_CELL))
    r_walk = [sys.executable, FLEET / "r_walk_field.py", world / "dem.tif", start, bench.scratch / "r_walk.tif"]
    r_walk_ms = np.array([float(bench.output(*mountains.grass_session(bench), *r_walk))])
    percent = percent_from_r_walk(bench)
    first_ms = first["fresh_ms"]
    return (
        f"{table(['Field', 'Nodes', 'Bytes a node', 'Fresh', 'Repaired', 'Faster by'], rows)}\n\n"
        f"The process's first field on `pyrenees` takes {ms(first_ms[0])}. `MCP_Geometric` takes "
        f"{times(mcp['cpu_ms'], first_ms)} as long, and `r.walk` {times(r_walk_ms, first_ms)}. "
        f"Its costs differ from `r.walk`'s by {percent.mean():.2f}% on average, and {percent.max():.2f}% at most."
    )


def crowd(bench: Bench) -> str:
    run = bench.measure(bench.program("fleet/bench_crowd"), bench.world("bayreuth"), "offroad", CROWD)
    rows = [
        [name, f"{row['found']:,.0f} of {CROWD:,}", ms(row["cpu_ms"]), times(run["cpu_ms"][0], row["cpu_ms"])]
        for name, row in zip(("A `MakePath` call each", "`FollowField`", "`FollowField`, steering only"), run.rows)
    ]
    return table(["By", "Found", "Client and server", "Faster by"], rows)


def units(bench: Bench) -> str:
    program, world = bench.program("fleet/bench_units"), bench.world("bayreuth")
    column = bench.measure(program, world, "column")
    names = ("One `MakePath`", "A column of 10", "A column of 100")
    rows = [
        [name, f"{row['points']:,.0f}", ms(row["cpu_ms"]), times(row["cpu_ms"], column["cpu_ms"][0])]
        for name, row in zip(names, column.rows)
    ]
    many = bench.measure(program, world, "many")
    return (
        table([f"Trucks over {column['length_m'][0] / 1000:.1f} km", "Points", "Client and server", "Ratio"], rows)
        + f"\n\nOf fifty units of twenty in one call, {many['found'][0]:.0f} get a route. That takes"
        f" {ms(many['cpu_ms'][0])}, and the process peaks at {many.peak_mb:,.0f} MB."
    )
