"""Overland as its users get it: installed outside the checkout. Run by `.ci/run package`."""

import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/clients"))
from harness import Server, compile_csharp  # noqa: E402

VILLAGE = ("46.983223", "9.024984")
FARM = ("46.992175", "9.106528")


def run(*command, stdin=None):
    result = subprocess.run(command, cwd="/", input=stdin, capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def build(source, *settings):
    run("cmake", "-S", source, "-B", source / "build", "-G", "Ninja", *settings)
    run("cmake", "--build", source / "build", "-j", os.environ.get("JOBS", "2"))
    return source / "build"


@pytest.fixture(scope="module")
def deb():
    [file] = (ROOT / "build").glob("overland_*.deb")
    return file


@pytest.fixture(scope="module", params=["deb", "clone"])
def prefix(request, deb, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "deb":
        run("dpkg-deb", "--extract", deb, folder)
        return folder / "usr"
    clone = folder / "clone"
    run("git", "clone", "--depth=1", ROOT.as_uri(), clone)
    run("cmake", "--install", build(clone, "-DOVERLAND_TESTS=OFF"), "--prefix", folder / "first")
    # Nothing installed may lean on the clone, or on where it was first put.
    shutil.rmtree(clone)
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def world(prefix):
    folder = prefix.parent / "valley"
    run(prefix / "bin/overland", "sample", folder)
    (folder / "world.toml").write_text('elevation = "dem.tif"\nfeatures = "features.gpkg"\n')
    return folder / "world.toml"


@pytest.fixture(scope="module")
def points(prefix, world):
    """A truck's route, by the installed program."""
    start, goal = ({"geodetic": {"latitudeDeg": lat, "longitudeDeg": lon}} for lat, lon in (VILLAGE, FARM))
    line = json.dumps({"start": start, "goal": goal, "profile": "truck"})
    reply = json.loads(run(prefix / "bin/overland", "route", "--world", world, "--requests", "-", stdin=line))
    assert reply["outcome"] == "OUTCOME_FOUND"
    return reply["path"]["points"]


def example(name, prefix, folder):
    return build(shutil.copytree(ROOT / "examples" / name, folder / name), f"-DCMAKE_PREFIX_PATH={prefix}")


def test_the_program_plans_a_route(points):
    assert points[-1]["geodetic"]["latitudeDeg"] == pytest.approx(float(FARM[0]), abs=1e-6)
    assert points[-1]["distanceM"] > 6280  # The straight line.


def test_an_outside_project_plans_the_same_route(prefix, world, points, tmp_path):
    program = example("library", prefix, tmp_path) / "plan_route"
    rows = [(point.get("timeS", 0), *(point["geocentric"][axis] for axis in "xyz")) for point in points]
    expected = [",".join(f"{value:.3f}" for value in row) for row in rows]
    assert run(program, world, *VILLAGE, *FARM).splitlines()[1:] == expected
    assert run(program).splitlines()[1:] == expected
    assert not any(name in run("ldd", program) for name in ("libgrpc", "libprotobuf"))


@pytest.fixture(scope="module")
def server(prefix):
    with Server(program=prefix / "bin/overland") as running:
        yield running


def test_a_c_program_plans_with_an_overlay_and_moves_a_unit(prefix, world, points, tmp_path):
    plan, unit, *members = map(json.loads, run(example("c", prefix, tmp_path) / "detour", world).splitlines())
    for path in (plan["path"], unit["plan"]["route"]):
        assert [step["name"] for step in path["steps"] if step["way"] == "WAY_BRIDGE"] == ["North Bridge"]
        assert path["lengthM"] > points[-1]["distanceM"] + 1000
    stops = [member["member"]["path"]["points"][-1]["geocentric"].values() for member in members]
    from_goal_m = [math.dist(stop, points[-1]["geocentric"].values()) for stop in stops]
    assert len(members) == 3 and from_goal_m == sorted(from_goal_m) and 60 < from_goal_m[-1] < 120


def test_the_c_header_is_strict_c99_and_pkg_config_finds_it(prefix, tmp_path):
    [file] = prefix.rglob("overland.pc")
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "--with-path", file.parent, "overland"))
    run("cc", "-std=c99", "-Wall", "-pedantic", "-Werror", ROOT / "examples/c/detour.c", *flags, "-o", tmp_path / "a")


