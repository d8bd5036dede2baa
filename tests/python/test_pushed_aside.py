"""Agents that have been pushed to where they would not walk by themselves."""

import numpy as np
import pytest
from shapely import LineString, Point, box

from vrimmel import Scenario, Simulation


def steer_to(simulation, agent, target, seconds):
    """Holds an agent to a point by its preferred velocity."""
    for _ in range(round(seconds / 0.05)):
        at = simulation.positions[list(simulation.ids).index(agent)]
        simulation.set_preferred_velocities([agent], [np.clip(2 * (target - at), -1, 1)])
        simulation.step()


@pytest.mark.parametrize("place", [(10.2, 8.5), (13, 6)], ids=["beside", "beyond"])
def test_somebody_far_from_a_queue_is_neither_served_nor_waited_for(place):
    scenario = Scenario(box(0, 0, 20, 12), time_limit=120)
    scenario.add_exit("out", box(9, 0, 14, 1))
    scenario.add("queue", name="till", line=LineString([(10, 6), (4, 6)]), service=2)
    starts = [(4, 6), (3, 6), (2, 6), (1, 6)]
    scenario.add_group(starts=starts, goal="out", journey=["till"], speed=1.3)
    simulation = Simulation(scenario)
    simulation.step(10)
    steer_to(simulation, 1, np.array([6, 8.5]), 4)
    steer_to(simulation, 1, np.array([place[0], 8.5]), 7)
    steer_to(simulation, 1, np.array(place), 25)
    assert list(simulation.ids) == [1]

    simulation.clear_preferred_velocities([1])
    nearest = np.inf
    while not simulation.finished and simulation.time < 120:
        nearest = min(nearest, np.linalg.norm(simulation.positions[0] - (10, 6)))
        simulation.step()
    assert simulation.finished
    assert nearest < 0.5


@pytest.mark.parametrize("gap", [0.292, 0.296])
def test_somebody_squeezed_through_too_narrow_a_gap_finds_another_way(gap):
    scenario = Scenario(box(0, 0, 6, 8) - Point(5.7 - gap, 4).buffer(0.3, 3), time_limit=40)
    scenario.add_exit("out", box(5, 7, 6, 8))
    scenario.add_group(starts=[(5.85, 4.3)], goal="out")
    simulation = Simulation(scenario)
    pusher = simulation.add_agents([(5.87, 4.8)], radius=0.1, controlled=True)
    simulation.set_preferred_velocities([1], [(0, -0.5)])
    simulation.set_velocities(pusher, [(0, -0.5)])
    while simulation.positions[0, 1] > 3.97:
        assert simulation.time < 10
        simulation.step()
    simulation.remove_agents(pusher)
    simulation.clear_preferred_velocities([1])
    assert simulation.run().remaining == 0
