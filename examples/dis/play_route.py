#!/usr/bin/env python3
"""Plan a route, and play it as DIS Entity State PDUs (IEEE 1278.1, protocol version 7) over UDP.

    overland serve &
    examples/dis/play_route.py --from 46.98322,9.02498 --to 46.99217,9.10653 --speed-up 10
"""

import argparse
import socket
import struct
import sys
import time
from collections.abc import Iterator

import numpy as np

import overland

ENTITY_STATE = struct.Struct(
    "!"
    "BBBBIHBx"  # Header: version, exercise, PDU type, family, timestamp, length, status.
    "HHHBB"  # Site, application, entity; force; count of variable parameters.
    "BBHBBBB8x"  # Entity type: kind, domain, country, category, subcategory, specific, extra. No alternative type.
    "3f3d3f"  # Velocity and location, both geocentric; psi, theta and phi.
    "I"  # Appearance.
    "B39x"  # Dead reckoning: the algorithm, with no acceleration or rotation.
    "B11sI"  # Marking: character set and text. Capabilities.
)
VERSION, ENTITY_STATE_PDU, ENTITY_INFORMATION = 7, 1, 1
FRIENDLY = 1
LAND_PLATFORM = (1, 1, 0, 0, 0, 0, 0)
CONSTANT_VELOCITY = 2
ASCII = 1


def timestamp(clock_s: float) -> int:
    """Time past the hour in 31 bits. The last bit, zero, says that the clock is only this host's."""
    return int(clock_s % 3600 / 3600 * 2**31) << 1


def entity_state(route: overland.Route, time_s: float, options: argparse.Namespace) -> bytes:
    """The entity moves straight from each point to the next, and stops at the last."""
    point = int(np.searchsorted(route.time_s, time_s, side="right")) - 1
    velocity = np.zeros(3)
    if point + 1 < len(route.time_s):
        move = route.geocentric[point + 1] - route.geocentric[point]
        velocity = move / (route.time_s[point + 1] - route.time_s[point])
    location = route.geocentric[point] + velocity * (time_s - route.time_s[point])
    return ENTITY_STATE.pack(
        *(
            VERSION,
            options.exercise,
            ENTITY_STATE_PDU,
            ENTITY_INFORMATION,
            timestamp(time.time()),
            ENTITY_STATE.size,
            0,
        ),
        *(options.site, options.application, options.entity, FRIENDLY, 0),
        *LAND_PLATFORM,
        *(*velocity * options.speed_up, *location, *route.orientation_rad[point]),
        0,
        CONSTANT_VELOCITY,
        *(ASCII, options.profile.upper().encode("ascii", "replace"), 0),
    )


def moments(duration_s: float, options: argparse.Namespace) -> Iterator[float]:
    """Times along the route, each given when it is due."""
    began = time.monotonic()
    for time_s in [*np.arange(0, duration_s, options.speed_up / options.rate), duration_s]:
        time.sleep(max(0, began + time_s / options.speed_up - time.monotonic()))
        yield time_s


def place(text: str) -> tuple[float, float]:
    latitude, longitude = text.split(",")
    return float(latitude), float(longitude)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--server", default="localhost:50051", help="Overland's gRPC address")
    parser.add_argument("--from", dest="start", type=place, required=True, metavar="LAT,LON")
    parser.add_argument("--to", dest="goal", type=place, required=True, metavar="LAT,LON")
    parser.add_argument("--profile", default="truck")
    parser.add_argument("--host", default="127.0.0.1", help="where to send the PDUs (default: %(default)s)")
    parser.add_argument("--rate", type=float, default=5, help="PDUs a second (default: %(default)s)")
    parser.add_argument("--speed-up", type=float, default=1, help="times faster than life (default: %(default)s)")
    numbers = {"port": 3000, "exercise": 1, "site": 1, "application": 1, "entity": 1}
    for name, default in numbers.items():
        parser.add_argument(f"--{name}", type=int, default=default, help="(default: %(default)s)")
    options = parser.parse_args()
    if not (options.rate > 0 and options.speed_up > 0):
        parser.error("--rate and --speed-up must be above 0")
    for name in numbers:
        most = 255 if name == "exercise" else 65533
        if not 1 <= getattr(options, name) <= most:
            parser.error(f"--{name} must be 1 to {most}")
    return options


def main() -> None:
    options = parse_options()
    with overland.Client(options.server) as client:
        route = client.route(options.start, options.goal, profile=options.profile)
    if not route:
        sys.exit(route.detail)
    print(f"Playing {route.length_m:.0f} m in {route.duration_s / options.speed_up:.0f} s")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        for time_s in moments(route.duration_s, options):
            sender.sendto(entity_state(route, time_s, options), (options.host, options.port))


if __name__ == "__main__":
    try:
        main()
    except (overland.Error, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