def test_the_csharp_example_runs_with_the_installed_client(prefix, server, tmp_path):
    program = compile_csharp(ROOT / "examples/csharp/Detour.cs", prefix / "share/overland/csharp", tmp_path)
    output = run("mono", program, server.http)
    direct_m, detour_m = map(float, re.findall(r"(\d+) m (?:by South Bridge|without it)", output))
    assert detour_m > direct_m + 1000 and re.findall(r"member (\d) stops", output) == ["0", "1", "2"]


def without_statistics(lines):
    """Those hold a time, and counts that depend on what is cached. A map's keys and a batch come in any order."""
    replies = (json.loads(re.sub(r'"statistics":{.*?}', '"statistics":0', line)) for line in lines.splitlines())
    return sorted(json.dumps(reply, sort_keys=True) for reply in replies)


def test_every_call_through_c_gives_the_servers_answer(prefix, server):
    [library] = prefix.rglob("liboverland.so.1")
    village, farm = ({"geodetic": {"latitudeDeg": lat, "longitudeDeg": lon}} for lat, lon in (VILLAGE, FARM))
    journey = {"start": village, "goal": farm, "startHeadingDeg": 90, "moveType": "MOVE_TYPE_ROADS_ONLY"}
    field = {"goals": [{"position": village}], "maxCost": 60}
    requests = {
        "MakePath": journey,
        "MakePaths": {"requests": [journey, {}]},
        "CheckPath": {"request": journey, "path": json.load(server.fetch("/v1/MakePath", journey))["path"]},
        "MoveUnits": {"units": [{"route": journey, "members": [{}, {}]}, {}]},
        "GetWorld": {},
        "Interrupt": {"planId": "none"},
        "PutOverlay": {"overlay": {"closedFeatureIds": ["roads/4"]}},
        "FollowField": {"field": field, "starts": [village, farm]},
        "GetFieldGrid": {"field": field},
        "FindReach": {"starts": [village], "timesS": [60]},
        "MakeCostMatrix": {"starts": [village], "goals": [farm]},
        "SampleTerrain": {"positions": [farm]},
    }
    replies = json.loads(
        run(sys.executable, Path(__file__).with_name("call_c.py"), library, stdin=json.dumps(requests))
    )
    for method, request in requests.items():
        expected = server.fetch(f"/v1/{method}", request).read().decode()
        assert without_statistics(replies[method]) == without_statistics(expected) != [], method


def test_the_library_shares_no_name_with_protobuf(prefix):
    for name in ("liboverland.so.1", "liboverland-pb.so"):
        [library] = prefix.rglob(name)
        assert not re.findall(r"google(?:::|_2f)protobuf", run("nm", "--dynamic", "--demangle", library))


def test_a_metric_builds_against_the_installed_header(prefix, tmp_path):
    plugin = example("metric", prefix, tmp_path) / "libthreat.so"
    assert "threat" in run(prefix / "bin/overland", "check-metric", plugin)


def test_only_the_public_headers_are_installed(prefix):
    assert sorted(file.name for file in prefix.rglob("*.h")) == ["c.h", "metric.h", "planner.h"]


def test_the_protos_and_profiles_work_where_they_lie(prefix, world, tmp_path):
    data = prefix / "share/overland"
    run("protoc", "-I", data / "proto", f"--python_out={tmp_path}", "overland/v1/service.proto")
    profile = shutil.copy(data / "profiles/truck.toml", tmp_path / "lorry.toml")
    ends = ("--from", ",".join(VILLAGE), "--to", ",".join(FARM))
    run(prefix / "bin/overland", "route", "--world", world, *ends, "--profiles", profile, "--profile", "lorry")


def test_the_library_exports_exactly_the_listed_symbols(prefix):
    [library] = prefix.rglob("liboverland.so.1")
    table = run("nm", "--dynamic", "--defined-only", "--demangle", "--format=just-symbols", library)
    listed = (Path(__file__).parent / "symbols.txt").read_text().splitlines()
    assert set(table.splitlines()) == {line for line in listed if not line.startswith("#")}


def test_the_deb_depends_on_libraries_and_the_geoid_but_no_headers(deb):
    depends = run("dpkg-deb", "--field", deb, "Depends")
    assert all(name in depends for name in ("libgdal", "libgrpc++", "proj-data"))
    assert "-dev" not in depends
