"""Writes worlds of our own making as ordinary files, in metres east and north of a point on the equator."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
from osgeo import gdal, ogr, osr

gdal.UseExceptions()
PROJECTION = pyproj.Proj(proj="tmerc", lon_0=-60, datum="WGS84")
CRS = osr.SpatialReference(PROJECTION.crs.to_wkt())


def centred_raster(values: np.ndarray, cell_m: float) -> gdal.Dataset:
    """In memory, with its first row northmost."""
    rows, columns = values.shape
    raster = gdal.GetDriverByName("MEM").Create("", columns, rows, eType=gdal.GDT_Float32)
    raster.SetProjection(CRS.ExportToWkt())
    raster.SetGeoTransform([-columns * cell_m / 2, cell_m, 0, rows * cell_m / 2, 0, -cell_m])
    raster.WriteArray(values.astype(np.float32))
    return raster


def new_features(folder: Path) -> ogr.DataSource:
    """The folder's features.gpkg, in a transaction that the caller commits."""
    features = ogr.GetDriverByName("GPKG").CreateDataSource(str(folder / "features.gpkg"))
    features.StartTransaction()
    return features


def write_requests(file: Path, trips_m: Iterable[np.ndarray], **settings: Any) -> Path:
    """A trip is the start's x and y, then the goal's. The settings are the request's other fields."""
    with file.open("w") as lines:
        for trip in trips_m:
            longitudes, latitudes = PROJECTION(trip[0::2], trip[1::2], inverse=True)
            start, goal = ({"geodetic": {"latitudeDeg": y, "longitudeDeg": x}} for x, y in zip(longitudes, latitudes))
            print(json.dumps({"start": start, "goal": goal, **settings}), file=lines)
    return file
