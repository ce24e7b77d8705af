"""Time scikit-image's MCP_Geometric, stopped at the goal.

    mcp_geometric.py HEIGHTS COLUMNS CELL_M < TRIPS

A trip is the start's column and row, then the goal's; with no goal, the whole grid is searched.
It takes one cost for each cell, whatever the direction, so it gets the mean of Langmuir's pace up and down
the cell's slope. The route that it finds is then priced as the other planners' are.
"""

import sys
import time

import numpy as np
from skimage.graph import MCP_Geometric


def langmuir_s(run_m: np.ndarray | float, rise_m: np.ndarray) -> np.ndarray:
    return 0.72 * run_m + rise_m * np.select([rise_m >= 0, rise_m >= -0.2125 * run_m], [6, 1.9998], -1.9998)


def main() -> None:
    heights_m = np.fromfile(sys.argv[1], np.float32).reshape(-1, int(sys.argv[2]))
    cell_m = float(sys.argv[3])
    started = time.thread_time()
    slope = np.hypot(*np.gradient(heights_m, cell_m))
    planner = MCP_Geometric((langmuir_s(1, slope) + langmuir_s(1, -slope)) / 2)
    print(f"# prepare_ms {1000 * (time.thread_time() - started):.1f}\nfound,cpu_ms,cost")
    for line in sys.stdin:
        start, *goals = (tuple(cell) for cell in np.array(line.split(), int).reshape(-1, 2)[:, ::-1])
        started = time.thread_time()
        planner.find_costs([start], goals or None)
        cells = np.array(planner.traceback(goals[0]) if goals else [start])
        cpu_ms = 1000 * (time.thread_time() - started)
        runs_m = cell_m * np.hypot(*np.diff(cells.T))
        print(f"1,{cpu_ms:.1f},{langmuir_s(runs_m, np.diff(heights_m[tuple(cells.T)])).sum():.1f}")


if __name__ == "__main__":
    main()
