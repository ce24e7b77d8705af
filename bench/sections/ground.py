"""Reads rasters and paths, and walks lines of sight by brute force."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyproj
from osgeo import gdal
from scipy import ndimage

EARTH_DIAMETER_M = 12_756_274
REFRACTION = 0.85714
EYE_HEIGHT_M = 2
STEP_M = 4
SCREEN_CELL_M = 2
AMONG_TREES_M = 30
WOOD_HEIGHT_M = 15
BUILDING_HEIGHT_M = 8


def open_osm(file: Path) -> gdal.Dataset:
    return gdal.OpenEx(f"/vsigzip/{file}" if file.suffix == ".gz" else str(file))


class Raster:
    """The first band of a file, with NaN where it has no data."""

    def __init__(self, file: Path) -> None:
        source = gdal.Open(str(file))
        self.values = source.ReadAsArray().astype(float)
        self.values[self.values == source.GetRasterBand(1).GetNoDataValue()] = np.nan
        self._placement = source.GetGeoTransform()
        self._to_crs = pyproj.Transformer.from_crs(4326, source.GetProjection(), always_xy=True)

    def index(self, longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
        """Rows and columns, with cell centres at whole numbers."""
        x, y = self._to_crs.transform(longitude, latitude)
        west, width, _, north, _, height = self._placement
        return np.array([(y - north) / height - 0.5, (x - west) / width - 0.5])

    def holds(self, longitude: np.ndarray, latitude: np.ndarray, margin: int) -> np.ndarray:
        index = self.index(longitude, latitude).T
        return ((index >= margin) & (index < np.array(self.values.shape) - margin)).all(axis=1)

    def at(self, index: np.ndarray) -> np.ndarray:
        return ndimage.map_coordinates(self.values, index, order=1, cval=np.nan)

    def heights(self, longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
        return self.at(self.index(np.atleast_1d(longitude), np.atleast_1d(latitude)))

    def cells(self, longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
        return self.values[tuple(np.rint(self.index(longitude, latitude)).astype(int))]

    def places(self, count: int, seed: int) -> list[tuple[float, float]]:
        """Random longitudes and latitudes that have heights, away from the edges."""
        row, column = np.random.default_rng(seed).uniform(0.1, 0.9, (2, 2 * count)) * np.c_[list(self.values.shape)]
        west, width, _, north, _, height = self._placement
        places = self._to_crs.transform(west + column * width, north + row * height, direction="INVERSE")
        return list(map(tuple, np.transpose(places)[np.isfinite(self.heights(*places))][:count]))


@dataclass(frozen=True)
class Samples:
    """The middles of short steps along a path."""

    longitude: np.ndarray
    latitude: np.ndarray
    height_m: np.ndarray  # Above the ellipsoid.
    length_m: np.ndarray
    way: np.ndarray

    def geocentric(self) -> np.ndarray:
        to_geocentric = pyproj.Transformer.from_crs(4326, 4978, always_xy=True)
        return np.transpose(to_geocentric.transform(self.longitude, self.latitude, 0 * self.height_m))


def samples_of(path: dict, step_m: float) -> Samples:
    points = path["points"]
    along_m = np.array([point.get("distanceM", 0) for point in points])
    edges_m = np.linspace(0, along_m[-1], 2 + int(along_m[-1] / step_m))
    middles_m = (edges_m[1:] + edges_m[:-1]) / 2
    longitude, latitude, height_m = (
        np.interp(middles_m, along_m, [point["geodetic"].get(key, 0) for point in points])
        for key in ("longitudeDeg", "latitudeDeg", "heightM")
    )
    ways = np.array([point["way"] for point in points])
    return Samples(longitude, latitude, height_m, np.diff(edges_m), ways[np.searchsorted(along_m, middles_m) - 1])


def plane_at(longitude: float, latitude: float) -> str:
    return f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} +datum=WGS84"


@functools.cache
def screens_round(osm: Path, longitude: float, latitude: float, range_m: float) -> np.ndarray:
    """The heights of woods and buildings in a square about an observer, with north at the top."""
    side = 2 * int(range_m / SCREEN_CELL_M + 1)
    half_m = side * SCREEN_CELL_M / 2
    canvas = gdal.GetDriverByName("MEM").Create("", side, side)
    canvas.SetProjection(pyproj.CRS(plane_at(longitude, latitude)).to_wkt())
    canvas.SetGeoTransform((-half_m, SCREEN_CELL_M, 0, half_m, 0, -SCREEN_CELL_M))
    for height_m, test in (
        (BUILDING_HEIGHT_M, "building IS NOT NULL AND building <> 'no'"),
        (WOOD_HEIGHT_M, "landuse = 'forest' OR \"natural\" = 'wood'"),
    ):
        gdal.Rasterize(canvas, open_osm(osm), layers=["multipolygons"], where=test, burnValues=[height_m])
    return canvas.ReadAsArray()


def seen_by(dem: Raster, osm: Path | None, observer: dict, samples: Samples, top_m: np.ndarray) -> np.ndarray:
    place = observer["position"]["geodetic"]
    eye = place["longitudeDeg"], place["latitudeDeg"]
    plane = pyproj.Proj(plane_at(*eye))
    targets = np.array(plane(samples.longitude, samples.latitude))
    eye_m = dem.heights(*eye)[0] + EYE_HEIGHT_M
    # A straight line on the ground is a slight curve among the cells, so it is placed at its middle too.
    first, last = dem.index(*eye), dem.index(samples.longitude, samples.latitude)
    bulge = dem.index(*plane(*targets / 2, inverse=True)) - (first[:, None] + last) / 2
    seen = np.zeros(len(top_m), dtype=bool)
    for i in np.flatnonzero(np.hypot(*targets) <= observer["rangeM"]):
        distance_m = np.hypot(*targets[:, i])
        along_m = np.r_[np.arange(0.5, min(40, distance_m), 0.5), np.arange(40, distance_m, STEP_M)]
        share = along_m / distance_m
        index = first[:, None] + np.outer(last[:, i] - first, share) + np.outer(bulge[:, i], 4 * share * (1 - share))
        heights_m = dem.at(index)
        if osm:
            screens = screens_round(osm, *eye, observer["rangeM"])
            column, row = (len(screens) / 2 + np.outer(targets[:, i] * [1, -1], share) / SCREEN_CELL_M).astype(int)
            heights_m += np.where(along_m < AMONG_TREES_M, 0, screens[row, column])
        bulge_m = REFRACTION * along_m * (distance_m - along_m) / EARTH_DIAMETER_M
        seen[i] = not (heights_m + bulge_m > eye_m + share * (top_m[i] - eye_m)).any()
    return seen


def line_of_sight_m(dem: Raster, osm: Path | None, path: dict, observers: list[dict], height_m: float) -> float:
    """The length of a path on which any observer sees a mover of some height."""
    samples = samples_of(path, 5)
    ground_m = dem.heights(samples.longitude, samples.latitude)
    # A path's heights are above the ellipsoid and the file's above the geoid. They matter only off the ground.
    is_off_the_ground = (samples.way == "WAY_BRIDGE") | np.isnan(ground_m)
    geoid_m = np.nanmedian(samples.height_m - ground_m)
    top_m = np.where(is_off_the_ground, samples.height_m - geoid_m, ground_m) + height_m
    seen = np.any([seen_by(dem, osm, observer, samples, top_m) for observer in observers], axis=0)
    return samples.length_m[seen & (samples.way != "WAY_TUNNEL")].sum()
