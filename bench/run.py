"""Run Overland and its peers side by side, and print the tables of docs/performance.md.

`./dev bench` installs the peers and builds the programs, and then calls this.
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path

from sections import choices, fleet, grid_maps, machine, mountains, osm, parts, roads, scale, streets
from sections.bench import ROOT, Bench

PAGE = ROOT / "docs" / "performance.md"
USUAL = {
    "machine": machine.describe,
    "exact": mountains.against_peers,
    "bound": roads.road_bound,
    "streets": streets.against_valhalla,
    "fast": roads.fast_against_exact,
    "scale": scale.near_against_far,
    "movingai": grid_maps.published_lengths,
    "cities": grid_maps.against_detour,
}
# These take minutes more, or gigabytes of disk, so they run only when asked for.
PARTS = {
    "fields": fleet.whole_and_repaired,
    "crowd": fleet.crowd,
    "units": fleet.units,
    "alternatives": choices.alternatives,
    "sight": choices.sight,
    "going": choices.going,
    "terrain": parts.terrain,
    "osm": osm.loading,
    "metrics": parts.metrics,
    "overhead": parts.overhead,
    "service": parts.service,
    "soak": parts.soak,
}
SECTIONS = USUAL | PARTS


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__.splitlines()[0])
    listing = f"by default {', '.join(USUAL)}; also {', '.join(PARTS)}"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=listing)
    parser.add_argument("--everything", action="store_true", help="run the other sections too")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds worlds/ and movingai/")
    parser.add_argument("--runs", type=int, default=2, help="time each plan this often, and keep the best (2)")
    parser.add_argument("--rounds", type=int, default=5, help="run close rivals in turn this often (5)")
    parser.add_argument("--all-scenarios", action="store_true", help="every Moving AI scenario, not a sample")
    parser.add_argument("--baseline", type=Path, help="another build's overland program, for the osm section")
    parser.add_argument("--no-build", action="store_true", help="run the programs as they were last built")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/performance.md")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"{name}: no such section; give any of {', '.join(SECTIONS)}")
    if not (arguments.data / "worlds").is_dir():
        parser.error(f"--data: {arguments.data} has no worlds/ folder; docs/performance.md lists what it holds")
    if min(arguments.runs, arguments.rounds) < 1:
        parser.error("--runs, --rounds: give 1 or more")
    return arguments


def rewrite(name: str, text: str) -> None:
    """Replaces what stands between a section's two marks on the page."""
    marked = re.compile(rf"(<!-- bench {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page, count = marked.subn(lambda marks: f"{marks[1]}{text}\n{marks[2]}", PAGE.read_text(encoding="utf-8"))
    if count != 1:
        sys.exit(f"{PAGE}: needs one <!-- bench {name} --> line, and an <!-- end --> after it")
    PAGE.write_text(page, encoding="utf-8")


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="overland-bench-") as scratch:
        data = arguments.data.resolve()
        bench = Bench(
            data,
            Path(scratch),
            arguments.runs,
            arguments.rounds,
            arguments.all_scenarios,
            not arguments.no_build,
            arguments.baseline,
        )
        for name in SECTIONS if arguments.everything else arguments.sections or USUAL:
            started = time.monotonic()
            text = SECTIONS[name](bench)
            print(f"## {name} ({time.monotonic() - started:.0f} s)\n\n{text}\n", flush=True)
            if arguments.write:
                rewrite(name, text)


if __name__ == "__main__":
    main()
