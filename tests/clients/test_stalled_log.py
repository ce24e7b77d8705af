"""A server whose standard error is a pipe that nobody reads."""

import fcntl
import http.client
import json
import re
import subprocess

import grpc
import pytest
from harness import PROGRAM

CALLS = 8500  # More than the pipe and the log's queue hold.


@pytest.fixture
def stalled():
    command = [PROGRAM, "serve", "--listen", "0", "--http", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            serving = next(event for event in map(json.loads, process.stderr) if event["event"] == "serving")
            fcntl.fcntl(process.stderr, fcntl.F_SETPIPE_SZ, 4096)
            connection = http.client.HTTPConnection(serving["http"].removeprefix("http://"), timeout=60)
            for _ in range(CALLS):
                assert fetch(connection, "/v1/Interrupt", b'{"planId": "a"}') == "{}\n"
            yield process, connection, serving["grpc"]
        finally:
            process.kill()


def fetch(connection, path, body=None):
    connection.request("POST" if body else "GET", path, body)
    return connection.getresponse().read().decode()


def test_calls_health_and_a_stop_go_on(stalled):
    process, connection, address = stalled
    assert fetch(connection, "/healthz") == "ok\n"
    # Protobuf has a log of its own, in which it complains of text that is not UTF-8.
    with grpc.insecure_channel(address) as channel:
        call = channel.unary_unary("/overland.v1.PathPlannerService/Interrupt").future(b"\x0a\x01\xff", timeout=60)
        assert call.code() == grpc.StatusCode.INVALID_ARGUMENT
    process.terminate()
    assert process.wait(timeout=60) == 0


def test_a_reader_that_returns_is_told_how_many_lines_it_missed(stalled):
    process, connection, _ = stalled
    counted = int(re.search(r"\noverland_log_lines_dropped_total (\d+)", fetch(connection, "/metrics"))[1])
    seen = missed = 0
    while seen + missed < CALLS:
        event = json.loads(process.stderr.readline())
        seen += event["event"] == "call"
        missed += event.get("lines", 0)
    assert seen + missed == CALLS
    assert missed == counted > 0
