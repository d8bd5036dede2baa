"""Each world of a batch is compared with a simulation of its own."""

import numpy as np
import pytest
import shapely

from vrimmel import Batch, InputError, Scenario, Simulation


def room(seed=1):
    scenario = Scenario(shapely.box(0, 0, 8, 6), seed=seed)
    scenario.add_exit("door", shapely.box(7.5, 2, 8, 3.5))
    scenario.add_group(count=15, area=shapely.box(0, 0, 7, 6), goal="door")
    return scenario


def alone(seed, steps):
    simulation = Simulation(room(seed))
    simulation.step(steps)
    return simulation


@pytest.mark.parametrize("backend", ["cpu", "checked"])
def test_positions_are_by_world_and_id_with_nan_for_those_who_left(backend):
    worlds = Batch(room(), seeds=range(4, 7), backend=backend)
    before = worlds.positions
    worlds.step(60)
    assert (len(worlds), worlds.backend, worlds.positions.shape) == (3, backend, (3, 15, 2))
    assert not np.isnan(before).any()
    for index, seed in enumerate(worlds.seeds):
        own = alone(seed, 60)
        assert 0 < len(own.ids) < 15
        assert worlds.state_hashes[index] == own.state_hash
        for name in ("positions", "velocities"):
            expected = np.full((15, 2), np.nan)
            expected[own.ids - 1] = getattr(own, name)
            np.testing.assert_array_equal(getattr(worlds, name)[index], expected)


def test_a_reset_starts_only_the_worlds_that_it_names():
    worlds = Batch(room(), seeds=[1, 2, 3])
    worlds.step(5)
    worlds.reset([2], seeds=[300])
    worlds.reset([0])
    worlds.step(5)
    expected = [alone(1, 5), alone(2, 10), alone(300, 5)]
    assert worlds.state_hashes == [one.state_hash for one in expected]
    assert worlds.seeds == [1, 2, 300]


def test_a_run_gives_each_world_s_tally_and_figures():
    worlds = Batch(room(), seeds=[1, 2], measure=True)
    tallies = worlds.run()
    own = Simulation(room(2), measure=True)
    assert tallies[1] == own.run() != tallies[0]
    assert worlds.tallies == tallies
    assert worlds.figures(1) == own.figures()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda _: Batch(room(), seeds=[]), InputError, "no seeds"),
        (lambda _: Batch(room(), seeds=8), TypeError, "a list or a range of seeds"),
        (lambda _: Batch(room(), seeds=[-1]), InputError, "seed -1 is out of range"),
        (lambda worlds: worlds.reset([2]), InputError, "there is no world 2"),
        (lambda worlds: worlds.reset([0], seeds=[1, 2]), InputError, "Give one for each"),
        (lambda worlds: worlds.step(-1), InputError, "cannot be taken"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call(Batch(room(), seeds=[1, 2]))
