"""The map page in headless Chromium, driven as a user would."""

import math
import os
import shutil
import urllib.parse

from harness import wait_until
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ["--headless", "--disable-gpu", "--no-first-run", "--no-proxy-server", *QUIET]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.resize(1366, 768)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def resize(self, width, height, scale=1):
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def count(self, selector):
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def text(self, selector):
        """Empty unless it is on show."""
        script = "const e = document.querySelector(arguments[0]); return e?.checkVisibility() ? e.innerText : ''"
        return self.driver.execute_script(script, selector)

    def wait_for(self, selector, words):
        try:
            wait_until(lambda: words in self.text(selector))
        except AssertionError:
            raise AssertionError(f"{selector} lacks {words!r}: {self.text('body')} {self.errors()}") from None

    def wait_for_tiles(self):
        wait_until(lambda: self.count(".leaflet-tile") == self.count(".leaflet-tile-loaded") > 0)

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def enter(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    def state(self):
        return dict(urllib.parse.parse_qsl(self.driver.current_url.partition("#")[2]))

    def pixel_of(self, place):
        """In the window, for a page whose URL has a view."""
        *centre, zoom = map(float, self.state()["view"].split(","))
        (x, y), (x0, y0) = [
            (longitude / 360, -math.asinh(math.tan(math.radians(latitude))) / math.tau)
            for latitude, longitude in (place, centre)
        ]
        box, side = self.find("#map").rect, 256 * 2**zoom
        return box["x"] + box["width"] / 2 + side * (x - x0), box["y"] + box["height"] / 2 + side * (y - y0)

    def mouse(self, kind, pixel, held=False):
        event = {"type": kind, "x": pixel[0], "y": pixel[1], "clickCount": int(kind != "mouseMoved")}
        button = {"button": "left", "buttons": int(kind != "mouseReleased")} if held else {}
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event | button)

    def hover(self, place):
        self.mouse("mouseMoved", self.pixel_of(place))

    def drag(self, *places):
        """With one place, a click."""
        first, *rest = pixels = [self.pixel_of(place) for place in places]
        self.mouse("mouseMoved", first)
        self.mouse("mousePressed", first, held=True)
        for pixel in rest:
            self.mouse("mouseMoved", pixel, held=True)
            self.driver.execute_async_script("requestAnimationFrame(arguments[0])")  # Leaflet moves a pin once a frame.
        self.mouse("mouseReleased", pixels[-1], held=True)

    click = drag
