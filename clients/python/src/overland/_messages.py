"""Any message from plain Python values."""

import difflib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message
from numpy.typing import NDArray

from overland import v1
from overland._results import Route

Place: TypeAlias = (
    v1.Position | v1.Geodetic | v1.Geocentric | v1.Projected | str | Sequence[float] | NDArray[np.float64]
)
Fields: TypeAlias = Mapping[str, Any]
Kind = TypeVar("Kind", bound=Message)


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
    if not hasattr(place, "__len__"):
        raise TypeError(f"got {place!r} for a place; give (latitude, longitude), or MGRS text")
    if len(place) not in (2, 3):
        raise ValueError(f"got {len(place)} numbers for a place; give latitude, longitude and perhaps height")
    height_m = place[2] if len(place) == 3 else None
    return v1.Position(geodetic=v1.Geodetic(latitude_deg=place[0], longitude_deg=place[1], height_m=height_m))


def _window(times_s: Sequence[float | None]) -> v1.TimeWindow:
    if len(times_s) != 2:
        raise ValueError("give (from_s, until_s), with None for an open end")
    return v1.TimeWindow(from_s=times_s[0], until_s=times_s[1])


def _path(route: Route) -> v1.Path:
    if not isinstance(route, Route):
        raise TypeError("give a Route or a v1.Path")
    return route.path


# What a value that is neither a dict nor the message itself stands for: the message, or its fields.
_SHORTHANDS: dict[str, Callable[[Any], Message | Fields]] = {
    "FieldGoal": lambda place: {"position": place},
    "Field": lambda goals: {"goals": goals},
    "Member": lambda profile: {"profile": profile},
    "Path": _path,
    "Polygon": lambda corners: {"outer": corners},
    "Position": position,
    "Ring": lambda places: {"points": places},
    "TimeWindow": _window,
    "TypeList": lambda types: {"types": types},
}

# The field of each of these whose own fields may be given beside the others.
_INNER = {"CheckPathRequest": "request", "FollowFieldRequest": "field", "GetFieldGridRequest": "field", "Unit": "route"}

_EITHER_OVERLAY = ("overlay", "overlay_hash")


class _Mistake(Exception):
    """Gathers the path to a bad value on its way out."""

    def __init__(self, cause: Exception) -> None:
        self.cause = cause
        self.path = ""


def _within(step: str, make: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return make(*arguments)
    except (_Mistake, TypeError, ValueError) as fault:
        mistake = fault if isinstance(fault, _Mistake) else _Mistake(fault)
        mistake.path = step + mistake.path
        raise mistake from None


def _enum_number(kind: EnumDescriptor, name: str) -> int:
    """From a name such as "MOVE_TYPE_ROADS_ONLY" or "roads_only"."""
    prefix = kind.values[0].name.removesuffix("UNSPECIFIED")
    numbers: dict[str, int] = {value.name.removeprefix(prefix).lower(): value.number for value in kind.values}
    short = name.strip().upper().replace("-", "_").replace(" ", "_").removeprefix(prefix).lower()
    if short not in numbers:
        raise ValueError(f"got {name!r}; give one of {', '.join(list(numbers)[1:])}")
    return numbers[short]


def _item(field: FieldDescriptor, value: Any) -> Any:
    if field.message_type:
        return _build(field.message_type, value, {})
    if field.enum_type and isinstance(value, str):
        return _enum_number(field.enum_type, value)
    return value.item() if isinstance(value, np.generic) else value


def _fill(target: Message, field: FieldDescriptor, value: Any) -> None:
    present = getattr(target, field.name)
    if isinstance(present, Mapping):
        converted = value
    elif isinstance(present, (Message, str, bytes, int, float)):
        converted = _item(field, value)
    elif isinstance(value, (str, Mapping)) or not isinstance(value, Iterable):
        raise TypeError(f"got a {type(value).__name__}; give a list")
    else:
        converted = [_within(f"[{index}]", _item, field, item) for index, item in enumerate(value)]
    target.MergeFrom(type(target)(**{field.name: converted}))


def _with_fields(base: Message, fields: Fields) -> Message:
    """A copy in which each of these fields is replaced."""
    kind, result = base.DESCRIPTOR, type(base)()
    result.CopyFrom(base)
    inner = kind.fields_by_name[_INNER[kind.name]] if kind.name in _INNER else None
    known = [*kind.fields_by_name, *(inner.message_type.fields_by_name if inner else ())]
    for name in fields.keys() - known:
        nearest = difflib.get_close_matches(str(name), known, 1, 0)[0]
        raise ValueError(f'{kind.name} has no "{name}" field; is it {nearest}?')
    own = {name: value for name, value in fields.items() if name in kind.fields_by_name}
    replaced = {*own, *(_EITHER_OVERLAY if own.keys() & _EITHER_OVERLAY else ())}
    for name in replaced.intersection(kind.fields_by_name):
        result.ClearField(name)
    for name, value in own.items():
        if value is not None:
            _within(f".{name}", _fill, result, kind.fields_by_name[name], value)
    if inner and len(own) < len(fields):
        part = getattr(result, inner.name)
        part.CopyFrom(_with_fields(part, {name: value for name, value in fields.items() if name not in own}))
    return result


def _build(kind: Descriptor, value: Any, fields: Fields) -> Message:
    message_class = getattr(v1, kind.name)
    if not isinstance(value, (message_class, Mapping)):
        if kind.name not in _SHORTHANDS:
            raise TypeError(f"got a {type(value).__name__}; give a dict or a v1.{kind.name}")
        value = _SHORTHANDS[kind.name](value)
    if isinstance(value, Mapping):
        return _with_fields(message_class(), {**value, **fields})
    built: Message = _with_fields(value, fields) if fields else value
    return built


def message(kind: type[Kind], value: Any = None, /, **fields: Any) -> Kind:
    """A message from one of its kind, a dict or neither, with the keywords in place of its own fields.

    Raises ValueError or TypeError, naming the field.
    """
    try:
        built = _build(kind.DESCRIPTOR, {} if value is None else value, fields)
    except _Mistake as mistake:
        error = TypeError if isinstance(mistake.cause, TypeError) else ValueError
        raise error(f"{mistake.path.removeprefix('.')}: {mistake.cause}") from None
    assert isinstance(built, kind)
    return built
