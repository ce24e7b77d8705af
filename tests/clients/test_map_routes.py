"""What the server gives the map page."""

import json
import math
import urllib.parse

import pytest
import shapely.geometry
import shapely.ops
from harness import FARM, MID_LAKE, VILLAGE, Server, run, text_of
from osgeo import gdal

CRAG = (46.9900, 9.0740)
MEADOW = (46.995, 9.032)
ENDS = {"start": VILLAGE, "goal": FARM}
GO, SLOW_GO, BARRED = (46, 158, 79, 70), (240, 180, 20, 130), (200, 30, 60, 150)


def tile_of(place, zoom):
    """The address of the tile that holds a place, and where in it the place lies, from 0 to 1."""
    x = (place[1] + 180) / 360 * 2**zoom
    y = (1 - math.asinh(math.tan(math.radians(place[0]))) / math.pi) / 2 * 2**zoom
    return f"{zoom}/{int(x)}/{int(y)}", (x % 1, y % 1)


def colour_at(server, layer, place, request=None):
    address, (x, y) = tile_of(place, 14)
    query = urllib.parse.urlencode({"request": json.dumps(request)} if request else {})
    gdal.FileFromMemBuffer("/vsimem/tile.png", server.fetch(f"/map/{layer}/{address}?{query}").read())
    image = gdal.Open("/vsimem/tile.png").ReadAsArray()
    return tuple(image[:, int(y * image.shape[1]), int(x * image.shape[2])])


def test_relief_is_drawn_only_where_there_is_terrain(server):
    assert colour_at(server, "relief", VILLAGE)[3] == 255
    assert colour_at(server, "relief", (46.98, 8.999))[3] == 0


def test_barred_ground_depends_on_the_profile_and_its_limits(server):
    assert colour_at(server, "barred", MID_LAKE, {"profile": "truck"}) == BARRED
    assert colour_at(server, "barred", MID_LAKE, {"profile": "amphibious"})[3] == 0
    limits = [{"maxGradePercent": grade, "maxSideSlopePercent": side} for grade, side in ((3, 3), (3, 999), (999, 999))]
    alphas = [colour_at(server, "barred", CRAG, {"mobility": each})[3] for each in limits]
    assert alphas[0] > alphas[1] > alphas[2] == 0


def test_going_depends_on_the_profile_and_the_conditions(server):
    assert colour_at(server, "going", MID_LAKE, {"profile": "truck"}) == BARRED
    assert colour_at(server, "going", (46.98, 8.999), {"profile": "truck"})[3] == 0
    dry, snowy = [colour_at(server, "going", MEADOW, {"profile": "truck", "conditions": each}) for each in ["", "snow"]]
    assert dry == GO and snowy == SLOW_GO


def test_view_is_drawn_where_the_planner_finds_a_route_in_view(server):
    observer = {"position": {"geodetic": {"latitudeDeg": CRAG[0], "longitudeDeg": CRAG[1]}}}
    overlay = {"observers": [observer | {"rangeM": 4000, "eyeHeightM": 30, "costFactor": 1}]}
    ends = {key: {"mgrs": json.load(server.fetch(f"/map/mgrs?at={text_of(at)}"))} for key, at in ENDS.items()}
    points = json.load(server.fetch("/v1/MakePath", ends | {"overlay": overlay}))["path"]["points"][::10]
    exposed = [point.get("exposed", False) for point in points]
    places = [(point["geodetic"]["latitudeDeg"], point["geodetic"]["longitudeDeg"]) for point in points]
    drawn = [colour_at(server, "view", place, {"overlay": overlay})[3] > 0 for place in places]
    on_ground = [(a, b) for a, b, point in zip(exposed, drawn, points) if point["way"] == "WAY_ROAD"]
    assert {True, False} == {a for a, _ in on_ground}
    assert sum(a == b for a, b in on_ground) >= 0.9 * len(on_ground)  # A sample is 13 m wide.


def test_features_lie_where_they_belong(server):
    address, (x, y) = tile_of(VILLAGE, 16)
    pieces = json.load(server.fetch(f"/map/features/{address}"))
    [run_] = next(piece["runs"] for piece in pieces if piece["name"] == "High Street")
    street = shapely.geometry.LineString(zip(run_[::2], run_[1::2]))
    assert street.distance(shapely.geometry.Point(256 * x, 256 * y)) < 1
    assert any(piece["type"] == "building" and piece["area"] for piece in pieces)


