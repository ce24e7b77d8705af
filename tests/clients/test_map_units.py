"""Times, timed closures and units, on the map page."""

import json
import math

import pytest
from browser import JOURNEY
from harness import FARM, VILLAGE, wait_until
from selenium.webdriver.common.keys import Keys

CLOSED_FROM, UNTIL = "[aria-label='Closed from']", "[aria-label=Until]"
MEMBERS_ON_SHOW = """return [...document.querySelectorAll('.member')].map((e) => e.getBoundingClientRect())
    .map((box) => [box.x + box.width / 2, box.y + box.height / 2])"""


def clock_text(time_s):
    return f"{round(time_s) // 3600:02}:{round(time_s) // 60 % 60:02}:{round(time_s) % 60:02}"


def place_at(path, time_s):
    """Where a path is at a time on the scenario's clock."""
    time_s -= path.get("departAtS", 0)
    a, b = next(pair for pair in zip(path["points"], path["points"][1:]) if pair[1]["timeS"] > time_s)
    share = (time_s - a.get("timeS", 0)) / (b["timeS"] - a.get("timeS", 0))
    return [(1 - share) * a["geodetic"][key] + share * b["geodetic"][key] for key in ("latitudeDeg", "longitudeDeg")]


def unit_of(page, server):
    """The server's own plan and members' paths for the page's request."""
    first, *rest = map(json.loads, server.fetch("/v1/MoveUnits", page.copied_request()))
    return first["plan"], [reply["member"]["path"] for reply in rest]


def test_closure_with_a_window_is_waited_out_or_gone_round(page, client):
    direct = client.route(VILLAGE, FARM)
    page.unfold("times")
    page.enter("#departAtS", "10:00")
    page.unfold("card")
    page.press("[aria-label^='Close South Bridge']")
    page.wait_for("#card", "North Bridge")
    page.press("#closures .link")
    page.type("0930", Keys.TAB, "10:03", Keys.ENTER)
    page.wait_for("#remarks", "Waits")
    assert "Leaves at 10:00:00" in page.text("#remarks") and "South Bridge" in page.text("#card")
    assert page.count(".pin.wait") == 1
    [closure] = page.copied_request()["overlay"]["closures"]
    assert closure["during"] == {"fromS": 9.5 * 3600, "untilS": 10 * 3600 + 180}

    page.enter(UNTIL, "11:00")
    page.wait_for("#card", "North Bridge")
    page.driver.refresh()
    wait_until(lambda: (page.value(CLOSED_FROM), page.value(UNTIL)) == ("0930", "11:00"))
    page.enter(CLOSED_FROM, "10:30")
    page.wait_for_route(direct)


@pytest.mark.parametrize("until, words", [("10.30", "such as 10:30"), ("09:00", "after 10:00")])
def test_mistaken_window_is_told_at_its_box(browser, server, until, words):
    browser.open(f"{server.http}/#{JOURNEY}&zone=47,9.04;47,9.05;47.01,9.05|10:00|{until}")
    browser.wait_for(f"{UNTIL} ~ .problem", words)
    assert browser.value(UNTIL) == until


def test_arrival_time_sets_the_departure_or_tells_how_late(page):
    page.unfold("times")
    page.enter("#arriveAtS", "06:00")
    page.wait_for("#remarks", "arrives at 06:00:00.")
    page.enter("#departAtS", "05:59")
    page.wait_for("#remarks", " late.")


def test_column_has_its_march_table_and_every_member_is_where_its_path_says(page, server):
    page.unfold("unit")
    page.choose("#formation", "FORMATION_COLUMN")
    page.enter("#members", "tracked, 3 Trucks")
    page.enter("#gapM", "40")
    [unit] = page.copied_request()["units"]
    assert [member["profile"] for member in unit["members"]] == ["tracked", *["truck"] * 3] and unit["gapM"] == 40
    plan, paths = unit_of(page, server)
    for row in plan["marchTable"]:
        page.wait_for("body:not(.stale) #march", f"{clock_text(row.get('arriveS', 0))}\t{clock_text(row['clearS'])}")

    index, bridge = next(each for each in enumerate(plan["marchTable"]) if each[1]["name"].startswith("bridge"))
    page.press(f"#march tr:nth-child({index + 1}) button")
    wait_until(lambda: page.count(".member") == 4)
    for shown, path in zip(page.script(MEMBERS_ON_SHOW), paths):
        assert math.dist(shown, page.pixel_of(place_at(path, bridge["arriveS"]))) < 3

    page.press("#fit")
    page.choose("#rate", "600")
    page.press("#play")
    page.wait_for("#readout", clock_text(plan["marchTable"][-1]["clearS"]))
    assert all(math.dist(shown, page.pixel_of(FARM)) < 30 for shown in page.script(MEMBERS_ON_SHOW))


def test_wedge_exports_every_members_path(page, server, tmp_path):
    page.download_to(tmp_path)
    page.unfold("unit")
    page.choose("#formation", "FORMATION_WEDGE")
    page.wait_for("body:not(.stale) #march", "goal")
    _, paths = unit_of(page, server)
    page.press("#export")
    wait_until((tmp_path / "members.geojson").exists)
    features = json.loads((tmp_path / "members.geojson").read_text())["features"]
    assert [each["properties"]["length_m"] for each in features] == pytest.approx(
        [path["lengthM"] for path in paths], abs=0.001
    )
    assert len(paths) == 6

    for ending in ("csv", "czml"):
        page.choose("#format", ending)
        page.press("#export")
        wait_until((tmp_path / f"members.{ending}").exists)
    assert len((tmp_path / "members.csv").read_text().splitlines()) == 1 + sum(len(path["points"]) for path in paths)
    _, *entities = json.loads((tmp_path / "members.czml").read_text())
    assert len({entity["id"] for entity in entities}) == len(paths)


@pytest.mark.parametrize(
    "key, text, words",
    [("members", "2 trucks, 1 bus", "bus"), ("members", "500", "1 to 100"), ("gapM", "0", "1 to 1000")],
)
def test_mistaken_unit_is_told_at_its_box(browser, server, key, text, words):
    browser.open(f"{server.http}/#{JOURNEY}&formation=FORMATION_COLUMN&{key}={text}")
    browser.wait_for(f"#{key} ~ .problem", words)
    assert browser.value(f"#{key}") == text
