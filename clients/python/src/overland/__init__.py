"""A client for Overland, which plans ground routes for simulators.

    with overland.Client("localhost:50051") as client:
        route = client.route((42.507, 1.521), (42.567, 1.599), profile="truck")

The service's messages are in `overland.v1`.
"""

from overland import v1
from overland._async_client import AsyncClient
from overland._client import Client
from overland._errors import Error
from overland._requests import Place, closed_circle, closed_polygon, path_request, position
from overland._results import Answer, Route

__all__ = [
    "Answer",
    "AsyncClient",
    "Client",
    "Error",
    "Place",
    "Route",
    "closed_circle",
    "closed_polygon",
    "path_request",
    "position",
    "v1",
]
