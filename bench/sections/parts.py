"""The benchmarks of single parts, whose programs print their own reports."""

from .bench import Bench


def reports(bench: Bench, program: str, commands: list[list[object]]) -> str:
    """What each command prints, under its first word."""
    printed = [
        " ".join(map(str, words[:1])) + "\n" + bench.output(bench.program(program), *words) for words in commands
    ]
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
    return reports(bench, "service/service_bench", [["overhead"], ["scaling"], ["interrupts"]])


def soak(bench: Bench) -> str:
    return reports(bench, "service/service_bench", [["soak"]])
