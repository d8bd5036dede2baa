"""How a town's run grows with its goals, its groups and the changes of its doors.

    python3 bench/many_goals.py [--rounds N]
    python3 bench/many_goals.py --million {blocks,buildings} [--points]

The town has 800 blocks and 20,000 people, and the whole of `vrimmel run` is timed for 20 simulated
seconds. `--million` times one step of a million people with 5,000 goals on 50 km2, in a town of
blocks or in that of `large_plans.py`, which has a million vertices.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import large_plans
from large_plans import PROGRAM, Ring

PITCH = 72.0
Place = tuple[float, float]


class Town(NamedTuple):
    rings: list[Ring]
    crossings: list[Place]  # In random order.
    streets: list[tuple[Place, Place]]  # Lines from wall to wall, in random order.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def blocks(columns: int, rows: int) -> Town:
    """A grid of blocks whose corners are moved, so that streets are 8 to 16 m wide."""
    dice = random.Random(1)
    width, height = columns * PITCH, rows * PITCH
    rings: list[Ring] = [[(0, 0), (width, 0), (width, height), (0, height), (0, 0)]]
    for row in range(rows):
        for column in range(columns):
            ring = [
                (
                    round((column + x) * PITCH + (1 - 2 * x) * dice.uniform(4, 8), 2),
                    round((row + y) * PITCH + (1 - 2 * y) * dice.uniform(4, 8), 2),
                )
                for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))
            ]
            rings.append([*ring, ring[0]])
    crossings = [(x * PITCH, y * PITCH) for x in range(1, columns) for y in range(1, rows)]
    dice.shuffle(crossings)
    streets = [((x - 9, y + PITCH / 2), (x + 9, y + PITCH / 2)) for x, y in crossings]
    return Town(rings, crossings, streets)


def buildings() -> Town:
    rings = large_plans.town(1_000_000)
    across = round(rings[0][2][0] / large_plans.LOT)
    lots = range(1, across - 1)
    crossings = [(x * large_plans.LOT, y * large_plans.LOT) for x in lots for y in lots]
    random.Random(1).shuffle(crossings)
    return Town(rings, crossings, [])


def scenario(
    town: Town,
    people: int,
    goals: int,
    groups: int,
    *,
    points: bool,
    changes: int = 0,
    doors: int = 1,
) -> str:
    lines = ["format = 1", 'geometry.walkable = "plan.wkt"']
    for number, (x, y) in enumerate([] if points else town.crossings[:goals]):
        ring = [(x - 1, y - 1), (x + 1, y - 1), (x + 1, y + 1), (x - 1, y + 1), (x - 1, y - 1)]
        area = next(large_plans.wkt([ring]))
        lines.append(f'[[exit]]\nname = "{number}"\narea = "{area}"')
    times = [20 * (change + 0.5) / changes for change in range(changes)]
    for door in range(doors if changes else 0):
        (x0, y0), (x1, y1) = town.streets[door]
        lines.append(f'[[door]]\nname = "d{door}"\nline = "LINESTRING ({x0} {y0}, {x1} {y1})"')
        own = times[door::doors]
        lines.append(f"closes_at = {own[::2]}" + (f"\nopens_at = {own[1::2]}" if own[1:] else ""))
    for group in range(groups):
        goal = list(town.crossings[group % goals]) if points else f'"{group % goals}"'
        lines.append(f"[[group]]\ncount = {people // groups}\ngoal = {goal}")
    return "\n".join(lines)


def cost_of(folder: Path, text: str, seconds: float) -> Cost:
    (folder / "town.toml").write_text(text)
    limit = f"simulation.time_limit={seconds}"
    command = [str(PROGRAM), "run", str(folder / "town.toml"), "--set", limit]
    began = time.perf_counter()
    with (folder / "errors").open("w") as errors:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise SystemExit((folder / "errors").read_text())
    return Cost(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6)


def compare(folder: Path, town: Town, rounds: int) -> None:
    def case(
        goals: int, groups: int, points: bool = False, changes: int = 0, doors: int = 1
    ) -> str:
        return scenario(town, 20_000, goals, groups, points=points, changes=changes, doors=doors)

    pairs = {
        "400 exits over 4": (case(400, 400), case(4, 4)),
        "400 point goals over 4": (case(400, 400, True), case(4, 4, True)),
        "40 changes of a door over 4": (case(4, 4, changes=40), case(4, 4, changes=4)),
        "40 doors that close over 4": (case(4, 4, False, 40, 40), case(4, 4, False, 4, 4)),
        "40 changes over 4, with 400 exits": (case(400, 400, False, 40), case(400, 400, False, 4)),
        "1,000 groups over one": (case(1, 1000), case(1, 1)),
    }
    for name, pair in pairs.items():
        costs = [[cost_of(folder, text, 20) for text in pair] for _ in range(rounds)]
        times = [more.seconds / less.seconds for more, less in costs]
        more, less = costs[-1]
        print(
            f"{name:<34} time {statistics.median(times):.2f} ({min(times):.2f} to {max(times):.2f})"
            f", memory {more.megabytes / less.megabytes:.2f}; the lesser takes "
            f"{less.seconds:.1f} s and {less.megabytes:.0f} MB",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--million", choices=["blocks", "buildings"])
    parser.add_argument("--agents", type=int, default=1_000_000, help="with --million")
    parser.add_argument("--points", action="store_true", help="point goals in place of exits")
    given = parser.parse_args()
    if given.million:
        town = blocks(98, 99) if given.million == "blocks" else buildings()
    else:
        town = blocks(32, 25)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "plan.wkt").write_text(next(large_plans.wkt(town.rings)))
        if not given.million:
            compare(folder, town, given.rounds)
            return
        cost = cost_of(folder, scenario(town, given.agents, 5000, 5000, points=given.points), 0.05)
        print(f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
