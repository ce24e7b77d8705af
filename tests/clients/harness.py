"""Runs the program, and knows the built-in sample."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TEST_PROGRAM", str(ROOT / "build" / "overland"))

VILLAGE = (46.98322, 9.02498)
FARM = (46.99217, 9.10653)
MID_LAKE = (47.01292, 9.01842)

# A search that runs for far longer than any test waits.
ENDLESS = {"move_type": "MOVE_TYPE_CROSS_COUNTRY", "search": {"node_spacing_m": 0.25, "max_expansions": 10**9}}


def text_of(place):
    return f"{place[0]},{place[1]}"


def run(*arguments, **options):
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, **options)


def compile_csharp(source, client_folder, folder):
    """As docs/csharp.md says to. Gives the program."""
    [command] = re.findall(r"^mcs .*?[^\\]$", (ROOT / "docs/csharp.md").read_text(), re.MULTILINE | re.DOTALL)
    options = [word for word in command.split() if word.startswith("-r:")]
    program = folder / f"{source.stem}.exe"
    subprocess.run(
        ["mcs", "-warnaserror", f"-out:{program}", *options, source, *client_folder.glob("*.cs")], check=True
    )
    return program


def wait_until(condition, timeout_s=90):
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class Server:
    """`overland serve` on loopback, on ports that the system chooses."""

    def __init__(self, *arguments, listen="127.0.0.1:0", http="127.0.0.1:0", program=PROGRAM):
        self._log = tempfile.NamedTemporaryFile()
        command = [program, "serve", "--listen", listen, "--http", http, *map(str, arguments)]
        self.process = subprocess.Popen(command, stderr=self._log)
        wait_until(lambda: self.events("serving") or self.process.poll() is not None)
        assert self.process.poll() is None, Path(self._log.name).read_text()
        [serving] = self.events("serving")
        self.grpc, self.http = serving["grpc"], serving["http"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.process.kill()
        self.process.wait()

    @contextlib.contextmanager
    def frozen(self):
        """Meanwhile, every call is under way and none ends."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def events(self, name):
        lines = Path(self._log.name).read_text().split("\n")[:-1]
        return [event for event in (json.loads(line) for line in lines if line[:1] == "{") if event["event"] == name]

    def statuses(self, method):
        """How each call of a method has ended."""
        return [call["code"] for call in self.events("call") if call["method"] == method]

    def fetch(self, path, body=None, headers=None):
        data = None if body is None else json.dumps(body).encode()
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                urllib.request.Request(self.http + path, data, headers or {})
            )
        except urllib.error.HTTPError as refusal:
            return refusal
