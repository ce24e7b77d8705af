"""Fast plans of 25 km and of 250 km across a generated country."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr

from . import made_world
from .bench import Bench
from .tables import ms, table, times

SIDE_M = 300_000
CELL_M = 30
TOWNS_APART_M = 5_000
TYPICAL_SLOPE = 0.1
TRIPS = 4


def write_hills(file: Path, random: np.random.Generator) -> None:
    """Noise whose waves are higher the longer they are, from 300 m to about 30 km."""
    side = 2048
    per_m = np.hypot(*np.meshgrid(np.fft.rfftfreq(side, SIDE_M / side), np.fft.fftfreq(side, SIDE_M / side)))
    heights = np.fft.irfft2(np.fft.rfft2(random.normal(size=(side, side))) / np.hypot(per_m, 1 / 30_000) ** 2)
    heights *= TYPICAL_SLOPE / np.hypot(*np.gradient(heights, SIDE_M / side)).mean()
    coarse = made_world.centred_raster(heights - heights.min(), SIDE_M / side)
    gdal.Translate(str(file), coarse, xRes=CELL_M, yRes=CELL_M, resampleAlg="cubic", creationOptions=["TILED=YES"])


def roads(random: np.random.Generator) -> Iterator[tuple[str, np.ndarray]]:
    """Winding roads between neighbouring towns. Main roads run right across; a third of the others are missing."""
    along = np.arange(TOWNS_APART_M / 2, SIDE_M, TOWNS_APART_M) - SIDE_M / 2
    towns = along + 1j * along[:, np.newaxis]
    towns += TOWNS_APART_M * (random.uniform(-0.3, 0.3, towns.shape) + 1j * random.uniform(-0.3, 0.3, towns.shape))
    fractions = np.linspace(0, 1, 33)
    for number, row in [*enumerate(towns), *enumerate(towns.T)]:
        main = (
            "trunk" if number % 20 == 10 else "primary" if number % 10 == 5 else "secondary" if number % 3 == 0 else ""
        )
        for start, end in zip(row, row[1:]):
            if main or random.random() < 2 / 3:
                bends = sum(random.normal(0, 0.05 / k) * np.sin(k * np.pi * fractions) for k in range(1, 7))
                points = start + (end - start) * (fractions + 1j * bends)
                points[-1] = end
                yield main or random.choice(["tertiary", "unclassified", "track"]), points


def write_roads(folder: Path, random: np.random.Generator) -> float:
    """Returns their length in metres."""
    features = made_world.new_features(folder)
    layer = features.CreateLayer("roads", made_world.CRS, ogr.wkbLineString)
    layer.CreateField(ogr.FieldDefn("highway"))
    length_m = 0.0
    for road_class, points in roads(random):
        road = ogr.Feature(layer.GetLayerDefn())
        road["highway"] = str(road_class)
        road.SetGeometry(ogr.CreateGeometryFromWkt(f"LINESTRING({','.join(f'{p.real} {p.imag}' for p in points)})"))
        layer.CreateFeature(road)
        length_m += np.abs(np.diff(points)).sum()
    features.CommitTransaction()
    return length_m


def trips_m(length_m: float, count: int) -> np.ndarray:
    """At evenly spread bearings, about places that are the same on every run."""
    random = np.random.default_rng(2)
    middles = random.uniform(-0.4, 0.4, (count, 2)) * (SIDE_M - length_m)
    bearings = 0.3 + np.arange(count) * np.pi / count
    halves = length_m / 2 * np.column_stack([np.sin(bearings), np.cos(bearings)])
    return np.hstack([middles - halves, middles + halves])


def near_against_far(bench: Bench) -> str:
    world = bench.scratch / "country"
    world.mkdir(exist_ok=True)
    write_hills(world / "dem.tif", np.random.default_rng(0))
    roads_m = write_roads(world, np.random.default_rng(1))
    trips = np.vstack([trips_m(25_000, 3 * TRIPS), trips_m(250_000, TRIPS)])
    rows = []
    for profile in ("offroad", "foot"):
        for label, search in (("chosen", {}), ("given", {"nodeSpacingM": CELL_M})):
            file = world / f"{profile}-{label}.jsonl"
            made_world.write_requests(file, trips, profile=profile, search={"fast": True, **search})
            (run,) = bench.in_turn(partial(Bench.plans, world=world, requests=file))
            near, far = run.rows[:-TRIPS], run.rows[-TRIPS:]
            spacings = " and ".join(dict.fromkeys(f"{spacing_m:g}" for spacing_m in run["spacing_m"]))
            rows.append(
                [
                    f"`{profile}`, nodes {spacings} m apart ({label})",
                    *(ms(plans["cpu_ms"].mean()) for plans in (near, far)),
                    *(times(far[column].mean(), near[column].mean()) for column in ("cpu_ms", "first_ms")),
                    f"{run.peak_mb:,.0f} MB",
                    f"{run.found.sum()} of {len(trips)}",
                ]
            )
    headings = ["Profile", "25 km, mean", "250 km, mean", "Ratio", "Ratio on first asking", "Peak memory", "Found"]
    return (
        f"{table(headings, rows)}\n\nThe world has {roads_m / 1000:,.0f} km of road and loads in {ms(run.prepare_ms)}."
    )
