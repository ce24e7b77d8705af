#!/usr/bin/env python3
"""Move a battalion across the sample world, lose a bridge midway, and replan the companies that still need it.

    overland serve &
    examples/units/battalion.py

Four companies drive east one after another, each to its own place beyond the ridge. The south bridge falls just after
the first has crossed it. The others turn from where their vehicles stand, and give way to the first.
"""

import argparse
from typing import Any

import overland
from overland import v1

START_POINT = "32T NT 00200 02760"
SOUTH_BRIDGE = "roads/4"
FIRST_DEPARTS_S = 6 * 3600
INTERVAL_S = 120

# Each company's vehicles in order of march, and its goal.
BATTALION = {
    "A Company": (["offroad"] + ["tracked"] * 11, "32T NT 08900 04880"),
    "B Company": (["offroad"] + ["tracked"] * 11, "32T NT 07750 03450"),
    "C Company": (["offroad"] + ["tracked"] * 11, "32T NT 07900 05000"),
    "Supply": (["offroad"] + ["truck"] * 9, "32T NT 07150 02780"),
}


def clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def first_orders() -> list[v1.Unit]:
    return [
        overland.unit(
            START_POINT,
            goal,
            vehicles,
            name=name,
            gap_m=25,
            speed_kmh=25,
            depart_at_s=FIRST_DEPARTS_S + number * INTERVAL_S,
        )
        for number, (name, (vehicles, goal)) in enumerate(BATTALION.items())
    ]


def march(client: overland.Client, units: list[v1.Unit], **fields: Any) -> list[overland.UnitMove]:
    """Plans them on one timetable, and prints their march tables."""
    moves = list(client.move_units(units, **fields))
    for unit, move in zip(units, moves):
        if not move or not move.plan:
            raise SystemExit(f"{unit.name}: {move.plan.detail if move.plan else move.error}")
        print(f"{unit.name}: {len(move.members)} vehicles, in a column {move.plan.length_m:.0f} m long")
        for row in move.plan.march_table:
            print(f"  {row.name:22}{row.distance_m / 1000:5.1f} km  {clock(row.arrive_s)} to {clock(row.clear_s)}")
    return moves


def is_blocked(client: overland.Client, move: overland.UnitMove, overlay: v1.Overlay, now_s: float) -> bool:
    checks = (client.check_path(member, overlay=overlay, current=member.place_at(now_s)) for member in move.members)
    return any(check.problem == v1.PATH_PROBLEM_BLOCKED for check in checks)


def new_orders(unit: v1.Unit, move: overland.UnitMove, now_s: float) -> v1.Unit:
    """The same goal, from where its vehicles stand. All of them must have left the start point by now."""
    members = [
        {"profile": member.profile, "start": path.place_at(now_s)} for member, path in zip(unit.members, move.members)
    ]
    return overland.message(v1.Unit, unit, members=members, start=members[0]["start"], depart_at_s=now_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--server", default="localhost:50051", metavar="HOST:PORT")

    with overland.Client(parser.parse_args().server) as client:
        units = first_orders()
        moves = march(client, units)

        assert moves[0].plan
        now_s = next(row.clear_s for row in moves[0].plan.march_table if "South Bridge" in row.name) + 10
        print(f"\nAt {clock(now_s)} the south bridge falls.")
        known = v1.Overlay(closed_feature_ids=[SOUTH_BRIDGE])
        blocked = [is_blocked(client, move, known, now_s) for move in moves]
        again = []
        for unit, move, must_replan in zip(units, moves, blocked):
            if must_replan:
                again.append(new_orders(unit, move, now_s))
            elif move.plan:
                print(f"{unit.name} carries on.")
                known.MergeFrom(move.plan.reservations)
        march(client, again, overlay=known)


if __name__ == "__main__":
    main()
