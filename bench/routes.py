"""How crowds share streets, squares and doors, in the reference scenes of `cases/routes`.

    PYTHONPATH=build/python .venv/bin/python bench/routes.py FOLDER [SCENE...] [--shortest]

Each figure is the mean over three seeds, and the peak is the worst. Positions are read each second.
"""

import argparse
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import vrimmel

Floats = NDArray[np.float64]
SCENES = [
    "straight",
    "bend",
    "s-bend",
    "square",
    "crossing",
    "two-doors",
    "gate-row",
    "door-1m",
    "door-3m",
    "fork",
    "town",
    "big-town",
    "street-corner-20",
    "ticket-gates",
]
# The x at which the parallel ways are counted, and the y values between them.
WAYS: dict[str, tuple[float, list[float]]] = {
    "two-doors": (20.15, [7.5]),
    "gate-row": (30.75, [2, 3, 4, 5, 6, 7, 8, 9, 10]),
    "fork": (62.5, [15]),
    "ticket-gates": (20.75, [5.75, 6.65, 7.55, 8.45, 9.35]),
}
# Densities leave out 15 m around the mouths of a town's last two streets, which are bottlenecks.
MOUTHS = {"town": [(114, 140), (140, 112)], "big-town": [(220, 284), (284, 222)]}


class Figures(NamedTuple):
    most_left: float  # When 90% have left, in s.
    all_left: float
    peak: float  # The most per m2 in a cell of 2 x 2 m, from 10 s on.
    dense: float  # The percentage of person-seconds in cells above 3 per m2.
    walked: float  # In m, by all together.
    least_used: float  # The percentage who take the least used of the parallel ways.


def cell_counts(name: str, positions: Floats) -> NDArray[np.intp]:
    cells = np.floor(positions / 2) @ np.array([1, 1j])
    centres, counts = np.unique(2 * cells + 1 + 1j, return_counts=True)
    kept = np.ones(len(centres), bool)
    for mouth in MOUTHS.get(name, []):
        kept &= abs(centres - complex(*mouth)) > 15
    return counts[kept]


def run(file: Path, overrides: dict[str, object]) -> Figures:
    simulation = vrimmel.Simulation(vrimmel.Scenario.load(file, overrides), threads=1)
    last = simulation.positions.copy()
    left = np.zeros(len(last))
    x, between = WAYS.get(file.stem, (np.inf, []))
    ways = np.zeros(len(between) + 1)
    walked = peak = dense = counted = 0.0
    while not simulation.finished and simulation.time < 1500:
        simulation.step(round(1 / simulation.time_step))
        rows, now = simulation.ids - 1, simulation.positions
        before, last[rows], left[rows] = last[rows], now, simulation.time + 0.5
        walked += np.hypot(*(now - before).T).sum()
        crosses = (before[:, 0] < x) & (now[:, 0] >= x)
        start, stride = before[crosses], (now - before)[crosses]
        y = start[:, 1] + stride[:, 1] * (x - start[:, 0]) / stride[:, 0]
        ways += np.bincount(np.searchsorted(between, y), minlength=len(ways))
        if simulation.time >= 10:
            counts = cell_counts(file.stem, now)
            peak = max(peak, counts.max(initial=0) / 4)
            dense, counted = dense + counts[counts > 12].sum(), counted + counts.sum()
    times = float(np.percentile(left, 90)), left.max()
    return Figures(*times, peak, 100 * dense / counted, walked, 100 * ways.min() / len(left))


def measure(file: Path, seeds: range = range(1, 4), routing: str = "quickest") -> Figures:
    """Here `walked` is over the length of the shortest paths."""
    informed = {"group.1.informed": 1} if file.stem == "fork" and routing == "quickest" else {}
    groups = range(1, len(vrimmel.Scenario.load(file).to_dict()["group"]) + 1)
    alone = {"simulation.model": "none", **{f"group.{group}.radius": 0.15 for group in groups}}
    runs = []
    for seed in seeds:
        crowd = run(file, {"simulation.seed": seed, "simulation.routing": routing, **informed})
        shortest = run(file, {"simulation.seed": seed, **alone})
        runs.append(crowd._replace(walked=crowd.walked / shortest.walked))
    return Figures(*np.mean(runs, axis=0))._replace(peak=max(one.peak for one in runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", default=SCENES)
    parser.add_argument("--shortest", action="store_true")
    given = parser.parse_args()
    routing = "shortest" if given.shortest else "quickest"
    jobs = [(given.folder / f"{name}.toml", range(1, 4), routing) for name in given.scenes]
    with Pool() as pool:
        for name, one in zip(given.scenes, pool.starmap(measure, jobs, 1), strict=True):
            way = f", least used way {one.least_used:.0f}%" if name in WAYS else ""
            print(
                f"{name:<17} {one.most_left:4.0f} ({one.all_left:.0f}) s, peak {one.peak:.2f}, "
                f"dense {one.dense:.1f}%, path {one.walked:.3f}{way}"
            )


if __name__ == "__main__":
    main()
