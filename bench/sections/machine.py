"""What the figures were measured on."""

import os
import re
from pathlib import Path

from .bench import Bench

PACKAGES = ["g++", "libboost-dev", "grass-core", "python3-skimage", "librecast-dev"]


def describe(bench: Bench) -> str:
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    flags = facts.get("flags", "").split()
    vectors = "AVX-512" if "avx512vl" in flags else "AVX2" if "avx2" in flags else "no AVX2"
    listing = bench.output("dpkg-query", "-W", "-f", "${Package} ${Version}\n", *PACKAGES)
    return (
        f"{facts.get('model name', os.uname().machine)}, {len(os.sched_getaffinity(0))} cores, {vectors}; "
        f"load average {os.getloadavg()[0]:.1f} at the start.\n"
        f"Debian's {', '.join(listing.splitlines())}."
    )
