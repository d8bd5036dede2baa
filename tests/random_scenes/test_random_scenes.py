"""A few random buildings. search.py tries as many as you like."""

import pytest
from buildings import make_scene
from checks import faults_of

pytestmark = pytest.mark.long
# In each of these, agents were once stuck or lost.
HARD_SEEDS = [97, 100, 103, 154, 295, 297, 319, 327, 330, 349, 395, 736, 961, 1100, 1518, 1933]
HARD_SEEDS += [5349, 5608]


@pytest.mark.parametrize("seed", [*range(20), *HARD_SEEDS])
def test_nobody_is_stuck_lost_or_in_a_wall(program, tmp_path, seed):
    assert faults_of(program, make_scene(seed, "pedestrian"), tmp_path) == {}
