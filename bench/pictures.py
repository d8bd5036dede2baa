"""Time drawing at 1080p, and show that replay and export need no more memory for a longer run."""

import argparse
import json
import math
import os
import subprocess
import tempfile
from pathlib import Path


def plaza(folder: Path, people: int, seconds: float) -> Path:
    """Two crowds, at 1 per m2 in all, cross a plaza of 16 by 9."""
    height = math.sqrt(people * 9 / 16)
    width = people / height
    lines = ["format = 1", f"simulation = {{ time_step = 0.1, time_limit = {seconds} }}"]
    ring = f"0 0, {width:.1f} 0, {width:.1f} {height:.1f}, 0 {height:.1f}, 0 0"
    lines.append(f'geometry.walkable = "POLYGON (({ring}))"')
    for way in (1, -1):
        lines += ["[[group]]", f"count = {people // 2}", f"direction = [{way}, 0]"]
    file = folder / "plaza.toml"
    file.write_text("\n".join(lines))
    return file


def print_frame_times(program: Path, folder: Path, crowds: list[int]) -> None:
    print("| People | Top view, ms | 3D, ms | 3D by density, with heat, ms |\n|---|---|---|---|")
    renderer = ""
    for people in crowds:
        cells = []
        for style in ("--view=top", "--view=3d", "--colour=density --layers=heat"):
            command = [
                f"{program}",
                "render",
                f"{plaza(folder, people, 0.4)}",
                f"-o{folder}/%d.png",
            ]
            done = subprocess.run(
                [*command, "--json", *style.split()], check=True, stdout=subprocess.PIPE
            )
            report = json.loads(done.stdout)
            assert report["people"] == people
            renderer = report["renderer"]
            cells.append(f"{report['ms_per_frame']:.0f}")
        print(f"| {people:,} | {' | '.join(cells)} |", flush=True)
    print(f"\nDrawn by {renderer}.\n")


def peak_megabytes(command: list[str | Path]) -> float:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return usage.ru_maxrss / 1000


def print_memory(program: Path, folder: Path) -> None:
    lengths = (20, 160)
    peaks: dict[str, list[float]] = {}
    for seconds in lengths:
        for suffix in (".h5", ".sqlite", ".txt"):
            run = folder / f"run{suffix}"
            peak_megabytes([program, "run", plaza(folder, 5000, seconds), "-o", run])
            jobs: dict[str, list[str | Path]] = {
                "render": ["render", run, "-o", folder / "%d.png", "--rate=1", "--size=320x180"],
                "export to USD": ["export", run, "-o", folder / "out.usda", "--rate=2"],
                "export to HDF5": ["export", run, "-o", folder / "out.h5"],
            }
            for name, job in jobs.items():
                peaks.setdefault(f"{name} from {suffix}", []).append(
                    peak_megabytes([program, *job])
                )
    print(f"| 5,000 people | Peak MB for {lengths[0]} s | For {lengths[1]} s |\n|---|---|---|")
    for name, (short, long) in sorted(peaks.items()):
        print(f"| {name} | {short:.0f} | {long:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).parents[1] / "build/bin/vrimmel"
    parser.add_argument("--program", type=Path, default=default)
    parser.add_argument("--people", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", choices=["time", "memory"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "memory":
            print_frame_times(options.program, Path(folder), options.people)
        if options.only != "time":
            print_memory(options.program, Path(folder))


if __name__ == "__main__":
    main()
