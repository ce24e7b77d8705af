"""The C# client under Mono. Scenarios.cs holds what each test has it do."""

import json
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from google.protobuf import json_format
from harness import FARM, ROOT, VILLAGE, Server, compile_csharp, wait_until


NEARBY = (46.9835, 9.03)


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    """Starts one by its name. Calling what it gives reads the next thing that the scenario prints."""
    program = compile_csharp(
        ROOT / "tests/clients/Scenarios.cs", ROOT / "clients/csharp", tmp_path_factory.mktemp("cs")
    )

    @contextmanager
    def start(*arguments):
        with subprocess.Popen(["mono", program, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            watchdog = threading.Timer(120, child.kill)
            watchdog.start()

            def printed(go_on=False):
                if go_on:
                    child.stdin.write(b"\n")
                    child.stdin.flush()
                return json.loads(child.stdout.readline())

            try:
                yield printed
                assert child.communicate()[0] == b"" and child.returncode == 0
            finally:
                watchdog.cancel()
                child.kill()

    return start


def leaves(value, at=""):
    if isinstance(value, (dict, list)):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {name: leaf for key, part in parts for name, leaf in leaves(part, f"{at}/{key}").items()}
    return {at: value}


def assert_same(printed, message):
    """To the last bit of a double, which Mono's parser rounds wrongly when the text is near a tie."""
    theirs, ours = (
        leaves(json_format.MessageToDict(one)) for one in (json_format.ParseDict(printed, type(message)()), message)
    )
    assert theirs == pytest.approx(ours, rel=2**-52, abs=0) and ours


def test_every_call_gives_what_grpc_gives(scenario, server, client):
    with scenario("EveryCall", server.http) as printed:
        mobility = {"turning_radius_m": 0, "speed_by_type_kmh": {"road.primary": 33.5}}
        route = client.route(VILLAGE, FARM, profile="truck", mobility=mobility)
        assert_same(printed()["path"], route.path)
        assert_same(printed()["path"], route.path)
        assert printed()["stillValid"]
        [answer] = client.follow_field([NEARBY], [VILLAGE], max_cost=60, steering_only=True)
        assert_same(printed()["steering"], answer.steering)
        for part, expected in zip(printed(), client.get_field_grid(goals=[NEARBY], max_cost=60), strict=True):
            assert_same(part, expected)
        going = sorted(client.get_going_grid(conditions="wet", cell_size_m=200), key=lambda part: part.first_row)
        for part, expected in zip(sorted(printed(), key=lambda part: part.get("firstRow", 0)), going, strict=True):
            assert_same(part, expected)
        assert_same(printed(), client.find_reach(starts=[VILLAGE], times_s=[60]))
        assert_same(printed(), client.make_cost_matrix(starts=[VILLAGE], goals=[NEARBY, FARM], max_cost=90))
        assert_same(printed(), client.sample_terrain(["32T NT 01900 03300"]))
        assert_same(printed(), client.get_world())


def test_a_mistake_is_named_and_not_repeated(scenario):
    with Server() as server, scenario("Mistake", server.http + "/") as printed:
        fault = printed()
        assert fault["code"] == "InvalidArgument" and "hovercräft" in fault["message"]
        assert wait_until(lambda: server.statuses("MakePath")) == ["INVALID_ARGUMENT"]


def test_a_bad_item_fails_alone(scenario, server):
    with scenario("Batch", server.http) as printed:
        answers = dict(printed() for _ in range(3))
    assert "hovercraft" in answers[0] and answers[1] == answers[2] == ""


def test_cancelling_stops_the_server_and_an_interrupt_passes_other_calls(scenario):
    with Server("--threads", 3) as server, scenario("Cancel", server.http) as printed:
        assert [printed() for _ in range(5)] == [True, "OUTCOME_INTERRUPTED", "cancelled", "cancelled", "waiting"]
        wait_until(
            lambda: server.statuses("MakePath") + server.statuses("WatchPath") == ["CANCELLED", "OK", "CANCELLED"]
        )


def test_full_server_is_tried_five_times(scenario):
    with Server("--threads", 1, "--queue", 0) as server, scenario("Full", server.http) as printed:
        assert printed()["code"] == "ResourceExhausted" and printed() == "waiting"
        wait_until(lambda: len(server.statuses("MakePath")) > 5)
        assert printed(go_on=True) == "OUTCOME_FOUND"
        wait_until(lambda: server.statuses("MakePath")[-1] == "OK")


def test_client_outlives_its_server_and_puts_the_overlay_again(scenario):
    with Server() as first, scenario("Restart", first.http) as printed:
        length_m, address = printed(), first.http.removeprefix("http://")
        assert printed() == "waiting"
        first.stop()
        with Server(http=address) as second:
            assert (printed(go_on=True), printed()) == (length_m, "waiting")
            wait_until(lambda: second.statuses("MakePath") == ["FAILED_PRECONDITION", "OK"])
        with Server(http=address):
            assert (printed(go_on=True), printed()) == (length_m, "waiting")
        assert printed(go_on=True)["code"] == "Unavailable"


def test_token_is_sent(scenario, tmp_path):
    (tmp_path / "tokens").write_text(f"blue {'b' * 32}\n")
    with Server("--tokens", tmp_path / "tokens") as server:
        with scenario("Route", server.http) as printed:
            assert printed()["code"] == "Unauthenticated"
        with scenario("Route", server.http, "b" * 32) as printed:
            assert printed() == "OUTCOME_FOUND"


@contextmanager
def stand_in(*answers):
    """Gives each status and body in turn, as a real server cannot be made to. Keeps the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            status, body = answers[len(requests) - 1]
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def test_broken_batch_resumes_with_the_unanswered_items(scenario):
    bad = '{"error":{"code":3,"message":"bad"}}\n'
    with stand_in(
        (200, '{"index":1,"response":{"detail":"2026-01-01T00:00:00Z"}}\n{"error":{"code":14}}\n'),
        (502, "<html>"),
        (200, '{"index":1,"resp'),
        (200, '{"index":1,"response":{"outcome":"OUTCOME_OF_A_LATER_RELEASE","later":1}}\n' + bad),
        (200, bad),
    ) as (url, requests), scenario("Batch", url) as printed:
        assert [printed() for _ in range(3)] == [[1, "2026-01-01T00:00:00Z"], [2, ""], [0, "bad"]]
    sent = [[item["profile"] for item in request["requests"]] for request in requests]
    assert sent == [["hovercraft", "foot", "truck"], *[["hovercraft", "truck"]] * 3, ["hovercraft"]]


def test_a_server_that_stays_away_is_tried_five_times(scenario):
    with stand_in(*[(503, "")] * 6) as (url, requests), scenario("Route", url) as printed:
        assert printed()["code"] == "Unavailable" and len(requests) == 5
