"""Compare the avoidance models on four scenes: collisions, reversals, time to goal and cost."""

import argparse
import json
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from validation.scenes import Table, box, scenario
from validation.tracks import Tracks

MODELS = ("none", "vo", "rvo", "hrvo", "orca", "pedestrian")
RADIUS = 0.2
STEP = 0.1
LIMIT = 120
BODY: Table = {"radius": RADIUS, "speed": {"distribution": "uniform", "min": 1.2, "max": 1.4}}


def swap(people: int, radius: float) -> str:
    angles = (math.tau * i / people for i in range(people))
    starts = [(round(radius * math.cos(a), 3), round(radius * math.sin(a), 3)) for a in angles]
    groups: list[Table] = [{"starts": [[x, y]], "goal": [-x, -y], **BODY} for x, y in starts]
    return scenario([box(-20, -20, 20, 20)], {}, groups, LIMIT)


def streams(plan: list[str], ways: list[tuple[str, str]]) -> str:
    """Each way is where 40 people start, and their exit. Exits lie clear of the end walls."""
    exits = {str(i): end for i, (_, end) in enumerate(ways)}
    groups: list[Table] = [
        {"count": 40, "area": start, "goal": str(i), **BODY} for i, (start, _) in enumerate(ways)
    ]
    return scenario(plan, exits, groups, LIMIT)


SCENES = {
    "Head-on, 2": swap(2, 5),
    "Circle, 24": swap(24, 6),
    "Crossing, 80": streams(
        [box(-20, -20, 20, 20)],
        [(box(-15, -3, -5, 3), box(12, -20, 13, 20)), (box(-3, -15, 3, -5), box(-20, 12, 20, 13))],
    ),
    "Corridor, 80": streams(
        [box(-22, -2, 22, 2)],
        [(box(-15, -2, -2, 2), box(17, -2, 18, 2)), (box(2, -2, 15, 2), box(-18, -2, -17, 2))],
    ),
}


def collisions(tracks: Tracks) -> int:
    """Pairs that come to overlap by more than 1 cm, each time that they do."""
    count = 0
    before: set[tuple[int, int]] = set()
    for points, present in zip(tracks.positions, tracks.present, strict=True):
        who = np.flatnonzero(present)
        now = {
            (int(who[a]), int(who[b]))
            for a, b in KDTree(points[who]).query_pairs(2 * RADIUS - 0.01)
        }
        count += len(now - before)
        before = now
    return count


def reversals(tracks: Tracks) -> float:
    """Per person: changes of velocity over 0.05 m/s that the next step's change opposes."""
    changes = np.diff(tracks.positions, 2, axis=0) / STEP
    large = np.linalg.norm(changes, axis=2) > 0.05
    opposed = (changes[1:] * changes[:-1]).sum(axis=2) < 0
    return float((large[1:] & large[:-1] & opposed).sum() / tracks.positions.shape[1])


def ask(program: Path, *arguments: str) -> dict[str, float]:
    done = subprocess.run(
        [program, *arguments, "--backend=cpu", "--threads=1"], capture_output=True, text=True
    )
    if not done.stdout:
        raise RuntimeError(done.stderr)
    return dict(json.loads(done.stdout))


def row(program: Path, folder: Path, model: str, seeds: int) -> str:
    command = ["run", str(folder / "scene.toml"), "--summary=-", f"--set=simulation.model={model}"]
    command.append(f"--set=simulation.time_step={STEP}")
    hits, turns, times, costs = [], [], [], []
    for seed in range(1, seeds + 1):
        summary = ask(program, *command, f"--seed={seed}")
        ask(program, *command, f"--seed={seed}", f"--output={folder / 'run.txt'}")
        tracks = Tracks.load(folder / "run.txt", 1 / STEP)
        hits.append(collisions(tracks))
        turns.append(reversals(tracks))
        costs.append(1e6 * (summary["wall_s"] - summary["setup_s"]) / summary["steps"])
        if summary["remaining"] == 0:
            times.append(summary["simulated_s"])
    time = f"{statistics.fmean(times):.1f}" if times else "never"
    if 0 < len(times) < seeds:
        time += f" ({seeds - len(times)} unfinished)"
    cells = [f"{statistics.fmean(hits):.1f}", f"{statistics.fmean(turns):.1f}", time]
    return " | ".join([f"`{model}`", *cells, f"{statistics.median(costs):.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parents[1] / "build/bin/vrimmel"
    )
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    print("| Scene, people | Model | Collisions | Reversals each | All at goal, s | Step, µs |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, scene in SCENES.items():
            Path(folder, "scene.toml").write_text(scene)
            for model in MODELS:
                label = name if model == MODELS[0] else ""
                print(f"| {label} | {row(options.program, Path(folder), model, options.seeds)} |")


if __name__ == "__main__":
    main()
