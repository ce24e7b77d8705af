"""Plain values in place of messages, in the Python client."""

import numpy as np
import pytest
from harness import FARM, VILLAGE

import overland
from overland import v1

NEARBY = (46.9835, 9.0300)
SOUTH_BRIDGE = "roads/4"


def test_plain_values_make_the_same_message_at_any_depth():
    village, farm = overland.position(VILLAGE), overland.position(FARM)
    plain = overland.unit(
        np.array(VILLAGE),
        {"mgrs": "32T NT 08100 04300"},
        ["car", {"start": FARM, "mobility": {"passable_types": ["fence"]}}],
        formation="wedge",
        move_type="roads-only",
        via=np.array([FARM]),
        via_waits_s=np.array([60]),
        arrive_at_s=None,
        overlay={
            "closures": [{"feature_id": "a", "during": (None, 0)}],
            "zones": [overland.closed_circle(FARM, 5, during=(1, 2)), {"polygon": [VILLAGE, FARM], "cost_factor": 2}],
        },
    )
    zones = [
        v1.Zone(circle=v1.Circle(center=farm, radius_m=5), closed=True, during=v1.TimeWindow(from_s=1, until_s=2)),
        v1.Zone(polygon=v1.Polygon(outer=v1.Ring(points=[village, farm])), cost_factor=2),
    ]
    route = v1.MakePathRequest(
        start=village,
        goal=v1.Position(mgrs="32T NT 08100 04300"),
        move_type=v1.MOVE_TYPE_ROADS_ONLY,
        via=[farm],
        via_waits_s=[60],
        overlay=v1.Overlay(zones=zones, closures=[v1.Closure(feature_id="a", during=v1.TimeWindow(until_s=0))]),
    )
    second = v1.Member(start=farm, mobility=v1.Mobility(passable_types=v1.TypeList(types=["fence"])))
    assert plain == v1.Unit(route=route, members=[v1.Member(profile="car"), second], formation=v1.FORMATION_WEDGE)


def test_keywords_replace_fields_in_a_copy():
    first = overland.path_request(VILLAGE, FARM, via=[NEARBY], overlay_hash="a", mobility={"impassable_types": []})
    second = overland.message(v1.MakePathRequest, first, via=[FARM], overlay={})
    assert list(second.via) == [first.goal] and second.overlay_hash == "" and second.HasField("overlay")
    assert second.mobility.HasField("impassable_types") and first.overlay_hash == "a"


@pytest.mark.parametrize(
    "fields, error, words",
    [
        ({"gap": 5}, ValueError, "is it gap_m?"),
        ({"mobility": {"turning_radius": 5}}, ValueError, "mobility: .* is it turning_radius_m?"),
        ({"formation": "square"}, ValueError, "formation: got 'square'; give one of column, line, wedge, vee"),
        ({"via": [FARM, (1,)]}, ValueError, r"via\[1\]: got 1 numbers"),
        ({"via": FARM}, TypeError, r"via\[0\]: .*latitude, longitude"),
        ({"overlay": {"closed_feature_ids": "roads/4"}}, TypeError, "overlay.closed_feature_ids: .*give a list"),
        ({"overlay": {"closures": [{"during": (1,)}]}}, ValueError, r"overlay.closures\[0\].during: give \(from_s"),
        ({"depart_at_s": "10:00"}, TypeError, "depart_at_s"),
        ({"halts": 10}, TypeError, "halts: .*give a dict or a v1.HaltRule"),
    ],
)
def test_mistakes_are_named(fields, error, words):
    with pytest.raises(error, match=words):
        overland.unit(VILLAGE, FARM, ["truck"], **fields)


def test_a_route_is_checked_for_its_own_entity_unless_told_otherwise(client):
    walk = client.route(VILLAGE, (46.975, 9.03), profile="foot", move_type="cross_country")
    assert client.check_path(walk).still_valid
    assert client.check_path(walk, move_type="roads_only").problem == v1.PATH_PROBLEM_BLOCKED
    assert client.check_path(path=walk, current=FARM).problem == v1.PATH_PROBLEM_STRAYED

    drive = client.route(
        VILLAGE, FARM, profile="truck", overlay_hash=client.put_overlay(closed_feature_ids=["roads/1"])
    )
    fallen = {"closed_feature_ids": [SOUTH_BRIDGE]}
    assert client.check_path(drive, overlay=fallen).problem == v1.PATH_PROBLEM_BLOCKED
    assert client.check_path(drive, overlay=fallen, current=drive.place_at(drive.arrive_at_s - 60)).still_valid
    assert client.check_path(drive.path, profile="truck") == client.check_path(request=drive.request, path=drive.path)


def test_batches_and_fields_take_keywords(client):
    [answer] = client.make_paths([{"start": VILLAGE, "goal": NEARBY}], profile="foot")
    assert answer.route.path == client.make_path(start=VILLAGE, goal=NEARBY, profile="foot").path
    assert answer.route.request.profile == "foot"
    [plain] = client.follow_field([NEARBY], [VILLAGE], profile="foot", path={"height_offset_m": 2})
    field = v1.Field(goals=[v1.FieldGoal(position=overland.position(NEARBY))], profile="foot")
    [whole] = client.follow_field(field, [VILLAGE], path=v1.PathOptions(height_offset_m=2))
    assert plain.route and plain.route.path == whole.route.path and plain.route.request.profile == "foot"
