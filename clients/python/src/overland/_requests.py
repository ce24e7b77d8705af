"""Messages from plain Python values."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from overland import v1

Place: TypeAlias = (
    v1.Position | v1.Geodetic | v1.Geocentric | v1.Projected | str | Sequence[float] | NDArray[np.float64]
)


def position(place: Place) -> v1.Position:
    """From (latitude, longitude), the same with a height above the ellipsoid, MGRS text, or a message."""
    if isinstance(place, v1.Position):
        return place
    if isinstance(place, v1.Geodetic):
        return v1.Position(geodetic=place)
    if isinstance(place, v1.Geocentric):
        return v1.Position(geocentric=place)
    if isinstance(place, v1.Projected):
        return v1.Position(projected=place)
    if isinstance(place, str):
        return v1.Position(mgrs=place)
    if len(place) not in (2, 3):
        raise ValueError(f"got {len(place)} numbers for a place; give latitude, longitude and perhaps height")
    height_m = place[2] if len(place) == 3 else None
    return v1.Position(geodetic=v1.Geodetic(latitude_deg=place[0], longitude_deg=place[1], height_m=height_m))


def closed_circle(center: Place, radius_m: float) -> v1.Zone:
    """A closed zone, for an overlay."""
    return v1.Zone(circle=v1.Circle(center=position(center), radius_m=radius_m), closed=True)


def closed_polygon(corners: Iterable[Place], holes: Iterable[Iterable[Place]] = ()) -> v1.Zone:
    """A closed zone, for an overlay."""
    outer, *inner = (v1.Ring(points=[position(corner) for corner in ring]) for ring in (corners, *holes))
    return v1.Zone(polygon=v1.Polygon(outer=outer, holes=inner), closed=True)


def path_request(
    start: Place,
    goal: Place,
    *,
    via: Iterable[Place] = (),
    profile: str = "",
    mobility: v1.Mobility | Mapping[str, Any] | None = None,
    search: v1.SearchOptions | Mapping[str, Any] | None = None,
    overlay: v1.Overlay | Mapping[str, Any] | None = None,
    **fields: Any,
) -> v1.MakePathRequest:
    """Every keyword is a field of MakePathRequest. A dict can stand for a message."""
    return v1.MakePathRequest(
        start=position(start),
        goal=position(goal),
        via=[position(place) for place in via],
        profile=profile,
        mobility=mobility,
        search=search,
        overlay=overlay,
        **fields,
    )
