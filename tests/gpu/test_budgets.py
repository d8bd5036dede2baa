"""The work of the hot kernels, by warpsim's exact counts. docs/gpu.md says what a slot is.

The budgets are about 3% over what nvcc 13.0 makes of the kernels. Lower one when a kernel improves.
"""

import json
import re
from collections import Counter

import pytest

AGENTS = 20_000
# Slots per agent-step. A kernel that is not named may take OTHER_KERNEL.
BUDGETS = {
    "open-field --density=1": {
        "step": 166,
        "OrcaKernel": 152,
        "ChooseLeastViolation": 6.5,
        "CountCells": 3.1,
    },
    "open-field --density=3": {"step": 216, "OrcaKernel": 176, "ChooseLeastViolation": 33},
    "city": {
        "step": 320,
        "FindNeighbours": 96,
        "ChooseVelocity": 131,
        "ChooseAim": 33.5,
        "FollowRoute": 27,
        "DropHiddenNeighbours": 14.2,
        "Move": 10.4,
        "CorrectOverlaps": 7.3,
    },
    "flock": {
        "step": 229,
        "SumFlocks": 173,
        "MeasureOverlaps": 23.5,
        "SteerFlocks": 11.8,
        "ChooseVelocity": 6.5,
        "GatherPoses": 3.6,
    },
}
OTHER_KERNEL = 3
DISTINCT_SECTORS = {
    "open-field --density=1": 11,
    "open-field --density=3": 13.1,
    "city": 26.8,
    "flock": 27.7,
}
PARTS_OF_ORCA_KERNEL = {"FindNeighbours", "DropHiddenNeighbours", "FollowRoute", "ChooseVelocity"}
# They also run ahead of a step, and so once more than there are steps.
MAY_RUN_AHEAD = {"CountCells", "ScanCells", "SortSubcells", "ResetScan", "FindNeighbours"}


def pass_of(kernel):
    """Passes that share a kernel count under the last of them."""
    name = re.sub(
        r"<(Orca|NoAvoidance|pedestrian::Model|MapRoutes)>|, ?World>",
        "",
        kernel["name"].replace("vrimmel::", ""),
    )
    last = re.findall(r"\w+", name)[-1]
    return {"SenseWalls": "FindNeighbours", "true": "ScanCells", "false": "ScanCells"}.get(
        last, last
    )


def work_per_step(warpsim, program, *arguments):
    """Slots per agent by kernel and for the step, and its distinct sectors and launches."""
    done = warpsim.run(program, "bench", *arguments, "--backend=cuda", "--repeats=1", "--json")
    result = json.loads(done.stdout)
    assert (result["backend"], result["agents"]) == ("cuda", AGENTS)
    (report,) = warpsim.reports()
    launches = Counter()
    for kernel in report["kernels"]:
        launches[pass_of(kernel)] += kernel["launches"]
    steps = launches["ChooseVelocity"] + launches["OrcaKernel"]
    # The benchmark also times the passes one by one, and those steps have no fused kernel.
    left_out = PARTS_OF_ORCA_KERNEL if launches["OrcaKernel"] > 0 else set()
    runs = dict.fromkeys(MAY_RUN_AHEAD, launches["ResetScan"]) | {
        "OrcaKernel": launches["OrcaKernel"]
    }
    slots, sectors = Counter(), 0
    for kernel in report["kernels"]:
        name = pass_of(kernel)
        if name in left_out:
            continue
        items = AGENTS * runs.get(name, steps)
        slots.update(dict.fromkeys((name, "step"), kernel["slots"] / items))
        if name != "FillFrame":
            sectors += (kernel["sectors_read"] + kernel["sectors_written"]) / items
    return slots, sectors, launches.total() / steps


def test_a_batch_costs_what_one_world_of_its_size_does(warpsim, program):
    batch = ["--worlds=20", f"--agents={AGENTS // 20}"]
    slots, _, launches = work_per_step(warpsim, program, "open-field", *batch)
    assert slots["step"] <= 1.1 * BUDGETS["open-field --density=1"]["step"]
    assert launches < 6.5


@pytest.mark.parametrize("workload", BUDGETS)
def test_each_kernel_keeps_to_its_budget(warpsim, program, workload):
    slots, sectors, _ = work_per_step(warpsim, program, *workload.split(), f"--agents={AGENTS}")
    budgets = BUDGETS[workload]
    assert sectors <= DISTINCT_SECTORS[workload]
    assert budgets.keys() <= slots.keys()
    over = {name: used for name, used in slots.items() if used > budgets.get(name, OTHER_KERNEL)}
    assert over == {}
