"""The `vrimmel` command, which is also `python -m vrimmel`."""

import os
import sys
from typing import NoReturn

from vrimmel._installation import PROGRAM


def main() -> NoReturn:
    os.environ.setdefault("VRIMMEL_PYTHON", sys.executable)
    os.execv(PROGRAM, ["vrimmel", *sys.argv[1:]])


if __name__ == "__main__":
    main()
