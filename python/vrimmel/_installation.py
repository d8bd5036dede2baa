"""Locates the executable and the example data that are installed with the package."""

from pathlib import Path

from vrimmel._core import InputError

PROGRAM = Path(__file__).parent / "libexec/vrimmel/vrimmel"
_DATA = Path(__file__).parent / "share/vrimmel/data"


def example(name: str) -> Path:
    """Returns the path of a bundled example scenario or plan, such as "concert-hall.toml"."""
    if (_DATA / name).is_file():
        return _DATA / name
    known = ", ".join(sorted(file.name for file in _DATA.glob("*.toml")))
    raise InputError(f'no example is named "{name}". Among them are {known}')
