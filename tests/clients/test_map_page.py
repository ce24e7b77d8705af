import json

import pytest
from browser import Browser
from harness import FARM, MID_LAKE, VILLAGE, Server, run, text_of, wait_until

import overland
from overland import v1

VIEW = "view=46.992,9.06,13"
JOURNEY = f"from={text_of(VILLAGE)}&to={text_of(FARM)}&{VIEW}"
FOREST = (46.9958, 9.0572)


@pytest.fixture(scope="module")
def browser():
    with Browser() as opened:
        yield opened


@pytest.fixture
def page(browser, server):
    browser.errors()
    browser.open(f"{server.http}/#{JOURNEY}")
    browser.wait_for("#totals", "km")
    yield browser
    assert [error for error in browser.errors() if "status of 400" not in error] == []


def wait_for_route(page, route):
    page.wait_for("#totals", f"{route.length_m / 1000:.{2 if route.length_m < 10_000 else 1}f} km")


def place_in(page, key):
    return tuple(map(float, wait_until(lambda: page.state().get(key)).split(",")))


def test_first_visit_shows_a_route_on_a_drawn_map_at_laptop_and_tablet_sizes(browser, server, client):
    browser.open(server.http)
    wait_for_route(browser, client.route(*json.load(server.fetch("/map/journey"))))
    for size in [(768, 1024), (1024, 768), (1366, 768)]:
        browser.resize(*size)
        browser.wait_for_tiles()
        for selector in ["#map", "#tools", "#chart", "#copy-request", "#profile", "#totals"]:
            box = browser.find(selector).rect
            assert 0 <= box["x"] <= size[0] - box["width"] and 0 <= box["y"] <= size[1] - box["height"], selector
        assert browser.find("#map").rect["height"] > 400
    colours = (
        "return new Set(new Uint32Array(arguments[0].getContext('2d').getImageData(0, 0, 256, 256).data.buffer)).size"
    )
    assert browser.driver.execute_script(colours, browser.find("canvas")) > 100
    assert browser.errors() == []


def test_clicks_and_drags_move_the_stops_and_the_url_holds_them(page, client):
    page.find("#clear").click()
    page.wait_for("#message", "place the start")
    page.click(VILLAGE)
    page.click(FARM)
    page.find("[value=via]").click()
    page.click(FOREST)
    page.choose("#profile", "foot")
    # A pin ignores the first move of a drag, so this one is let go beside it. That must add no via point.
    page.drag(FARM, (46.99, 9.10), (46.98, 9.09))
    wait_until(lambda: place_in(page, "to") == pytest.approx((FARM[0] - 0.01, FARM[1] - 0.01), abs=5e-4))
    assert place_in(page, "via") == pytest.approx(FOREST, abs=5e-4)
    route = client.route(place_in(page, "from"), place_in(page, "to"), via=[place_in(page, "via")], profile="foot")
    wait_for_route(page, route)
    page.open(page.driver.current_url)
    wait_for_route(page, route)


