"""Whatever is typed into the map page is used, or kept with what is wrong with it."""

import urllib.parse

import pytest
from browser import FOREST, GOAL, START, VIEW
from harness import FARM, VILLAGE, text_of, wait_until
from selenium.webdriver.common.keys import Keys

PROJECTED_FARM = '{"projected": {"x": 508100, "y": 5204300, "crs": "EPSG:32632"}}'
FORMS = ["32T NT 08100 04300", "46.99217N 9.10653E", "farm", "46,99217; 9,10653", PROJECTED_FARM]


def problem_at(selector):
    return f"{selector} ~ .problem"


def wait_for_place(page, key, place):
    wait_until(lambda: page.state().get(key, "").replace(",", "", 1).replace(".", "").isdigit())
    assert page.place_in(key) == pytest.approx(place, abs=2e-5)


def test_box_takes_every_form_that_the_command_line_takes(page, client):
    for text in FORMS:
        page.enter(GOAL, "")
        page.wait_for("#message", "place the goal")
        page.enter(GOAL, text)
        wait_for_place(page, "to", FARM)
        page.wait_for_route(client.route(VILLAGE, page.place_in("to")))


@pytest.mark.parametrize("text", FORMS[:3])
def test_url_takes_them_too(browser, server, client, text):
    browser.open(f"{server.http}/#from=village&via=forest&to={urllib.parse.quote(text)}")
    for key, place in {"from": VILLAGE, "to": FARM}.items():
        wait_for_place(browser, key, place)
    browser.wait_for("#totals", "km")
    route = client.route(browser.place_in("from"), browser.place_in("to"), via=[browser.place_in("via")])
    browser.wait_for_route(route)
    assert browser.has_in_view(route)


def test_typed_height_reaches_the_request_and_outlasts_a_reload(page):
    page.enter(GOAL, '{"geodetic": {"latitudeDeg": 46.99, "longitudeDeg": 9.1, "heightM": 600}}')
    wait_until(lambda: page.state()["to"] == "46.99,9.1,600m")
    page.driver.refresh()
    page.wait_for("#totals", "km")
    assert page.copied_request()["goal"]["geodetic"] == {"latitudeDeg": 46.99, "longitudeDeg": 9.1, "heightM": 600}


def test_place_that_cannot_be_read_is_kept_with_its_reason_and_no_route(page):
    page.enter(GOAL, "32T NT 081 04300")
    for _ in ["typed", "in the URL"]:
        page.wait_for(problem_at(GOAL), "same number of digits")
        page.wait_for("#message", "Goal")
        assert page.value(GOAL) == "32T NT 081 04300"
        assert page.text("#totals") == "" and not page.find("#export").is_enabled()
        page.driver.refresh()


def test_part_of_a_link_that_cannot_be_read_is_told(browser, server):
    browser.open(f"{server.http}/#from=village&to=farm&zone=46.9,9.0;46.9,9.1")
    browser.wait_for("#toast", "zone=46.9,9.0;46.9,9.1")


def test_tab_leads_from_start_to_goal_and_both_are_kept(page, client):
    page.enter(START, text_of(FOREST), Keys.TAB)
    page.type("46.98322N")
    page.wait_for_route(client.route(FOREST, FARM))  # An answer that arrives meanwhile takes neither focus nor text.
    page.type(" 9.02498E", Keys.TAB)
    page.wait_for_route(client.route(FOREST, VILLAGE))
    assert (page.value(START), page.value(GOAL)) == ("46.99580, 9.05720", "46.98322, 9.02498")


def test_places_show_as_mgrs(page):
    page.enter(GOAL, "32TNT0810004300")
    page.press("#show-mgrs")
    wait_until(lambda: page.value(GOAL) == "32T NT 08100 04300")
    page.hover(FOREST)
    page.wait_for("#under-pointer", "32T NT 04")
    page.press("#show-mgrs")
    assert page.value(START) == "46.98322, 9.02498"


def test_numbers_are_read_as_people_write_them(page):
    page.unfold("limits")
    for text in ["12,5", " 12.5 % ", "１２.５", "+1.25e1"]:
        page.enter("#maxGradePercent", text)
        assert page.copied_request()["mobility"] == {"maxGradePercent": 12.5}


@pytest.mark.parametrize("text, words", [("1-5", "not a number"), ("1,250", "1250 or 1.250"), ("0x10", "not a number")])
def test_bad_number_is_kept_and_an_emptied_box_gives_the_profiles_value(page, client, text, words):
    page.unfold("limits")
    page.enter("#topSpeedKmh", "5")
    page.wait_for("#totals", " h ")
    page.enter("#topSpeedKmh", text)
    page.wait_for(problem_at("#topSpeedKmh"), words)
    page.wait_for("#message", "Top speed")
    assert page.value("#topSpeedKmh") == text and page.text("#totals") == ""
    page.enter("#topSpeedKmh", "")
    page.wait_for_route(client.route(VILLAGE, FARM))
    assert "mobility" not in page.copied_request() and page.text(problem_at("#topSpeedKmh")) == ""


def test_every_limit_out_of_range_is_told_at_its_box_by_its_label(page):
    page.resize(1366, 650)
    page.unfold("limits")
    boxes = page.script("return [...document.querySelectorAll('#limits input')].map((e) => [e.id, e.ariaLabel])")
    assert len(boxes) > 10
    for key, label in boxes:
        page.enter(f"#{key}", "-3")
        page.wait_for("#message", label)
        assert "-3" in page.text(problem_at(f"#{key}")) and "_" not in page.text("#message")
        assert page.can_see(problem_at(f"#{key}")) and page.can_see(f"#{key}") and page.can_see("#message"), key
        page.enter(f"#{key}", "")
        page.wait_for("#totals", "km")


def test_bad_limit_in_a_link_unfolds_its_box(browser, server):
    browser.open(f"{server.http}/#from=village&to=farm&turningRadiusM=5000&{VIEW}")
    browser.wait_for(problem_at("#turningRadiusM"), "got 5000")
    assert browser.can_see("#turningRadiusM")
