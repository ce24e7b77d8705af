import math
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overland import v1
from overland._errors import Error

Floats = NDArray[np.float64]
_Line = list[tuple[float, float, float]]


def _cut_at_longitude_180(line: _Line) -> list[_Line]:
    parts = [line[:1]]
    for (x0, y0, z0), (x1, y1, z1) in zip(line, line[1:]):
        if abs(x1 - x0) > 180:
            edge = math.copysign(180, x0)
            span = x1 + 2 * edge - x0
            share = (edge - x0) / span if span else 0
            y, z = y0 + share * (y1 - y0), z0 + share * (z1 - z0)
            parts[-1].append((edge, y, z))
            parts.append([(-edge, y, z)])
        parts[-1].append((x1, y1, z1))
    return parts


class Route:
    """A route, or why there is none. Each array has a row for each point, and none if there is no path."""

    def __init__(self, response: v1.MakePathResponse, request: v1.MakePathRequest | None = None) -> None:
        """`request` gives the entity, world and overlay that it was planned for."""
        self.request = v1.MakePathRequest() if request is None else request
        self.response = response
        self.path = response.path
        self.outcome = response.outcome
        self.detail = response.detail
        self.found = response.outcome == v1.OUTCOME_FOUND
        self.length_m = response.path.length_m
        self.duration_s = response.path.duration_s
        self.cost = response.path.cost
        self.exposed_m = response.path.exposed_m
        self.depart_at_s = response.path.depart_at_s
        self.arrive_at_s = self.depart_at_s + self.duration_s
        self.late_s = response.late_s

    def __bool__(self) -> bool:
        """Whether there is a path to follow, whole or partial."""
        return len(self.path.points) > 0

    def __repr__(self) -> str:
        outcome = v1.MakePathResponse.DESCRIPTOR.fields_by_name["outcome"].enum_type.values_by_number
        name = outcome[self.outcome].name if self.outcome in outcome else self.outcome
        return f"<Route {name}: {f'{self.length_m:.0f} m in {self.duration_s:.0f} s' if self else self.detail}>"

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON geometry: longitude, latitude and height above the ellipsoid, cut at longitude 180."""
        line = [(longitude, latitude, height) for latitude, longitude, height in self.geodetic.tolist()]
        parts = _cut_at_longitude_180(line * 2 if len(line) == 1 else line)
        if len(parts) == 1:
            return {"type": "LineString", "coordinates": parts[0]}
        return {"type": "MultiLineString", "coordinates": parts}

    @cached_property
    def geodetic(self) -> Floats:
        """Latitude, longitude and height above the ellipsoid."""
        return self._columns("geodetic.latitude_deg", "geodetic.longitude_deg", "geodetic.height_m")

    @cached_property
    def geocentric(self) -> Floats:
        """Earth-centred x, y and z, in metres."""
        return self._columns("geocentric.x", "geocentric.y", "geocentric.z")

    @cached_property
    def attitude_deg(self) -> Floats:
        """Heading, pitch and roll."""
        return self._columns("heading_deg", "pitch_deg", "roll_deg")

    @cached_property
    def orientation_rad(self) -> Floats:
        """DIS's psi, theta and phi."""
        return self._columns("orientation.psi_rad", "orientation.theta_rad", "orientation.phi_rad")

    @cached_property
    def distance_m(self) -> Floats:
        """Horizontal, from the start."""
        return self._columns("distance_m").ravel()

    @cached_property
    def time_s(self) -> Floats:
        """From the start."""
        return self._columns("time_s").ravel()

    @cached_property
    def clock_s(self) -> Floats:
        """On the scenario's clock."""
        return self.time_s + self.depart_at_s

    @cached_property
    def speed_mps(self) -> Floats:
        return self._columns("speed_mps").ravel()

    @cached_property
    def way(self) -> NDArray[np.int64]:
        """Of the stretch that leaves each point, such as v1.WAY_BRIDGE."""
        return self._columns("way").ravel().astype(np.int64)

    @cached_property
    def exposed(self) -> NDArray[np.bool_]:
        """Whether an observer sees the entity at each point."""
        return self._columns("exposed").ravel().astype(np.bool_)

    @cached_property
    def alternatives(self) -> tuple["Route", ...]:
        """The other routes that `max_alternatives` asked for."""
        responses = (v1.MakePathResponse(outcome=self.outcome, path=path) for path in self.response.alternatives)
        return tuple(Route(response, self.request) for response in responses)

    def place_at(self, clock_s: float) -> v1.Geocentric:
        """Where the entity is at a time on the scenario's clock: before it leaves or after it arrives, at that end."""
        if not self:
            raise ValueError(f"there is no path: {self.detail}")
        x, y, z = (float(np.interp(clock_s, self.clock_s, axis)) for axis in self.geocentric.T)
        return v1.Geocentric(x=x, y=y, z=z)

    def _columns(self, *fields: str) -> Floats:
        row_of = attrgetter(*fields)
        return np.array([row_of(point) for point in self.path.points], dtype=np.float64).reshape(-1, len(fields))


@dataclass(frozen=True)
class Answer:
    """For one request of a batch, or one start in a field: a route, a steering answer or an error."""

    index: int
    route: Route | None = None
    steering: v1.Steering | None = None
    error: Error | None = None
    goal_index: int | None = None


@dataclass(frozen=True)
class UnitMove:
    """For one unit: its plan, with the route of its head and of each member in order; or an error."""

    index: int
    plan: v1.UnitPlan | None = None
    route: Route | None = None
    members: tuple[Route, ...] = ()
    error: Error | None = None

    def __bool__(self) -> bool:
        """Whether the members have paths to follow."""
        return len(self.members) > 0
