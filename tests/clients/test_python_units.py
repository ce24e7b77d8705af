"""Time and units, through the Python client."""

import asyncio
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import numpy as np
import pytest
from harness import FARM, MID_LAKE, ROOT, VILLAGE, Server

import overland
from overland import v1

NEARBY = (46.9835, 9.0300)
SOUTH_BRIDGE = "roads/4"


def bridges_of(route):
    return [step.name for step in route.path.steps if step.way == v1.WAY_BRIDGE]


def test_times_are_on_the_scenarios_clock(client):
    plain = client.route(VILLAGE, FARM, depart_at_s=1000, via=[NEARBY])
    assert (plain.clock_s[0], plain.clock_s[-1]) == (1000, plain.arrive_at_s)
    assert plain.place_at(0) == plain.path.points[0].geocentric
    timed = client.route(VILLAGE, FARM, arrive_at_s=5000, via=[NEARBY], via_waits_s=[300])
    assert timed.arrive_at_s == pytest.approx(5000) and timed.duration_s >= plain.duration_s + 300
    assert client.route(VILLAGE, FARM, arrive_at_s=60).late_s > 60


def test_a_closure_holds_for_its_window(client):
    closed = {"closures": [{"feature_id": SOUTH_BRIDGE, "during": (1000, 9000)}]}
    early, late = (client.route(VILLAGE, FARM, profile="car", overlay=closed, depart_at_s=at) for at in (0, 1000))
    assert (bridges_of(early), bridges_of(late)) == (["South Bridge"], ["North Bridge"])
    assert client.check_path(early).still_valid
    assert client.check_path(early, now_s=1000).problem == v1.PATH_PROBLEM_BLOCKED


def test_each_unit_comes_whole_and_a_bad_one_fails_alone(client, server):
    units = [
        overland.unit(VILLAGE, FARM, ["offroad", {"mobility": {"top_speed_kmh": 20}}, {}], profile="truck"),
        {"start": VILLAGE, "goal": FARM, "members": ["truck", "hovercraft"]},
        overland.unit(VILLAGE, MID_LAKE, ["truck"], search={"snap_radius_m": 0}),
    ]
    column, bad, sunk = client.move_units(units, depart_at_s=600)
    assert column and column.route.found and column.plan.march_table[0].arrive_s == 600
    assert [member.request.profile for member in column.members] == ["offroad", "truck", "truck"]
    assert np.diff([member.clock_s[0] for member in column.members]).min() > 0
    assert all(client.check_path(member).still_valid for member in column.members)
    assert not bad and bad.index == 1 and "units[1].members[1].profile" in bad.error.message
    assert not sunk and sunk.route.outcome == v1.OUTCOME_GOAL_BLOCKED

    async def again():
        async with overland.AsyncClient(server.grpc) as waiter:
            return [move.plan async for move in waiter.move_units(units, depart_at_s=600)]

    assert asyncio.run(again()) == [column.plan, None, sunk.plan]


def test_a_units_overlay_is_put_again():
    with Server() as first, overland.Client(first.grpc) as client:
        closed = client.put_overlay(closed_feature_ids=[SOUTH_BRIDGE])
        first.stop()
        with Server(listen=first.grpc):
            [move] = client.move_units([overland.unit(VILLAGE, FARM, ["truck"] * 2, overlay_hash=closed)])
    assert bridges_of(move.route) == ["North Bridge"]


@contextmanager
def server_that_breaks_off(world_versions):
    """Its first answer stops inside the second unit, which a real server's cannot be made to."""
    versions = iter(enumerate(world_versions))

    def move_units(request, context):
        attempt, version = next(versions)
        for number, unit in enumerate(request.units):
            yield v1.MoveUnitsResponse(unit=number, plan={"outcome": v1.OUTCOME_FOUND, "world_version": version})
            for index in range(len(unit.members)):
                if (attempt, number, index) == (0, 1, 1):
                    context.abort(grpc.StatusCode.UNAVAILABLE, "shutting down")
                yield v1.MoveUnitsResponse(unit=number, member={"index": index, "path": {"cost": attempt}})

    handler = grpc.unary_stream_rpc_method_handler(
        move_units, v1.MoveUnitsRequest.FromString, v1.MoveUnitsResponse.SerializeToString
    )
    service = grpc.method_handlers_generic_handler("overland.v1.PathPlannerService", {"MoveUnits": handler})
    stand_in = grpc.server(ThreadPoolExecutor(1), [service])
    port = stand_in.add_insecure_port("127.0.0.1:0")
    stand_in.start()
    with overland.Client(f"127.0.0.1:{port}") as client:
        yield client
    stand_in.stop(None)


def test_a_broken_march_is_sent_again_unless_the_world_has_changed():
    units = [{"members": ["truck"] * 2}] * 2
    with server_that_breaks_off("aa") as client:
        assert [[member.cost for member in move.members] for move in client.move_units(units)] == [[0, 0], [1, 1]]
    with server_that_breaks_off("ab") as client, pytest.raises(overland.Error, match="ABORTED: the world changed"):
        list(client.move_units(units))


def test_example_sends_the_rest_of_the_battalion_by_the_other_bridge(server):
    output = subprocess.check_output(
        [sys.executable, ROOT / "examples/units/battalion.py", "--server", server.grpc], text=True
    )
    before, after = (
        re.findall(r"^(.+): (\d+) vehicles.*\n(?:  .*\n)*?  bridge: (\w+)", part, re.MULTILINE)
        for part in output.split("falls")
    )
    assert [bridge for *_, bridge in before] == ["South"] * 4
    assert after == [(name, count, "North") for name, count, _ in before[1:]] and "A Company carries on" in output
