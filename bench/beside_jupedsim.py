"""Time a scenario on Vrimmel and on JuPedSim, in wall time per simulated second, in one run.

JuPedSim is the wheel that bench/requirements.txt installs, with its collision-free speed model and
its step of 0.01 s at their defaults, and no trajectory writer. It has no threads, so Vrimmel gets
one. Neither side's set-up is timed. The scenario gives the plan, as a WKT file, and for each group
a starts file, a radius and an exit. JuPedSim is given nothing else of it.

JuPedSim searches every agent's path anew in every step. With `--routing exit` that is the whole way
to the exit, as a plain script would have it. With `waypoints` its own router finds each path once,
untimed, and the corners become a journey, which leaves only short searches.

Both are timed over the same simulated seconds, after a warm-up in which the crowd starts to move.
Each round takes the next part of that time.
"""

import csv
import statistics
import sys
import time
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import jupedsim
import shapely
import turns

SPEED = 1.34  # The mean of Vrimmel's default.
TIME_STEP = 0.05  # Vrimmel's default.
WAYPOINT_REACH = 1.0

Point = tuple[float, float]


@dataclass(frozen=True)
class Group:
    starts: list[Point]
    radius: float
    exit: str


def read_scenario(file: Path) -> tuple[str, list[Group]]:
    """The plan as WKT, and the groups."""

    def starts_in(name: str) -> list[Point]:
        rows = csv.DictReader((file.parent / name).read_text().splitlines())
        return [(float(row["x"]), float(row["y"])) for row in rows]

    try:
        scenario = tomllib.loads(file.read_text())
        exits = {way_out["name"]: way_out["area"] for way_out in scenario["exit"]}
        return (file.parent / scenario["geometry"]["walkable"]).read_text(), [
            Group(starts_in(group["starts"]), float(group["radius"]), exits[group["goal"]])
            for group in scenario["group"]
        ]
    except (OSError, KeyError, TypeError, ValueError) as error:
        sys.exit(f"{file} cannot be given to JuPedSim ({error!r}). --help says what it must hold")


class JuPedSim:
    def __init__(self, plan: str, groups: list[Group], routing: str) -> None:
        self.simulation = jupedsim.Simulation(
            model=jupedsim.CollisionFreeSpeedModel(), geometry=plan
        )
        router = jupedsim.RoutingEngine(plan) if routing == "waypoints" else None
        for group in groups:
            self.add(group, router)

    def add(self, group: Group, router: Any) -> None:  # noqa: ANN401
        way_out = self.simulation.add_exit_stage(group.exit)
        goal = shapely.from_wkt(group.exit).centroid.coords[0]
        journeys: dict[tuple[Point, ...], tuple[int, int]] = {}
        for start in group.starts:
            corners = tuple(router.compute_waypoints(start, goal)[1:-1]) if router else ()
            if corners not in journeys:
                journeys[corners] = self.journey_by(corners, way_out)
            journey, stage = journeys[corners]
            self.simulation.add_agent(
                jupedsim.CollisionFreeSpeedModelAgentParameters(
                    position=start,
                    radius=group.radius,
                    desired_speed=SPEED,
                    journey_id=journey,
                    stage_id=stage,
                )
            )

    def journey_by(self, corners: tuple[Point, ...], way_out: int) -> tuple[int, int]:
        """A new journey, and its first stage."""
        stages = [self.simulation.add_waypoint_stage(at, WAYPOINT_REACH) for at in corners]
        stages.append(way_out)
        journey = jupedsim.JourneyDescription(stages)
        for stage, following in pairwise(stages):
            onwards = jupedsim.Transition.create_fixed_transition(following)
            journey.set_transition_for_stage(stage, onwards)
        return self.simulation.add_journey(journey), stages[0]

    def cost(self, seconds: float) -> float:
        """Wall time per simulated second. Each call goes on from the last."""
        began = time.perf_counter()
        self.simulation.iterate(round(seconds / self.simulation.delta_time()))
        return (time.perf_counter() - began) / seconds


def main() -> None:
    parser = turns.parser_for(__doc__, rounds=5)
    parser.add_argument("scenario", type=Path)
    parser.add_argument(
        "--routing", nargs="+", choices=["waypoints", "exit"], default=["waypoints"]
    )
    parser.add_argument("--warm-up", type=turns.positive, default=2, help="in simulated seconds")
    parser.add_argument("--seconds", type=turns.positive, default=2, help="simulated in each round")
    options = parser.parse_args()

    plan, groups = read_scenario(options.scenario)
    version = turns.output_of([options.program, "--version"]).strip()
    build = jupedsim.get_build_info()
    agents = sum(len(group.starts) for group in groups)
    print(
        f"JuPedSim is the {jupedsim.__version__} wheel ({build.compiler} {build.compiler_version}),"
    )
    print("with the collision-free speed model and no trajectory writer.")
    print(f"{agents:,} agents, one thread, {options.rounds} rounds, without set-up.", flush=True)
    peers = {routing: JuPedSim(plan, groups, routing) for routing in options.routing}
    for peer in peers.values():
        peer.cost(options.warm_up)

    def ours(simd: str, starts: Iterator[int]) -> float:
        arguments = ["bench", str(options.scenario), f"--set=simulation.time_step={TIME_STEP}"]
        arguments += [f"--warm-up={round(next(starts) / TIME_STEP)}", "--repeats=1", "--json"]
        arguments.append(f"--steps={round(options.seconds / TIME_STEP)}")
        report = turns.vrimmel(options.program, simd, *arguments)
        return float(report["ms_per_step"] / 1000 / TIME_STEP)

    runs = {routing: partial(peer.cost, options.seconds) for routing, peer in peers.items()}
    for simd in options.simd:
        runs[simd] = partial(ours, simd, count(options.warm_up, options.seconds))
    costs = turns.take_turns(runs, options.rounds)

    end = options.warm_up + options.rounds * options.seconds
    print(
        f"Both cover {options.warm_up} to {end} s, {version} in steps of {TIME_STEP} s.\n"
        "s/s is seconds of wall time per simulated second."
    )
    turns.print_head("JuPedSim", "Its s/s", "SIMD", "Vrimmel's s/s", "Ratio (least to greatest)")
    for routing in peers:
        for simd in options.simd:
            turns.print_row(
                routing,
                f"{statistics.median(costs[routing]):.1f}",
                simd,
                f"{statistics.median(costs[simd]):.3f}",
                turns.ratio(costs[routing], costs[simd]),
            )


if __name__ == "__main__":
    main()
