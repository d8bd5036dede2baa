import operator
from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from vrimmel import _core
from vrimmel._messages import warn_of
from vrimmel._results import Figure, Tally, tally_of
from vrimmel._scenario import Scenario
from vrimmel._simulation import checked_steps, scenario_in
from vrimmel._values import File, chosen


def _whole_numbers(what: str, given: Iterable[int]) -> list[int]:
    if not isinstance(given, Iterable):
        raise TypeError(f"give a list or a range of {what}s, not a {type(given).__name__}")
    numbers = [operator.index(one) for one in given]
    for number in numbers:
        if not 0 <= number < 2**63:
            raise _core.InputError(f"the {what} {number} is out of range. They count from 0")
    return numbers


class Batch:
    """Runs of one scenario with different seeds, called worlds, that are stepped together.

    A GPU launches each kernel once for all worlds, and the CPU gives whole worlds to its threads.
    Each world has the results of a `Simulation` with its seed.
    """

    def __init__(
        self,
        scenario: Scenario | File,
        *,
        seeds: Iterable[int],
        backend: Literal["auto", "cpu", "cuda", "checked"] = "auto",
        device: int | None = None,
        threads: int = 0,
        measure: bool = False,
    ) -> None:
        """Sets up one world for each seed. The other arguments are those of `Simulation`."""
        self._batch = _core.Batch(
            scenario_in(scenario)._read(),
            _whole_numbers("seed", seeds),
            chosen("backend", backend, _core.Backend),
            operator.index(threads),
            None if device is None else operator.index(device),
            bool(measure),
        )
        warn_of(list(dict.fromkeys(self._batch.warnings())))

    def __len__(self) -> int:
        """The number of worlds."""
        return len(self.seeds)

    def step(self, steps: int = 1) -> None:
        """Advances every world by `steps` time steps, as `Simulation.step` does."""
        self._batch.step(checked_steps(steps))

    def run(self) -> list[Tally]:
        """Steps each world until it ends, as `Simulation.run` does."""
        self._batch.step(None)
        counts = self._batch.tallies()
        warn_of(max(counts, key=lambda one: one.entry_delay).warnings())
        return [tally_of(one) for one in counts]

    def reset(self, worlds: Iterable[int], *, seeds: Iterable[int] | None = None) -> None:
        """Starts these worlds again, with new seeds or else with those that they have."""
        indices = _whole_numbers("world", worlds)
        if seeds is None:
            present = dict(enumerate(self.seeds))
            seeds = [present.get(index, 0) for index in indices]
        self._batch.reset(indices, _whole_numbers("seed", seeds))

    def figures(self, world: int) -> list[Figure]:
        """What has been measured in one world so far, as `Simulation.figures` gives it."""
        return [Figure(*row) for row in self._batch.figures(*_whole_numbers("world", [world]))]

    @property
    def seeds(self) -> list[int]:
        """The seed of each world."""
        return self._batch.seeds()

    @property
    def positions(self) -> NDArray[np.float64]:
        """A read-only (world, agent, 2) array in metres, in which agent 0 has the id 1.

        The position of an agent that has left, or has yet to enter, is NaN.
        """
        return self._batch.crowds()[0]

    @property
    def velocities(self) -> NDArray[np.float64]:
        """Like `positions`, in metres per second."""
        return self._batch.crowds()[1]

    @property
    def tallies(self) -> list[Tally]:
        """The progress of each world."""
        return [tally_of(one) for one in self._batch.tallies()]

    @property
    def state_hashes(self) -> list[str]:
        """The `Simulation.state_hash` of each world."""
        return [f"{one:016x}" for one in self._batch.state_hashes()]

    @property
    def backend(self) -> str:
        """The backend in use: "cpu", "cuda" or "checked"."""
        return self._batch.backends()[0]
