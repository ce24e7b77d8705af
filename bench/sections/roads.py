"""What the bound that knows the roads gains, and what fast plans gain and lose."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .bench import Bench, Run
from .tables import excess, ms, table, times


def vehicle_requests(bench: Bench, world: str) -> Path:
    lines = (bench.world(world) / "requests.jsonl").read_text().splitlines(keepends=True)
    file = bench.scratch / f"{world}-vehicles.jsonl"
    file.write_text("".join(line for line in lines if json.loads(line)["profile"] != "foot"))
    return file


def planner(world: str, *flags: str, requests: Path) -> Callable[[Bench], Run]:
    return lambda bench: bench.plans(bench.world(world), *flags, requests=requests)


def road_bound(bench: Bench) -> str:
    rows = []
    for world in ("andorra", "bayreuth"):
        requests = vehicle_requests(bench, world)
        for label, overlay in (("", []), (", with zones", ["--zones"])):
            straight, road = bench.in_turn(
                *(planner(world, "--cold", *overlay, *by, requests=requests) for by in (["--straight-bound"], []))
            )
            same = (road.found == straight.found) & (road["search_cost"] == straight["search_cost"])
            rows.append(
                [
                    f"`{world}`{label}",
                    *(ms(run["cpu_ms"].mean()) for run in (straight, road)),
                    times(straight["cpu_ms"], road["cpu_ms"]),
                    times(straight["expanded"], road["expanded"]),
                    f"{np.sum(road['cpu_ms'] > 1.1 * straight['cpu_ms'])}",
                    f"{same.sum()} of {len(same)}",
                ]
            )
    headings = ["Straight-line bound, mean", "Road bound, mean", "Faster by", "Fewer expansions"]
    return table(["World", *headings, "Plans over 10% slower", "Same search cost"], rows)


def fast_against_exact(bench: Bench) -> str:
    rows = []
    for world in ("pyrenees", "andorra", "bayreuth", "portland"):
        exact, fast = (bench.plans(bench.world(world), "--default-search", *flags) for flags in ([], ["--fast"]))
        both = exact.found & fast.found
        rows.append(
            [
                f"`{world}`",
                *(ms(run["cpu_ms"].mean()) for run in (exact, fast)),
                times(exact["cpu_ms"], fast["cpu_ms"]),
                *excess(fast["cost"][both], exact["cost"][both]),
                f"{both.sum()} of {exact.found.sum()}",
            ]
        )
    return table(["World", "Default, mean", "Fast, mean", "Faster by", "Cost, mean", "Worst", "Found"], rows)
