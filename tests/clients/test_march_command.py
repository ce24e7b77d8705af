import csv
import json

import pytest
from harness import ROOT, run

COMPANY = ROOT / "examples/units/company.json"


def test_it_prints_a_march_table_and_writes_every_member(tmp_path):
    done = run("march", COMPANY, "-o", tmp_path / "members.csv")
    assert done.returncode == 0, done.stderr
    assert "10:00:00" in done.stdout
    assert done.stdout.count("bridge: South Bridge") == 2
    with open(tmp_path / "members.csv", newline="") as file:
        names = {row[0] for row in list(csv.reader(file))[1:]}
    assert names == {f"Carriers / {i}" for i in range(4)} | {f"Supplies / {i}" for i in range(6)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bad_unit_is_named_and_the_others_are_still_written(tmp_path, encoding):
    request = json.loads(COMPANY.read_text())
    request["units"][0]["members"][2]["profile"] = "tank"
    (tmp_path / "units.json").write_text(json.dumps(request), encoding=encoding)
    done = run("march", tmp_path / "units.json", "-o", tmp_path / "members.geojson")
    assert done.returncode == 2
    assert "units[0].members[2].profile" in done.stderr
    assert len(json.loads((tmp_path / "members.geojson").read_text())["features"]) == 6


def test_it_says_how_far_each_stop_was_moved(tmp_path):
    def position(latitude_deg, longitude_deg):
        return {"geodetic": {"latitudeDeg": latitude_deg, "longitudeDeg": longitude_deg}}

    route = {"start": position(46.984, 9.026), "via": [position(47.02, 9.06)], "goal": position(46.993, 9.105)}
    route |= {"profile": "truck", "moveType": "MOVE_TYPE_ROADS_ONLY"}
    (tmp_path / "units.json").write_text(json.dumps({"units": [{"route": route, "members": [{}, {}]}]}))
    (tmp_path / "route.jsonl").write_text(json.dumps(route))
    alone = json.loads(run("route", "--requests", tmp_path / "route.jsonl").stdout)
    told = run("march", tmp_path / "units.json").stdout
    assert f"the start, {alone['startOffsetM']:.1f} m" in told
    assert f"via point 1, {alone['viaOffsetsM'][0]:.1f} m" in told
    assert f"{alone['goalOffsetM']:.1f} m from the goal" in told


def test_route_takes_times_and_says_when_it_leaves():
    done = run("route", "--from=village", "--to=farm", "--via=lake", "--via-waits-s=100", "--arrive-at-s=7200")
    assert "arrives 2:00:00, waits 1 min 40 s" in done.stdout
