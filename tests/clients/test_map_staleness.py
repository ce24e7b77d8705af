"""The map page never passes off an old answer as current, stops work when told, and outlasts its server."""

import json

import pytest
from browser import FOREST, GOAL, JOURNEY, VIEW
from harness import FARM, VILLAGE, Server, run, text_of, wait_until

from overland import v1


def opacity(page, selector):
    return float(page.script("return getComputedStyle(document.querySelector(arguments[0])).opacity", selector))


def test_export_waits_for_the_plan_and_old_answers_fade(page, server, client, tmp_path):
    page.download_to(tmp_path)
    page.unfold("show")
    page.press("#show-reach")
    page.wait_for("body:not(.stale-reach) #reach-legend", "6 min")
    with server.frozen():
        page.choose("#profile", "foot")
        wait_until(lambda: all(opacity(page, each) < 0.5 for each in ["#route", "#chart", "path.reach"]))
        assert not page.find("#export").is_enabled()
    walk = client.route(VILLAGE, FARM, profile="foot")
    page.wait_for_route(walk)
    page.press("#export")
    wait_until((tmp_path / "route.geojson").exists)
    [feature] = json.loads((tmp_path / "route.geojson").read_text())["features"]
    assert feature["properties"]["duration_s"] == pytest.approx(walk.duration_s, abs=0.001)


def test_stop_ends_a_reach_on_the_server_too(browser, server):
    before = len(server.statuses("FindReach"))
    browser.open(f"{server.http}/#from={text_of(VILLAGE)}&nodeSpacingM=1&show=reach&reachMinutes=600&{VIEW}")
    browser.wait_for_tiles()
    browser.wait_for("#busy", "reach")
    browser.unfold("show")
    browser.press("#stop")
    browser.wait_for("#reach-note", "Stopped")
    assert wait_until(lambda: server.statuses("FindReach")[before:]) == ["CANCELLED"]
    assert browser.text("#busy") == ""


def test_stopped_is_withdrawn_when_the_next_plan_begins(page, server):
    with server.frozen():
        page.choose("#profile", "foot")
        page.press("#stop")
        page.wait_for("#message", "Stopped")
        page.choose("#profile", "truck")
        page.wait_for("#busy", "Planning")
        assert page.text("#message") == ""


def test_everything_comes_back_after_an_outage(browser, client):
    with Server() as server:
        browser.open(f"{server.http}/#{JOURNEY}&show=barred,reach")
        browser.wait_for("#totals", "km")
        browser.unfold("show")
    browser.press(".leaflet-control-zoom-in")
    browser.wait_for("#outage", "does not answer")
    browser.choose("#profile", "truck")
    browser.enter(GOAL, "46.99217N 9.10653E")
    browser.wait_for("#message", "does not answer")
    browser.wait_for("#reach-note", "does not answer")
    assert browser.count("path.reach") == 0 and browser.colours_in(".barred") == 1

    with Server(http=server.http.removeprefix("http://")):
        route = client.route(VILLAGE, FARM, profile="truck")
        browser.wait_for_route(route)
        browser.wait_for("#reach-legend", "6 min")
        browser.wait_for_tiles()
        assert browser.colours_in(".ground") > 100 and browser.colours_in(".barred") > 1
        assert browser.count("path.reach") == 3 and "does not answer" not in browser.text("body")
        browser.press("[value=road]")
        browser.click(route.geodetic[route.way == v1.WAY_BRIDGE].mean(axis=0)[:2])
        browser.wait_for("#closures", "South Bridge")


def test_map_follows_a_server_that_restarts_unnoticed_with_other_data(browser, tmp_path):
    assert run("sample", tmp_path).returncode == 0
    with Server() as server:
        browser.open(f"{server.http}/#{JOURNEY}")
        browser.wait_for("#totals", "km")
        browser.wait_for_tiles()
        browser.hover(VILLAGE)
        browser.wait_for("#under-pointer", "High Street")
    with Server("--dem", tmp_path / "dem.tif", http=server.http.removeprefix("http://")):
        browser.enter(GOAL, text_of(FOREST))
        wait_until(lambda: browser.text("#legend").startswith("Off road") and browser.colours_in(".lines") == 1)
