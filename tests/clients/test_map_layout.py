"""The map page is usable at any size, and from the keyboard."""

import pytest
from harness import wait_until
from selenium.webdriver.common.keys import Keys

MAP_CONTROLS = ["#fit", ".leaflet-control-zoom-in", ".leaflet-control-zoom-out", "#play", "#rate"]
PANEL_CONTROLS = ["#profile", "#move-type", "#export", "#format", "#copy-request", "#clear", "#limits-fold summary"]
IS_CUT = """const e = document.querySelector(arguments[0]);
    return e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1"""


@pytest.mark.parametrize("width, height", [(360, 640), (390, 844), (844, 390), (768, 1024), (920, 700), (1366, 650)])
def test_no_control_is_covered_and_no_text_is_cut(page, width, height):
    page.resize(width, height)
    tools = [f"#tools button:nth-child({i + 1})" for i in range(page.count("#tools button"))]
    for selector in [*tools, *MAP_CONTROLS, *PANEL_CONTROLS]:
        page.script("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector)
        assert page.can_see(selector), selector
    page.script("document.getElementById('chart').scrollIntoView()")
    chart = page.box("#chart")
    page.mouse("mouseMoved", (chart["x"] + 0.7 * chart["width"], chart["y"] + 30))
    page.wait_for("#readout", "km/h")
    assert [selector for selector in ["#readout", "#totals", "#export"] if page.script(IS_CUT, selector)] == []
    assert page.script("return document.documentElement.scrollWidth") <= width


def test_arrow_keys_choose_a_format_and_only_export_downloads_it(page, tmp_path):
    page.download_to(tmp_path)
    page.find("#format").send_keys(Keys.DOWN, Keys.DOWN)
    page.type(Keys.TAB, Keys.ENTER)
    wait_until((tmp_path / "route.kml").exists)
    assert [file.name for file in tmp_path.glob("route*")] == ["route.kml"]
