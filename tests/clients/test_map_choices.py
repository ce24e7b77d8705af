"""Alternatives, observers, conditions and the going map, on the map page."""

import json

import pytest
from browser import FOREST, GOAL, JOURNEY, length_text
from harness import FARM, VILLAGE, text_of, wait_until

CRAG = (46.9900, 9.0740)
PASS_ROAD = (47.011, 9.084)


def plan_of(page, server):
    """The server's own answer to the page's request."""
    return json.load(server.fetch("/v1/MakePath", page.copied_request()))


def test_newcomer_sees_one_route_with_the_rest_folded_away(page):
    assert page.count("path.route") == 1 and page.count("path.alternative") == 0
    assert [page.text(each) for each in ["#card", "#march", "#unit", "#times", "#limits", "#observers"]] == [""] * 6
    assert page.can_see("#limits-fold summary")


def test_alternatives_are_clicked_between_and_the_chosen_one_exports(page, server, client, tmp_path):
    page.download_to(tmp_path)
    page.enter(GOAL, text_of(PASS_ROAD))
    page.wait_for_route(client.route(VILLAGE, PASS_ROAD))
    page.press("#show-alternatives")
    plan = plan_of(page, server)
    best, other = plan["path"], plan["alternatives"][0]
    wait_until(lambda: page.count("path.alternative") == len(plan["alternatives"]))
    eastmost = max((point["geodetic"] for point in other["points"]), key=lambda at: at["longitudeDeg"])
    page.click((eastmost["latitudeDeg"], eastmost["longitudeDeg"]))
    page.wait_for("#totals", length_text(other["lengthM"]))
    assert page.place_in("to") == PASS_ROAD
    page.press("#export")
    wait_until((tmp_path / "route.geojson").exists)
    [feature] = json.loads((tmp_path / "route.geojson").read_text())["features"]
    assert feature["properties"]["length_m"] == pytest.approx(other["lengthM"], abs=0.001)

    page.press("#alternatives button")
    page.wait_for("#totals", length_text(best["lengthM"]))
    page.driver.back()
    page.wait_for("#totals", length_text(other["lengthM"]))
    page.choose("#move-type", "MOVE_TYPE_ROADS_ONLY")
    page.wait_for("body:not(.stale) #alternatives [aria-pressed=true]", "Best route")


def test_observer_is_placed_with_its_view_and_the_route_keeps_out_of_it(page, server):
    page.choose("#profile", "foot")
    page.press("[value=observer]")
    page.click(FOREST)
    page.enter("[aria-label='Observer 1']", "46.99N 9.074E")
    wait_until(lambda: page.state()["observer"] == "46.99,9.074")
    wait_until(lambda: page.colours_in(".view") > 1)
    hidden_m = plan_of(page, server)["path"].get("exposedM", 0)
    page.enter("[aria-label='Cost factor']", "1")
    open_m = plan_of(page, server)["path"]["exposedM"]
    assert hidden_m < open_m / 2
    page.wait_for("#remarks", f"In view for {length_text(open_m)}")
    assert page.box("path.seen")["width"] > 20

    page.drag(CRAG, (46.99, 9.0732), (46.992, 9.07), FOREST, pause_ms=400)
    wait_until(lambda: page.state()["observer"] != "46.99,9.074|||1")
    page.driver.back()
    wait_until(lambda: page.state()["observer"] == "46.99,9.074|||1")
    page.press("#dismiss")
    wait_until(lambda: page.count(".view") == 0 and page.text("#remarks") == "")


@pytest.mark.parametrize(
    "observer, label, words",
    [(f"{text_of(CRAG)}|99999", "Range, m", "30000"), ("10,10", "Observer 1", "terrain"), ("x", "Observer 1", '"x"')],
)
def test_mistaken_observer_is_told_at_its_box(browser, server, observer, label, words):
    browser.open(f"{server.http}/#{JOURNEY}&observer={observer}")
    browser.wait_for(f"input[aria-label='{label}'] ~ .problem", words)
    browser.wait_for("#message", label)
    assert browser.text("#toast") == ""


def test_conditions_change_the_route_and_the_going_map(page, client):
    pictures = "return [...document.querySelectorAll('.going canvas')].map((tile) => tile.toDataURL()).sort()"
    page.choose("#move-type", "MOVE_TYPE_CROSS_COUNTRY")
    page.unfold("show")
    page.press("#show-going")
    page.wait_for_tiles()
    assert page.colours_in(".going") >= 4 and "No-go" in page.text("#going-legend")
    normal = page.script(pictures)
    page.unfold("times")
    page.choose("#conditions", "wet")
    wet = client.route(VILLAGE, FARM, move_type="MOVE_TYPE_CROSS_COUNTRY", conditions="wet")
    page.wait_for_route(wet)
    page.wait_for("#totals", f"{round(wet.duration_s) // 60 % 60} min")
    page.wait_for_tiles()
    assert page.script(pictures) != normal
