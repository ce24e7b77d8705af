"""Write GRASS's r.walk, with knight's moves, from one point to everywhere, and print its milliseconds.

Runs inside a GRASS session.

r_walk_field.py DEM EAST,NORTH OUTPUT
"""

import resource
import subprocess
import sys


def module(*words: str) -> float:
    """The milliseconds of processor time that a GRASS module takes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*words, "--quiet"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main() -> None:
    dem, start, output = sys.argv[1:]
    module("r.in.gdal", f"input={dem}", "output=dem")
    module("g.region", "raster=dem")
    module("r.mapcalc", "expression=friction = 0")
    rasters = ["elevation=dem", "friction=friction", "output=seconds"]
    print(module("r.walk", "-k", *rasters, f"start_coordinates={start}", "memory=2000"))
    module("r.out.gdal", "-c", "input=seconds", f"output={output}")


if __name__ == "__main__":
    main()
