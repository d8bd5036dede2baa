"""Runs seeded random buildings through Vrimmel, and prints each fault and a tally.

The exit status is 0 only if all scenes are fine.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from buildings import make_scene, toml_of
from checks import faults_of


def try_seed(program, model, seed):
    with tempfile.TemporaryDirectory() as folder:
        return faults_of(program, make_scene(seed, model), Path(folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program")
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the faulty scenes")
    parser.add_argument("--model", default="pedestrian")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    tally, fine = Counter(), 0
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(partial(try_seed, options.program, options.model), seeds)
        for seed, faults in zip(seeds, results, strict=True):
            tally.update(faults.keys())
            fine += not faults
            lines = [f"{kind}: {detail}".replace("\n", " ") for kind, detail in faults.items()]
            for line in lines:
                print(f"seed {seed}: {line}", flush=True)
            if faults and options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                text = "".join(f"# {line}\n" for line in lines) + toml_of(
                    make_scene(seed, options.model)
                )
                (options.keep / f"seed-{seed}.toml").write_text(text)
    kinds = "".join(f"; {kind} {count}" for kind, count in tally.most_common())
    print(f"{fine} of {options.count} scenes fine{kinds}")
    return 0 if fine == options.count else 1


if __name__ == "__main__":
    sys.exit(main())
