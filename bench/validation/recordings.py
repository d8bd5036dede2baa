"""The recorded experiments, each a folder of the reference data."""

import json
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .scenes import Scene
from .tracks import Tracks


@dataclass(frozen=True)
class Recording:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name.removeprefix("corridor-")

    @cached_property
    def known(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "reference.json").read_text()))

    @cached_property
    def people(self) -> NDArray[Any]:
        return np.genfromtxt(self.folder / "starts.csv", delimiter=",", names=True)

    @property
    def window(self) -> tuple[float, float]:
        start, end = self.known["window_s"]
        return start, end

    @property
    def scene(self) -> Scene:
        file = self.folder / "scenario.toml"
        return Scene(
            file.read_text(), self.known["line"], self.known["area"], self.window, file=file
        )

    @property
    def plan(self) -> str:
        return str(tomllib.loads(self.scene.toml)["geometry"]["walkable"])

    @cached_property
    def tracks(self) -> Tracks:
        per_metre = {"m": 1, "cm": 100}[self.known["unit"]]
        return Tracks.load(self.folder / self.known["trajectory"], self.known["fps"], per_metre)
