"""Studies whose runs are long, stuck or held up at their source."""

import csv

import pytest

SCENARIO = """format = 1
simulation.time_step = 0.2
geometry.walkable = "POLYGON ((0 0, 8 0, 8 3, 0 3, 0 0))"
exit = [{ name = "out", area = "POLYGON ((7 0, 8 0, 8 3, 7 3, 7 0))" }]
[[group]]
name = "all"
count = 3
area = "POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0))"
pre_movement = { distribution = "uniform", min = 0, max = 900 }
goal = "out"
"""


@pytest.fixture(autouse=True)
def scenario(tmp_path):
    (tmp_path / "s.toml").write_text(SCENARIO)


def statuses(folder):
    with (folder / "runs.csv").open() as file:
        return [row["status"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("longer", [[], ["--set=simulation.time_limit=1000"]])
def test_a_folder_takes_a_longer_limit_and_keeps_the_runs_that_ended(vrimmel, tmp_path, longer):
    study = ["study", "s.toml", "--seeds=8"]
    vrimmel(*study, "--set=simulation.time_limit=700", "-o", "grown", status=3)
    done = statuses(tmp_path / "grown").count("done")
    assert 0 < done < 8
    assert f"Kept {done} of 8 runs" in vrimmel(*study, *longer, "-o", "grown").stderr
    vrimmel(*study, *longer, "-o", "fresh")
    assert statuses(tmp_path / "grown") == ["done"] * 8
    for name in ("runs.csv", "figures.csv", "summary.csv", "curves.csv", "maps.csv", "report.html"):
        assert (tmp_path / "grown" / name).read_text() == (tmp_path / "fresh" / name).read_text()


def test_a_backlog_at_a_source_is_reported(vrimmel, tmp_path):
    rush = ["--set=group.all.count=80", "--set=group.all.source={ rate = 20 }"]
    rush.append("--set=group.all.pre_movement=0")
    assert "for room to enter" in vrimmel("run", "s.toml", *rush).stderr
    assert "for room to enter" in vrimmel("study", "s.toml", "--seeds=2", *rush, "-o", "s").stderr
    assert "There is a backlog" in (tmp_path / "s/report.html").read_text()
    assert "longest_entry_delay_s" in (tmp_path / "s/summary.csv").read_text()


def test_a_stuck_run_ends_by_itself_and_says_why(vrimmel):
    said = vrimmel("run", "s.toml", "--set=group.all.speed=0", status=3).stderr
    assert "nobody made any more progress" in said
