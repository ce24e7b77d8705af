"""The benchmarks of single parts, whose programs print their own reports."""

import json
from pathlib import Path

from .bench import Bench
from .tables import ms, table


def reports(bench: Bench, program: str, commands: list[list[object]]) -> str:
    """What each command prints, under its first word."""
    # A process that Python forked would start with Python's own peak of memory.
    afresh = ["/usr/bin/time", "-o", "/dev/null", bench.program(program)]
    printed = [" ".join(map(str, words[:1])) + "\n" + bench.output(*afresh, *words) for words in commands]
    return "```text\n" + "\n".join(printed).strip() + "\n```"


def terrain(bench: Bench) -> str:
    folder = bench.scratch / "terrain"
    folder.mkdir(exist_ok=True)
    bench.output(bench.program("terrain/terrain_bench"), "generate", folder)
    commands: list[list[object]] = [["mosaic", folder], ["features", folder, 100_000], ["features", folder, 1_000_000]]
    return reports(bench, "terrain/terrain_bench", [*commands, ["sampling"]])


def metrics(bench: Bench) -> str:
    return reports(bench, "metrics/bench_metrics", [[]])


def service(bench: Bench) -> str:
    town = bench.files_of(bench.world("bayreuth"))
    return reports(bench, "service/service_bench", [["scaling", *town], ["scaling"], ["interrupts"]])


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
    rows = []
    for label, flags in flags_by_label.items():
        printed = bench.output(bench.program("service/service_bench"), "overhead", *flags).splitlines()
        empty_ms, plan_ms, planning_ms = (float(line.split()[-3]) for line in printed[1:4])
        rows.append([label, ms(empty_ms), ms(plan_ms), ms(planning_ms), f"{printed[-1].split()[-1]}×"])
    return table(["World", "Empty call", "200 m plan", "Of which planning", "Ratio"], rows)


def soak(bench: Bench) -> str:
    return reports(bench, "service/service_bench", [["soak"]])
