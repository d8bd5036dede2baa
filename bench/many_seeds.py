"""Time a study of 100 seeds of RiMEA 9, with four doors and with two of them locked.

.venv/bin/python bench/many_seeds.py
"""

import subprocess
import tempfile
import time
from pathlib import Path

from validation.scenes import large_room

PROGRAM = Path(__file__).parents[1] / "build/bin/vrimmel"


def main() -> None:
    for doors in (4, 2):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "rimea-9.toml")
            file.write_text(large_room(doors).toml)
            began = time.perf_counter()
            command = [str(PROGRAM), "study", str(file), "--seeds=100", f"--output={folder}/study"]
            subprocess.run(command, check=True, capture_output=True)
            print(f"{doors} doors: {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()
