"""Crowds at their hardest: nobody may be left stuck, and bodies may hardly overlap."""

import numpy as np

from . import scenes
from .lab import ALL, Lab, Trials, over_seeds, unfinished
from .recordings import Recording
from .report import NONE, REPORTED, Report, at_most
from .scenes import Scene
from .tracks import Tracks, overlaps

MANY_SEEDS = 100


def report_stuck(report: Report, name: str, trials: Trials) -> None:
    report.add("stuck", f"{name}: unfinished runs", NONE, unfinished(trials), 0)
    report.add(
        "stuck", f"{name}: longest run, s", REPORTED, over_seeds(trials, "simulated_s", max), 0
    )


def check_stuck(lab: Lab, report: Report) -> None:
    for people in lab.some((2, 3, 8, 16, 64, 250, 1000), quick=(2, 8, 64)):
        trials = lab.trials(scenes.circle(people), ALL, seeds=MANY_SEEDS)
        report_stuck(report, f"Circle of {people}", trials)
    for density in lab.some((1, 1.8, 2.8), quick=(2.8,)):
        trials = lab.trials(scenes.counterflow(density), ALL, seeds=MANY_SEEDS)
        report_stuck(report, f"Counterflow at {density} per m²", trials)
    if lab.quick:
        return
    for doors in (4, 2):
        trials = lab.trials(scenes.large_room(doors), seeds=MANY_SEEDS)
        report_stuck(report, f"RiMEA 9, {doors} doors", trials)


def report_overlap(lab: Lab, report: Report, name: str, scene: Scene, radii: list[float]) -> None:
    """`radii` has one value for each of the scene's equal groups."""

    def depths(tracks: Tracks) -> dict[str, float]:
        people = tracks.positions.shape[1]
        found = 1000 * overlaps(tracks, np.repeat(radii, people // len(radii)))
        return {"p99_mm": float(np.percentile(found, 99)), "greatest_mm": float(found.max())}

    trials = lab.trials(scene.at_every_step(), observe=depths)
    for label, key, limit in (("99th percentile", "p99_mm", 10), ("greatest", "greatest_mm", 70)):
        report.add(
            "overlap", f"{name}: {label}, mm", at_most(limit), over_seeds(trials, key, max), 1
        )


def check_overlap(lab: Lab, report: Report) -> None:
    alike, mixed = [scenes.RADIUS], [0.12, 0.16, 0.2, 0.25]
    cases = [
        ("Door of 0.8 m, mixed radii", scenes.door(0.8, radii=mixed), mixed),
        ("Through standing people", scenes.through_standing_people(), alike),
        ("Door of 0.8 m", scenes.door(0.8), alike),
        ("bottleneck-050", Recording(lab.data / "experiments/bottleneck-050-run040").scene, alike),
        ("Counterflow at 2.8 per m²", scenes.counterflow(2.8), alike),
        ("Counterflow at 2.8 per m², mixed radii", scenes.counterflow(2.8, radii=mixed), 2 * mixed),
        ("Circle of 250", scenes.circle(250), alike),
    ]
    for case in lab.some(cases, quick=[*cases[:2], cases[4]]):
        report_overlap(lab, report, *case)
