import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def program():
    return Path(os.environ.get("VRIMMEL_PROGRAM", ROOT / "build/bin/vrimmel")).resolve()


@pytest.fixture
def vrimmel(program, tmp_path):
    """Runs the program in an empty folder, and checks its exit status."""

    def run(*arguments, status=0, **options):
        done = subprocess.run(
            [program, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def examples():
    return ROOT / "data"


@pytest.fixture
def doorway(examples):
    return examples / "doorway.toml"


@pytest.fixture(scope="session")
def reference_data():
    folder = Path(os.environ.get("VRIMMEL_REFERENCE_DATA", ROOT.parent / "shared/data")).resolve()
    if not folder.is_dir():
        absent = pytest.fail if os.environ.get("CI") else pytest.skip
        absent(f"there is no reference data in {folder}. Set VRIMMEL_REFERENCE_DATA")
    return folder
