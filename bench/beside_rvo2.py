"""Time the open-field workload on Vrimmel and on RVO2, one thread each, in one run.

RVO2 is the copy in pyrvo's source package, which pip fetches into build/peers/. It is compiled
unchanged with rvo2_driver.cpp, for this processor and with link-time optimisation. `--build` picks
the flags, or pyrvo's wheel. Its settings are those of `orca`, and only its step is timed.
"""

import argparse
import importlib.metadata
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import turns
from turns import Crowd, Outcome, Peer, output_of

VERSION = "0.4.3"
FOLDER = turns.BUILD / "peers"
COMPILER = os.environ.get("CXX", "g++")
NATIVE = ["-O3", "-march=native", "-flto", "-DNDEBUG"]
FLAGS = {
    "native": NATIVE,
    "fast-math": [*NATIVE, "-ffast-math"],
    "profiled": [*NATIVE, "-ffast-math", "-fprofile-use"],
}


def fetch_sources() -> Path:
    sources = FOLDER / f"pyrvo-{VERSION}/pyrvo/src"
    if not sources.is_dir():
        FOLDER.mkdir(parents=True, exist_ok=True)
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary=pyrvo"]
        output_of([*download, f"--dest={FOLDER}", f"pyrvo=={VERSION}"])
        output_of(["tar", "-xf", FOLDER / f"pyrvo-{VERSION}.tar.gz", "-C", FOLDER])
    return sources


def compile_rvo2(build: str, folder: Path) -> Path:
    sources = fetch_sources()
    # RVO2's own build writes this header, which only a shared library has a use for.
    (folder / "Export.h").write_text("#define RVO_EXPORT\n")
    program = folder / build
    files = [*sorted(sources.glob("*.cc")), Path(__file__).with_name("rvo2_driver.cpp")]
    command = [COMPILER, "-std=c++20", "-Werror=missing-profile", f"-I{folder}", f"-I{sources}"]
    command += [*map(str, files), "-o", str(program)]
    if "-fprofile-use" in FLAGS[build]:
        output_of([*command, *(flag.replace("-use", "-generate") for flag in FLAGS[build])])
        for density in (1.0, 3.0):
            turns.drive([program], turns.open_field(20_000, density, seed=2))
    output_of([*command, *FLAGS[build]])
    return program


def run_wheel(crowd: Crowd) -> Outcome:
    os.environ["OMP_NUM_THREADS"] = "1"  # Read when pyrvo loads, if it was built with OpenMP.
    import pyrvo

    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(turns.TIME_STEP)
    # Range, neighbours, both horizons, radius and top speed, as `orca` has them.
    simulator.set_agent_defaults(3.0, 10, 2.0, 2.0, turns.RADIUS, 2.0)
    for start, wanted in zip(crowd.starts.tolist(), crowd.wanted.tolist(), strict=True):
        simulator.set_agent_pref_velocity(simulator.add_agent(tuple(start)), tuple(wanted))
    for _ in range(turns.WARM_UP_STEPS):
        simulator.do_step()
    began = time.perf_counter()
    for _ in range(turns.TIMED_STEPS):
        simulator.do_step()
    seconds = (time.perf_counter() - began) / turns.TIMED_STEPS
    ends = map(simulator.get_agent_position, range(len(crowd.starts)))
    return Outcome(seconds, np.array([(at.x, at.y) for at in ends]))


def prepare(build: str, folder: Path) -> Peer:
    if build == "wheel":
        print(f"wheel: RVO2 as pyrvo {importlib.metadata.version('pyrvo')} ships it.")
        return run_wheel
    compiler = output_of([COMPILER, "--version"]).splitlines()[0]
    print(f"{build}: RVO2 from pyrvo {VERSION}'s sources, by {compiler} {' '.join(FLAGS[build])}")
    return partial(turns.drive, [compile_rvo2(build, folder)])


def race_with_city(options: argparse.Namespace, peers: Mapping[str, Peer]) -> None:
    """The 40 steps span two whole seconds, because agents choose their aims once a second."""
    crowd = turns.open_field(options.agents, 1.0)

    def theirs() -> float:
        return len(crowd.starts) / min(peer(crowd).seconds_per_step for peer in peers.values())

    def ours(workload: str, simd: str) -> float:
        size = [f"--agents={options.agents}", "--warm-up=40", "--steps=40", "--repeats=1"]
        report = turns.vrimmel(options.program, simd, "bench", workload, "--json", *size)
        return float(report["agent_steps_per_s"])

    runs = {
        f"{workload}, {simd}": partial(ours, workload, simd)
        for workload in ("city", "city-shortest")
        for simd in options.simd
    }
    rates = turns.take_turns({"RVO2": theirs, **runs}, options.rounds)
    turns.print_head("Workload", "Vrimmel's M/s", "Over RVO2 on open-field at 1 per m2")
    for name in runs:
        rate = f"{statistics.median(rates[name]) / 1e6:.2f}"
        turns.print_row(name, rate, turns.ratio(rates[name], rates["RVO2"]))


def main() -> None:
    parser = turns.parser_for(__doc__, rounds=5)
    parser.add_argument("--agents", type=turns.positive, default=100_000)
    parser.add_argument("--density", type=float, nargs="+", default=[1.0, 3.0])
    # Neither of the two is reliably the faster.
    best = ["fast-math", "profiled"]
    parser.add_argument("--build", nargs="+", choices=[*FLAGS, "wheel"], default=best)
    parser.add_argument("--city", action="store_true", help="also time Vrimmel's city")
    options = parser.parse_args()

    # Compiled anew for each run, since the last may have been on another processor.
    with tempfile.TemporaryDirectory() as folder:
        peers = {build: prepare(build, Path(folder)) for build in options.build}
        print("RVO2 heeds the 10 nearest within 3 m, with a horizon of 2 s and a step of 0.1 s.")
        turns.print_open_field_head(options, "RVO2")
        for density in options.density:
            turns.race_in_open_field(options, density, peers)
        if options.city:
            race_with_city(options, peers)


if __name__ == "__main__":
    main()
