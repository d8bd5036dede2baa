"""Runs scenes through the program, as a user would, on all cores."""

import csv
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .scenes import Scene
from .tracks import Tracks

T = TypeVar("T")
# The keys of a run's summary and of `vrimmel measure`, and whatever was observed in its tracks.
Trial = dict[str, Any]
Observer = Callable[[Tracks], Mapping[str, Any]]


class Setting(NamedTuple):
    model: str
    step: float


FINE = Setting("pedestrian", 0.05)
COARSE = Setting("pedestrian", 0.1)
ORCA = Setting("orca", 0.05)
MODEL = (FINE, COARSE)
ALL = (FINE, COARSE, ORCA)

Trials = dict[Setting, list[Trial]]


@dataclass(frozen=True)
class Lab:
    program: Path
    data: Path
    quick: bool

    def some(self, cases: Iterable[T], quick: Iterable[T]) -> list[T]:
        return list(quick if self.quick else cases)

    def trials(
        self,
        scene: Scene,
        settings: Iterable[Setting] = MODEL,
        observe: Observer | None = None,
        seeds: int = 10,
        quick_seeds: int | None = None,
    ) -> Trials:
        """Plain ORCA is only for comparison, so it gets three seeds, and none in a quick run."""
        if self.quick:
            seeds = quick_seeds or min(seeds, 3)
        jobs = [
            (setting, seed)
            for setting in settings
            if not (self.quick and setting == ORCA)
            for seed in range(1, 1 + (min(seeds, 3) if setting == ORCA else seeds))
        ]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            done = list(pool.map(lambda job: self.trial(scene, job[0], job[1], observe), jobs))
        trials: Trials = {}
        for (setting, _), trial in zip(jobs, done, strict=True):
            trials.setdefault(setting, []).append(trial)
        return trials

    def trial(self, scene: Scene, setting: Setting, seed: int, observe: Observer | None) -> Trial:
        with tempfile.TemporaryDirectory() as folder:
            file = scene.file or Path(folder, "scene.toml")
            if not scene.file:
                file.write_text(scene.toml)
            command = ["run", str(file), "--summary=-", "--backend=cpu", "--threads=1"]
            command += [f"--seed={seed}", f"--set=simulation.model={setting.model}"]
            command += [f"--set=simulation.time_step={setting.step}"]
            command += [f"--set={override}" for override in scene.overrides]
            if scene.tables and not observe:
                return self._ask([*command, f"--measures={folder}"]) | _figures_in(Path(folder))
            if not (scene.line or scene.area or observe):
                return self._ask(command)

            trajectory = Path(folder, "tracks.txt")
            fps = scene.fps or 1 / setting.step
            trial = self._ask([*command, f"--output={trajectory}", f"--fps={fps}"])
            window = scene.window and "{},{}".format(*scene.window)
            options = {"line": scene.line, "area": scene.area, "window": window}
            given = [f"--{key}={value}" for key, value in options.items() if value]
            if given:
                trial |= self._ask(["measure", str(trajectory), "--json", *given])
            if observe:
                trial |= observe(Tracks.load(trajectory, fps))
            return trial

    def _ask(self, arguments: list[str]) -> Trial:
        done = subprocess.run([self.program, *arguments], capture_output=True, text=True)
        out_of_time = 3
        if done.returncode not in (0, out_of_time):
            raise RuntimeError(f"vrimmel {' '.join(arguments)}: {done.stderr}")
        return dict(json.loads(done.stdout))


def _figures_in(folder: Path) -> Trial:
    """By keys such as "exit.north.people"."""
    with (folder / "figures.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    return {".".join(row[:3]): float(row[3]) if row[3] else None for row in rows}


def over_seeds(
    trials: Trials, key: str, combine: Callable[[list[float]], float] = statistics.fmean
) -> dict[Setting, float]:
    """A flow or a speed that could not be measured, because nobody came, counts as 0."""
    return {
        setting: combine([trial[key] or 0.0 for trial in runs]) for setting, runs in trials.items()
    }


def unfinished(*groups: Trials) -> dict[Setting, float]:
    """How many runs left somebody short of their goal."""
    return {
        setting: sum(trial["remaining"] > 0 for trials in groups for trial in trials[setting])
        for setting in groups[0]
    }
