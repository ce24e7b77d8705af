"""Overland as its users get it: installed outside the checkout. Run by `.ci/run package`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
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


def test_a_metric_builds_against_the_installed_header(prefix, tmp_path):
    plugin = example("metric", prefix, tmp_path) / "libthreat.so"
    assert "threat" in run(prefix / "bin/overland", "check-metric", plugin)


def test_only_the_public_headers_are_installed(prefix):
    assert sorted(file.name for file in prefix.rglob("*.h")) == ["metric.h", "planner.h"]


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
