"""The work of the hot kernels, by warpsim's exact counts. docs/gpu.md says what a slot is.

The budgets are about 3% over what nvcc 13.0 makes of the kernels. Lower one when a kernel improves.
"""

import json
import re

import pytest

AGENTS = 20_000
# Slots per agent-step. A kernel that is not named may take OTHER_KERNEL.
BUDGETS = {
    "open-field --density=1": {
        "step": 222,
        "FindNeighbours": 128,
        "ChooseVelocity": 76,
        "ChooseLeastViolation": 6.5,
    },
    "open-field --density=3": {
        "step": 277,
        "FindNeighbours": 148,
        "ChooseVelocity": 84,
        "ChooseLeastViolation": 33,
    },
    "city": {
        "step": 377,
        "FindNeighbours": 147,
        "ChooseVelocity": 126,
        "ChooseAim": 33.5,
        "FollowRoute": 25.8,
        "DropHiddenNeighbours": 14.8,
        "SenseWalls": 9.4,
        "Move": 11.3,
        "CorrectOverlaps": 6.9,
    },
    "flock": {
        "step": 229,
        "SumFlocks": 173,
        "MeasureOverlaps": 23.5,
        "SteerFlocks": 11.8,
        "ChooseVelocity": 6.5,
        "GatherPoses": 3.4,
    },
}
OTHER_KERNEL = 3


def pass_of(kernel):
    """Passes that share a kernel count under the last of them."""
    name = re.sub(r"<(Orca|NoAvoidance|pedestrian::Model|MapRoutes)>", "", kernel["name"].replace("vrimmel::", ""))
    return re.findall(r"\w+", name)[-1]


@pytest.mark.parametrize("workload", BUDGETS)
def test_each_kernel_keeps_to_its_budget(warpsim, program, workload):
    options = [f"--agents={AGENTS}", "--backend=cuda", "--repeats=1", "--json"]
    done = warpsim.run(program, "bench", *workload.split(), *options)
    assert json.loads(done.stdout)["backend"] == "cuda"
    (report,) = warpsim.reports()
    steps = next(
        kernel["launches"] for kernel in report["kernels"] if pass_of(kernel) == "ResetScan"
    )
    slots = {pass_of(kernel): kernel["slots"] / steps / AGENTS for kernel in report["kernels"]}
    slots["step"] = sum(kernel["slots"] for kernel in report["kernels"]) / steps / AGENTS
    budgets = BUDGETS[workload]
    assert budgets.keys() <= slots.keys()
    over = {name: used for name, used in slots.items() if used > budgets.get(name, OTHER_KERNEL)}
    assert over == {}
