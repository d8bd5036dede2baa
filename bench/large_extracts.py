"""Time and peak memory of `vrimmel check` on OpenStreetMap extracts of growing size.

    python3 bench/large_extracts.py [--nodes N...]

Each extract is a PBF file of square buildings, of which a box of 1 km2 is read. It needs the
program `osmium`, from the package osmium-tool.
"""

import argparse
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

from large_plans import PROGRAM

LOT = 0.0003  # degrees
# It prints OpenStreetMap's text format. The corners are moved at random, as real ones are, so that
# the file does not compress unduly.
WRITER = """BEGIN {
  for (i = 0; i < 4 * across * across; i++) {
    lot = int(i / 4); corner = i % 4
    x = lot % across + 0.6 * (corner == 1 || corner == 2) + 0.2 * rand()
    y = int(lot / across) + 0.6 * (corner > 1) + 0.2 * rand()
    printf "n%d x%.7f y%.7f\\n", i + 1, x * size, y * size
  }
  for (i = 0; i < 4 * across * across; i += 4)
    printf "w%d Tbuilding=yes Nn%d,n%d,n%d,n%d,n%d\\n", i + 1, i + 1, i + 2, i + 3, i + 4, i + 1
}"""


def write_extract(file: Path, nodes: int) -> None:
    settings = ["-v", f"across={math.isqrt(nodes // 4)}", "-v", f"size={LOT}"]
    with subprocess.Popen(["awk", *settings, WRITER], stdout=subprocess.PIPE) as text:
        subprocess.run(["osmium", "cat", "-F", "opl", "-o", file], stdin=text.stdout, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[2_400_000, 24_000_000])
    for nodes in parser.parse_args().nodes:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "town.osm.pbf")
            write_extract(file, nodes)
            command = [str(PROGRAM), "check", str(file), "--crop", "0.001,0.001,0.01,0.01"]
            began = time.perf_counter()
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            if os.waitstatus_to_exitcode(status) != 0:
                raise SystemExit("vrimmel check failed")
            print(
                f"{nodes:>11,} nodes, {file.stat().st_size / 1e6:4.0f} MB: {seconds:5.1f} s, "
                f"{usage.ru_maxrss * 1024 / 1e6:5.0f} MB of memory"
            )


if __name__ == "__main__":
    main()
