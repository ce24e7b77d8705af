import asyncio
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
import shapely.geometry
from harness import ENDLESS, FARM, MID_LAKE, VILLAGE, Server, wait_until

import overland
from overland import v1

NEARBY = (46.9835, 9.0300)


def shut_bridge(route):
    bridge = route.geodetic[route.way == v1.WAY_BRIDGE][0]
    return v1.Overlay(zones=[overland.closed_circle(bridge, 100)])


def cancellations(server, method="WatchPath"):
    return server.statuses(method).count("CANCELLED")


def test_route_offers_arrays_and_a_geometry(client):
    route = client.route(VILLAGE, FARM, profile="truck")
    count = len(route.path.points)
    assert route and route.found and "OUTCOME_FOUND" in repr(route)
    assert route.geodetic.shape == route.geocentric.shape == route.attitude_deg.shape == (count, 3)
    assert route.geodetic[[0, -1], :2] == pytest.approx(np.array([VILLAGE, FARM]), abs=1e-5)
    assert route.distance_m[-1] == route.length_m and route.time_s[-1] == route.duration_s
    assert np.linalg.norm(np.diff(route.geocentric, axis=0), axis=1).sum() == pytest.approx(route.length_m, rel=0.01)
    line = shapely.geometry.shape(route)
    assert line.has_z and len(line.coords) == count
    assert line.coords[0][:2] == pytest.approx(VILLAGE[::-1], abs=1e-5)


def test_geometry_is_cut_at_longitude_180():
    ends = [(-16.0, 179.99, 0.0), (-16.2, -179.99, 10.0)]
    points = [v1.PathPoint(geodetic=overland.position(end).geodetic) for end in ends]
    west, east = shapely.geometry.shape(overland.Route(v1.MakePathResponse(path=v1.Path(points=points)))).geoms
    assert west.coords[-1] == pytest.approx((180, -16.1, 5)) and east.coords[0] == pytest.approx((-180, -16.1, 5))


def test_no_route_is_an_answer_and_a_mistake_is_an_error(client, server):
    route = client.route(VILLAGE, MID_LAKE, search={"snap_radius_m": 0})
    assert not route and route.outcome == v1.OUTCOME_GOAL_BLOCKED and "Still Lake" in route.detail
    location = route.response.location
    assert (location.latitude_deg, location.longitude_deg) == pytest.approx(MID_LAKE)
    assert not location.HasField("height_m")
    assert route.geodetic.shape == (0, 3) and route.__geo_interface__["coordinates"] == []
    with pytest.raises(overland.Error, match="mobility.turning_radius_m") as failure:
        client.route(VILLAGE, FARM, mobility={"turning_radius_m": -3})
    assert failure.value.code == grpc.StatusCode.INVALID_ARGUMENT
    assert wait_until(lambda: server.statuses("MakePath").count("INVALID_ARGUMENT")) == 1
    with pytest.raises(ValueError, match="latitude, longitude"):
        client.route((1,), FARM)


def test_every_form_of_place_names_the_same_ground(client):
    [sample] = client.sample_terrain([VILLAGE]).samples
    utm = v1.Projected(x=501900, y=5203300, crs="EPSG:32632")
    forms = [np.array(VILLAGE), sample.geodetic, sample.geocentric, utm, "32T NT 01900 03300"]
    for other in client.sample_terrain(forms).samples:
        assert (other.geodetic.latitude_deg, other.geodetic.longitude_deg) == pytest.approx(VILLAGE, abs=2e-5)


def test_batch_gives_each_answer_once_and_a_bad_item_fails_alone(client):
    requests = [overland.path_request(VILLAGE, NEARBY, profile=name) for name in ("foot", "hovercraft", "truck")]
    foot, bad, truck = sorted(client.make_paths(requests), key=lambda answer: answer.index)
    assert foot.route.duration_s > truck.route.duration_s
    assert truck.route.path == client.make_path(requests[2]).path
    assert bad.route is None and bad.error.code == grpc.StatusCode.INVALID_ARGUMENT


