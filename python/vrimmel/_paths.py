import operator
import os
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrimmel import _core
from vrimmel._messages import warn_of
from vrimmel._picture import Picture
from vrimmel._scenario import Scenario
from vrimmel._values import Shape, pairs, spread


@dataclass(frozen=True, eq=False)
class Paths:
    """The answers to a batch of queries. ``paths[i]`` is the points of one, from start to goal."""

    statuses: NDArray[np.str_]
    """Each is found, unreachable, outside, gave_up or invalid."""
    lengths: NDArray[np.float64]
    """NaN where none was found."""
    costs: NDArray[np.float64]
    """The lengths, with each metre weighted by what its region costs."""
    offsets: NDArray[np.uint64]
    """Where each begins among `points`, and where the last ends."""
    points: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: int) -> NDArray[np.float64]:
        query = range(len(self))[operator.index(index)]
        return self.points[self.offsets[query] : self.offsets[query + 1]]


def _queries(
    starts: ArrayLike, goals: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    froms, tos = pairs("starts", starts), pairs("goals", goals)
    count = len(tos) if len(froms) == 1 else len(froms)
    return spread("starts", froms, count), spread("goals", tos, count)


class PathPlanner:
    """Finds paths on a plan, without a crowd."""

    def __init__(
        self,
        plan: Scenario | Shape,
        planner: str = "navmesh",
        *,
        radius: float = 0.0,
        group: str = "",
        threads: int = 0,
        **settings: object,
    ) -> None:
        """`planner` and `settings` are as in a scenario. Of a scenario it takes the plan and the
        regions, and `group` decides which of those are closed."""
        if isinstance(plan, str | os.PathLike) and os.fspath(plan).lower().endswith(".toml"):
            plan = Scenario.load(plan)
        scenario = plan.copy() if isinstance(plan, Scenario) else Scenario(plan)
        scenario.add_group(count=0, goal=(0, 0), planner={"name": planner, **settings})
        try:
            self._planner = _core.PathPlanner(scenario._read(), radius, group, threads)
        except _core.InputError as error:
            # That group only carries the settings to the reader.
            raise _core.InputError(re.sub(r"\bgroup\.\d+\.(?=planner)", "", str(error))) from None
        warn_of(self._planner.warnings())

    def find(self, starts: ArrayLike, goals: ArrayLike) -> Paths:
        """Answers a query for each row, on all threads. One start or one goal serves all rows."""
        statuses, lengths, costs, offsets, points = self._planner.find(*_queries(starts, goals))
        return Paths(np.array(_core.path_statuses())[statuses], lengths, costs, offsets, points)

    def picture(self, starts: ArrayLike, goals: ArrayLike) -> Picture:
        """The plan with those paths."""
        return Picture(self._planner.draw(*_queries(starts, goals)))
