"""The map page's main journey, in Firefox."""

import json

import pytest
from browser import FOREST, START, length_text
from firefox import Firefox
from harness import FARM, VILLAGE, text_of, wait_until
from selenium.webdriver.common.keys import Keys


def test_journey_is_typed_dragged_closed_undone_and_played(server, client, tmp_path):
    direct = client.route(VILLAGE, FARM)
    [bridge] = [step for step in direct.path.steps if step.name == "South Bridge"]
    with Firefox(tmp_path) as page:
        page.open(server.http)
        page.wait_for_route(client.route(*json.load(server.fetch("/map/journey"))))
        wait_until(lambda: page.colours_in(".ground") > 100)

        page.press("#clear")
        page.press(START)
        page.type(text_of(VILLAGE), Keys.TAB, "46.99217N 9.10653E", Keys.ENTER)
        page.wait_for_route(direct)

        page.drag(FARM, (FARM[0], FARM[1] - 0.0008), (46.994, 9.08), FOREST)
        wait_until(lambda: page.place_in("to") == pytest.approx(FOREST, abs=2e-3))
        page.wait_for_route(client.route(VILLAGE, page.place_in("to")))
        page.back()
        page.wait_for_route(direct)

        page.press("#card-fold summary")
        page.press("[aria-label^='Close South Bridge']")
        page.wait_for_route(client.route(VILLAGE, FARM, overlay={"closed_feature_ids": list(bridge.feature_ids)}))
        page.wait_for("#closures", "South Bridge")
        page.back()
        page.wait_for_route(direct)

        page.press("#play")
        page.wait_for("#readout", length_text(direct.length_m))
        assert page.errors() == []