def test_fields_reach_and_checks(client):
    field = v1.Field(goals=[v1.FieldGoal(position=overland.position(NEARBY))])
    [steered] = client.follow_field(field, [VILLAGE], steering_only=True)
    [routed] = client.follow_field(field, [VILLAGE])
    assert 60 < steered.steering.heading_deg < 120 and routed.goal_index == 0
    ends = {"starts": [overland.position(VILLAGE)]}
    matrix = client.make_cost_matrix(v1.MakeCostMatrixRequest(**ends, goals=[overland.position(NEARBY)]))
    assert matrix.rows[0].costs[0] == pytest.approx(steered.steering.remaining_cost, rel=0.2)
    assert client.find_reach(v1.FindReachRequest(**ends, times_s=[60])).reaches[0].area_m2 > 10_000
    field.max_cost = 60
    head, *parts = client.get_field_grid(v1.GetFieldGridRequest(field=field))
    assert sum(len(part.costs) for part in parts) == head.layout.columns * head.layout.rows > 0
    request = overland.path_request(VILLAGE, NEARBY)
    assert client.check_path(v1.CheckPathRequest(request=request, path=routed.route.path)).still_valid


def test_alternatives_conditions_and_observers(client):
    between = overland.closed_circle(np.mean([VILLAGE, NEARBY], axis=0), 60)
    overlay = {"zones": [between], "observers": [overland.observer(VILLAGE, 50, 1, eye_height_m=50)]}
    walk = {"profile": "foot", "move_type": "cross_country", "overlay": overlay}
    dry = client.route(VILLAGE, NEARBY, max_alternatives=1, **walk)
    [other] = dry.alternatives
    assert other.found and other.cost <= 1.4 * dry.cost and client.check_path(other).still_valid
    assert other.exposed[0] and not other.exposed[-1] and 0 < other.exposed_m < other.length_m
    assert client.route(VILLAGE, NEARBY, conditions="snow", **walk).duration_s > 1.3 * dry.duration_s


def test_client_outlives_its_server_and_puts_the_overlay_again():
    with Server() as first, overland.Client(first.grpc) as client:
        direct = client.route(VILLAGE, FARM)
        request = overland.path_request(VILLAGE, FARM, overlay_hash=client.put_overlay(shut_bridge(direct)))
        detour = client.make_path(request)
        assert detour.length_m > direct.length_m + 1000
        first.process.kill()
        first.process.wait()
        with Server(listen=first.grpc) as second:
            assert client.make_path(request).path == detour.path
            wait_until(lambda: second.statuses("MakePath") == ["FAILED_PRECONDITION", "OK"])
        with Server(listen=first.grpc):
            answers = sorted(client.make_paths([overland.path_request(VILLAGE, FARM), request]), key=lambda a: a.index)
            assert [answer.route.path for answer in answers] == [direct.path, detour.path]


def test_overlay_that_this_client_never_put_is_an_error(client):
    with pytest.raises(overland.Error) as failure:
        client.route(VILLAGE, FARM, overlay_hash="0" * len(client.put_overlay(v1.Overlay())))
    assert failure.value.code == grpc.StatusCode.FAILED_PRECONDITION


def test_full_server_is_tried_five_times_and_an_interrupt_frees_it():
    with Server("--threads", 1, "--queue", 0) as server, overland.Client(server.grpc) as client:
        news = []
        with ThreadPoolExecutor() as pool:
            long = pool.submit(client.route, VILLAGE, FARM, plan_id="long", on_progress=news.append, **ENDLESS)
            wait_until(lambda: news)
            with pytest.raises(overland.Error, match="RESOURCE_EXHAUSTED"):
                client.route(VILLAGE, NEARBY)
            wait_until(lambda: server.statuses("MakePath") == ["RESOURCE_EXHAUSTED"] * 5)
            short = pool.submit(client.route, VILLAGE, NEARBY)
            wait_until(lambda: len(server.statuses("MakePath")) > 5)
            assert client.interrupt("long")
            assert long.result().outcome == v1.OUTCOME_INTERRUPTED and short.result().found


