"""Runs a scenario, and keeps every agent's track for checks that use nothing else of Vrimmel."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist

from vrimmel import Simulation


@dataclass
class Run:
    """`at[frame, id - 1]` is a position, or NaN while the agent is absent."""

    simulation: Simulation
    at: np.ndarray
    fps: float

    @property
    def present(self):
        return ~np.isnan(self.at[..., 0])

    @property
    def entry_times(self):
        return self.present.argmax(axis=0) / self.fps

    @property
    def leaving_times(self):
        return (len(self.at) - 1 - self.present[::-1].argmax(axis=0)) / self.fps

    @property
    def velocities(self):
        return np.diff(self.at, axis=0) * self.fps

    def between(self, start, end):
        return self.at[round(start * self.fps) : round(end * self.fps)]

    def inside(self, left, bottom, right, top):
        x, y = self.at.transpose(2, 0, 1)
        return (left <= x) & (x <= right) & (bottom <= y) & (y <= top)

    def crossing_times(self, x):
        """When each agent was first on the other side of this x."""
        side = np.sign(self.at[..., 0] - x)
        first = side[self.present.argmax(axis=0), np.arange(side.shape[1])]
        crossed = side == -first
        return np.where(crossed.any(axis=0), crossed.argmax(axis=0) / self.fps, np.inf)

    def deepest_overlap(self, radii):
        touching = pdist(np.asarray(radii, float)[:, None], lambda a, b: a[0] + b[0])
        return max(np.nanmax(touching - pdist(frame), initial=0) for frame in self.at[1:])

    def figure(self, kind, name, quantity):
        return next(
            figure.value
            for figure in self.simulation.figures()
            if tuple(figure[:3]) == (kind, name, quantity)
        )


def watch(scenario, seconds, fps=2, **overrides):
    """Steps until everybody has left, or for that long."""
    for key, value in overrides.items():
        scenario.set(f"simulation.{key}", value)
    simulation = Simulation(scenario, measure=True)
    frames = []
    while True:
        frames.append((simulation.ids, simulation.positions))
        if simulation.time >= seconds or simulation.finished:
            break
        simulation.step(round(1 / fps / simulation.time_step))
    people = max(ids.max(initial=0) for ids, _ in frames)
    at = np.full((len(frames), people, 2), np.nan)
    for frame, (ids, positions) in zip(at, frames, strict=True):
        frame[ids - 1] = positions
    return Run(simulation, at, fps)
