"""The map page's main journey."""

import json

import pytest
from browser import FOREST, GOAL, VIEW
from harness import FARM, MID_LAKE, VILLAGE, Server, run, text_of, wait_until

import overland
from overland import v1


def test_first_visit_shows_a_route_on_a_drawn_map_at_laptop_and_tablet_sizes(browser, server, client):
    browser.open(server.http)
    browser.wait_for_route(client.route(*json.load(server.fetch("/map/journey"))))
    for size in [(768, 1024), (1024, 768), (1366, 768)]:
        browser.resize(*size)
        browser.wait_for_tiles()
        for selector in ["#map", "#tools", "#chart", "#copy-request", "#profile", "#totals"]:
            box = browser.find(selector).rect
            assert 0 <= box["x"] <= size[0] - box["width"] and 0 <= box["y"] <= size[1] - box["height"], selector
        assert browser.find("#map").rect["height"] > 400
    assert browser.colours_in(".ground") > 100
    assert browser.errors() == []


def test_clicks_and_drags_move_the_stops_and_the_url_holds_them(page, client):
    page.find("#clear").click()
    page.wait_for("#message", "place the start")
    page.click(VILLAGE)
    page.wait_for("#message", "place the goal")
    page.click(FARM)
    page.find("[value=via]").click()
    page.click(FOREST)
    page.choose("#profile", "foot")
    # A pin ignores the first move of a drag, so this one is let go beside it. That must add no via point.
    page.drag(FARM, (46.99, 9.10), (46.98, 9.09))
    wait_until(lambda: page.place_in("to") == pytest.approx((FARM[0] - 0.01, FARM[1] - 0.01), abs=5e-4))
    assert page.place_in("via") == pytest.approx(FOREST, abs=5e-4)
    route = client.route(page.place_in("from"), page.place_in("to"), via=[page.place_in("via")], profile="foot")
    page.wait_for_route(route)
    page.open(page.driver.current_url)
    page.wait_for_route(route)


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
    page.wait_for_route(detour)
    page.driver.back()
    page.wait_for_route(direct)

    page.find("[value=zone]").click()
    for north, east in [(1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]:
        page.click(deck + (0.003 * north, 0.004 * east))
    corners = [tuple(map(float, text.split(","))) for text in wait_until(lambda: page.state().get("zone")).split(";")]
    assert len(corners) == 4
    around = client.route(VILLAGE, FARM, overlay={"zones": [overland.closed_polygon(corners)]})
    assert around.length_m > direct.length_m + 1000
    page.wait_for_route(around)


def test_failure_is_told_at_its_place(page):
    page.enter("[aria-label=Goal]", f"{MID_LAKE[0]} {MID_LAKE[1]}")
    page.wait_for(".leaflet-tooltip", "Still Lake")
    note, (x, y) = page.find(".leaflet-tooltip").rect, page.pixel_of(MID_LAKE)
    assert abs(note["x"] - x) < 60 and note["y"] < y < note["y"] + note["height"]
    assert page.text("#totals") == "" and not page.find("#export").is_enabled()


def test_long_plan_shows_progress_and_stops(page, server):
    page.choose("#move-type", "MOVE_TYPE_CROSS_COUNTRY")
    page.unfold("limits")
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
    page.unfold("show")
    page.find(f"#show-{layer}").click()
    wait_until(lambda: page.count(drawn))
    page.find(f"#show-{layer}").click()
    wait_until(lambda: not page.count(drawn))


def test_route_exports_and_its_request_copies(page, server, tmp_path):
    page.download_to(tmp_path)
    page.find("#export").click()
    request = page.copied_request()
    page.wait_for("#toast", "Copied")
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
        browser.find("#reopen").click()
        browser.enter(GOAL, "farm")
        browser.unfold("card")
        browser.wait_for("#card", name)
        browser.enter(GOAL, name)
        browser.wait_for("#stops .problem:not([hidden])", name)
        assert browser.count("#injected") == 0 and "b" * 32 not in browser.driver.current_url
