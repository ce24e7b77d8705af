#!/usr/bin/env python3
"""Drive two sides across the sample world, close a bridge midway, and replan only those who needed it.

    overland serve &
    examples/fleet/two_sides.py

Blue drives east to the farm and red west to the village. Only blue learns that the south bridge is down.
"""

import argparse
import random
from dataclasses import dataclass

import numpy as np

import overland
from overland import v1

VILLAGE = (46.98322, 9.02498)
FARM = (46.99217, 9.10653)
SOUTH_BRIDGE = "roads/4"
PROFILE = "offroad"
BRIDGE_FALLS_S = 240


@dataclass
class Entity:
    route: overland.Route
    set_out_s: float = 0

    def place_at(self, time_s: float) -> list[float]:
        return [float(np.interp(time_s - self.set_out_s, self.route.time_s, axis)) for axis in self.route.geodetic.T]

    @property
    def arrives_s(self) -> float:
        return self.set_out_s + self.route.duration_s


class Side:
    """Entities that share a goal and what they know."""

    def __init__(self, client: overland.Client, name: str, goal: overland.Place) -> None:
        self.client = client
        self.name = name
        self.goal = overland.position(goal)
        self.overlay_hash = ""
        self.entities: dict[int, Entity] = {}

    def learn(self, overlay: v1.Overlay) -> None:
        self.overlay_hash = self.client.put_overlay(overlay)

    def send(self, places: dict[int, overland.Place], time_s: float) -> None:
        """One search serves them all. After a change, the server repairs the last one."""
        field = v1.Field(goals=[v1.FieldGoal(position=self.goal)], profile=PROFILE, overlay_hash=self.overlay_hash)
        field.snap_radius_m = 1000  # Some are scattered into the lake.
        numbers = list(places)
        for answer in self.client.follow_field(field, places.values()):
            if answer.error:
                raise answer.error
            if answer.route:
                self.entities[numbers[answer.index]] = Entity(answer.route, time_s)
            else:
                self.entities.pop(numbers[answer.index], None)

    def blocked(self, time_s: float) -> dict[int, overland.Place]:
        """Where those are whose way ahead is no longer good."""
        rules = v1.MakePathRequest(profile=PROFILE, overlay_hash=self.overlay_hash)
        places: dict[int, overland.Place] = {}
        for number, entity in self.entities.items():
            place = overland.position(entity.place_at(time_s))
            check = self.client.check_path(v1.CheckPathRequest(request=rules, path=entity.route.path, current=place))
            if check.problem == v1.PATH_PROBLEM_BLOCKED:
                places[number] = place
        return places


def scatter(count: int, west_deg: float, east_deg: float) -> dict[int, overland.Place]:
    dice = random.Random(1)
    return {number: (dice.uniform(46.965, 47.025), dice.uniform(west_deg, east_deg)) for number in range(count)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--server", default="localhost:50051", metavar="HOST:PORT")
    parser.add_argument("--entities", type=int, default=1000, help="on both sides together (1000)")
    arguments = parser.parse_args()

    with overland.Client(arguments.server) as client:
        blue, red = Side(client, "blue", FARM), Side(client, "red", VILLAGE)
        red.learn(v1.Overlay(zones=[overland.closed_circle((47.01, 9.10), 300)]))
        blue.send(scatter(arguments.entities // 2, 9.005, 9.03), 0)
        red.send(scatter(arguments.entities // 2, 9.095, 9.115), 0)
        for side in (blue, red):
            print(f"{side.name}: {len(side.entities)} set out")

        print(f"After {BRIDGE_FALLS_S} s, blue learns that the south bridge is down.")
        blue.learn(v1.Overlay(closed_feature_ids=[SOUTH_BRIDGE]))
        for side in (blue, red):
            affected = side.blocked(BRIDGE_FALLS_S)
            side.send(affected, BRIDGE_FALLS_S)
            print(f"{side.name}: {len(affected)} replanned, {len(side.blocked(BRIDGE_FALLS_S))} still blocked")

        for side in (blue, red):
            last_s = max((entity.arrives_s for entity in side.entities.values()), default=0)
            print(f"{side.name}: {len(side.entities)} arrive, the last after {last_s / 60:.0f} min")


if __name__ == "__main__":
    main()
