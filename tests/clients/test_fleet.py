import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from harness import FARM, MID_LAKE, ROOT, VILLAGE, run, text_of

import overland
from overland import v1


def test_example_replans_only_those_whose_bridge_fell(server):
    command = [sys.executable, ROOT / "examples/fleet/two_sides.py", "--server", server.grpc]
    output = subprocess.check_output(command, text=True)
    set_out = dict(re.findall(r"(\w+): (\d+) set out", output))
    assert set_out == {"blue": "500", "red": "500"}
    assert dict(re.findall(r"(\w+): (\d+) arrive", output)) == set_out
    assert "red: 0 replanned, 0 still blocked" in output
    assert 50 < int(re.search(r"blue: (\d+) replanned, 0 still blocked", output)[1]) < int(set_out["blue"]) - 50


def test_commands_on_the_page_write_a_cost_map_and_reaches(server, client, tmp_path):
    for line in re.findall(r"^overland (field .*)", (ROOT / "docs/fleet.md").read_text(), re.MULTILINE):
        assert run(*shlex.split(line), "--server", server.grpc, cwd=tmp_path).returncode == 0

    def cost_at(place):
        command = ["gdallocationinfo", "-valonly", "-wgs84", tmp_path / "cost.tif", str(place[1]), str(place[0])]
        return float(subprocess.check_output(command))

    field = v1.Field(goals=[v1.FieldGoal(position=overland.position(VILLAGE))], profile="truck")
    [answer] = client.follow_field(field, [FARM], steering_only=True)
    assert cost_at(FARM) == pytest.approx(answer.steering.remaining_cost, abs=15)
    assert cost_at(VILLAGE) < 15
    assert str(cost_at(MID_LAKE)) == "nan"

    longer, shorter = (part["properties"] for part in json.loads((tmp_path / "reach.geojson").read_text())["features"])
    assert (longer["time_s"], shorter["time_s"]) == (1200, 600)
    assert longer["area_m2"] > 2 * shorter["area_m2"] > 0


def test_a_cost_map_is_written_through_a_link(server, tmp_path):
    (tmp_path / "kept.tif").touch()
    (tmp_path / "link.tif").symlink_to("kept.tif")
    flags = ["--to", "farm", "--max-cost", 60, "-o", tmp_path / "link.tif"]
    assert run("field", *flags, "--server", server.grpc).returncode == 0
    assert (tmp_path / "link.tif").is_symlink() and (tmp_path / "kept.tif").stat().st_size > 0


def test_a_cost_map_replaces_nothing_but_a_file(server, tmp_path):
    os.mkfifo(tmp_path / "pipe.tif")
    (tmp_path / "loop.tif").symlink_to("loop.tif")
    for name, says in [("pipe.tif", "give a file"), ("loop.tif", "loop.tif: cannot write it")]:
        ran = run("field", "--to", "farm", "--max-cost", 60, "-o", tmp_path / name, "--server", server.grpc)
        assert ran.returncode == 2 and says in ran.stderr
    assert (tmp_path / "pipe.tif").is_fifo()


@pytest.mark.parametrize(
    ("flags", "status", "says"),
    [
        (["-o", "cost.tif"], 2, "either --to or --from"),
        (["--to", "farm", "--within", "10"], 2, "with its unit"),
        (["--to", "farm", "-o", "cost.png"], 2, "ends in .tif"),
        (["--to", "farm", "--polygons", "reach.geojson"], 2, "--within"),
        (["--to", text_of(MID_LAKE), "-o", "cost.tif"], 1, "lies in water"),
        (["--to", '{"geodetic": {"latitudeDeg": 47.01292, "longitudeDeg": 9.01842}}', "-o", "a.tif"], 1, "in water"),
        (["--from", text_of(FARM[::-1]), "--within", "1min"], 1, "look swapped"),
        (["--to", "farm", "-o", "cost.tif", "--world-name", "mars"], 2, "field.world: there is no"),
    ],
)
def test_field_command_says_what_is_wrong_and_writes_nothing(server, tmp_path, flags, status, says):
    ran = run("field", *flags, "--server", server.grpc, cwd=tmp_path)
    assert (ran.returncode, list(tmp_path.iterdir())) == (status, [])
    assert says in ran.stdout + ran.stderr
