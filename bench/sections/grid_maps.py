"""The Moving AI maps, whose shortest paths are published, as flat worlds with barriers."""

from pathlib import Path

import numpy as np
from osgeo import gdal, ogr

from . import made_world
from .bench import Bench, Run
from .tables import TIMING_HEADINGS, excess, ms, table, timing

CELL_M = 10
SAMPLE = 40  # Scenarios of each map, evenly from its shortest to its longest.
# The search rounds each of thousands of steps up. One diagonal step more than a straight one is 4.14 m.
TOLERANCE_M = 4
# Any clearance at all forbids cutting a corner, as the published lengths do.
WALKER = {
    "profile": "foot",
    "metric": "distance",
    "mobility": {"clearanceM": 0.5, "turningRadiusM": 0, "crossCountryPenalty": 0},
}
ON_CELL_CENTRES = {"nodeSpacingM": CELL_M, "gridBearingDeg": 0, "snapRadiusM": 0}


class GridMap:
    """A trip is the start's column and row, the goal's, and the published length, all in cells."""

    def __init__(self, bench: Bench, name: str) -> None:
        self.bench = bench
        self.file = bench.data / "movingai" / f"{name}.map"
        self.folder = bench.scratch / name
        rows = self.file.read_text().split("map\n", 1)[1].split()
        self.is_open = np.isin(np.array([list(row) for row in rows]), [".", "G"])
        if not self.folder.exists():
            self.write_world()

    def write_world(self) -> None:
        self.folder.mkdir()
        fenced = ~np.pad(self.is_open, 3)
        gdal.Translate(str(self.folder / "dem.tif"), made_world.centred_raster(np.zeros(fenced.shape), CELL_M))
        raster = made_world.centred_raster(fenced, CELL_M)
        features = made_world.new_features(self.folder)
        barriers = features.CreateLayer("barriers", made_world.CRS, ogr.wkbPolygon)
        gdal.Polygonize(
            srcBand=raster.GetRasterBand(1), maskBand=raster.GetRasterBand(1), outLayer=barriers, iPixValField=-1
        )
        features.CommitTransaction()

    def scenarios(self, every_one: bool = False) -> np.ndarray:
        trips = np.loadtxt(f"{self.file}.scen", skiprows=1, usecols=range(4, 9)) + [0.5, 0.5, 0.5, 0.5, 0]
        return trips if every_one else trips[np.linspace(0, len(trips) - 1, SAMPLE).astype(int)]

    def plans(self, label: str, trips: np.ndarray, search: dict[str, object], runs: int | None = None) -> Run:
        middle = np.tile(self.is_open.shape[::-1], 2) / 2
        trips_m = (trips[:, :4] - middle) * CELL_M * [1, -1, 1, -1]
        requests = made_world.write_requests(self.folder / f"{label}.jsonl", trips_m, search=search, **WALKER)
        return self.bench.plans(self.folder, requests=requests, runs=runs)

    def detour(self, trips: np.ndarray) -> Run:
        cells = self.folder / "cells"
        self.is_open.tofile(cells)
        program = [self.bench.program("peers/peer_detour"), cells, self.is_open.shape[1], CELL_M, self.bench.runs]
        return self.bench.measure(*program, stdin="".join(" ".join(map(str, trip[:4])) + "\n" for trip in trips))


def published_lengths(bench: Bench) -> str:
    rows = []
    for file in sorted(Path(bench.data, "movingai").glob("*.map")):
        grid = GridMap(bench, file.stem)
        trips = grid.scenarios(bench.all_scenarios)
        run = grid.plans("published", trips, ON_CELL_CENTRES, runs=1)
        error_m = np.abs(run["search_cost"] - CELL_M * trips[:, 4])
        right = run.found & (error_m < TOLERANCE_M)
        counts = [f"{count:,}" for count in (len(grid.scenarios(every_one=True)), len(trips), right.sum())]
        rows.append([f"`{file.stem}`", *counts, f"{error_m.max():.2f} m", ms(np.median(run["cpu_ms"]))])
    return table(["Map", "Scenarios", "Run", "Right", "Greatest difference", "Median"], rows)


def against_detour(bench: Bench) -> str:
    rows = []
    for name in ("Berlin_0_256", "Boston_0_512", "Milan_1_1024"):
        grid = GridMap(bench, name)
        true_lengths = grid.file.with_suffix(".euclidean.csv")
        if true_lengths.exists():
            # These trips run between the corners of cells, and the grid is left to turn towards the goal.
            trips = np.loadtxt(true_lengths, delimiter=",", skiprows=1)
            search = {"nodeSpacingM": CELL_M / 2, "snapRadiusM": 0}
        else:
            trips, search = grid.scenarios(), ON_CELL_CENTRES
        runs = {
            "Overland, exact": grid.plans("exact", trips, search, runs=1),
            "Overland, fast": grid.plans("fast", trips, {**search, "fast": True}, runs=1),
            "Detour": grid.detour(trips),
        }
        for planner, run in runs.items():
            lengths = excess(run["length_m"][run.found], CELL_M * trips[run.found, 4])
            rows.append([f"`{name}`: {planner}", *timing(run), f"{run.found.sum()} of {len(trips)}", *lengths])
    return table(["Map and planner", *TIMING_HEADINGS, "Found", "Length, mean", "Worst"], rows)
