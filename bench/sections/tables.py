"""Figures and tables as Markdown."""

from collections.abc import Iterable, Sequence

import numpy as np

from .bench import Run


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first column is text and the others are figures."""
    lines = [headings, ["---"] + ["---:"] * (len(headings) - 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def figure(value: float) -> str:
    """About three significant digits, with no exponent."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def ms(value: float) -> str:
    return f"{figure(value)} ms"


def times(slower_ms: np.ndarray, faster_ms: np.ndarray) -> str:
    """The ratio of two totals."""
    return f"{figure(slower_ms.sum() / faster_ms.sum())}×"


def excess(cost: np.ndarray, reference: np.ndarray) -> list[str]:
    """How far costs are above their references: on average, and at worst."""
    percent = 100 * (cost / reference - 1)
    return [f"{round(value, 2) + 0.0:+.2f}%" for value in (percent.mean(), percent.max())]


TIMING_HEADINGS = ["Preparation", "Median", "95th percentile", "Peak memory"]


def timing(run: Run) -> list[str]:
    return [ms(run.prepare_ms), *map(ms, np.percentile(run["cpu_ms"], [50, 95])), f"{run.peak_mb:,.0f} MB"]
