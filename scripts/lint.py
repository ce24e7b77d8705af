#!/usr/bin/env python3
"""Check C++ files for format, the direction of their includes, clashing types, and clang-tidy's findings.

With no file or folder named, checks all, a folder at a time, as the build compiles them. Files that are named are
checked one by one. Needs a configured build folder, which `./dev lint` makes.
A source that passed clang-tidy is not checked again until it, a header it includes or the settings change.
"""

import argparse
import functools
import hashlib
import json
import os
import posixpath
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "overland" / "lint"
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
NAMESPACE_OR_TYPE = re.compile(
    r"^(?:namespace ?(?P<opened>[\w:]*) \{$|(?P<closed>\}  // namespace)"
    r"|(?:struct|class|enum class|enum) (?P<type>\w+)(?: final)?(?: : [^;{]+)? \{)",
    re.MULTILINE,
)

# The product's folders, lowest first. A file may include its own folder and those on the lines above it.
# A name stands for the files directly in that folder. Folders that share a line may include each other.
LAYERS = """
    include/overland
    base

    terrain/geo
    terrain/gis
    terrain/elevation
    terrain/features
    terrain
    terrain/import/draft
    terrain/import/rasters
    terrain/import/network
    terrain/import/areas
    terrain/import/schemas
    terrain/import/osm
    terrain/import
    terrain/sample

    planner/model
    planner/metrics
    planner/profiles
    planner/sight
    planner/costmap
    planner/validation
    planner/smoothing
    planner/trajectory
    planner/graph
    planner/dijkstra
    planner/heuristics
    planner/search
    planner/endpoints
    planner/guide
    planner
    planner/fields
    planner/schedule
    planner/alternatives
    planner/units

    engine/validation
    engine/memory
    engine/worlds
    engine
    engine/wire
    engine/formats
    engine/dispatch
    engine/calls

    library
    server/access
    server/monitoring
    server/grpc
    server/http
    server/map
    cli
"""
LAYER_OF = {folder: rank for rank, line in enumerate(LAYERS.splitlines()) for folder in line.split()}
PRODUCT = r"(base|terrain|planner|engine|server|cli|library|include)/"

# Each rule: the files it governs, the includes they may not have, and why.
INCLUDE_RULES = [
    (PRODUCT, r"(tests|bench)/", "the product does not depend on its tests"),
    (rf"(?!library/){PRODUCT}", r"library/", "the library is a front, which nothing else stands on"),
    (rf"(?!terrain/gis/){PRODUCT}", r"(gdal|ogr|cpl_|geos|proj[._])", "only terrain/gis includes GDAL, GEOS or PROJ"),
    (
        rf"(?!engine/(wire|formats|dispatch|calls)/|library/|server/|cli/){PRODUCT}",
        r"(google/protobuf|.*\.pb\.h)",
        "Protobuf starts at engine/wire",
    ),
    (rf"(?!server/grpc/){PRODUCT}", r"(grpc|.*\.grpc\.pb\.h)", "only server/grpc includes gRPC"),
    (r"engine/", r"(boost/beast|boost/asio/ip|sys/socket)", "the engine has no sockets"),
    (r"planner/", r"(chrono|ctime|time\.h|sys/time\.h)$", "the planner has no clock"),
]