def test_closing_a_bridge_or_a_zone_replans_and_back_undoes_it(page, client):
    direct = client.route(VILLAGE, FARM)
    deck = direct.geodetic[direct.way == v1.WAY_BRIDGE].mean(axis=0)[:2]
    page.wait_for_tiles()
    page.find("[value=road]").click()
    page.click(deck)
    page.wait_for("#closures", "South Bridge")
    bridge_id = wait_until(lambda: page.state().get("closed")).partition(";")[2]
    detour = client.route(VILLAGE, FARM, overlay={"closed_feature_ids": [bridge_id]})
    assert detour.length_m > direct.length_m + 1000
    wait_for_route(page, detour)
    page.driver.back()
    wait_for_route(page, direct)

    page.find("[value=zone]").click()
    for north, east in [(1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]:
        page.click(deck + (0.003 * north, 0.004 * east))
    corners = [tuple(map(float, text.split(","))) for text in wait_until(lambda: page.state().get("zone")).split(";")]
    assert len(corners) == 4
    around = client.route(VILLAGE, FARM, overlay={"zones": [overland.closed_polygon(corners)]})
    assert around.length_m > direct.length_m + 1000
    wait_for_route(page, around)


def test_failure_is_told_at_its_place_and_a_bad_limit_by_its_name(page):
    page.enter("[aria-label=Goal]", f"{MID_LAKE[0]} {MID_LAKE[1]}")
    page.wait_for(".leaflet-tooltip", "Still Lake")
    note, (x, y) = page.find(".leaflet-tooltip").rect, page.pixel_of(MID_LAKE)
    assert abs(note["x"] - x) < 60 and note["y"] < y < note["y"] + note["height"]
    assert page.text("#totals") == "" and not page.find("#export").is_enabled()
    page.find("summary").click()
    page.enter("#turningRadiusM", "5000")
    page.wait_for("#message", "turning_radius_m")


def test_long_plan_shows_progress_and_stops(page, server):
    page.choose("#move-type", "MOVE_TYPE_CROSS_COUNTRY")
    page.find("summary").click()
    page.enter("#nodeSpacingM", "0.25")
    wait_until(lambda: page.state().get("nodeSpacingM"))
    page.wait_for("#busy", " nodes")
    before = len(server.statuses("WatchPath"))
    page.find("#stop").click()
    page.wait_for("#message", "Stopped")
    assert wait_until(lambda: server.statuses("WatchPath")[before:])[-1] == "CANCELLED"


def test_chart_map_and_player_share_one_marker(page, client):
    route = client.route(VILLAGE, FARM)
    tunnel = route.geodetic[route.way == v1.WAY_TUNNEL].mean(axis=0)[:2]
    page.hover(tunnel)
    page.wait_for("#readout", "Tunnel")
    chart = page.find("#chart").rect
    page.mouse("mouseMoved", (chart["x"] + 5, chart["y"] + 30))
    page.wait_for("#readout", "0 m · 0 s")
    page.choose("#rate", "600")
    page.find("#play").click()
    page.wait_for("#readout", f"{route.length_m / 1000:.2f} km")
    marker = page.find(".leaflet-marker-icon:has(.entity)").rect
    assert (marker["x"] + 14, marker["y"] + 14) == pytest.approx(page.pixel_of(FARM), abs=3)
    assert "Tunnel" in page.text("#legend")
    page.choose("#colouring", "grade")
    page.wait_for("#legend", "Under 5%")


@pytest.mark.parametrize(
    "layer, drawn", [("barred", ".barred .leaflet-tile-loaded"), ("explored", "path.explored"), ("reach", "path.reach")]
)
def test_layers_come_and_go(page, layer, drawn):
    page.find(f"#show-{layer}").click()
    wait_until(lambda: page.count(drawn))
    page.find(f"#show-{layer}").click()
    wait_until(lambda: not page.count(drawn))


def test_route_exports_and_its_request_copies(page, server, tmp_path):
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.driver.execute_cdp_cmd(
        "Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    )
    page.choose("#export", "geojson")
    page.find("#copy-request").click()
    page.wait_for("#toast", "Copied")
    request = json.loads(page.driver.execute_script("return navigator.clipboard.readText()"))
    length_m = json.load(server.fetch("/v1/MakePath", request))["path"]["lengthM"]
    wait_until((tmp_path / "route.geojson").exists)
    [feature] = json.loads((tmp_path / "route.geojson").read_text())["features"]
    assert feature["properties"]["length_m"] == pytest.approx(length_m, abs=0.001)


def test_token_is_asked_for_and_names_from_files_stay_text(browser, tmp_path):
    name = '<img src=x id="injected"> & Sons'
    road = {"type": "LineString", "coordinates": [VILLAGE[::-1], FARM[::-1]]}
    lake = {"type": "Polygon", "coordinates": [[(9.01, 47.0), (9.03, 47.0), (9.02, 47.03), (9.01, 47.0)]]}
    for kind, geometry in {"roads": road, "water": lake}.items():
        feature = {"type": "Feature", "geometry": geometry, "properties": {"name": name}}
        (tmp_path / f"{kind}.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    (tmp_path / "tokens").write_text(f"blue {'b' * 32}\n")
    assert run("sample", tmp_path / "sample").returncode == 0
    files = ["--dem", tmp_path / "sample/dem.tif", "--roads", tmp_path / "roads.geojson"]
    with Server(*files, "--water", tmp_path / "water.geojson", "--tokens", tmp_path / "tokens") as server:
        browser.open(f"{server.http}/#from={text_of(VILLAGE)}&to={text_of(MID_LAKE)}&{VIEW}")
        browser.wait_for("#token-dialog", "token")
        browser.enter("#token", "wrong")
        browser.wait_for("#token-dialog", "did not accept")
        browser.enter("#token", "b" * 32)
        browser.wait_for(".leaflet-tooltip", name)
        browser.wait_for_tiles()
        browser.find("[value=road]").click()
        browser.click([(a + b) / 2 for a, b in zip(VILLAGE, FARM)])
        for selector in ["#message", "#closures", "#under-pointer"]:
            browser.wait_for(selector, name)
        assert browser.count("#injected") == 0 and "b" * 32 not in browser.driver.current_url
