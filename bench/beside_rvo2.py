"""Time the open-field workload on Vrimmel and on RVO2 (pyrvo), one thread each, in one run."""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # Read when pyrvo loads, if it was built with OpenMP.

import pyrvo

WARM_UP_STEPS = 10
TIMED_STEPS = 10
RADIUS = 0.2
SPEED = 1.34


def rvo2_rate(agents: int, density: float) -> float:
    """Agent-steps per second. Only do_step is timed, so Python adds nothing."""
    draw = random.Random(1)
    spacing = 1 / math.sqrt(density)
    jitter = 0.45 * (spacing - 2 * RADIUS)
    side = math.ceil(math.sqrt(agents))
    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(0.1)
    # Range, neighbours, both horizons, radius and top speed, as `orca` has them.
    simulator.set_agent_defaults(3.0, 10, 2.0, 2.0, RADIUS, 2.0)
    for i in range(agents):
        row, column = divmod(i, side)
        x = column * spacing + draw.uniform(-jitter, jitter)
        y = row * spacing + draw.uniform(-jitter, jitter)
        wanted = draw.choice([(SPEED, 0.0), (0.0, SPEED), (-SPEED, 0.0), (0.0, -SPEED)])
        simulator.set_agent_pref_velocity(simulator.add_agent((x, y)), wanted)
    for _ in range(WARM_UP_STEPS):
        simulator.do_step()
    start = time.perf_counter()
    for _ in range(TIMED_STEPS):
        simulator.do_step()
    return agents * TIMED_STEPS / (time.perf_counter() - start)


def vrimmel_rate(program: Path, agents: int, density: float, simd: str) -> float:
    command = [str(program), "bench", "open-field", "--json", "--repeats=1"]
    command += ["--backend=cpu", "--threads=1", f"--simd={simd}"]
    command += [f"--agents={agents}", f"--density={density}"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return float(report["agent_steps_per_s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parents[1] / "build/bin/vrimmel"
    )
    parser.add_argument("--agents", type=int, default=100_000)
    parser.add_argument("--density", type=float, nargs="+", default=[1.0, 3.0])
    parser.add_argument("--simd", nargs="+", default=["auto"])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    print("| Per m2 | SIMD | RVO2, M/s | Vrimmel, M/s | Ratio (least to greatest) |")
    print("|---|---|---|---|---|")
    for density in options.density:
        # The two take turns, so that a machine whose speed drifts treats them alike.
        theirs: list[float] = []
        ours: dict[str, list[float]] = {simd: [] for simd in options.simd}
        for _ in range(options.rounds):
            theirs.append(rvo2_rate(options.agents, density))
            for simd, rates in ours.items():
                rates.append(vrimmel_rate(options.program, options.agents, density, simd))
        for simd, rates in ours.items():
            ratios = [a / b for a, b in zip(rates, theirs, strict=True)]
            print(
                f"| {density:g} | {simd} | {statistics.median(theirs) / 1e6:.2f} "
                f"| {statistics.median(rates) / 1e6:.2f} | {statistics.median(ratios):.1f} "
                f"({min(ratios):.1f} to {max(ratios):.1f}) |"
            )


if __name__ == "__main__":
    main()
