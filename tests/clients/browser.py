"""The map page in a headless browser, driven as a user would."""

import json
import math
import os
import shutil
import urllib.parse

from harness import FARM, VILLAGE, text_of, wait_until
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

VIEW = "view=46.992,9.06,13"
JOURNEY = f"from={text_of(VILLAGE)}&to={text_of(FARM)}&{VIEW}"
FOREST = (46.9958, 9.0572)
START, GOAL = "input[aria-label=Start]", "input[aria-label=Goal]"


def length_text(length_m):
    if length_m < 999.5:
        return f"{length_m:.0f} m"
    return f"{length_m / 1000:.{2 if length_m < 10_000 else 1}f} km"


class Page:
    """What any browser can tell of the page, given its `script` and `errors`."""

    def count(self, selector):
        return self.script("return document.querySelectorAll(arguments[0]).length", selector)

    def text(self, selector):
        """Empty unless it is on show."""
        script = "const e = document.querySelector(arguments[0]); return e?.checkVisibility() ? e.innerText : ''"
        return self.script(script, selector)

    def value(self, selector):
        return self.script("return document.querySelector(arguments[0])?.value", selector)

    def box(self, selector):
        return self.script("return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def can_see(self, selector):
        """Whether all of it is in the window, with nothing over it."""
        script = """
            const e = document.querySelector(arguments[0]), box = e?.getBoundingClientRect();
            const corners = [box?.left + 6, box?.right - 6].flatMap((x) => [[x, box?.top + 6], [x, box?.bottom - 6]]);
            return !!e && corners.every(([x, y]) => e.contains(document.elementFromPoint(x, y)))"""
        return self.script(script, selector)

    def colours_in(self, layer):
        """How many the tiles of a layer have between them. A blank layer has one."""
        script = """
            const pixels = (tile) => tile.getContext('2d').getImageData(0, 0, 256, 256).data.buffer;
            const tiles = [...document.querySelectorAll(arguments[0] + ' canvas')];
            return new Set(tiles.flatMap((tile) => [...new Set(new Uint32Array(pixels(tile)))])).size"""
        return self.script(script, layer)

    def wait_for(self, selector, words):
        try:
            wait_until(lambda: words in self.text(selector))
        except AssertionError:
            shown = " ".join(self.text("body").split())
            raise AssertionError(f"{selector} lacks {words!r}: {shown} {self.errors()}") from None

    def wait_for_route(self, route):
        self.wait_for("body:not(.stale) #totals", length_text(route.length_m))

    def wait_for_tiles(self):
        wait_until(lambda: self.count(".leaflet-tile") == self.count(".leaflet-tile-loaded") > 0)

    def state(self):
        return dict(urllib.parse.parse_qsl(self.script("return location.hash")[1:]))

    def place_in(self, key):
        return tuple(map(float, wait_until(lambda: self.state().get(key)).split(",")))

    def pixel_of(self, place):
        """In the window, for a page whose URL has a view."""
        *centre, zoom = self.place_in("view")
        (x, y), (x0, y0) = [
            (longitude / 360, -math.asinh(math.tan(math.radians(latitude))) / math.tau)
            for latitude, longitude in (place, centre)
        ]
        box, side = self.box("#map"), 256 * 2**zoom
        return box["x"] + box["width"] / 2 + side * (x - x0), box["y"] + box["height"] / 2 + side * (y - y0)

    def has_in_view(self, route):
        box = self.box("#map")
        corners = [self.pixel_of(corner[:2]) for corner in (route.geodetic.min(axis=0), route.geodetic.max(axis=0))]
        return all(box["left"] <= x <= box["right"] and box["top"] <= y <= box["bottom"] for x, y in corners)


class Chromium(Page):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ["--headless", "--disable-gpu", "--no-first-run", "--no-proxy-server", *QUIET]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.script = self.driver.execute_script

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def resize(self, width, height, scale=1):
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def download_to(self, folder):
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)

    def find(self, selector):
        return wait_until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def press(self, selector):
        """A click, once it has been scrolled to and nothing covers it."""
        scroll = "document.querySelector(arguments[0])?.scrollIntoView({block: 'center'})"
        wait_until(lambda: self.script(scroll, selector) or self.can_see(selector))
        self.find(selector).click()

    def copied_request(self):
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self.driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        self.script("return navigator.clipboard.writeText('')")
        self.press("#copy-request")
        return json.loads(wait_until(lambda: self.script("return navigator.clipboard.readText()")))

    def unfold(self, name):
        self.press(f"#{name}-fold summary")

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def enter(self, selector, text, key=Keys.ENTER):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.DELETE, key)

    def type(self, *keys):
        """Into whatever has the focus."""
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def mouse(self, kind, pixel, held=False):
        event = {"type": kind, "x": pixel[0], "y": pixel[1], "clickCount": int(kind != "mouseMoved")}
        button = {"button": "left", "buttons": int(kind != "mouseReleased")} if held else {}
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event | button)

    def hover(self, place):
        self.mouse("mouseMoved", self.pixel_of(place))

    def drag(self, *places, pause_ms=0):
        """With one place, a click."""
        first, *rest = pixels = [self.pixel_of(place) for place in places]
        self.mouse("mouseMoved", first)
        self.mouse("mousePressed", first, held=True)
        for pixel in rest:
            self.mouse("mouseMoved", pixel, held=True)
            # Leaflet moves a pin once a frame.
            self.driver.execute_async_script(f"requestAnimationFrame(() => setTimeout(arguments[0], {pause_ms}))")
        self.mouse("mouseReleased", pixels[-1], held=True)

    click = drag