def test_broken_stream_resumes_with_the_unanswered_items():
    """The server is a stand-in that fails after each answer, which a real one cannot be made to."""
    sizes = []

    def answer_last_then_fail(request, context):
        sizes.append(len(request.requests))
        response = v1.MakePathResponse(detail=request.requests[-1].plan_id)
        yield v1.MakePathsResponse(index=len(request.requests) - 1, response=response).SerializeToString()
        if len(request.requests) > 1:
            context.abort(grpc.StatusCode.UNAVAILABLE, "shutting down")

    handlers = {
        "MakePaths": grpc.unary_stream_rpc_method_handler(answer_last_then_fail, v1.MakePathsRequest.FromString)
    }
    service = grpc.method_handlers_generic_handler("overland.v1.PathPlannerService", handlers)
    stand_in = grpc.server(ThreadPoolExecutor(1), [service])
    port = stand_in.add_insecure_port("127.0.0.1:0")
    stand_in.start()
    with overland.Client(f"127.0.0.1:{port}") as client:
        answers = list(client.make_paths(v1.MakePathRequest(plan_id=str(i)) for i in range(7)))
    stand_in.stop(None)
    assert sizes == [7, 6, 5, 4, 3, 2, 1]
    assert [(answer.index, answer.route.detail) for answer in answers] == [(i, str(i)) for i in reversed(range(7))]


def test_timeout_ends_a_call(server):
    with overland.Client(server.grpc, timeout_s=0.2) as client, pytest.raises(overland.Error, match="DEADLINE"):
        client.route(VILLAGE, FARM, **ENDLESS)


def test_ctrl_c_cancels_the_plan_though_the_program_lives_on(server):
    script = f"""
import overland, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
client = overland.Client({server.grpc!r})
try:
    client.route({VILLAGE}, {FARM}, on_progress=lambda _: print("planning", flush=True), **{ENDLESS})
except KeyboardInterrupt as kept:
    input()
"""
    before = cancellations(server)
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"planning\n"
        child.send_signal(signal.SIGINT)
        wait_until(lambda: cancellations(server) == before + 1)
        assert child.poll() is None
        child.communicate(b"\n")


def test_token_is_sent(tmp_path):
    (tmp_path / "tokens").write_text(f"blue {'b' * 32}\n")
    with Server("--tokens", tmp_path / "tokens") as server:
        with overland.Client(server.grpc) as stranger, pytest.raises(overland.Error, match="UNAUTHENTICATED"):
            stranger.get_world()
        with overland.Client(server.grpc, token="b" * 32) as blue:
            assert "truck" in [profile.name for profile in blue.get_world().profiles]


def test_asyncio_client_answers_alike_and_cancels_with_its_task(server, client):
    async def scenario():
        async with overland.AsyncClient(server.grpc) as waiter:
            routes = await asyncio.gather(waiter.route(VILLAGE, FARM), waiter.route(VILLAGE, NEARBY))
            assert [route.path for route in routes] == [client.route(VILLAGE, end).path for end in (FARM, NEARBY)]
            answers = [answer async for answer in waiter.make_paths([overland.path_request(VILLAGE, NEARBY)])]
            assert [answer.route.path for answer in answers] == [routes[1].path]
            with pytest.raises(overland.Error, match="profile"):
                await waiter.route(VILLAGE, FARM, profile="hovercraft")

            before, begun = cancellations(server), asyncio.Event()
            task = asyncio.create_task(waiter.route(VILLAGE, FARM, on_progress=lambda _: begun.set(), **ENDLESS))
            await begun.wait()
            task.cancel()
            await asyncio.to_thread(wait_until, lambda: cancellations(server) == before + 1)

    asyncio.run(scenario())


def test_asyncio_client_outlives_its_server_too():
    async def scenario(first):
        async with overland.AsyncClient(first.grpc) as client:
            overlay_hash = await client.put_overlay(v1.Overlay(zones=[overland.closed_circle(NEARBY, 300)]))
            first.process.kill()
            first.process.wait()
            with Server(listen=first.grpc):
                return await client.route(VILLAGE, NEARBY, overlay_hash=overlay_hash)

    with Server() as first:
        assert asyncio.run(scenario(first)).outcome == v1.OUTCOME_GOAL_BLOCKED


def test_both_clients_have_every_call_of_the_service():
    from overland.v1 import service_pb2

    calls = {method.name.lower() for method in service_pb2.DESCRIPTOR.services_by_name["PathPlannerService"].methods}
    for kind in (overland.Client, overland.AsyncClient):
        assert calls - {name.replace("_", "") for name in vars(kind)} == {"watchpath"}  # That is on_progress.
