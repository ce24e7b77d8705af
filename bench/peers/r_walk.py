"""Time GRASS's r.walk, stopped at the goal, with all its data in memory. Runs inside a GRASS session.

    r_walk.py DEM < TRIPS

A trip is the start's column and row, then the goal's.
"""

import resource
import subprocess
import sys


def module(*words: str) -> tuple[str, float]:
    """What a GRASS module prints, and the milliseconds of processor time that it takes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run([*words, "--quiet"], stdout=subprocess.PIPE, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return printed, 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main() -> None:
    _, import_ms = module("r.in.gdal", f"input={sys.argv[1]}", "output=dem")
    region = dict(line.split("=") for line in module("g.region", "-g", "raster=dem")[0].splitlines())
    _, friction_ms = module("r.mapcalc", "expression=friction = 0")
    west, north, cell_m = (float(region[key]) for key in ("w", "n", "ewres"))
    print(f"# prepare_ms {import_ms + friction_ms:.1f}\nfound,cpu_ms,cost")
    for line in sys.stdin:
        x0, y0, x1, y1 = (int(word) + 0.5 for word in line.split())
        start, goal = (f"{west + x * cell_m},{north - y * cell_m}" for x, y in ((x0, y0), (x1, y1)))
        rasters = ["elevation=dem", "friction=friction", "output=seconds", "--overwrite"]
        _, cpu_ms = module("r.walk", *rasters, f"start_coordinates={start}", f"stop_coordinates={goal}", "memory=2000")
        seconds = module("r.what", "map=seconds", f"coordinates={goal}")[0].split("|")[-1]
        print(f"1,{cpu_ms:.1f},{float(seconds)}")


if __name__ == "__main__":
    main()
