"""Scans and robots' maps."""

import math

import numpy as np
import pytest
from PIL import Image
from shapely import affinity, box
from shapes import assert_alike


def walled_room(background, inside, doorway=0):
    """At 0.05 m a pixel, the room lies between x = 2 and 8 m, and y = 1 and 5 m."""
    pixels = np.full((140, 220), background, np.uint8)
    pixels[37:123, 37:163] = 0
    pixels[40:120, 40:160] = inside
    pixels[37:40, 80 : 80 + doorway] = inside
    return pixels


@pytest.mark.parametrize("doorway", [0, 20, 70])
def test_the_margin_of_a_scan_is_not_floor(check, tmp_path, doorway):
    Image.fromarray(walled_room(255, 255, doorway)).save(tmp_path / "scan.png")
    report = check("scan.png", "--scale", 0.05)
    assert report["area_m2"] == pytest.approx(24 + doorway * 0.05 * 0.14, abs=0.2)
    assert report["dropped"][0]["area_m2"] == pytest.approx(77 - 6.3 * 4.3, abs=0.2)
    assert check("scan.png", "--scale", 0.05, "--crop", "0,0,11,7")["area_m2"] > 70


def test_open_ground_with_obstacles_has_no_margin(check, tmp_path):
    pixels = np.full((400, 400), 255, np.uint8)
    for row in range(40, 360, 70):
        for column in range(40, 360, 70):
            pixels[row : row + 30, column : column + 30] = 0
    Image.fromarray(pixels).save(tmp_path / "stalls.png")
    assert check("stalls.png", "--scale", 0.05)["area_m2"] == pytest.approx(400 - 25 * 2.25)


@pytest.mark.parametrize(("negate", "yaw", "free"), [(0, 0, 0.196), (1, 0.5, 0.196), (0, -2, 0.25)])
def test_a_robots_map_is_placed_as_its_description_says(floor_of, tmp_path, negate, yaw, free):
    pixels = walled_room(205, 254)
    Image.fromarray(255 - pixels if negate else pixels).save(tmp_path / "lab map.pgm")
    (tmp_path / "lab.yaml").write_text(
        f"image: 'lab map.pgm'\nresolution: 0.05\norigin:\n- -3\n- 7\n- {yaw}\n"
        f"negate: {negate}\noccupied_thresh: 0.65\nfree_thresh: {free}  # A comment.\n"
    )
    room = affinity.rotate(box(2, 1, 8, 5), math.degrees(yaw), origin=(0, 0))
    assert_alike(floor_of("lab.yaml"), affinity.translate(room, -3, 7))


def test_unknown_space_is_not_floor_without_a_description_either(vrimmel, check, tmp_path):
    Image.fromarray(walled_room(205, 254)).save(tmp_path / "map.pgm")
    report = check("map.pgm", "--scale", 0.05)
    assert report["area_m2"] == pytest.approx(24)
    assert report["dropped"][0]["what"] == "unknown space"
    ask = ["path", "map.pgm", "--scale", 0.05, "--to", "7,4", "--from"]
    assert "outside the walkable area" not in vrimmel(*ask, "3,2").stdout
    assert "outside the walkable area" in vrimmel(*ask, "0.5,0.5").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("resolution: 1", "it has no image"),
        ("image: [", "no valid description"),
        ("image: a.pgm\nresolution: fine\norigin: [0, 0, 0]", "lab.yaml:2"),
        ("image: a.pgm\nresolution: 0.05\norigin: [0, 0, 0]", "a.pgm"),
    ],
)
def test_a_faulty_description_is_named(refusal, tmp_path, text, message):
    (tmp_path / "lab.yaml").write_text(text)
    assert message in refusal("lab.yaml")
