"""The quick subset of the validation, and the arithmetic behind its verdicts."""

import numpy as np
import pytest
from validation.lab import COARSE, FINE, ORCA, Lab
from validation.parts import PARTS
from validation.report import Report, table, within_share
from validation.tracks import Tracks, abreast_share, jitter, lane_share, overlaps


@pytest.mark.long
@pytest.mark.parametrize("part", PARTS)
def test_the_model_meets_its_targets(part, program, reference_data, tmp_path):
    report = Report(tmp_path)
    PARTS[part](Lab(program, reference_data, quick=True), report)
    assert report.sections
    assert not report.missed(), table(report.missed())


def test_a_miss_at_either_step_counts_and_one_by_plain_orca_does_not(tmp_path):
    report = Report(tmp_path)
    target = within_share(2, 0.1)
    report.add("doors", "met", target, {FINE: 2.1, COARSE: 1.9, ORCA: 4})
    report.add("doors", "high", target, {FINE: 2.1, COARSE: 2.3})
    report.add("doors", "unknown", target, {FINE: float("nan")})
    assert [figure.name for figure in report.missed()] == ["high", "unknown"]
    page = report.fill_in("A\n<!-- verdict -->\nold\n<!-- end -->\nB", whole=True)
    assert "meets 1 of 3" in page
    assert "**2.30** ✗" in page
    assert "old" not in page


def walking(starts, velocities, seconds=3, fps=10):
    times = np.arange(seconds * fps + 1)[:, None, None] / fps
    return Tracks(np.array(starts, float) + times * np.array(velocities, float), fps)


def test_overlap_is_each_persons_deepest():
    tracks = walking([(0, 0), (0.3, 0), (0.6, 0), (5, 5)], [(0, 0)] * 4, seconds=1)
    assert overlaps(tracks, np.array([0.2, 0.15, 0.16, 0.2])) == pytest.approx(
        [0.05, 0.05, 0.01, 0]
    )


def test_lanes_and_rows_are_told_from_their_opposites():
    starts = [(0, 0), (1, 0), (0, 2), (1, 2)]
    east, west = (0.1, 0), (-0.1, 0)
    assert lane_share(walking(starts, [east, east, west, west]), (0, 2)) == 1
    assert lane_share(walking(starts, [east, west, east, west]), (0, 2)) == 0
    north = [(0, 0.1)] * 4
    assert abreast_share(walking(starts, north), (0, 2), reach=9) == 1
    assert abreast_share(walking(np.fliplr(starts), north), (0, 2), reach=9) == 0


def test_jitter_is_the_acceleration_of_those_who_queue():
    times = np.arange(31) / 10
    creeping = np.stack([0.025 * times**2, 0 * times], axis=1)
    sprinting = np.stack([times + times**2, 0 * times], axis=1)
    assert jitter(Tracks(np.stack([creeping, sprinting], axis=1), 10), (0, 3)) == pytest.approx(
        0.05
    )
