"""The benchmarks of single parts, whose programs print their own tables."""

import json
from pathlib import Path

from .bench import Bench
from .tables import table

SERVICE = "service/service_bench"
TERRAIN = "terrain/terrain_bench"


def tables_of(bench: Bench, program: str, *words: object) -> str:
    # A process that Python forked would start with Python's own peak of memory.
    return bench.output("/usr/bin/time", "-o", "/dev/null", bench.program(program), *words).strip()


def cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip("|").split("|")]


def by_world(bench: Bench, benchmark: str, flags_by_label: dict[str, list[object]]) -> str:
    """One table, from a service benchmark that prints a table of one row for each world."""
    printed = {
        label: tables_of(bench, SERVICE, benchmark, *flags).splitlines() for label, flags in flags_by_label.items()
    }
    headings = cells_of(next(iter(printed.values()))[0])
    return table(["World", *headings], [[label, *cells_of(lines[-1])] for label, lines in printed.items()])


def terrain(bench: Bench) -> str:
    folder = bench.scratch / "terrain"
    folder.mkdir(exist_ok=True)
    bench.output(bench.program(TERRAIN), "generate", folder)
    few, many = (tables_of(bench, TERRAIN, "features", folder, count) for count in (100_000, 1_000_000))
    features = f"{few}\n{many.splitlines()[-1]}"
    return "\n\n".join([tables_of(bench, TERRAIN, "mosaic", folder), features, tables_of(bench, TERRAIN, "sampling")])


def metrics(bench: Bench) -> str:
    return tables_of(bench, "metrics/bench_metrics")


def service(bench: Bench) -> str:
    scaling = by_world(bench, "scaling", {"`bayreuth`": bench.files_of(bench.world("bayreuth")), "the sample": []})
    return f"{scaling}\n\n{tables_of(bench, SERVICE, 'interrupts')}"


def without_search_options(bench: Bench, world: str) -> Path:
    lines = (bench.world(world) / "requests.jsonl").read_text().splitlines()
    file = bench.scratch / f"{world}-usual.jsonl"
    file.write_text("".join(json.dumps(json.loads(line) | {"search": {}}) + "\n" for line in lines))
    return file


def overhead(bench: Bench) -> str:
    """The sample's own places, and each real world's requests, cut short."""
    mountains = bench.world("pyrenees")
    flags_by_label = {
        "`pyrenees`, nodes 30 m apart": bench.files_of(mountains),
        "`pyrenees`": bench.files_of(mountains, without_search_options(bench, "pyrenees")),
        "the sample": [],
        "`bayreuth`": bench.files_of(bench.world("bayreuth")),
    }
    return by_world(bench, "overhead", flags_by_label)


def soak(bench: Bench) -> str:
    return tables_of(bench, SERVICE, "soak")
