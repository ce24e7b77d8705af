"""Short ways to write the commonest messages. In each, a keyword is a field, and takes plain values."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from overland import v1
from overland._messages import Fields, Place, message
from overland._results import Route


def closed_circle(center: Place, radius_m: float, **fields: Any) -> v1.Zone:
    """A closed zone, for an overlay. `during=(from_s, until_s)` closes it for a time."""
    return message(v1.Zone, circle={"center": center, "radius_m": radius_m}, closed=True, **fields)


def closed_polygon(corners: Iterable[Place], holes: Iterable[Iterable[Place]] = (), **fields: Any) -> v1.Zone:
    """A closed zone, for an overlay. `during=(from_s, until_s)` closes it for a time."""
    return message(v1.Zone, polygon={"outer": corners, "holes": holes}, closed=True, **fields)


def observer(position: Place, range_m: float, cost_factor: float, **fields: Any) -> v1.Observer:
    """For an overlay. Ground in its view costs `cost_factor` times as much; 1 only measures."""
    return message(v1.Observer, position=position, range_m=range_m, cost_factor=cost_factor, **fields)


def path_request(start: Place, goal: Place, **fields: Any) -> v1.MakePathRequest:
    """Every keyword is a field of MakePathRequest."""
    return message(v1.MakePathRequest, start=start, goal=goal, **fields)


def unit(start: Place, goal: Place, members: Iterable[v1.Member | Fields | str], **fields: Any) -> v1.Unit:
    """A member may be just its profile's name. Every keyword is a field of Unit or of MakePathRequest."""
    return message(v1.Unit, start=start, goal=goal, members=members, **fields)


def batch_request(requests: Iterable[v1.MakePathRequest | Fields], fields: Fields) -> v1.MakePathsRequest:
    batch = message(v1.MakePathsRequest, requests=requests)
    return v1.MakePathsRequest(requests=[message(v1.MakePathRequest, one, **fields) for one in batch.requests])


def march_request(units: Iterable[v1.Unit | Fields], fields: Fields) -> v1.MoveUnitsRequest:
    march = message(v1.MoveUnitsRequest, units=units)
    return v1.MoveUnitsRequest(units=[message(v1.Unit, one, **fields) for one in march.units])


Checked: TypeAlias = v1.CheckPathRequest | v1.MakePathRequest | v1.Path | Route | Fields | None


def check_request(subject: Checked, fields: Fields) -> v1.CheckPathRequest:
    """A Route is checked for the entity and overlay that it was planned for, unless the fields say otherwise."""
    if isinstance(subject, (Route, v1.Path)):
        subject = {"path": subject}
    elif isinstance(subject, v1.MakePathRequest):
        subject = {"request": subject}
    if not isinstance(subject, v1.CheckPathRequest):
        subject = {**(subject or {}), **fields}
        path, fields = subject.get("path"), {}
        subject = {"request": path.request if isinstance(path, Route) else {}, **subject}
    return message(v1.CheckPathRequest, subject, **fields)
