import contextlib
import operator
import os
from collections.abc import Iterator, Sequence
from typing import Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrimmel import _core
from vrimmel._messages import warn_of
from vrimmel._picture import Picture
from vrimmel._results import Figure, Tally, tally_of
from vrimmel._scenario import Scenario
from vrimmel._values import File, Goal, chosen, column, exits_in, ids_in, names_in, pairs


def _goals(goal: Goal | None, direction: ArrayLike | None, people: int) -> _core.Goals:
    if direction is not None and goal is not None:
        raise _core.InputError("a direction is not allowed beside a goal. Give one of them")
    if direction is None and goal is None:
        return _core.Goals.nowhere()
    if (exits := exits_in(goal)) is not None:
        return _core.Goals.exits(exits)
    rows = pairs("direction", direction) if goal is None else pairs("goal", goal)
    if len(rows) == 0 and people > 0:
        raise _core.InputError("the goal has no rows. Give one for all, or one for each")
    return _core.Goals.directions(rows) if goal is None else _core.Goals.points(rows)


class Simulation:
    """One run of a scenario. No result depends on the backend, the threads or the instruction set.

    Other threads run while it steps, and Ctrl-C stops it between two steps. A change that raises
    InputError has changed nothing. Changes of people, goals and doors each cost about a step,
    however small they are, so make them in bulk.
    """

    def __init__(
        self,
        scenario: Scenario | File,
        *,
        backend: Literal["auto", "cpu", "cuda", "checked"] = "auto",
        device: int | None = None,
        threads: int = 0,
        simd: Literal["auto", "avx512", "avx2", "baseline"] = "auto",
        measure: bool = False,
    ) -> None:
        """Meshes the plan, places the people and plans their routes. 0 threads is one per core.

        `device` is a GPU's number in CUDA; by default it is the calling thread's current device.
        `measure` gives `figures` to a scenario without a table of that name, as `--measures` does.
        """
        if isinstance(scenario, str | os.PathLike):
            scenario = Scenario.load(scenario)
        if not isinstance(scenario, Scenario):
            raise TypeError(f"give a Scenario or its file, not a {type(scenario).__name__}")
        kind, lanes = chosen("backend", backend, _core.Backend), chosen("simd", simd, _core.Simd)
        threads, device = (
            operator.index(threads),
            None if device is None else operator.index(device),
        )
        read = scenario._read()
        self._run = _core.Simulation(read, kind, threads, lanes, device, bool(measure))
        warn_of(self._run.warnings())

    def run(self, output: File | None = None, *, fps: float = 10.0) -> Tally:
        """Steps until all are done, nobody makes progress, or a time limit is reached.

        `output` is as for `record`.
        """
        with contextlib.nullcontext() if output is None else self.record(output, fps=fps):
            counts = self._run.step(None)
        warn_of(counts.warnings())
        return tally_of(counts)

    def step(self, steps: int = 1) -> None:
        """Takes that many steps, also past the time limit and after everybody has arrived."""
        if not 0 <= operator.index(steps) < 2**32:
            raise _core.InputError(f"{steps} steps cannot be taken. Give 0 to {2**32 - 1}")
        self._run.step(steps)

    @contextlib.contextmanager
    def record(self, output: File, *, fps: float = 10.0) -> Iterator[None]:
        """Writes the steps of a `with` block to a trajectory: .txt, .sqlite or .h5.

        It replaces an earlier file of that name, except that a resumed run goes on with its own
        and refuses any other. If the block raises, the part so far is written, and a file that it
        would replace is kept under another name.
        """
        self._run.begin_recording(output, fps)
        try:
            yield
        except BaseException:
            if (kept := self._run.keep_earlier_recording()) is not None:
                self._run.finish_recording()
                warn_of([f"the earlier {output} is now {kept}"], depth=2)
            raise
        finally:
            self._run.finish_recording()

    @property
    def ids(self) -> NDArray[np.uint32]:
        """Of those who are in the run, rising. Like the next two it is read-only, and no later
        step changes it."""
        return self._run.crowd()[0]

    @property
    def positions(self) -> NDArray[np.float64]:
        """A row of x and y for each of `ids`."""
        return self._run.crowd()[1]

    @property
    def velocities(self) -> NDArray[np.float64]:
        """A row of x and y for each of `ids`."""
        return self._run.crowd()[2]

    @property
    def tally(self) -> Tally:
        """The counts of steps and people."""
        return tally_of(self._run.tally())

    @property
    def time(self) -> float:
        """Simulated so far."""
        return self.tally.time

    @property
    def finished(self) -> bool:
        """Whether everybody has a goal and had arrived by the last step."""
        return self.tally.finished

    @property
    def time_step(self) -> float:
        """The length of a step."""
        return self._run.time_step()

    @property
    def backend(self) -> str:
        """The one in use: "cpu", "cuda" or "checked"."""
        return self._run.backend()

    @property
    def backend_reason(self) -> str:
        """Why that one is in use, as a clause that can follow "because"."""
        return self._run.backend_reason()

    @property
    def state_hash(self) -> str:
        """Of all that later steps depend on, as `vrimmel run` prints it."""
        return f"{self._run.state_hash():016x}"

    @property
    def plan_wkt(self) -> str:
        """The walkable area less its obstacles."""
        return self._run.plan_wkt()

    def add_agents(
        self,
        positions: ArrayLike,
        goal: Goal | None = None,
        *,
        direction: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        radius: ArrayLike | None = None,
    ) -> NDArray[np.uint32]:
        """Puts people at those positions, and returns their ids.

        `goal` and `direction` are as for `set_goals`. `speed` and `radius` are a number or one for
        each, and by default those of a group.
        """
        places = pairs("positions", positions)
        first = self._run.add_agents(
            places,
            _goals(goal, direction, len(places)),
            column("speed", [] if speed is None else speed),
            column("radius", [] if radius is None else radius),
        )
        return np.arange(first, first + len(places), dtype=np.uint32)

    def remove_agents(self, ids: ArrayLike) -> None:
        """Takes people out of the run. Their ids are not used again."""
        self._run.remove_agents(ids_in(ids))

    def set_goals(
        self, ids: ArrayLike, goal: Goal | None = None, *, direction: ArrayLike | None = None
    ) -> None:
        """Sends people elsewhere, and ends whatever journey they were on.

        `goal` is an exit's name, a list of names of which each takes the nearest, a point, or a
        point for each. A `direction` is walked for good. With neither, they stand.
        """
        who = ids_in(ids)
        self._run.set_goals(who, _goals(goal, direction, len(who)))

    def set_preferred_velocities(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Overrides what routes and behaviours ask for, until set again or cleared. People still
        avoid each other and the walls. This is cheap enough for every step."""
        self._run.set_preferred_velocities(ids_in(ids), pairs("velocities", velocities))

    def clear_preferred_velocities(self, ids: ArrayLike) -> None:
        """Those people follow their routes and behaviours again."""
        self._run.clear_preferred_velocities(ids_in(ids))

    def open_doors(self, names: str | Sequence[str]) -> None:
        """Opens doors or exits, in the place of what is left of their timetables."""
        self._run.set_doors(names_in(names), _core.Opening.open)

    def close_doors(self, names: str | Sequence[str], *, for_good: bool = False) -> None:
        """Closes doors or exits. Those who have no other way wait there or, if it is `for_good`,
        take any other exit."""
        state = _core.Opening.closed_for_good if for_good else _core.Opening.closed
        self._run.set_doors(names_in(names), state)

    def figures(self) -> list[Figure]:
        """What has been measured so far. It needs `measure=True`, or a scenario that measures."""
        return [Figure(*row) for row in self._run.figures()]

    def write_measures(self, folder: File) -> None:
        """Writes all that has been measured as CSV tables, as `--measures` does."""
        self._run.write_measures(folder)

    def picture(self) -> Picture:
        """The crowd on its plan, as it is now."""
        return Picture(self._run.draw())

    def save(self, checkpoint: File) -> None:
        """Writes all that later steps depend on, with whatever has been changed.

        A trajectory that is being recorded can be read up to here, also after a crash.
        """
        self._run.save(checkpoint)

    def resume(self, checkpoint: File) -> None:
        """Goes on from a checkpoint of the same scenario, saved on any hardware."""
        known = len(self._run.warnings())
        self._run.resume(checkpoint)
        warn_of(self._run.warnings()[known:])

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulation cannot be copied or pickled. Use save() and resume()")

    def _repr_svg_(self) -> str:
        return self.picture().svg
