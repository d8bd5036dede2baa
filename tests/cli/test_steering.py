"""The gallery's examples, and flow fields from files."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "data/steering").glob("*.toml"))

DRIFT = """
format = 1
simulation = { model = "none", time_step = 0.1, time_limit = 0.1 }
geometry.walkable = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))"
[[group]]
starts = [[5, 5], [15, 5], [5, 15], [15, 15]]
speed = 1
behaviours = [{ kind = "flow_field", lengths = "speed", FIELD }]
"""


@pytest.mark.long
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda file: file.stem)
def test_each_example_runs_to_its_end_and_is_in_the_gallery(vrimmel, example):
    shorter = ["--set", "simulation.time_limit=3"] if example.stem == "flock" else []
    done = vrimmel("run", example, "--summary", "-", *shorter)
    assert json.loads(done.stdout)["remaining"] == 0
    assert "warning" not in done.stderr
    assert f"images/gallery/{example.stem}.png" in (ROOT / "docs/gallery.md").read_text()
    assert (ROOT / f"docs/images/gallery/{example.stem}.png").exists()


@pytest.fixture
def drift(vrimmel, tmp_path):
    def run(field, status=0):
        (tmp_path / "s.toml").write_text(DRIFT.replace("FIELD", field))
        done = vrimmel("run", "s.toml", "-o", "out.txt", status=status)
        if status != 0:
            return done.stderr
        places = np.loadtxt(tmp_path / "out.txt")[:, 2:4]
        return (places[4:] - places[:4]) / 0.1

    return run


def test_a_table_and_an_image_give_the_same_field(drift, tmp_path):
    expected = [(1, 0), (0, 1), (0, -1), (-1, 0)]
    (tmp_path / "f.csv").write_text("VY;VX;Y;X\n0;-1,0;15;15\n1;0;5;15\n0;1;5;5\n-1;0;15;5\n")
    np.testing.assert_allclose(drift('field = "f.csv"'), expected, atol=2e-3)
    top, bottom = [(128, 1, 0), (1, 128, 0)], [(255, 128, 0), (128, 255, 0)]
    Image.fromarray(np.array([top, bottom], np.uint8)).save(tmp_path / "f.png")
    np.testing.assert_allclose(drift('field = "f.png"'), expected, atol=2e-3)
    moved = drift('field = "f.png", bounds = [10, 0, 30, 20]')
    np.testing.assert_allclose(moved, [(0, 0), (1, 0), (0, 0), (0, -1)], atol=2e-3)


def test_a_field_that_cannot_be_used_is_refused(drift, tmp_path):
    (tmp_path / "f.csv").write_text("x,y,vx,vy\n0,0,1,0\n1,1,1,0\n5,0,1,0\n")
    assert "x = 1 is off the regular grid" in drift('field = "f.csv"', status=2)
    (tmp_path / "f.png").write_text("no picture")
    assert "Give a whole PNG" in drift('field = "f.png"', status=2)
    assert "absent.csv" in drift('field = "absent.csv"', status=2)
