"""Figures beside their targets, as Markdown tables."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .lab import ALL, MODEL, Setting


class Target(NamedTuple):
    text: str
    low: float = -math.inf
    high: float = math.inf


def within_share(value: float, share: float) -> Target:
    return Target(f"{value:.2f} ± {share:.0%}", value * (1 - share), value * (1 + share))


def within(value: float, margin: float) -> Target:
    return Target(f"{value:.2f} ± {margin:g}", value - margin, value + margin)


def between(low: float, high: float) -> Target:
    return Target(f"{low:.3g} to {high:.3g}", low, high)


def at_most(high: float) -> Target:
    return Target(f"≤ {high:.3g}", high=high)


def at_least(low: float) -> Target:
    return Target(f"≥ {low:.3g}", low=low)


NONE = Target("0", 0, 0)
POSITIVE = Target("> 0", low=1e-9)
REPORTED = Target("")


@dataclass(frozen=True)
class Figure:
    name: str
    target: Target
    values: Mapping[Setting, float]
    digits: int

    def misses(self, setting: Setting) -> bool:
        return setting in self.values and not (
            self.target.low <= self.values[setting] <= self.target.high
        )

    @property
    def missed(self) -> bool:
        return any(self.misses(setting) for setting in MODEL)

    def cell(self, setting: Setting) -> str:
        text = f"{self.values[setting]:.{self.digits}f}" if setting in self.values else ""
        return f"**{text}** ✗" if self.misses(setting) else text


def table(figures: list[Figure]) -> str:
    columns = [setting for setting in ALL if any(setting in each.values for each in figures)]
    names = [f"Step {each.step} s" if each in MODEL else "Plain ORCA" for each in columns]
    rows = [["Figure", "Target", *names], ["---"] * (2 + len(columns))]
    rows += [[each.name, each.target.text, *map(each.cell, columns)] for each in figures]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


@dataclass
class Report:
    """Plots go into `folder`."""

    folder: Path
    sections: dict[str, list[Figure]] = field(default_factory=dict)

    def add(
        self,
        section: str,
        name: str,
        target: Target,
        values: Mapping[Setting, float],
        digits: int = 2,
    ) -> None:
        self.sections.setdefault(section, []).append(Figure(name, target, values, digits))

    def missed(self) -> list[Figure]:
        return [each for figures in self.sections.values() for each in figures if each.missed]

    def verdict(self) -> str:
        total = sum(each.target != REPORTED for row in self.sections.values() for each in row)
        missed = self.missed()
        text = f"The model meets {total - len(missed)} of {total} targets at both time steps."
        return f"{text} It misses:\n\n{table(missed)}" if missed else text

    def markdown(self) -> str:
        parts = [f"## {name}\n\n{table(figures)}" for name, figures in self.sections.items()]
        return "\n\n".join([*parts, self.verdict()]) + "\n"

    def fill_in(self, page: str, whole: bool) -> str:
        """Replaces what stands between `<!-- NAME -->` and `<!-- end -->`."""
        blocks = {name: table(figures) for name, figures in self.sections.items()}
        if whole:
            blocks["verdict"] = self.verdict()

        def block(found: re.Match[str]) -> str:
            return (
                f"<!-- {found[1]} -->\n{blocks[found[1]]}\n<!-- end -->"
                if found[1] in blocks
                else found[0]
            )

        return re.sub(r"<!-- ([\w -]+) -->\n.*?<!-- end -->", block, page, flags=re.DOTALL)
