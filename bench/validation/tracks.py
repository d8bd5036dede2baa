"""What `vrimmel measure` does not give: overlap, and the looks of a crowd in numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Tracks:
    """`positions[frame, person]` is x and y in metres, or NaN while the person is absent."""

    positions: Floats
    fps: float

    @staticmethod
    def load(file: Path, fps: float, per_metre: float = 1) -> "Tracks":
        rows = np.loadtxt(file, usecols=range(4), ndmin=2)
        people = np.unique(rows[:, 0], return_inverse=True)[1]
        frames = (rows[:, 1] - rows[:, 1].min()).astype(int)
        positions = np.full((frames.max() + 1, people.max() + 1, 2), np.nan)
        positions[frames, people] = rows[:, 2:] / per_metre
        return Tracks(positions, fps)

    @property
    def present(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.positions[:, :, 0])

    def at(self, time: float) -> Floats:
        return np.asarray(self.positions[min(round(time * self.fps), len(self.positions) - 1)])

    def leaving_times(self) -> Floats:
        return np.asarray((len(self.positions) - 1 - self.present[::-1].argmax(axis=0)) / self.fps)

    def walks_east(self) -> NDArray[np.bool_]:
        return np.asarray(np.nansum(np.diff(self.positions[:, :, 0], axis=0), axis=0) > 0)

    def each_second(self, window: tuple[float, float]) -> Iterator[Floats]:
        return (self.at(float(time)) for time in np.arange(*window))


def overlaps(tracks: Tracks, radii: Floats) -> Floats:
    """Each person's deepest overlap in each frame after the first second; 0 if they have none."""
    found = []
    for frame in range(round(tracks.fps), len(tracks.positions)):
        here = ~np.isnan(tracks.positions[frame, :, 0])
        points, own = tracks.positions[frame, here], radii[here]
        pairs = KDTree(points).query_pairs(2 * radii.max(), output_type="ndarray")
        distances = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
        deepest = np.zeros(len(points))
        for side in pairs.T:
            np.maximum.at(deepest, side, own[pairs].sum(axis=1) - distances)
        found.append(deepest)
    return np.concatenate(found)


def lane_share(tracks: Tracks, window: tuple[float, float]) -> float:
    """Of pairs in line along x (within 2 m, and 0.3 m sideways), the share who go the same way."""
    east = tracks.walks_east()
    alike = np.equal.outer(east, east)
    same = total = 0
    for points in tracks.each_second(window):
        apart = np.abs(points[:, None] - points[None, :])
        in_line = np.triu((apart[..., 0] < 2) & (apart[..., 1] < 0.3), 1)
        same += int((in_line & alike).sum())
        total += int(in_line.sum())
    return same / max(total, 1)


def abreast_share(tracks: Tracks, window: tuple[float, float], reach: float) -> float:
    """Of people who walk along y within `reach` of y = 0, the share whose nearest is beside them.

    Beside means within 22.5 degrees of sideways, so chance gives 0.25 and marching in rows 1.
    """
    beside: list[bool] = []
    for frame in tracks.each_second(window):
        points = frame[~np.isnan(frame[:, 0])]
        if len(points) < 2:
            continue
        nearest = np.asarray(KDTree(points).query(points, k=2)[1])[:, 1]
        offsets = np.abs(points[nearest] - points)
        sideways = offsets[:, 1] < np.tan(np.pi / 8) * offsets[:, 0]
        beside.extend(sideways[np.abs(points[:, 1]) < reach])
    return float(np.mean(beside))


def jitter(tracks: Tracks, window: tuple[float, float]) -> float:
    """The root mean square acceleration of those who queue (under 0.3 m/s), over steps of 0.2 s."""
    interval = 0.2
    positions = np.array([tracks.at(float(time)) for time in np.arange(*window, interval)])
    velocities = np.diff(positions, axis=0) / interval
    queuing = np.linalg.norm(velocities[1:] + velocities[:-1], axis=2) / 2 < 0.3
    changes = np.diff(velocities, axis=0)[queuing] / interval
    return float(np.sqrt((changes**2).sum(axis=1).mean()))
