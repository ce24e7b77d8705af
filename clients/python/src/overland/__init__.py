"""A client for Overland, which plans ground routes for simulators.

    with overland.Client("localhost:50051") as client:
        route = client.route((42.507, 1.521), (42.567, 1.599), profile="truck")

The service's messages are in `overland.v1`.
"""

from overland import v1
from overland._async_client import AsyncClient
from overland._client import Client
from overland._errors import Error
from overland._messages import Place, message, position
from overland._requests import closed_circle, closed_polygon, observer, path_request, unit
from overland._results import Answer, Route, UnitMove

__all__ = [
    "Answer",
    "AsyncClient",
    "Client",
    "Error",
    "Place",
    "Route",
    "UnitMove",
    "closed_circle",
    "closed_polygon",
    "message",
    "observer",
    "path_request",
    "position",
    "unit",
    "v1",
]
