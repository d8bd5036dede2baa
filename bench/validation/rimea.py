"""RiMEA's tests 1, 6, 7, 12 and 15, with this project's own pass marks."""

import itertools

import numpy as np
import shapely
from scipy import stats

from . import scenes
from .lab import MODEL, Lab, over_seeds, unfinished
from .report import NONE, POSITIVE, REPORTED, Report, at_least, between, within_share
from .tracks import Tracks

SECTION = "rimea"
# Means of the series in the reference data that have the width.
BOTTLENECK_FLOWS = {0.8: 1.35, 1.0: 1.86, 1.2: 2.27}


def free_walking(lab: Lab, report: Report) -> None:
    for degrees in (0, 45):
        times = over_seeds(lab.trials(scenes.lone_walker(degrees), seeds=1), "simulated_s")
        name = f"1: time for 40 m at {degrees}°, s"
        report.add(SECTION, name, within_share(40 / 1.33, 0.02), times)

    low, high = 0.97, 1.62

    def fit(tracks: Tracks) -> dict[str, float]:
        speeds = (tracks.at(10) - tracks.at(5))[:, 0] / 5
        return {"p": float(stats.kstest(speeds, stats.uniform(low, high - low).cdf).pvalue)}

    scene = scenes.far_apart(1000, {"distribution": "uniform", "min": low, "max": high})
    fits = over_seeds(lab.trials(scene, observe=fit), "p", np.median)
    report.add(SECTION, "7: walked against set speeds, median p of a KS test", at_least(0.05), fits)


def bends(lab: Lab, report: Report) -> None:
    corridor = shapely.union_all(shapely.from_wkt(scenes.bend_pieces(2, 10)))

    def clearance(tracks: Tracks) -> dict[str, float]:
        points = shapely.points(tracks.positions[tracks.present])
        signs = np.where(shapely.contains(corridor, points), 1, -1)
        distances = signs * shapely.distance(corridor.boundary, points)
        return {"clearance_mm": 1000 * (distances.min() - scenes.RADIUS)}

    trials = lab.trials(scenes.bend(2, 10, 20), observe=clearance)
    least = over_seeds(trials, "clearance_mm", min)
    report.add(SECTION, "6: least gap between a body and a wall, mm", at_least(-1), least, 1)

    short, turning, long = (
        over_seeds(lab.trials(scene), "simulated_s")
        for scene in (scenes.straight(44), scenes.bend(20, 22, 500), scenes.straight(75.4))
    )
    report.add(SECTION, "15: straight 44 m, s", REPORTED, short, 1)
    report.add(SECTION, "15: straight 75.4 m, s", REPORTED, long, 1)
    target = between(max(short.values()), min(long.values()))
    report.add(SECTION, "15: around the corner, s", target, turning, 1)


def bottlenecks(lab: Lab, report: Report) -> None:
    for behind in lab.some((0, 1, 2, 5, 10), quick=()):
        trials = lab.trials(scenes.two_rooms(1, 0.2, behind))
        times = over_seeds(trials, "last_crossing_s")
        report.add(SECTION, f"12a: room cleared, goal {behind} m behind, s", REPORTED, times, 1)

    long = {width: lab.trials(scenes.two_rooms(width, 5)) for width in BOTTLENECK_FLOWS}
    slow = over_seeds(long[1.0], "last_crossing_s")
    fast = over_seeds(lab.trials(scenes.two_rooms(1, 0.2)), "last_crossing_s")
    longer = {setting: slow[setting] - fast[setting] for setting in MODEL}
    report.add(SECTION, "12b: room cleared later at 5 m long than at 0.2 m, s", POSITIVE, longer, 1)

    first, second = (lab.trials(scenes.three_rooms(line)) for line in (0.1, 10.3))
    report.add(SECTION, "12c: first flow, 1/s", REPORTED, over_seeds(first, "flow_per_s"))
    report.add(SECTION, "12c: second flow, 1/s", REPORTED, over_seeds(second, "flow_per_s"))
    heads = {key: 100 * peak for key, peak in over_seeds(first, "peak_density_per_m2").items()}
    report.add(SECTION, "12c: most people in the middle room", REPORTED, heads, 1)
    lost = {
        setting: sum(abs(run["crossings"] - 150) for run in first[setting] + second[setting])
        for setting in MODEL
    }
    report.add(SECTION, "12c: people lost or gained at a bottleneck", NONE, lost, 0)

    flows = [over_seeds(trials, "flow_per_s") for trials in long.values()]
    for (width, measured), flow in zip(BOTTLENECK_FLOWS.items(), flows, strict=True):
        report.add(SECTION, f"12d: flow at {width} m, 1/s", within_share(measured, 0.2), flow)
    rises = {key: min(b[key] - a[key] for a, b in itertools.pairwise(flows)) for key in MODEL}
    report.add(SECTION, "12d: least rise with width, 1/s", POSITIVE, rises)
    report.add(
        SECTION, "12: runs that left somebody behind", NONE, unfinished(first, *long.values()), 0
    )


def check(lab: Lab, report: Report) -> None:
    free_walking(lab, report)
    bends(lab, report)
    bottlenecks(lab, report)
