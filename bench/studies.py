"""Time 100 seeds of RiMEA 9, and what measuring adds to a step.

    .venv/bin/python bench/studies.py [--agents N] [--rounds N]

Runs with and without measuring take turns. Each figure is the ratio of a pair's times from the
first step to the last, so it includes what measuring costs the other passes in cache.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from validation.scenes import Table, box, large_room, scenario

PROGRAM = Path(__file__).parents[1] / "build/bin/vrimmel"


def time_study(folder: Path) -> None:
    file = folder / "rimea-9.toml"
    file.write_text(large_room(4).toml)
    locked = ["--set=door.3.open=false", "--set=door.4.open=false"]
    for name, changes in (("four doors", []), ("two doors", locked)):
        began = time.perf_counter()
        command = [str(PROGRAM), "study", str(file), "--seeds=100", f"--output={folder / name}"]
        subprocess.run([*command, *changes], check=True, capture_output=True)
        print(f"100 seeds of RiMEA 9, {name}: {time.perf_counter() - began:.0f} s")


def gauges(side: float) -> str:
    """Four lines across the whole crowd, and four areas that hold a tenth of it."""
    toml = ""
    for i in range(4):
        x = side * (i + 0.5) / 4
        toml += f'[[measure.line]]\nname = "{i}"\nline = "LINESTRING ({x} 0, {x} {side})"\n'
        toml += f'[[measure.area]]\nname = "{i}"\narea = "{box(x, 0, x + side / 10, side / 4)}"\n'
    return toml


def stepping_seconds(file: Path) -> float:
    done = subprocess.run([PROGRAM, "run", file, "--summary=-"], capture_output=True, text=True)
    summary = json.loads(done.stdout)
    return float(summary["wall_s"] - summary["setup_s"])


def time_measuring(folder: Path, agents: int, rounds: int) -> None:
    side = round(agents**0.5)
    crowd: Table = {"count": agents, "area": box(0, 0, side, side), "goal": "out"}
    exits = {"out": box(side + 20, 0, side + 21, side)}
    toml = scenario([box(0, 0, side + 21, side)], exits, [crowd], max(2, 500_000 // agents))
    plain, measured = folder / "plain.toml", folder / "measured.toml"
    plain.write_text(toml)
    measured.write_text(toml + gauges(side))
    added = [
        100 * (stepping_seconds(measured) / stepping_seconds(plain) - 1) for _ in range(rounds)
    ]
    print(
        f"Measuring {agents:,} people adds {statistics.median(added):.1f}% "
        f"({min(added):.1f} to {max(added):.1f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--rounds", type=int, default=7)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for agents in given.agents:
            time_measuring(Path(folder), agents, given.rounds)
        time_study(Path(folder))


if __name__ == "__main__":
    main()
