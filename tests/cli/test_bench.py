"""`vrimmel bench`: what it writes and what it refuses. No test depends on a speed."""

import csv
import json
import resource
import xml.etree.ElementTree as ET

import pytest

QUICK = ["--warm-up", 1, "--steps", 2, "--repeats", 1]


def bench(vrimmel, *arguments):
    return json.loads(vrimmel("bench", *arguments, "--json").stdout)


def test_a_run_accounts_for_its_time(vrimmel):
    report = bench(vrimmel, "open-field", "--agents", 500, "--backend", "cpu")
    assert report["agent_steps_per_s"] * report["ms_per_step"] == pytest.approx(500_000)
    assert report["ms_per_step_min"] <= report["ms_per_step"] <= report["ms_per_step_max"]
    assert 0 < sum(report["passes"].values()) <= report["ms_per_step"]


@pytest.mark.parametrize(
    "workload", ["open-field", "circle", "counterflow", "flock", "city", "scattered", "packed"]
)
def test_every_backend_and_search_does_the_same_work(vrimmel, workload):
    compared = ["--backend", "cpu,checked", "--search", "adaptive,uniform,brute-force"]
    report = bench(vrimmel, workload, "--agents", 300, *compared, *QUICK)
    assert len(report["results"]) == 6
    assert len({result["state_hash"] for result in report["results"]}) == 1


def test_a_batch_is_timed_as_a_whole_on_every_backend(vrimmel):
    compared = ["--backend", "cpu,checked"]
    report = bench(vrimmel, "city", "--agents", 40, "--worlds", 5, *compared, *QUICK)
    assert (report["worlds"], report["hashes_agree"]) == (5, True)
    assert [one["agents"] for one in report["results"]] == [200, 200]


def test_the_table_the_json_and_the_plot_agree(vrimmel, tmp_path):
    sizes = ["--agents", "900,100,300", "--backend", "cpu,checked"]
    printed = vrimmel("bench", "open-field", *sizes, "-o", "out/new", *QUICK).stdout
    report = json.loads((tmp_path / "out/new/results.json").read_text())
    with (tmp_path / "out/new/table.csv").open() as file:
        table = list(csv.DictReader(file))
    assert report["format"] == 1
    assert [(int(row["agents"]), row["backend"]) for row in table] == [
        (agents, backend) for agents in (100, 300, 900) for backend in ("cpu", "checked")
    ]
    for row, result in zip(table, report["results"], strict=True):
        assert float(row["ms_per_step"]) == pytest.approx(result["ms_per_step"], rel=0.01)
        assert row["state_hash"] == result["state_hash"]
        assert row["state_hash"] in printed
        copies = row["backend"] == "checked"
        assert (row["ms_per_step_with_frames"] != "") == copies == ("speedup" in result)
    assert len({row["state_hash"] for row in table}) == 3
    assert [crossing["of"] for crossing in report["crossings"]] == ["checked"]
    # Two charts, each of the CPU and of the other backend with and without frames.
    curves = ET.parse(tmp_path / "out/new/plot.svg").findall("{*}polyline")
    assert [len(curve.get("points").split()) for curve in curves] == [3] * 6


def test_a_scenario_ends_as_its_run_does_and_its_name_stays_text(vrimmel, tmp_path):
    name = '=1+1,"<b>&é.toml'
    (tmp_path / name).write_text(
        """format = 1
        simulation.time_limit = 1
        geometry.walkable = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
        group = [{ name = "all", count = 5, direction = [1, 0] }]"""
    )
    more = ["--set", "group.all.count=40"]
    report = bench(vrimmel, name, *more, "-o", "out")
    vrimmel("run", name, *more, "--summary", "summary.json")
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (report["workload"], report["agents"]) == (name, 40)
    assert report["state_hash"] == summary["state_hash"]
    assert name in "".join(ET.parse(tmp_path / "out/plot.svg").getroot().itertext())
    with (tmp_path / "out/table.csv").open() as file:
        assert next(csv.DictReader(file))["workload"] == "'" + name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["town"], "town is no workload and no file"),
        (["city", "--agents", "0"], "0 agents is out of range"),
        (["city", "--agents", "9,4000000000"], "4000000000 agents is out of range"),
        (["city", "--density", "9"], "a density of 9 is out of range"),
        (["circle", "--density", "nan"], "a density of nan"),
        (["scattered", "--density", "1"], "--density has no use for scattered"),
        (["flock", "--set", "simulation.seed=2"], "--set has no use for flock"),
        (["flock", "--backend", "cpu,opencl"], "opencl"),
        (["mazes", "--sweep"], "it has no use for mazes"),
        (["circle", "--agents", "1", "--steps", "999"], "too soon to time"),
    ],
)
def test_bad_input_names_its_cause(vrimmel, arguments, message):
    assert message in vrimmel("bench", *arguments, status=2).stderr


def within_two_gigabytes():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))


@pytest.mark.long
def test_a_crowd_that_would_not_fit_is_refused_before_it_is_made(vrimmel, tmp_path):
    (tmp_path / "vast.toml").write_text(
        """format = 1
        geometry.walkable = "POLYGON ((0 0, 9000 0, 9000 9000, 0 9000, 0 0))"
        group = [{ count = 20_000_000 }]"""
    )
    done = vrimmel("run", "vast.toml", "--threads", 1, status=1, preexec_fn=within_two_gigabytes)
    assert "20000000 agents need at least 6." in done.stderr


@pytest.mark.long
@pytest.mark.parametrize(
    ("workload", "agents"),
    [("open-field", 90_000_000), ("circle", 4_000_000), ("flock", 13_000_000)],
)
def test_a_sweep_keeps_the_sizes_that_fit(vrimmel, workload, agents):
    sizes = ["--agents", f"100,{agents}", "--threads", 1, "--backend", "cpu", "--json"]
    done = vrimmel("bench", workload, *sizes, preexec_fn=within_two_gigabytes)
    report = json.loads(done.stdout)
    assert [result["agents"] for result in report["results"]] == [100]
    (reason,) = report["left_out"]
    assert f"at {agents} agents" in reason
    assert reason in done.stderr


def test_a_list_of_sizes_says_that_it_leaves_out_brute_force(vrimmel):
    done = vrimmel("bench", "open-field", "--agents", "9,100001", "--search", "brute-force")
    assert "left out at 100001 agents: brute force" in done.stderr


def test_a_scenario_that_is_timed_nearly_empty_says_so(vrimmel, examples):
    done = vrimmel("bench", examples / "venue.toml")
    assert "present" in done.stdout
    assert "of 700 agents were in the run" in done.stderr
    at_once = ["--warm-up", 0, "--steps", 1]
    assert "nobody is in" in vrimmel("bench", examples / "venue.toml", *at_once, status=2).stderr
