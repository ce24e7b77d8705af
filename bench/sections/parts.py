"""The benchmarks of single parts, whose programs print their own reports."""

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


def overhead(bench: Bench) -> str:
    """The sample's own places, and each real world's requests, cut short."""
    rows = []
    for name in ("pyrenees", "the sample", "bayreuth"):
        flags = [] if name == "the sample" else bench.files_of(bench.world(name))
        printed = bench.output(bench.program("service/service_bench"), "overhead", *flags).splitlines()
        empty_ms, plan_ms, planning_ms = (float(line.split()[-3]) for line in printed[1:4])
        label = f"`{name}`" if flags else name
        rows.append([label, ms(empty_ms), ms(plan_ms), ms(planning_ms), f"{printed[-1].split()[-1]}×"])
    return table(["World", "Empty call", "200 m plan", "Of which planning", "Ratio"], rows)


def soak(bench: Bench) -> str:
    return reports(bench, "service/service_bench", [["soak"]])
