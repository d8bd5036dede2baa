"""RiMEA 5, 9, 10 and 11, IMO 4 and 8, and NIST 4.1, with this project's own pass marks."""

import itertools
from dataclasses import replace

import numpy as np
from scipy import stats

from . import scenes
from .lab import MODEL, Lab, Setting, Trials, over_seeds, unfinished
from .report import NONE, POSITIVE, REPORTED, Report, at_least, at_most, between
from .scenes import Scene, Table, box, scenario
from .tracks import Floats, Tracks

SECTION = "evacuation"
MEN = "imo-men-30-50"


def small_room(groups: list[Table], door: Table) -> Scene:
    """8 x 5 m, with a door of 1 m in the middle of a short wall."""
    pieces = [box(-8, -2.5, 0, 2.5), box(0, -0.5, 0.3, 0.5), box(0.3, -2.5, 3, 2.5)]
    doors = [{"name": "door", "line": scenes.across(0.15, 1), **door}]
    crowd = [{"area": pieces[0], "goal": "out", **group} for group in groups]
    return Scene(scenario(pieces, {"out": box(2, -2.5, 3, 2.5)}, crowd, doors=doors), tables=True)


def starting_times(tracks: Tracks) -> Floats:
    """When each was last at rest. Somebody who only steps aside comes to rest again."""
    rests = (np.diff(tracks.positions, axis=0) == 0).all(axis=2)
    return np.asarray((len(rests) - rests[::-1].argmax(axis=0)) / tracks.fps)


def pre_movement(lab: Lab, report: Report) -> None:
    errors: dict[Setting, list[float]] = {}
    for draw in lab.some(range(10), quick=range(2)):
        times = np.random.default_rng(draw).uniform(10, 100, 10).round(3)
        scene = small_room([{"count": 1, "pre_movement": float(time)} for time in times], {})

        def lateness(tracks: Tracks, times: Floats = times) -> dict[str, float]:
            return {"steps": float(np.abs(starting_times(tracks) - times).max() * tracks.fps)}

        trials = lab.trials(scene.at_every_step(), observe=lateness, seeds=1)
        for setting, steps in over_seeds(trials, "steps").items():
            errors.setdefault(setting, []).append(steps)
    worst = {setting: max(errors[setting]) for setting in MODEL}
    report.add(SECTION, "RiMEA 5: greatest error of a start, steps", at_most(1), worst)

    def fit(tracks: Tracks) -> dict[str, float]:
        began = 110 - (tracks.at(110) - tracks.at(0))[:, 0] / 0.4
        return {"p": float(stats.kstest(began, stats.uniform(10, 90).cdf).pvalue)}

    crowd: Table = {"starts": [[0, 4 * i] for i in range(300)], "direction": [1, 0], "speed": 0.4}
    crowd["pre_movement"] = {"distribution": "uniform", "min": 10, "max": 100}
    field = Scene(scenario([box(-5, -5, 50, 1200)], {}, [crowd], 110), fps=0.1)
    fits = over_seeds(lab.trials(field, observe=fit), "p", np.median)
    report.add(SECTION, "RiMEA 5: drawn starts, median p of a KS test", at_least(0.05), fits)


def locked_doors(lab: Lab, report: Report) -> list[Trials]:
    runs = [lab.trials(scenes.large_room(doors)) for doors in (4, 2)]
    four, two = (over_seeds(trials, "simulated_s") for trials in runs)
    report.add(SECTION, "RiMEA 9: four doors, s", REPORTED, four, 1)
    report.add(SECTION, "RiMEA 9: two of them locked, s", REPORTED, two, 1)
    ratios = {setting: two[setting] / four[setting] for setting in MODEL}
    report.add(SECTION, "RiMEA 9: ratio of the two", between(1.8, 2.2), ratios)
    return runs


def assigned_exits(lab: Lab, report: Report) -> Trials:
    """Rooms 1 to 6 lie north of the corridor, with the main exit's passage between 3 and 4."""
    pieces = [box(0, 0, 22, 1), box(9.3, 1, 10.5, 8)]
    groups: list[Table] = []
    for room in range(12):
        left = 3.1 * (room % 6) + (1.3 if room % 6 > 2 else 0)
        near, far = (1.1, 6.1) if room < 6 else (-0.1, -5.1)
        pieces += [box(left, near, left + 3, far), box(left + 1, 0.5, left + 1.9, near)]
        goal = "main" if room % 6 < 4 else "second"
        groups.append({"count": 1 if room == 2 else 2, "area": pieces[-2], "goal": goal})
    to_main = np.repeat([room % 6 < 4 for room in range(12)], [2, 2, 1] + [2] * 9)

    def obedience(tracks: Tracks) -> dict[str, float]:
        used_main = np.nanmax(tracks.positions[:, :, 1], axis=0) > 6.5
        return {"right": float((used_main == to_main).sum())}

    exits = {"main": box(9.3, 7, 10.5, 8), "second": box(21, 0, 22, 1)}
    trials = lab.trials(Scene(scenario(pieces, exits, groups)), observe=obedience)
    fewest = over_seeds(trials, "right", min)
    report.add(SECTION, "RiMEA 10: fewest of 23 who use their exit", at_least(23), fewest, 0)
    return trials


