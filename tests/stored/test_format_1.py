"""What a release stored must open in every later one. The samples are never written again.

Later versions may walk differently, so only what a file holds is compared, never what follows it.
"""

import csv
import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from vrimmel import Simulation, load_trajectory


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def rows_of(name):
    """Of id, frame, x and y, read by NumPy."""
    return np.loadtxt(name)[:, :4]


def description_in(name):
    lines = [line for line in Path(name).read_text().splitlines() if "vrimmel_run" in line]
    return json.loads(lines[-1].split(": ", 1)[1])


def test_the_scenario_runs(vrimmel, check):
    assert check("scenario.toml")["area_m2"] == pytest.approx(72 - 0.8 - 0.25)
    assert "8 of 8 arrived" in vrimmel("run", "scenario.toml").stdout


@pytest.mark.parametrize("name", ["run.txt", "run.sqlite", "run.h5", "changed.txt"])
def test_a_trajectory_opens_whole(vrimmel, name):
    text = Path(name).with_suffix(".txt")
    opened = load_trajectory(name)
    found = np.column_stack([opened.ids, opened.frames, opened.positions])
    assert found == pytest.approx(rows_of(text), abs=1e-9)
    assert opened.plan_wkt.strip() == text.with_suffix(".wkt").read_text().strip()
    vrimmel("export", name, "-o", "again.txt")
    stored, again = description_in(text), description_in("again.txt")
    assert all(again[key] == value for key, value in stored.items() if key != "format")


@pytest.mark.filterwarnings("ignore:the checkpoint was saved on other meshes")
@pytest.mark.parametrize(("name", "second", "arrivals"), [("run", 9, 8), ("changed", 6, 10)])
def test_a_checkpoint_goes_on_from_where_its_trajectory_shows(name, second, arrivals):
    simulation = Simulation("scenario.toml")
    simulation.resume(f"{name}.checkpoint")
    rows = rows_of(f"{name}.txt")
    found = np.column_stack([simulation.ids, simulation.positions])
    assert found == pytest.approx(rows[rows[:, 1] == second][:, [0, 2, 3]], abs=1e-9)
    assert simulation.run().arrived == arrivals


def study(vrimmel, seeds, **options):
    varied = "door.gate.opens_at=[5, 15]"
    return vrimmel(
        "study", "scenario.toml", "--seeds", seeds, "--vary", varied, "-o", "study", **options
    )


def runs():
    with Path("study/runs.csv").open() as file:
        return [(row["state_hash"], row["simulated_s"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize("version", ["0.1.0", "0.0.1"])
def test_a_study_is_reported_from_its_stored_runs(vrimmel, version):
    for file in Path("study").rglob("*.json*"):
        pack, unpack = (gzip.compress, gzip.decompress) if file.suffix == ".gz" else (bytes, bytes)
        file.write_bytes(pack(unpack(file.read_bytes()).replace(b"0.1.0", version.encode())))
    stored = runs()
    Path("study/runs.csv").unlink()
    assert "Kept 4 of 4 runs" in study(vrimmel, 2).stderr
    assert runs() == stored
    assert f"Vrimmel {version} ran" in Path("study/report.html").read_text()
    if version == "0.0.1":
        assert "by Vrimmel 0.0.1" in study(vrimmel, 3, status=2).stderr
        assert len(list(Path("study/runs").iterdir())) == 4


def test_the_camera_file_opens(vrimmel):
    for name, time in [("near.png", 8), ("far.png", 0)]:
        size = ["--size", "160x90", "--hide", "people,captions"]
        vrimmel("render", "run.h5", "-o", name, "--camera", "camera.toml", "--time", time, *size)
    assert Path("near.png").read_bytes() != Path("far.png").read_bytes()


@pytest.mark.filterwarnings("ignore:the checkpoint was saved on other meshes")
def test_a_resumed_checkpoint_keeps_what_it_had_measured():
    simulation = Simulation("scenario.toml")
    simulation.resume("run.checkpoint")
    before = {figure[:3]: figure.value for figure in simulation.figures()}
    rows = rows_of("run.txt")
    heads = ((rows[:, 2] < 7) & (rows[:, 1] <= 9)).sum() / 10
    assert before["area", "lobby", "density_per_m2"] == pytest.approx(heads / 41.75, rel=0.1)
    assert 0.5 < before["map", "", "peak_density_per_m2"] < 4
    simulation.run("run.txt", fps=1)
    after = {figure[:3]: figure.value for figure in simulation.figures()}
    assert after["exit", "out", "people"] == after["run", "", "left"] > 0
    assert after["run", "", "remaining"] == 0
    assert rows_of("run.txt")[rows_of("run.txt")[:, 1] < 9] == pytest.approx(rows[rows[:, 1] < 9])


def test_a_study_with_the_old_default_limit_is_reported(vrimmel):
    """Version 0.1.0 stored no time limit, and took 600 s for a scenario that gave none."""
    scenario = Path("scenario.toml")
    scenario.write_text(scenario.read_text().replace("time_limit = 90", ""))
    command = ["study", "scenario.toml", "--seeds=2", "-o", "old"]
    vrimmel(*command, "--set=simulation.time_limit=600")
    manifest = json.loads(Path("old/study.json").read_text())
    del manifest["variants"][0]["time_limit_s"]
    Path("old/study.json").write_text(json.dumps(manifest | {"version": "0.1.0"}))
    for file in Path("old/runs").iterdir():
        run = json.loads(gzip.decompress(file.read_bytes())) | {"version": "0.1.0"}
        file.write_bytes(gzip.compress(json.dumps(run).encode()))
    assert "Kept 2 of 2 runs" in vrimmel(*command).stderr
