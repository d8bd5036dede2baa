"""Route a million agents to 100 goals on a Moving AI map, and report time and peak memory.

    python3 bench/shared_goals.py MAP [--agents N] [--goals N] [-- OPTIONS OF vrimmel path]

The time is that of the whole command: reading the map and the queries, building the mesh, and
printing every path as JSON.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

PROGRAM = Path(__file__).parents[1] / "build/bin/vrimmel"


def write_queries(map_file: Path, agents: int, goal_count: int, table: Path) -> None:
    rows = map_file.read_text().split("map", 1)[1].split()
    free = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "."]
    dice = random.Random(1)
    goals = dice.sample(free, goal_count)
    with table.open("w") as out:
        out.write("start_x,start_y,goal_x,goal_y\n")
        for _ in range(agents):
            (x, y), (goal_x, goal_y) = dice.choice(free), dice.choice(goals)
            out.write(f"{x + dice.random():.3f},{y + dice.random():.3f},{goal_x}.5,{goal_y}.5\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("--agents", type=int, default=1_000_000)
    parser.add_argument("--goals", type=int, default=100)
    parser.add_argument("options", nargs="*")
    given = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "queries.csv"
        write_queries(given.map, given.agents, given.goals, table)
        command = [str(PROGRAM), "path", str(given.map), "--queries", str(table), "--json"]
        command += given.options
        for _ in range(3):
            began = time.perf_counter()
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            if child.returncode != 0:
                raise SystemExit("vrimmel path failed")
            print(f"{time.perf_counter() - began:.2f} s, {usage.ru_maxrss * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
