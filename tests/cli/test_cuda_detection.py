"""What CMake makes of an nvcc that is too old, or that rejects the host compiler."""

import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = f"""cmake_minimum_required(VERSION 3.25)
project(trial NONE)
include({Path(__file__).parents[2]}/cmake/cuda.cmake)
message(WARNING "has_cuda is ${{has_cuda}}")
"""


def script(file, text):
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)
    return file


def configure(folder, *options, status=0):
    (folder / "CMakeLists.txt").write_text(PROJECT)
    command = ["cmake", "-S", folder, "-B", folder / "build", "--log-level=WARNING", *options]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return " ".join(done.stderr.split())


def test_an_old_nvcc_gives_a_build_for_the_cpu_and_says_why(tmp_path):
    nvcc = script(tmp_path / "nvcc", "echo 'Cuda compilation tools, release 11.8, V11.8.89'")
    said = configure(tmp_path, f"-DVRIMMEL_NVCC={nvcc}")
    assert "CPU only, because nvcc is version 11.8, and 12.0 or newer is needed" in said
    assert "has_cuda is OFF" in said


def test_a_host_compiler_that_nvcc_rejects_is_an_error_only_if_cuda_was_asked_for(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("there is no CUDA toolkit")
    too_new = script(tmp_path / "g++", 'exec g++ -U__GNUC__ -D__GNUC__=99 "$@"')
    said = configure(tmp_path, f"-DCMAKE_CUDA_HOST_COMPILER={too_new}")
    assert "CPU only, because nvcc does not work with the host compiler: unsupported GNU" in said
    assert "has_cuda is OFF" in said
    assert "cannot be built, because" in configure(tmp_path, "-DVRIMMEL_CUDA=ON", status=1)
