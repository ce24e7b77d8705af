"""Headless Firefox. Debian has no geckodriver for Selenium, so this speaks WebDriver BiDi to the browser itself."""

import json
import os
import subprocess

import websocket
from browser import Page
from harness import wait_until


class Firefox(Page):
    def __init__(self, folder):
        # Remote control also turns off Firefox's updates, telemetry and other calls home.
        command = ["firefox-esr", "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
        environment = os.environ | {"HOME": str(folder), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
        self._process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._address_file = folder / "WebDriverBiDiServer.json"
        self._errors = []

    def __enter__(self):
        try:
            self._connect()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def _connect(self):
        wait_until(lambda: self._address_file.exists() and self._address_file.read_text().rstrip().endswith("}"), 300)
        url = f"ws://127.0.0.1:{json.loads(self._address_file.read_text())['ws_port']}/session"
        self._socket = websocket.create_connection(url, timeout=300, suppress_origin=True, http_no_proxy=["127.0.0.1"])
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._context, viewport={"width": 1366, "height": 768})

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv()))["type"] == "event":
            if message["params"]["level"] == "error":
                self._errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def _perform(self, kind, actions):
        self._send("input.performActions", context=self._context, actions=[dict(type=kind, id=kind, actions=actions)])

    def errors(self):
        return self._errors

    def open(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def back(self):
        self._send("browsingContext.traverseHistory", context=self._context, delta=-1)

    def _evaluate(self, expression):
        target = {"context": self._context}
        reply = self._send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]["value"]

    def script(self, body, *arguments):
        call = f"(function () {{ {body} }})(...{json.dumps(arguments)})"
        return json.loads(self._evaluate(f"JSON.stringify({call} ?? null)"))

    def type(self, *keys):
        self._perform("key", [{"type": kind, "value": key} for key in "".join(keys) for kind in ("keyDown", "keyUp")])

    def drag(self, *places):
        self._stroke([self.pixel_of(place) for place in places])

    def press(self, selector):
        wait_until(lambda: self.can_see(selector))
        box = self.box(selector)
        self._stroke([(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)])

    def _stroke(self, pixels):
        first, *rest = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in pixels]
        self._perform("pointer", [first, {"type": "pointerDown", "button": 0}])
        for move in rest:
            self._perform("pointer", [move])
            self._evaluate("new Promise(requestAnimationFrame)")  # Leaflet moves a pin once a frame.
        self._perform("pointer", [{"type": "pointerUp", "button": 0}])
