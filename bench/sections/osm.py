"""Loading OpenStreetMap files: against another build of Overland, and at ten times the size."""

import math
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from osgeo import gdal

from . import made_world
from .bench import Bench
from .tables import table

BLOCK_M = 200
# The second has ten times the area of the first.
BLOCKS_ACROSS = (60, 190)
REAL_FILES = ("andorra.osm.pbf", "north-bayreuth.osm.gz", "portland-central-filtered.osm.pbf")


class Town:
    """A grid of streets on a coast, with houses, woods, bollards, turn restrictions and lakes that lack a member."""

    def __init__(self, across: int) -> None:
        self.half_m = across * BLOCK_M / 2
        self.dice = random.Random(1)
        self.ids = count(1)
        self.nodes: list[str] = []
        self.ways: list[str] = []
        self.relations: list[str] = []
        corners = {(c, r): self.node(c, r) for c in range(across + 1) for r in range(across + 1)}
        shore = [self.node(step / 10, -0.3) for step in range(10 * across + 1)]
        for first in range(0, len(shore) - 1, 50):
            self.way(shore[first:][:51], "natural=coastline")
        for c in range(across):
            for r in range(across):
                self.add_block(c, r, corners)

    def node(self, column: float, row: float, tags: str = "") -> int:
        x, y = (BLOCK_M * value - self.half_m + self.dice.uniform(-2, 2) for value in (column, row))
        longitude, latitude = made_world.PROJECTION(x, y, inverse=True)
        self.nodes.append(f"n{(number := next(self.ids))} T{tags} x{longitude:.7f} y{latitude:.7f}")
        return number

    def way(self, nodes: list[int], tags: str = "") -> int:
        self.ways.append(f"w{(number := next(self.ids))} T{tags} N{','.join(f'n{node}' for node in nodes)}")
        return number

    def ring(self, column: float, row: float, radius: float, corners: int) -> list[int]:
        angles = (2 * math.pi * i / corners for i in range(corners))
        nodes = [self.node(column + radius * math.cos(a), row + radius * math.sin(a)) for a in angles]
        return [*nodes, nodes[0]]

    def add_block(self, c: int, r: int, corners: dict[tuple[int, int], int]) -> None:
        middle = self.node(c + 0.5, r, "barrier=bollard" if self.dice.random() < 0.05 else "")
        east = self.way([corners[c, r], middle, corners[c + 1, r]], "highway=residential")
        north = self.way([corners[c, r], self.node(c, r + 0.5), corners[c, r + 1]], "highway=residential")
        for house in range(4):
            self.way(self.ring(c + 0.2 + 0.2 * house, r + 0.15, 0.05, 4), "building=yes")
        outline, luck = self.ring(c + 0.5, r + 0.6, 0.3, 16), self.dice.random()
        if luck < 0.1:
            members = f"w{self.way(outline[:9])}@outer,w{self.way(outline[8:14])}@outer,w{next(self.ids)}@outer"
            self.relations.append(f"r{next(self.ids)} Ttype=multipolygon,natural=water M{members}")
        else:
            self.way(outline, "landuse=forest")
        if luck > 0.95:
            members = f"w{east}@from,n{corners[c, r]}@via,w{north}@to"
            self.relations.append(f"r{next(self.ids)} Ttype=restriction,restriction=no_right_turn M{members}")


def write_town(bench: Bench, across: int) -> tuple[Path, Path]:
    """Returns its elevation and its extract."""
    town = Town(across)
    text, extract, dem = (bench.scratch / f"town{across}.{ending}" for ending in ("opl", "osm.pbf", "tif"))
    text.write_text("\n".join([*town.nodes, *town.ways, *town.relations, ""]))
    west, south = made_world.PROJECTION(-town.half_m, -town.half_m - BLOCK_M, inverse=True)
    east, north = made_world.PROJECTION(town.half_m, town.half_m, inverse=True)
    bench.output("osmium", "extract", "--set-bounds", f"--bbox={west},{south},{east},{north}", text, "-o", extract)
    ground = made_world.centred_raster(np.full((across + 10, across + 10), 20), BLOCK_M)
    gdal.GetDriverByName("GTiff").CreateCopy(str(dem), ground)
    return dem, extract


def extracts(bench: Bench) -> Iterator[tuple[str, Path, Path]]:
    for name in REAL_FILES:
        for file in bench.data.glob(f"worlds/*/original/{name}"):
            yield f"`{file.parents[1].name}`", file.parents[1] / "dem.tif", file
    for across in BLOCKS_ACROSS:
        yield f"A town of {across**2:,} blocks", *write_town(bench, across)


def inspect(bench: Bench, program: Path, *flags: object) -> np.ndarray:
    """Processor milliseconds and peak megabytes."""
    usage = bench.scratch / "usage"
    bench.output("/usr/bin/time", "-f", "%U %S %M", "-o", usage, program, "inspect", *flags)
    user_s, system_s, peak_kb = map(float, usage.read_text().split())
    return np.array([1000 * (user_s + system_s), peak_kb / 1024])


def load_costs(bench: Bench, programs: list[Path], dem: Path, extract: Path) -> np.ndarray:
    """A row for each program: what the extract adds to its time and memory, at the best of each."""
    flag_sets = (["--dem", dem], ["--dem", dem, "--features", extract])
    rounds = [[[inspect(bench, p, *flags) for p in programs] for flags in flag_sets] for _ in range(bench.rounds)]
    bare, whole = np.min(rounds, axis=0)
    return whole - bare


def loading(bench: Bench) -> str:
    programs = [bench.program("../overland"), *filter(None, [bench.baseline])]
    costs = {label: load_costs(bench, programs, dem, extract) for label, dem, extract in extracts(bench)}
    rows = []
    for label, (ours, *others) in costs.items():
        ratios = [f"{ratio:.2f}×" for theirs in others for ratio in ours / theirs]
        rows.append([label, f"{ours[0]:,.0f} ms", f"{ours[1]:,.0f} MB", *ratios])
    *_, small, large = costs.values()
    growth = large[0] / small[0]
    headings = ["Extract", "Time", "Memory", "Time, to the baseline's", "Memory, to the baseline's"][: len(rows[0])]
    summary = f"Ten times the town takes {growth[0]:.1f}× the time and {growth[1]:.1f}× the memory."
    return f"{table(headings, rows)}\n\n{summary}"
