#!/usr/bin/env python3
"""Checks that each folder includes only the folders after it in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOTS = ("viewer", "python", "src", "host", "kernels", "include")
SOURCES = (".cpp", ".hpp", ".cu", ".cuh")
PUBLIC_ONLY = {"python/bindings": "include/vrimmel"}


def folder_order(page: str) -> list[str]:
    """The folders in the first column of the page's table, from the top."""
    section = page.split("\n## Folders\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return [name for cell in cells for name in re.findall(r"`(\w+/\w+)/`", cell)]


def faults(checkout: Path) -> Iterator[str]:
    order = folder_order((checkout / "docs/architecture.md").read_text())
    files = sorted(
        file.relative_to(checkout)
        for root in ROOTS
        for file in (checkout / root).rglob("*")
        if file.suffix in SOURCES
    )
    folders = {file: "/".join(file.parts[:2]) for file in files}
    by_include = {"/".join(file.parts[1:]): folder for file, folder in folders.items()}
    for file, own in folders.items():
        if own not in order:
            yield f"{file}: the architecture page does not list {own}/"
            continue
        allowed = [own, PUBLIC_ONLY[own]] if own in PUBLIC_ONLY else order[order.index(own) :]
        for name in re.findall(r'#include [<"](.*)[>"]', (checkout / file).read_text()):
            if by_include.get(name, own) not in allowed:
                yield f"{file}: {own}/ may not include {name}"


def main() -> int:
    found = list(faults(Path(__file__).parents[1]))
    print("\n".join(found) or "Folders depend on each other one way only.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
