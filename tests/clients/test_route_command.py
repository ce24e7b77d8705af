import json

import numpy as np
import pytest
from google.protobuf import json_format
from harness import FARM, MID_LAKE, VILLAGE, run, text_of
from osgeo import gdal, ogr, osr

from overland import v1

gdal.UseExceptions()
gdal.SetConfigOption("GPX_ELE_AS_25D", "YES")
JOURNEY = ["route", "--from", text_of(VILLAGE), "--to", text_of(FARM)]
TWO_POINTS = [{"geodetic": {"latitudeDeg": lat, "longitudeDeg": lon}} for lat, lon in (VILLAGE, FARM)]


def above_egm96(geodetic):
    ellipsoidal, sea_level = osr.SpatialReference(), osr.SpatialReference()
    ellipsoidal.SetFromUserInput("EPSG:4979")
    sea_level.SetFromUserInput("EPSG:4326+5773")
    heights = np.array(osr.CoordinateTransformation(ellipsoidal, sea_level).TransformPoints(geodetic.tolist()))[:, 2]
    assert (geodetic[:, 2] - heights > 40).all()  # The geoid is that high in the Alps.
    return heights


def points_in(geometry):
    parts = [geometry.GetGeometryRef(i) for i in range(geometry.GetGeometryCount())]
    return [point for part in parts for point in points_in(part)] if parts else geometry.GetPoints()


@pytest.mark.parametrize("name, sea_level", [("a.geojson", False), ("a.GPX", True), ("a.kml", True), ("a.csv", False)])
def test_gdal_finds_the_crs_and_heights_of_each_format(server, client, tmp_path, name, sea_level):
    assert run(*JOURNEY, "--server", server.grpc, "-o", tmp_path / name).returncode == 0
    source = ogr.Open(str(tmp_path / name))
    layer = source.GetLayerByName("tracks") or source.GetLayer(0)
    points = np.array([point for feature in layer for point in points_in(feature.GetGeometryRef())])
    assert layer.GetSpatialRef().GetAuthorityCode(None) == ("4326" if sea_level else "4979")
    geodetic = client.route(VILLAGE, FARM).geodetic
    assert points[:, :2] == pytest.approx(geodetic[:, 1::-1], abs=1e-7)
    assert points[:, 2] == pytest.approx(above_egm96(geodetic) if sea_level else geodetic[:, 2], abs=0.01)


def test_the_route_card_has_a_line_for_each_step(server):
    journey = [*JOURNEY, "--server", server.grpc, "--profile", "car"]
    steps = json.loads(run(*journey, "--json").stdout)["path"]["steps"]
    card = run(*journey, "--steps").stdout.split("\n\n")[1].splitlines()
    assert len(card) == len(steps) + 1 > 2 and "start" in card[0] and card[-1].endswith("arrive")
    for line, step in zip(card, steps):
        assert step.get("name", step.get("type", "off road")) in line
        assert step["way"] != "WAY_BRIDGE" or step["featureIds"][0] in line


def test_summary_and_exit_status(server, client, tmp_path):
    found = run(*JOURNEY, "--server", server.grpc)
    assert found.returncode == 0 and f"{client.route(VILLAGE, FARM).length_m / 1000:.2f} km" in found.stdout
    file = tmp_path / "kept.gpx"
    file.write_text("an earlier route")
    lake = run(*JOURNEY[:4], text_of(MID_LAKE), "--server", server.grpc, "--snap-radius-m", 0, "-o", file)
    assert lake.returncode == 1 and "Still Lake" in lake.stdout and file.read_text() == "an earlier route"


@pytest.mark.parametrize(
    "flags, words",
    [
        (["-o", "route.shp"], ".geojson, .gpx, .kml or .csv"),
        (["--move-type", "flying"], "roads-only"),
        (["--max-expansions", "-1"], "--max-expansions"),
        (["--clearance-m", "wide"], "--clearance-m"),
        (["--turning-radius-m", "-3"], "turning_radius_m"),
        (["--close-circle", "village"], "--close-circle"),
        (["--close-circle", "46.99,9.05"], "--close-circle"),
        (["--zones", '{"circel": {}}'], "circle"),
        (["--overlay", "absent.json"], "absent.json"),
        (["--profile", ""], "--profile: got nothing"),
        (["--world-name", ""], "--world-name: got nothing"),
        (["--impassable-types", ""], "give types, or none"),
        (["--impassable-types", "water.lake"], "water.lake"),
        (["--added-roads", json.dumps({"type": "building", "points": TWO_POINTS})], 'no road of type "building"'),
    ],
)
def test_mistakes_are_named(server, tmp_path, flags, words):
    result = run(*JOURNEY, "--server", server.grpc, *flags, cwd=tmp_path)
    assert result.returncode == 2 and words in result.stderr


def test_summary_does_not_call_an_unreached_goal_moved(server):
    summary = run(*JOURNEY, "--server", server.grpc, "--goal-radius-m", 500).stdout
    assert "500.0 m from the goal" in summary and "moved" not in summary


