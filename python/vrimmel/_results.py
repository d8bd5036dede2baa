"""What a run or a check reports, as plain values that can be compared and pickled."""

from dataclasses import dataclass, fields
from typing import NamedTuple

from vrimmel import _core


@dataclass(frozen=True)
class Tally:
    """How far a run has got."""

    steps: int
    time: float
    agents: int
    """In the scenario, entered or not, or added since."""
    arrived: int
    """At a point goal, or through an exit."""
    remaining: int
    """Those with a goal who have not reached it."""
    max_overlap: float
    """Of two bodies after the first second."""
    finished: bool
    """Everybody has a goal and has arrived."""
    entry_delay: float = 0.0
    """The longest that anybody has had to wait for room to enter."""


def tally_of(counts: _core.Tally) -> Tally:
    return Tally(*(getattr(counts, field.name) for field in fields(Tally)))


@dataclass(frozen=True)
class PlanReport:
    """What a plan holds, and what is doubtful in it."""

    area: float
    """Walkable, in square metres."""
    pieces: int
    triangles: int
    warnings: list[str]


class Figure(NamedTuple):
    """One number that a run has measured: a row of `figures.csv`."""

    kind: str
    name: str
    measure: str
    value: float | None