def choice_of_exit(lab: Lab, report: Report) -> list[Trials]:
    pieces = [box(0, 0, 30, 20)]
    exits = {}
    for name, x in (("near", 21), ("far", 26)):
        pieces += [box(x, 20, x + 1, 20.3), box(x - 1.5, 20.3, x + 2.5, 23)]
        exits[name] = box(x - 1.5, 22, x + 2.5, 23)
    crowd: Table = {"count": 1000, "area": box(0, 0, 13, 20), "goal": list(exits)}
    runs = []
    for choice in lab.some(("quickest", "nearest"), quick=("quickest",)):
        scene = Scene(scenario(pieces, exits, [crowd | {"exit_choice": choice}]), tables=True)
        runs.append(lab.trials(scene))
        far = over_seeds(runs[-1], "exit.far.people")
        target = between(1, 499) if choice == "quickest" else REPORTED
        report.add(SECTION, f"RiMEA 11, {choice}: of 1,000, use the far exit", target, far, 0)
        times = over_seeds(runs[-1], "simulated_s")
        report.add(SECTION, f"RiMEA 11, {choice}: all are out, s", REPORTED, times, 1)
    return runs


def door_flow(lab: Lab, report: Report) -> Trials:
    crowd: list[Table] = [{"count": 100, "speed": MEN}]
    free = over_seeds(lab.trials(small_room(crowd, {})), "line.door.flow_per_s")
    report.add(SECTION, "IMO 4: flow with no cap, 1/s", REPORTED, free)
    trials = lab.trials(small_room(crowd, {"max_flow": 1.33}))
    capped = over_seeds(trials, "line.door.flow_per_s", max)
    report.add(SECTION, "IMO 4: greatest flow with the cap, 1/s", between(1.2, 1.33), capped, 3)
    return trials


def counterflow(lab: Lab, report: Report) -> list[Trials]:
    pieces = [box(-10, -5, 0, 5), box(0, -1, 10, 1), box(10, -5, 20, 5)]
    exits = {"east": box(19, -5, 20, 5), "west": box(-10, -5, -9, 5)}

    def crossing(tracks: Tracks) -> dict[str, float]:
        return {"last_s": (tracks.positions[:, :100, 0] > 10).argmax(axis=0).max() / tracks.fps}

    runs = []
    for against in (0, 10, 50, 100):
        groups: list[Table] = [
            {"count": 100, "area": box(-10, -5, -7, 5), "goal": "east", "speed": MEN},
            {"count": against, "area": box(17, -5, 20, 5), "goal": "west", "speed": MEN},
        ]
        runs.append(lab.trials(Scene(scenario(pieces, exits, groups)), observe=crossing))
        times = over_seeds(runs[-1], "last_s")
        report.add(SECTION, f"IMO 8: 100 get across against {against}, s", REPORTED, times, 1)
    means = [over_seeds(trials, "last_s") for trials in runs]
    rises = {key: min(b[key] - a[key] for a, b in itertools.pairwise(means)) for key in MODEL}
    report.add(SECTION, "IMO 8: least rise, s", POSITIVE, rises, 1)
    return runs


def closing_exit(lab: Lab, report: Report) -> Trials:
    pieces = [box(0, 0, 10, 15), box(4.5, -2, 5.5, 0), box(4.5, 15, 5.5, 17)]
    exits = {"south": box(4.5, -2, 5.5, -1), "north": box(4.5, 16, 5.5, 17)}
    crowd: Table = {"count": 30, "area": box(0, 3, 10, 7), "goal": list(exits)}
    scene = Scene(scenario(pieces, exits, [crowd]), tables=True)
    usual = over_seeds(lab.trials(scene), "exit.south.people")
    report.add(SECTION, "NIST 4.1: of 30, use the near exit if it stays open", REPORTED, usual, 0)
    trials = lab.trials(replace(scene, overrides=("exit.south.closes_at=1",)))
    users = over_seeds(trials, "exit.south.people", max)
    report.add(SECTION, "NIST 4.1: most who use it if it closes at 1 s", NONE, users, 0)
    return trials


def check(lab: Lab, report: Report) -> None:
    pre_movement(lab, report)
    runs = locked_doors(lab, report)
    runs.append(assigned_exits(lab, report))
    runs += choice_of_exit(lab, report)
    runs.append(door_flow(lab, report))
    runs += counterflow(lab, report)
    runs.append(closing_exit(lab, report))
    report.add(SECTION, "Runs that left somebody behind", NONE, unfinished(*runs), 0)