@pytest.mark.parametrize("name, status", [("requests.jsonl", 2), ("routes.gpx", 2), ("responses.jsonl", 0)])
def test_responses_go_to_a_file_of_their_own(server, tmp_path, name, status):
    line = json.dumps(dict(zip(["start", "goal"], TWO_POINTS, strict=True)))
    (tmp_path / "requests.jsonl").write_text(line)
    result = run("route", "--server", server.grpc, "--requests", "./requests.jsonl", "-o", name, cwd=tmp_path)
    assert result.returncode == status and (tmp_path / "requests.jsonl").read_text() == line
    written = [json.loads(file.read_text())["outcome"] for file in tmp_path.iterdir() if file.stem != "requests"]
    assert written == ([] if status else ["OUTCOME_FOUND"])


def test_a_cache_larger_than_the_machine_is_refused():
    result = run(*JOURNEY, "--elevation-cache-mb", 1_000_000)
    assert result.returncode == 2 and "smaller --elevation-cache-mb" in result.stderr


def example_for(field):
    """What to type after a field's flag, and the JSON that it stands for."""
    if field.message_type is None:
        repeated = field.label == field.LABEL_REPEATED
        return {
            field.CPPTYPE_BOOL: (["false"], False) if field.containing_oneof else ([], True),
            field.CPPTYPE_DOUBLE: (["-2.5"], [-2.5] if repeated else -2.5),
            field.CPPTYPE_UINT32: (["2"], 2),
            field.CPPTYPE_UINT64: (["1e6"], "1000000"),
            field.CPPTYPE_ENUM: (["roads-only"], "MOVE_TYPE_ROADS_ONLY"),
            field.CPPTYPE_STRING: (["way/7"], ["way/7"] if repeated else "way/7"),
        }[field.cpp_type]
    if field.message_type.name == "TypeList":
        return ["road.track,river", "water"], {"types": ["road.track", "river", "water"]}
    if field.message_type.GetOptions().map_entry:
        return ["a=1", "b.c=2"], {"a": 1, "b.c": 2}
    return ["{}", "{}"], [{}, {}]


def test_every_field_of_a_request_has_a_flag():
    renamed = {"metric_parameters": "parameter", "world": "world-name"}
    flags, wanted = [], {}

    def add(message, target):
        for field in message.fields:
            if field.name in ("mobility", "search", "path", "overlay"):
                add(field.message_type, target.setdefault(field.json_name, {}))
            elif field.name not in ("start", "goal", "via"):
                words, target[field.json_name] = example_for(field)
                flags.extend(["--" + renamed.get(field.name, field.name.replace("_", "-")), *words])

    add(v1.MakePathRequest.DESCRIPTOR, wanted)
    result = run(*JOURNEY, *flags, "--print-request")
    assert result.returncode == 0, result.stderr
    printed = json.loads(result.stdout)
    assert {key: value for key, value in printed.items() if key not in ("start", "goal")} == wanted
    listing = run("route", "--help").stdout
    assert "Examples:" in listing and "Metres between grid nodes" in listing


def test_shortcuts_for_zones_positions_and_empty_lists(tmp_path):
    (tmp_path / "overlay.json").write_text('\ufeff{"closedFeatureIds": ["way/7"]}\r\n', encoding="utf-8")
    flags = ["--close-circle", "-16.8,179.9,250", "--overlay", tmp_path / "overlay.json", "--preferred-types", "none"]
    result = run(*JOURNEY, *flags, "--via", '{"projected": {"x": 1, "y": 2}}', "--print-request")
    request = json_format.Parse(result.stdout, v1.MakePathRequest())
    [zone] = request.overlay.zones
    assert zone.closed and (zone.circle.center.geodetic.latitude_deg, zone.circle.radius_m) == (-16.8, 250)
    assert request.overlay.closed_feature_ids == ["way/7"] and request.via[0].projected.y == 2
    assert request.mobility.HasField("preferred_types") and not request.mobility.preferred_types.types


def test_czml_holds_each_points_time_place_and_heading(server, client, tmp_path):
    assert run(*JOURNEY, "--server", server.grpc, "-o", tmp_path / "a.czml").returncode == 0
    document, entity = json.loads((tmp_path / "a.czml").read_text())
    assert (document["id"], document["version"]) == ("document", "1.0")
    route = client.route(VILLAGE, FARM)
    samples = np.reshape(entity["position"]["cartesian"], (-1, 4))
    assert samples == pytest.approx(np.column_stack([route.time_s, route.geocentric]), abs=1e-3)
    _, x, y, z, w = np.reshape(entity["orientation"]["unitQuaternion"], (-1, 5)).T
    nose = np.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)])
    roof = np.column_stack([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)])
    moves = np.diff(route.geocentric, axis=0)
    assert np.median((nose[:-1] * moves).sum(axis=1) / np.linalg.norm(moves, axis=1)) > 0.99
    assert ((roof * route.geocentric).sum(axis=1) / np.linalg.norm(route.geocentric, axis=1) > 0.8).all()