@pytest.mark.parametrize("text", ["farm", "32T NT 08100 04300", "46.99217N 9.10653E", "46°59'31.8\"N 9°6'23.5\"E"])
def test_places_are_read_as_the_command_line_reads_them(server, text):
    place = json.load(server.fetch(f"/map/place?{urllib.parse.urlencode({'text': text})}"))
    assert place == pytest.approx(FARM, abs=2e-5)


@pytest.mark.parametrize(
    "at, reference",
    [("33.3,44.4", "38S MB 44140 84706"), ("0,3", "31N EA 00000 00000"), ("90,0", "Z AH 00000 00000")],
)
def test_mgrs_names_the_square_that_holds_a_place(server, at, reference):
    assert json.load(server.fetch(f"/map/mgrs?at={at}")) == reference


def test_first_journey_has_a_route(server, client):
    assert client.route(*json.load(server.fetch("/map/journey"))).length_m > 2000


def test_explored_ground_is_given_only_when_asked_for_and_holds_the_route(client):
    plain = client.route(VILLAGE, FARM, profile="foot")
    route = client.route(VILLAGE, FARM, profile="foot", search={"report_explored": True})
    assert route.path == plain.path and not plain.response.explored
    corners = [[(p.geodetic.longitude_deg, p.geodetic.latitude_deg) for p in r.points] for r in route.response.explored]
    ground = shapely.ops.unary_union([shapely.geometry.Polygon(ring).buffer(5e-4) for ring in corners])
    assert ground.contains(shapely.geometry.shape(route))
    assert not ground.contains(shapely.geometry.Point(9.005, 47.03))


def test_export_is_the_file_that_the_command_writes(server, tmp_path):
    journey = ["--from", text_of(VILLAGE), "--to", text_of(FARM)]
    response = json.loads(run("route", "--server", server.grpc, *journey, "--json", "-o", tmp_path / "a.kml").stdout)
    assert server.fetch("/map/export/route.kml", response).read() == (tmp_path / "a.kml").read_bytes()


@pytest.mark.parametrize(
    "path, body, status, words",
    [
        ("/map/relief/3/1/1", None, 400, "zoom of 7 to 22"),
        ("/map/relief/14/16384/0", None, 400, "ZOOM/COLUMN/ROW"),
        ("/map/features/14/1", None, 400, "ZOOM/COLUMN/ROW"),
        ("/map/features/14/1/1/1", None, 400, "ZOOM/COLUMN/ROW"),
        ("/map/relief/14/1/1?world=no%20such%", None, 400, "no such%"),
        ("/map/barred/14/1/1?request=%7B%22profile%22:%22x%22%7D", None, 400, "profile"),
        ("/map/place?text=nowhere", None, 400, '"nowhere" is not a position'),
        ("/map/place?text=%7B%7D", None, 400, "give a geodetic"),
        ("/map/mgrs?at=95,1", None, 400, "latitude 95"),
        ("/map/going/14/1/1?request=%7B%22conditions%22:%22x%22%7D", None, 400, "conditions"),
        ("/map/members/a.gpx", {}, 400, "czml"),
        ("/map/members/a.czml", {}, 400, "a member's path on each line"),
        ("/map/page/absent.js", None, 404, "absent.js"),
        ("/map/export/route.gpx", {}, 400, "path"),
        ("/map/export/route.gpx", None, 405, "POST"),
    ],
)
def test_mistakes_are_named(server, path, body, status, words):
    reply = server.fetch(path, body)
    assert reply.status == status and words in json.load(reply)["error"]["message"]


def test_only_the_page_itself_is_open_to_strangers(tmp_path):
    (tmp_path / "tokens").write_text(f"blue {'b' * 32}\n")
    blue = {"Authorization": f"Bearer {'b' * 32}"}
    address = tile_of(VILLAGE, 14)[0]
    with Server("--tokens", tmp_path / "tokens") as server:
        assert "frame-ancestors 'none'" in server.fetch("/").headers["Content-Security-Policy"]
        tiles = [f"{layer}/{address}?request=%7B%7D" for layer in ["relief", "features", "barred", "going", "view"]]
        for path in ["journey", "place?text=farm", "mgrs?at=1,1", *tiles]:
            others = [{}, blue, blue | {"Sec-Fetch-Site": "cross-site"}]
            assert [server.fetch(f"/map/{path}", headers=headers).status for headers in others] == [401, 200, 403]
        assert [server.fetch(f"/map/{path}", {}).status for path in ["export/a.gpx", "members/a.csv"]] == [401, 401]
