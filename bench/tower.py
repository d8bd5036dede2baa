"""A tower against the same crowd on one floor: the time to set up, and that of a step.

    PYTHONPATH=build/python .venv/bin/python bench/tower.py [--floors N] [--people N]

Each floor is 40 x 25 m, and has a switchback stair at either end. For comparison, the same rooms
lie side by side on one floor, with an exit behind a corridor in place of each stair.
"""

import argparse
import math
import statistics
import time

from shapely import LineString, affinity, box, union_all

from vrimmel import Scenario, Simulation

ROOM = box(0, 0, 40, 25)
WIDTH = 1.4
# The x of a floor's edge, and the direction in which the flights leave it.
STAIRS = {"west": (0, -1), "east": (40, 1)}


def tower(floors: int, people: int) -> Scenario:
    scenario = Scenario()
    for storey in range(floors):
        scenario.add_floor(f"floor {storey}", 3 * storey, ROOM)
        scenario.add_group(count=people // floors, floor=f"floor {storey}", goal="street")
        for side, (x, way) in STAIRS.items() if storey else ():
            landing, far = f"{side} {storey}", x + 2.6 * way
            scenario.add_floor(landing, 3 * storey - 1.5, box(far, 11, far + WIDTH * way, 13.9))
            below, above = (
                [LineString([(at, y), (at, y + WIDTH)]) for at in (x, far)] for y in (11, 12.5)
            )
            scenario.add_stair(
                f"{landing} lower", (f"floor {storey - 1}", below[0]), (landing, below[1])
            )
            scenario.add_stair(
                f"{landing} upper", (landing, above[1]), (f"floor {storey}", above[0])
            )
    scenario.add_exit("street", box(17, 0, 23, 1), floor="floor 0")
    return scenario


def one_floor(floors: int, people: int) -> Scenario:
    columns = math.ceil(math.sqrt(floors))
    places = [(70 * (i % columns), 30 * (i // columns)) for i in range(floors)]
    plan = ROOM | box(-12, 11, 52, 11 + WIDTH)
    ends = box(-12, 11, -11, 11 + WIDTH) | box(51, 11, 52, 11 + WIDTH)
    scenario = Scenario(union_all([affinity.translate(plan, *place) for place in places]))
    scenario.add_exit("street", union_all([affinity.translate(ends, *place) for place in places]))
    for place in places:
        scenario.add_group(
            count=people // floors, area=affinity.translate(ROOM, *place), goal="street"
        )
    return scenario


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--floors", type=int, default=100)
    parser.add_argument("--people", type=int, default=20_000)
    given = parser.parse_args()
    simulations = []
    for make in (tower, one_floor):
        scenario = make(given.floors, given.people)
        began = time.perf_counter()
        simulations.append(Simulation(scenario, backend="cpu"))
        print(f"{make.__name__} is set up in {time.perf_counter() - began:.2f} s")
    # These are the first 20 s, in which hardly anybody has left either scene.
    ratios = []
    for _ in range(10):
        times = []
        for simulation in simulations:
            began = time.perf_counter()
            simulation.step(40)
            times.append((time.perf_counter() - began) / len(simulation.ids))
        ratios.append(times[0] / times[1])
    print(
        f"A step takes {statistics.median(ratios):.2f} times as long for each agent "
        f"({min(ratios):.2f} to {max(ratios):.2f})"
    )


if __name__ == "__main__":
    main()
