"""Runs the validation, and writes its tables and plots. Status 1 means that a target was missed."""

import argparse
import os
import sys
import time
from pathlib import Path

from .lab import Lab
from .parts import PARTS
from .report import Report

ROOT = Path(__file__).parents[2]


def parse_arguments() -> argparse.Namespace:
    data = os.environ.get("VRIMMEL_REFERENCE_DATA", ROOT.parent / "shared/data")
    parser = argparse.ArgumentParser(prog="scripts/validate", description=__doc__)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=PARTS,
        default=list(PARTS),
        metavar="PART",
        help=", ".join(PARTS),
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/vrimmel")
    parser.add_argument("--data", type=Path, default=Path(data), help="the reference data")
    parser.add_argument("--out", type=Path, default=ROOT / "build/validation", metavar="FOLDER")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="fewer scenes and seeds")
    mode.add_argument("--docs", action="store_true", help="update docs/validation.md and its plots")
    options = parser.parse_args()
    if not (options.data / "experiments").is_dir():
        parser.error(f"there is no reference data in {options.data}. See docs/development.md")
    return options


def main() -> int:
    options = parse_arguments()
    lab = Lab(options.program.resolve(), options.data.resolve(), options.quick)
    report = Report(ROOT / "docs/images/validation" if options.docs else options.out)
    report.folder.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        start = time.monotonic()
        PARTS[name](lab, report)
        print(f"{name}: {time.monotonic() - start:.0f} s", file=sys.stderr)

    if options.docs:
        page = ROOT / "docs/validation.md"
        page.write_text(report.fill_in(page.read_text(), whole=set(options.only) == set(PARTS)))
    else:
        (report.folder / "tables.md").write_text(report.markdown())
    print(report.markdown(), end="")
    print(f"The plots are in {report.folder}", file=sys.stderr)
    return 1 if report.missed() else 0


sys.exit(main())
