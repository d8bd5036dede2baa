#!/usr/bin/env python3
"""Hold the GPU's kernels to no spills, little stack and few registers, by the report of ptxas."""

import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ENTRY = re.compile(
    r"Function properties for (?P<name>\w+)\s+(?P<stack>\d+) bytes stack frame, "
    r"(?P<stores>\d+) bytes spill stores, (?P<loads>\d+) bytes spill loads\s.*?"
    r"Used (?P<registers>\d+) registers",
    re.DOTALL,
)
# Only half-planes and cones may lie on the stack, since a loop picks among them. The first that
# matches a kernel's name counts.
STACK_BYTES = {
    "VelocityObstacles": 800,
    "ChooseLeastViolation": 528,
    "ChooseVelocity": 432,
    "OrcaKernel": 432,
    "KeepApart": 432,
    "FillProbe": 224,
}
# With 96 registers, 20 warps fit a multiprocessor. Steer holds every behaviour. ChooseAim runs
# once a second, and only scenes with a portal graph have AimOnGraph.
REGISTERS = {"5SteerE": 128, "ChooseAim": 168, "AimOnGraph": 112}
USUAL_REGISTERS = 96
# A batch's kernels load their World from memory, and so keep its pointers in registers.
MORE_IN_BATCH = 40
ARCHITECTURES = (75, 80, 86, 89, 90)


@dataclass(frozen=True)
class Kernel:
    name: str
    stack: int
    spilled: int
    registers: int

    def limit(self, limits: dict[str, int], usual: int) -> int:
        return next((most for part, most in limits.items() if part in self.name), usual)

    def faults(self) -> list[str]:
        more = MORE_IN_BATCH if "run_kernel_in_batch" in self.name else 0
        uses = [
            (self.spilled, 0, "bytes of spills"),
            (self.stack, self.limit(STACK_BYTES, 0), "bytes of stack"),
            (self.registers, self.limit(REGISTERS, USUAL_REGISTERS) + more, "registers"),
        ]
        return [
            f"{self.name} has {used} {what}, and may have {most}"
            for used, most, what in uses
            if used > most
        ]


def faults_in(report: str) -> list[str]:
    kernels = [
        Kernel(
            entry["name"],
            int(entry["stack"]),
            int(entry["stores"]) + int(entry["loads"]),
            int(entry["registers"]),
        )
        for entry in ENTRY.finditer(report)
        if "run_kernel" in entry["name"]
    ]
    if not any("ChooseVelocity" in kernel.name for kernel in kernels):
        return ["the report does not name the solver"]
    return [fault for kernel in kernels for fault in kernel.faults()]


def target_of(ptx: Path) -> int:
    (number,) = re.findall(r"^\.target sm_(\d+)", ptx.read_text(), re.MULTILINE)
    return int(number)


def faults_of(architecture: int, ptx: Path) -> list[str]:
    ptxas = shutil.which("ptxas") or "/usr/local/cuda/bin/ptxas"
    command = [ptxas, "-v", f"-arch=sm_{architecture}", "--fmad=false", str(ptx), "-o", "/dev/null"]
    report = subprocess.run(command, check=True, stderr=subprocess.PIPE, text=True).stderr
    return [f"sm_{architecture}: {fault}" for fault in faults_in(report)]


def main() -> int:
    build = Path(sys.argv[1] if len(sys.argv) > 1 else "build")
    files = {target_of(file): file for file in build.glob("kernels/cuda/*.ptx")}
    if not files:
        print(f"{build} holds no PTX: build it with CUDA first")
        return 1
    # A card that the build has no code for gets what the driver makes of the newest older PTX.
    checked = sorted({*files, *(number for number in ARCHITECTURES if number >= min(files))})
    sources = [files[max(target for target in files if target <= number)] for number in checked]
    with ThreadPoolExecutor() as pool:
        faults = [fault for found in pool.map(faults_of, checked, sources) for fault in found]
    print("\n".join(faults) or f"The kernels keep their limits on {len(checked)} architectures.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
