"""Runs the programs that are measured, and reads what they print."""

import io
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"


@dataclass(frozen=True)
class Run:
    """What one program measured: `run["cpu_ms"]` is that column of its CSV, with a row for each request."""

    rows: np.ndarray
    prepare_ms: float
    peak_mb: float
    prepared_mb: float = 0  # The greatest of Overland's prepared guides.

    def __getitem__(self, column: str) -> np.ndarray:
        return self.rows[column]

    @property
    def found(self) -> np.ndarray:
        return self["found"] == 1


def best_of(runs: tuple[Run, ...]) -> Run:
    rows = runs[0].rows.copy()
    for column in rows.dtype.names:
        if column.endswith("_ms"):
            rows[column] = np.min([run[column] for run in runs], axis=0)
    return Run(rows, min(run.prepare_ms for run in runs), max(run.peak_mb for run in runs), runs[0].prepared_mb)


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    runs: int
    rounds: int
    all_scenarios: bool
    builds: bool
    baseline: Path | None = None
    _round: int = 0
    _built: set[str] = field(default_factory=set)
    _done: dict[tuple[str, ...], Run] = field(default_factory=dict)

    def program(self, path: str) -> Path:
        """One of our programs, such as "plans/bench_plans", brought up to date."""
        if self.builds and path not in self._built:
            self._built.add(path)
            build = ["cmake", "--build", str(BUILD), "--target", Path(path).name]
            if subprocess.run(build, stdout=sys.stderr, check=False).returncode != 0:
                sys.exit(f"{path}: could not be built")
        return BUILD / "bench" / path

    def output(self, *command: object, stdin: str = "") -> str:
        """What a program prints. If it fails, so does the benchmark."""
        words = [str(word) for word in command]
        done = subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{' '.join(words)}: failed with status {done.returncode}\n{done.stderr}")
        return done.stdout

    def measure(self, *command: object, stdin: str = "") -> Run:
        """Runs a program that prints `# prepare_ms N` and then CSV. Sections that ask alike share one run."""
        key = (stdin, str(self._round), *map(str, command))
        if key not in self._done:
            # A process that Python forked would start with Python's own peak of memory.
            peak = self.scratch / "peak_kb"
            printed = self.output("/usr/bin/time", "-f", "%M", "-o", peak, *command, stdin=stdin)
            heading, table = printed.split("\n", 1)
            rows = np.genfromtxt(io.StringIO(table), delimiter=",", names=True, ndmin=1)
            words = heading.split()[1:]
            totals = dict(zip(words[::2], map(float, words[1::2])))
            self._done[key] = Run(rows, peak_mb=int(peak.read_text()) / 1024, **totals)
        return self._done[key]

    def in_turn(self, *rivals: Callable[["Bench"], Run]) -> list[Run]:
        """Runs each in turn, round after round, and keeps the best of each time: a busy spell then favours none."""
        rounds = [[rival(replace(self, _round=number)) for rival in rivals] for number in range(self.rounds)]
        return [best_of(runs) for runs in zip(*rounds)]

    def world(self, name: str) -> Path:
        return self.data / "worlds" / name

    @staticmethod
    def files_of(world: Path, requests: Path | None = None) -> list[object]:
        """The flags for a folder that holds dem.tif, requests.jsonl and perhaps features.gpkg."""
        files: list[object] = ["--dem", world / "dem.tif", "--requests", requests or world / "requests.jsonl"]
        if (world / "features.gpkg").exists():
            files += ["--features", world / "features.gpkg"]
        return files

    def plans(self, world: Path, *flags: object, requests: Path | None = None, runs: int | None = None) -> Run:
        files = self.files_of(world, requests)
        return self.measure(self.program("plans/bench_plans"), *files, "--runs", runs or self.runs, *flags)
