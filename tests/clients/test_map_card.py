"""What the map page says of a route, and closing the roads that it uses."""

import json

import pytest
from browser import JOURNEY, length_text
from harness import FARM, VILLAGE, Server, run, text_of, wait_until

from overland import v1


def test_card_lists_the_steps_and_is_linked_to_the_map(page, client):
    route = client.route(VILLAGE, FARM)
    page.unfold("card")
    wait_until(lambda: page.count("#card li") == len(route.path.steps))
    names = page.script("return [...document.querySelectorAll('#card .name')].map((e) => e.textContent)")
    assert all(step.name in name for step, name in zip(route.path.steps, names))
    page.hover(route.geodetic[route.way == v1.WAY_TUNNEL].mean(axis=0)[:2])
    page.wait_for("#card [aria-current]", "(tunnel)")
    page.press(".step[title^='South Bridge']")
    page.wait_for("#readout", "Bridge")
    deck = route.geodetic[route.way == v1.WAY_BRIDGE][0, :2]
    assert page.place_in("view") == pytest.approx((*deck, 17), abs=1e-3)
    halo, (x, y) = page.box("path.halo"), page.pixel_of(deck)
    assert halo["left"] - 2 < x < halo["right"] + 2 and halo["top"] - 2 < y < halo["bottom"] + 2


def test_one_click_on_the_card_closes_a_road_and_back_reopens_it(page, client):
    direct = client.route(VILLAGE, FARM)
    [bridge] = [step for step in direct.path.steps if step.name == "South Bridge"]
    page.unfold("card")
    page.press("[aria-label^='Close South Bridge']")
    page.wait_for_route(client.route(VILLAGE, FARM, overlay={"closed_feature_ids": list(bridge.feature_ids)}))
    page.wait_for("#card", "North Bridge")
    page.wait_for("#closures", "South Bridge")
    page.driver.back()
    page.wait_for_route(direct)


def test_click_on_a_dual_carriageway_closes_the_half_that_the_route_uses(browser, tmp_path):
    def road(points, **tags):
        line = {"type": "LineString", "coordinates": points}
        return {"type": "Feature", "geometry": line, "properties": {"highway": "trunk", **tags}}

    west, east, north, south = 9.03, 9.04, 46.99010, 46.99
    view = "view=46.99,9.035,14"
    roads = [
        road([(west, south), (east, south)], oneway="yes"),
        road([(east, north), (west, north)], oneway="yes"),
        road([(west, south), (west, north), (west, 47.0), (east, 47.0), (east, north), (east, south)]),
    ]
    (tmp_path / "roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": roads}))
    assert run("sample", tmp_path).returncode == 0
    with Server("--dem", tmp_path / "dem.tif", "--features", tmp_path / "roads.geojson") as server:
        browser.open(f"{server.http}/#from=46.991,{west}&to=46.991,{east}&moveType=MOVE_TYPE_ROADS_ONLY&{view}")
        browser.wait_for("#totals", " m")
        browser.press("[value=road]")
        browser.click((north + 2e-4, 9.036))  # Nearer the other half.
        browser.wait_for("#closures", "eastbound")
        browser.wait_for("body:not(.stale) #totals", "2.7")
        browser.press("#reverse")
        wait_until(lambda: "2.7" not in browser.text("body:not(.stale) #totals") != "")
        browser.click((south - 2e-4, 9.033))
        browser.wait_for("#closures", "westbound")
        assert all(words in browser.text("#closures") for words in ["eastbound · roads/0", "westbound · roads/1"])


def test_plain_route_needs_no_remark(page):
    assert page.text("#remarks") == ""


def test_moved_via_point_is_told_with_its_cause(browser, server, client):
    via = (47.02, 9.06)
    route = client.route(VILLAGE, FARM, via=[via], move_type="MOVE_TYPE_ROADS_ONLY")
    browser.open(f"{server.http}/#{JOURNEY}&via={text_of(via)}&moveType=MOVE_TYPE_ROADS_ONLY")
    moved = length_text(route.response.via_offsets_m[0])
    browser.wait_for("#remarks", f"Via point 1 is moved {moved}, to the nearest road")


@pytest.mark.parametrize("unit", ["", "&formation=FORMATION_COLUMN"])
def test_goal_moved_out_of_a_lake_is_told_with_its_cause(browser, server, unit):
    browser.open(f"{server.http}/#from=village&to=47.01292,9.01842&snapRadiusM=2000{unit}")
    browser.wait_for("#remarks", "The goal is moved")
    assert "it is in water" in browser.text("#remarks")


def test_way_out_of_a_zone_is_told(browser, server):
    corners = [(VILLAGE[0] + 0.002 * north, VILLAGE[1] + 0.003 * east) for north, east in [(1, 0), (-1, 1), (-1, -1)]]
    browser.open(f"{server.http}/#{JOURNEY}&zone={';'.join(map(text_of, corners))}")
    browser.wait_for("#remarks", "The start is in a closed zone, so the first")


def test_road_steeper_than_the_limit_is_told(browser, server, client):
    assert client.route(VILLAGE, FARM, mobility={"max_grade_percent": 3}).path.steepest_grade_percent > 4
    browser.open(f"{server.http}/#{JOURNEY}&maxGradePercent=3")
    browser.wait_for("#remarks", "over the limit of 3%: it is on a road")
