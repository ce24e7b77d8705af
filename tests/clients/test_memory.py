"""A server's peak of resident memory against its --memory-mb, under the loads that take most."""

import json
import math
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import grpc
import pytest
from harness import FARM, PROGRAM, VILLAGE, Server, run, wait_until

import overland

pytestmark = pytest.mark.skipif(b"__asan_init" in Path(PROGRAM).read_bytes(), reason="the sanitizer takes memory too")

SMALL = ("--threads", 2, "--elevation-cache-mb", 16)
MAKE_PATH = "/overland.v1.PathPlannerService/MakePath"


def least_budget_mb(*flags):
    return int(re.search(r"give --memory-mb (\d+)", run("serve", *flags, "--memory-mb", 1).stderr)[1])


class Limited(Server):
    """Has little more memory than it needs to start, and fails the test if it ever passes that."""

    def __init__(self, *flags, spare_mb=100):
        self.budget_mb = least_budget_mb(*SMALL, *flags) + spare_mb
        super().__init__(*SMALL, *flags, "--memory-mb", self.budget_mb)

    def __exit__(self, *details):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        super().__exit__(*details)
        assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) <= self.budget_mb * 1024

    def send_and_ignore(self, request):
        """An HTTP connection whose reply is never read."""
        host, port = self.http.removeprefix("http://").split(":")
        body = json.dumps(request)
        connection = socket.create_connection((host, int(port)))
        connection.sendall(f"POST /v1/MakePath HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        return connection

    def reload(self):
        """The reasons for which it failed."""
        before = len(self.events("reloaded"))
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: len(self.events("reloaded")) > before)
        return [event["message"] for event in self.events("reload_failed")]


def position(latitude, longitude):
    return {"geodetic": {"latitude_deg": latitude, "longitude_deg": longitude}}


def journey(round_trips=0, **fields):
    via = [position(*FARM), position(*VILLAGE)] * round_trips
    return {"start": position(*VILLAGE), "goal": position(*FARM), "via": via, "profile": "truck", **fields}


def far_zones(count):
    """Closed polygons of 50 vertices, 50 km from the sample."""
    turn = [2 * math.pi * step / 50 for step in range(50)]
    centres = [(47.5 + index // 50 * 0.002, 9 + index % 50 * 0.002) for index in range(count)]
    rings = [[position(y + 5e-4 * math.sin(a), x + 5e-4 * math.cos(a)) for a in turn] for y, x in centres]
    return {"zones": [{"polygon": {"outer": {"points": ring}}, "closed": True} for ring in rings]}


def test_replies_that_nobody_reads_shut_out_only_other_large_ones():
    large = journey(path={"pointSpacingM": 0.2})
    with Limited() as server:
        with ExitStack() as connections:
            for _ in range(20):
                connections.enter_context(server.send_and_ignore(large))
            wait_until(lambda: len(server.statuses("MakePath")) == 20)
            assert set(server.statuses("MakePath")) == {"OK", "RESOURCE_EXHAUSTED"}
            assert json.load(server.fetch("/v1/MakePath", journey()))["outcome"] == "OUTCOME_FOUND"
        wait_until(lambda: b"\noverland_unread_reply_bytes 0\n" in server.fetch("/metrics").read())
        assert len(json.load(server.fetch("/v1/MakePath", large))["path"]["points"]) > 31_400  # The straight line's.


def test_streams_that_nobody_reads_are_counted_too():
    request = overland.path_request(VILLAGE, FARM, profile="truck", path={"point_spacing_m": 0.2})
    batch = overland.v1.MakePathsRequest(requests=[request] * 20).SerializeToString()
    with Limited() as server, grpc.insecure_channel(server.grpc) as channel:
        streams = [channel.unary_stream(MAKE_PATH + "s")(batch) for _ in range(12)]
        wait_until(lambda: "RESOURCE_EXHAUSTED" in server.statuses("MakePaths"))
        wait_until(lambda: b"\noverland_jobs_running 0\n" in server.fetch("/metrics").read())
        for stream in streams:
            stream.cancel()


def test_a_large_overlay_is_held_once_however_many_legs_use_it():
    with Limited() as server:
        reply = json.load(server.fetch("/v1/MakePath", journey(30, overlay=far_zones(1000))))
        assert len(reply["path"]["legs"]) == 61


def test_a_burst_of_large_requests_is_answered_or_told_to_wait():
    request = overland.path_request(VILLAGE, FARM, overlay=far_zones(1000)).SerializeToString()

    def send(_):
        with grpc.insecure_channel(server.grpc, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            calls = [channel.unary_unary(MAKE_PATH).future(request) for _ in range(25)]
            return {call.code() for call in calls}

    with Limited() as server, ThreadPoolExecutor(8) as clients:
        codes = set().union(*clients.map(send, range(8)))
        assert codes - {grpc.StatusCode.RESOURCE_EXHAUSTED} == {grpc.StatusCode.OK}


def write_streets(file, count):
    """So many streets each way across the sample, with a vertex at every crossing."""
    steps = [0.04 * step / count for step in range(count)]
    lines = [[[9.03 + x, 46.97 + y] for x in steps] for y in steps]
    lines += [[[9.03 + x, 46.97 + y] for y in steps] for x in steps]
    streets = [{"type": "Feature", "geometry": {"type": "LineString", "coordinates": line}} for line in lines]
    file.write_text(json.dumps({"type": "FeatureCollection", "features": streets}))


def test_a_reload_that_does_not_fit_leaves_the_world_as_it_was(tmp_path):
    run("sample", tmp_path, check=True)
    streets = tmp_path / "streets.geojson"
    write_streets(streets, 50)
    with Limited("--dem", tmp_path / "dem.tif", "--roads", streets, spare_mb=10) as server:
        write_streets(streets, 100)
        assert server.reload() == []
        version = json.load(server.fetch("/v1/GetWorld", {}))["worldVersion"]
        write_streets(streets, 700)
        [reason] = server.reload()
        assert "--memory-mb" in reason
        assert json.load(server.fetch("/v1/GetWorld", {}))["worldVersion"] == version