def project_files(names: list[str]) -> list[Path]:
    """The C++ files among or under the given paths, or all, leaving out what Git ignores."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listing = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    files = sorted({ROOT / name for name in listing.split("\0") if name.endswith((".cc", ".h"))})
    wanted = [Path(name).resolve() for name in names] or [ROOT]
    for path in wanted:
        if not path.exists():
            sys.exit(f"{path}: no such file or folder")
    return [file for file in files if file.exists() and any(file.is_relative_to(path) for path in wanted)]


@functools.cache
def includes_of(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text(encoding="utf-8"))


def include_faults(name: str, includes: list[str]) -> Iterator[str]:
    """What is wrong with the includes of the file that has this path in the checkout."""
    for governed, forbidden, reason in INCLUDE_RULES:
        if re.match(governed, name):
            yield from (f"includes {include}, but {reason}" for include in includes if re.match(forbidden, include))
    if not re.match(PRODUCT, name):
        return
    folder = posixpath.dirname(name)
    if folder not in LAYER_OF:
        yield f"its folder has no place among the layers; add {folder} to LAYERS in scripts/lint.py"
        return
    for include in includes:
        other = posixpath.dirname(include)
        if include.startswith("."):
            yield f"includes {include}; give its path from the top of the checkout"
        elif LAYER_OF.get(other, 0) > LAYER_OF[folder]:
            yield f"includes {include}, but {other} comes after {folder} in LAYERS"


def check_includes(files: list[Path]) -> bool:
    names = {file: file.relative_to(ROOT).as_posix() for file in files}
    faults = [f"{name}: {fault}" for file, name in names.items() for fault in include_faults(name, includes_of(file))]
    print(*faults, sep="\n", end="\n" if faults else "")
    return not faults


def shared_types(text: str) -> Iterator[str]:
    """The full names of the types that a formatted file defines outside anonymous namespaces."""
    namespaces: list[str] = []
    for found in NAMESPACE_OR_TYPE.finditer(text):
        if found["closed"]:
            namespaces.pop()
        elif not found["type"]:
            namespaces.append(found["opened"])
        elif all(namespaces):
            yield "::".join([*namespaces, found["type"]])


def check_types(files: list[Path]) -> bool:
    """Two types of one name link without complaint, and then a vector of one runs the code made for the other."""
    homes = defaultdict(list)
    for file in project_files([]):
        for name in shared_types(file.read_text(encoding="utf-8")):
            homes[name].append(file)
    clashes = {name: found for name, found in homes.items() if len(found) > 1 and set(found) & set(files)}
    for name, found in clashes.items():
        print(f"{' and '.join(str(file.relative_to(ROOT)) for file in found)}: each defines {name}; rename one")
    return not clashes


def check_format(files: list[Path], fix: bool) -> bool:
    mode = ["-i"] if fix else ["--dry-run", "--Werror"]
    return subprocess.run(["clang-format-19", *mode, *files], check=False).returncode == 0


class Tidy:
    """Runs clang-tidy, and remembers passes in a cache that all of a user's checkouts share."""

    def __init__(self, build: Path) -> None:
        entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
        self.flags = {Path(entry["file"]): self.flags_in(entry["command"]) for entry in entries}
        # The build's unity sources, each of which includes the sources of one folder.
        self.folders = {
            unit: [Path(name) for name in includes_of(unit)] for unit in self.flags if unit.parent.name == "Unity"
        }
        self.flags |= {source: self.flags[unit] for unit, sources in self.folders.items() for source in sources}
        version = subprocess.run(["clang-tidy-22", "--version"], capture_output=True, check=True).stdout
        self.settings = version + (ROOT / ".clang-tidy").read_bytes()

    @staticmethod
    def flags_in(command: str) -> list[str]:
        """What decides how a file parses. Warnings and code generation are the compiler's business."""
        words = shlex.split(command.replace("-isystem ", "-isystem"))
        return [word for word in words if word.startswith(("-I", "-isystem", "-D", "-std"))]

    def flags_for(self, source: Path) -> list[str]:
        """A file that this build leaves out, such as a fuzzer, takes the include paths of all the rest."""
        if source in self.flags:
            return self.flags[source]
        paths = {flag for flags in self.flags.values() for flag in flags if flag.startswith(("-I", "-isystem"))}
        return ["-std=c++20", *sorted(paths)]

    def inputs(self, source: Path) -> set[Path]:
        """The source and every header of the checkout that it includes, however indirectly."""
        paths = [Path(re.sub("^-(I|isystem)", "", flag)) for flag in self.flags_for(source)]
        folders = [path for path in paths if path.is_relative_to(ROOT)]
        found: set[Path] = set()
        waiting = [source]
        while waiting:
            file = waiting.pop()
            if file not in found:
                found.add(file)
                candidates = (folder / name for name in includes_of(file) for folder in (file.parent, *folders))
                waiting += [candidate.resolve() for candidate in candidates if candidate.is_file()]
        return found

    def sources_covering(self, files: list[Path]) -> list[Path]:
        """The sources among the files, with one more for each header that none of them includes."""
        sources = [file for file in files if file.suffix == ".cc"]
        covered = {file for source in sources for file in self.inputs(source)}
        others = [file for file in project_files([]) if file.suffix == ".cc"]
        for header in files:
            if header not in covered:
                others.sort(key=lambda source: source != header.with_suffix(".cc"))  # noqa: B023
                user = next((source for source in others if header in self.inputs(source)), header)
                sources.append(user)
                covered |= self.inputs(user)
        return sources

    def by_folder(self, sources: list[Path]) -> list[Path]:
        """The same sources, with those of a folder as one unit."""
        unit_of = {source: unit for unit, members in self.folders.items() for source in members}
        return list(dict.fromkeys(unit_of.get(source, source) for source in sources))

    def receipt(self, source: Path) -> Path:
        digest = hashlib.sha256(self.settings)
        digest.update(" ".join([str(source), *self.flags_for(source)]).replace(str(ROOT), "").encode())
        for file in sorted(self.inputs(source)):
            digest.update(file.read_bytes().replace(bytes(ROOT), b""))
        return CACHE / digest.hexdigest()

    def check(self, source: Path) -> bool:
        receipt = self.receipt(source)
        if receipt.exists():
            return True
        command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source)]
        command += ["--", "-xc++", "-w", *self.flags_for(source)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
            return False
        CACHE.mkdir(parents=True, exist_ok=True)
        receipt.touch()
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", help="files or folders")
    parser.add_argument("--fix", action="store_true", help="format the files in place")
    parser.add_argument("--no-tidy", action="store_true", help="leave out clang-tidy, the slow part")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options = parser.parse_args()

    files = project_files(options.paths)
    if not files:
        sys.exit("There is no C++ file there.")
    passed = [check_format(files, options.fix), check_includes(files), check_types(files)]
    if not options.no_tidy:
        tidy = Tidy(options.build)
        sources = tidy.sources_covering(files)
        with ThreadPoolExecutor(options.jobs) as pool:
            passed += pool.map(tidy.check, sources if options.paths else tidy.by_folder(sources))
    print(f"lint: {len(files)} files, {'clean' if all(passed) else 'with faults'}")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
