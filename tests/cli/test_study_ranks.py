"""Studies that are started by mpirun or by a cluster's launcher."""

import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest
from studies import ENDLESS, PLAN, STUDY, assert_resumes, launch, outputs, running, write_room


@pytest.fixture(autouse=True)
def room(tmp_path):
    write_room(tmp_path)


def test_two_ranks_change_no_byte_and_need_no_shared_folder(vrimmel, program, mpirun, tmp_path):
    vrimmel(*STUDY, "-o", "alone")
    (tmp_path / "far").mkdir()
    for name in ("room.toml", "room.wkt"):
        shutil.copy(tmp_path / name, tmp_path / "far")
    rank = ["-n", 1, program, *STUDY, "--threads", 1, "-o", "out"]
    done = launch(tmp_path, *mpirun, *rank, ":", "--wdir", tmp_path / "far", *rank)
    assert "2 at a time on 2 threads of 2 ranks" in done.stderr
    assert done.stdout.count("Report:") == 1
    assert outputs(tmp_path / "out") == outputs(tmp_path / "alone")
    assert not (tmp_path / "far/out").exists()


@pytest.mark.parametrize(
    ("plan", "message"),
    [(PLAN.replace("9 6", "9 7"), "rank 1 has other inputs"), (None, "on rank 1: .*room.wkt")],
)
def test_ranks_with_other_inputs_are_refused(program, mpirun, tmp_path, plan, message):
    (tmp_path / "far").mkdir()
    shutil.copy(tmp_path / "room.toml", tmp_path / "far")
    if plan:
        (tmp_path / "far/room.wkt").write_text(plan)
    rank = ["-n", 1, program, *STUDY, "-o", "out"]
    done = launch(tmp_path, *mpirun, *rank, ":", "--wdir", tmp_path / "far", *rank, status=2)
    assert re.search(message, done.stderr)
    assert not (tmp_path / "out").exists()


def test_without_its_module_the_program_runs_alone_and_refuses_ranks(program, tmp_path):
    copy = shutil.copy(program, tmp_path)
    assert "libmpi" not in launch(tmp_path, "ldd", copy).stdout
    done = launch(tmp_path, "env", "OMPI_COMM_WORLD_SIZE=2", copy, *STUDY, "-o", "out", status=2)
    assert "built without MPI" in done.stderr
    launch(tmp_path, "env", "OMPI_COMM_WORLD_SIZE=1", copy, *STUDY, "-o", "out")


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (["SLURM_STEP_NUM_TASKS=4"], "srun started 4 tasks that cannot reach each other"),
        (["SLURM_STEP_NUM_TASKS=4", "PMIX_RANK=0"], "one of 4 ranks"),
        (["SLURM_STEP_NUM_TASKS=4", "PMI_SIZE=4", "PMI_RANK=0"], "one of 4 ranks"),
        (["SLURM_STEP_NUM_TASKS=4", "OMPI_COMM_WORLD_SIZE=2"], "one of 2 ranks"),
        (["SLURM_PTY_PORT=1", "PMI_SIZE=3", "MPI_LOCALNRANKS=3"], "one of 3 ranks"),
        (["MV2_COMM_WORLD_SIZE=2"], "one of 2 ranks"),
        # A batch script, one task, an interactive shell, and mpirun -n 1 in a job of four nodes.
        (["SLURM_NTASKS=4", "SLURM_PROCID=0"], None),
        (["SLURM_STEP_NUM_TASKS=1"], None),
        (["SLURM_STEP_NUM_TASKS=4", "PMI_SIZE=4", "SLURM_PTY_PORT=1"], None),
        (["SLURM_STEP_NUM_TASKS=4", "OMPI_COMM_WORLD_SIZE=1"], None),
    ],
)
def test_each_launcher_is_noticed(program, tmp_path, variables, message):
    without_mpi = shutil.copy(program, tmp_path)
    study = [without_mpi, "study", "room.toml", "--seeds", 1, "-o", "out"]
    done = launch(tmp_path, "env", *variables, *study, status=2 if message else 0)
    assert (message or "Running 1,") in done.stderr
    assert (tmp_path / "out").exists() == (message is None)


def test_a_study_that_loses_a_rank_repeats_no_finished_run(vrimmel, program, mpirun, tmp_path):
    noting_pid = ["sh", "-c", 'echo $$ > "pid-$OMPI_COMM_WORLD_RANK"; exec "$@"', "sh"]
    command = [*mpirun, "-n", 2, *noting_pid, program, *ENDLESS, "-o", "out"]
    with running(tmp_path, command, until_stored=4) as study:
        os.kill(int((tmp_path / "pid-1").read_text()), signal.SIGKILL)
        assert study.wait() != 0
    status = Path("/proc", (tmp_path / "pid-0").read_text().strip(), "fd/0")
    while status.exists():  # mpirun does not wait for the ranks that it ends.
        time.sleep(0.005)
    assert_resumes(vrimmel, tmp_path)
