"""On the map page, Back undoes one action, and the route stays in view."""

import pytest
from browser import FOREST, GOAL
from harness import FARM, VILLAGE, Server, run, text_of, wait_until

from overland import v1


def test_back_undoes_a_whole_drag_however_it_paused(page, client):
    page.drag(FARM, (FARM[0], FARM[1] - 0.0008), (46.994, 9.09), (46.995, 9.08), FOREST, pause_ms=700)
    assert page.place_in("to") == pytest.approx(FOREST, abs=1e-3)
    page.driver.back()
    wait_until(lambda: page.place_in("to") == FARM)
    page.wait_for_route(client.route(VILLAGE, FARM))


def test_actions_in_quick_succession_are_undone_one_by_one(page):
    page.script("for (const id of ['reverse', 'clear']) document.getElementById(id).click()")
    page.driver.back()
    wait_until(lambda: page.place_in("to") == VILLAGE)
    page.driver.back()
    wait_until(lambda: page.place_in("to") == FARM)


def test_typed_place_is_one_step_and_moving_the_map_is_none(page):
    page.enter(GOAL, "forest")
    wait_until(lambda: page.value(GOAL).startswith("46.995"))
    page.press(".leaflet-control-zoom-in")
    wait_until(lambda: page.place_in("view")[2] == 14)
    page.driver.back()
    wait_until(lambda: page.value(GOAL) == "46.99217, 9.10653")


def test_route_is_in_view_after_back_from_a_goal_off_the_terrain(page, client):
    page.enter(GOAL, "10, 10")
    page.wait_for("#message", "Off the terrain")
    page.press("#message button")
    wait_until(lambda: page.place_in("view")[0] < 11)
    page.driver.back()
    route = client.route(VILLAGE, FARM)
    page.wait_for_route(route)
    assert page.has_in_view(route)


def test_view_widens_to_a_detour_and_fits_the_route_on_request(browser, server, client):
    direct = client.route(VILLAGE, FARM)
    deck = direct.geodetic[direct.way == v1.WAY_BRIDGE].mean(axis=0)[:2]
    browser.open(f"{server.http}/#from={text_of(VILLAGE)}&to={text_of(FARM)}&view={text_of(deck)},16")
    browser.wait_for_route(direct)
    assert not browser.has_in_view(direct)
    browser.press("[value=road]")
    browser.click(deck)
    bridge_id = wait_until(lambda: browser.state().get("closed")).partition(";")[2]
    detour = client.route(VILLAGE, FARM, overlay={"closed_feature_ids": [bridge_id]})
    browser.wait_for_route(detour)
    assert browser.has_in_view(detour)
    browser.driver.back()
    browser.wait_for_route(direct)
    assert browser.place_in("view")[2] == 16
    browser.press("#fit")
    assert browser.has_in_view(direct)


def test_back_returns_to_the_previous_world_and_its_journey(browser, tmp_path):
    assert run("sample", tmp_path).returncode == 0
    (tmp_path / "world.toml").write_text('elevation = "dem.tif"\nfeatures = "features.gpkg"\n')
    (tmp_path / "bare.toml").write_text('elevation = "dem.tif"\n')
    with Server("--world", tmp_path / "world.toml", "--world", tmp_path / "bare.toml") as server:
        browser.open(f"{server.http}/#from={text_of(VILLAGE)}&to={text_of(FARM)}")
        browser.wait_for("#legend", "Tunnel")
        first = browser.value("#world")
        browser.choose("#world", "bare")
        wait_until(lambda: browser.state().keys() >= {"world", "to", "view"})
        browser.driver.back()
        browser.wait_for("#legend", "Tunnel")
        assert (browser.value("#world"), browser.place_in("to")) == (first, FARM)
