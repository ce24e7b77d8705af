import json
import os
import re
import shlex
import socket
import struct
import subprocess
import sys

import numpy as np
import pytest
from harness import FARM, ROOT, VILLAGE, run, text_of

DIS_PORT = 3000
LINK_TYPE_RAW_IP = 101


def test_cpp_client_plans_interrupts_and_replans(server):
    program = os.environ.get("TEST_REPLAN", ROOT / "build/tests/clients/replan")
    output = subprocess.run([program, server.grpc], capture_output=True, text=True, check=True).stdout
    assert re.findall(r"(\w+): OUTCOME_(\w+)", output) == [
        ("planned", "FOUND"),
        ("interrupted", "INTERRUPTED"),
        ("replanned", "FOUND"),
    ]
    direct_m, detour_m = map(float, re.findall(r"([\d.]+) m in", output))
    assert detour_m > direct_m + 1000


def write_capture(path, datagrams):
    """What a capture on loopback would hold, which only root could take."""
    capture = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, LINK_TYPE_RAW_IP)
    loopback = socket.inet_aton("127.0.0.1")
    for datagram in datagrams:
        udp = struct.pack("!HHHH", DIS_PORT, DIS_PORT, 8 + len(datagram), 0) + datagram
        packet = struct.pack("!BBHIBBH4s4s", 0x45, 0, 20 + len(udp), 0, 64, 17, 0, loopback, loopback) + udp
        capture += struct.pack("<IIII", 0, 0, len(packet), len(packet)) + packet
    path.write_bytes(capture)


def rotation(about_z, about_y, about_x):
    """Its columns are a body's forward, right and down axes."""
    (cz, cy, cx), (sz, sy, sx) = np.cos([about_z, about_y, about_x]), np.sin([about_z, about_y, about_x])
    return (
        np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
        @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    )


def north_east_down(latitude_deg, longitude_deg):
    return rotation(np.radians(longitude_deg), -np.radians(90 + latitude_deg), 0)


def test_tshark_reads_the_place_and_attitude_from_the_dis_script(server, client, tmp_path):
    route = client.route(VILLAGE, FARM, profile="truck")
    times_s = [*np.arange(0, route.duration_s, 20), route.duration_s]
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(60)
        options = ["--server", server.grpc, "--from", text_of(VILLAGE), "--to", text_of(FARM), "--entity", "7"]
        options += ["--port", str(receiver.getsockname()[1]), "--speed-up", "2000", "--rate", "100"]
        with subprocess.Popen([sys.executable, ROOT / "examples/dis/play_route.py", *options]) as player:
            write_capture(tmp_path / "dis.pcap", [receiver.recv(1500) for _ in times_s])
    assert player.returncode == 0

    fields = ["entity_id_entity", *(f"entity_location.{axis}" for axis in "xyz")]
    fields += [f"entity_orientation.{angle}" for angle in ("psi", "theta", "phi")]
    fields += [f"entity_linear_velocity.{axis}" for axis in "xyz"]
    command = ["tshark", "-n", "-r", tmp_path / "dis.pcap", "-Y", "dis.pdu_type == 1 && !_ws.malformed", "-Tfields"]
    decoded = subprocess.check_output([*command, *(f"-edis.{field}" for field in fields)], text=True)
    states = np.loadtxt(decoded.splitlines())
    assert len(states) == len(times_s) > 10
    for time_s, state in zip(times_s, states):
        entity, location, angles, velocity = state[0], state[1:4], state[4:7], state[7:]
        assert entity == 7
        assert location == pytest.approx(
            [np.interp(time_s, route.time_s, axis) for axis in route.geocentric.T], abs=0.01
        )
        point = np.flatnonzero(route.time_s <= time_s)[-1]
        body = north_east_down(*route.geodetic[point, :2]) @ rotation(*np.radians(route.attitude_deg[point]))
        assert rotation(*angles) == pytest.approx(body, abs=1e-3)
        assert velocity @ body[:, 0] >= 0.95 * np.linalg.norm(velocity)
    assert not states[-1, 7:].any()


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def test_python_page_runs_as_written(server):
    script = "".join(blocks_of("python.md", "python")).replace("localhost:50051", server.grpc)
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "highest point" in output and output.count("OUTCOME_FOUND") == 4


def test_requests_in_the_docs_find_routes(server):
    [command] = blocks_of("from-in-process-planners.md", "sh")
    assert run(*shlex.split(command.replace("\\\n", ""))[1:], "--server", server.grpc).returncode == 0
    [curl] = [block for block in blocks_of("api.md", "sh") if block.startswith("curl")]
    reply = server.fetch("/v1/MakePath", json.loads(shlex.split(curl)[-1]))
    assert json.load(reply)["outcome"] == "OUTCOME_FOUND"
