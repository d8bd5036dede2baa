"""The CPU looks at walls in doubles, which hold the products exactly only for short walls."""

import pytest
from shapely import affinity, box

from vrimmel import Scenario, Simulation


@pytest.mark.parametrize("length", [60, 6_000, 50_000])
def test_a_crowd_between_slanted_walls_has_the_same_bits_in_lanes_and_one_by_one(length):
    def turned(shape):
        return affinity.rotate(shape, 31, (0, 0))

    scenario = Scenario(turned(box(-length / 2, 0, length / 2, 4)))
    scenario.add_exit("out", turned(box(20, 0, 21, 4)))
    scenario.add_group(count=80, area=turned(box(-20, 0, 0, 4)), goal="out")
    scenario.add_group(
        count=20, area=turned(box(2, 0, 12, 4)), goal=turned(box(-4, 1, -2, 3)).centroid.coords[0]
    )
    runs = [Simulation(scenario, backend=backend) for backend in ("cpu", "checked")]
    for run in runs:
        run.step(300)
    assert runs[0].state_hash == runs[1].state_hash
