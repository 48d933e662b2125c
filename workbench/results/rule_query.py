"""Narrowing a list of rules down to those that a person wants to read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow.compute as pc

from workbench.core.arrays import Mask, Rows
from workbench.core.progress import Progress, silent
from workbench.core.words import percent, precise
from workbench.data.columns import Column, computed_column
from workbench.data.sheet import Sheet
from workbench.evaluation.rule_measures import MEASURES
from workbench.results.rule_groups import LEFT, RIGHT, WHOLE, family_heads
from workbench.results.rules import Rules

_SLACK = 1e-12  # so that a rule that sits on a limit is kept


@dataclass(frozen=True, eq=False)
class Answer:
    rules: Rules
    kept: Mask
    rows: Rows
    family_sizes: Column | None = None

    def narrowing(self, sheet: Sheet) -> Sheet:
        """The sheet of all the rules, cut down to these."""
        folded = [self.family_sizes] if self.family_sizes else []
        return Sheet([*sheet.columns[:2], *folded, *sheet.columns[2:]], self.rows, sheet.source)


@dataclass(frozen=True)
class RuleQuery:
    left: str = ""  # parts of items' names, with commas between
    right: str = ""
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    hide_redundant: bool = False
    fold: bool = False
    family: int | None = None  # the rule whose family alone is wanted

    def answer(self, rules: Rules, progress: Progress = silent) -> Answer:
        kept = ~rules.redundant(progress) if self.hide_redundant else np.ones(len(rules), bool)
        for side, text in ((LEFT, self.left), (RIGHT, self.right)):
            for term in filter(None, map(str.strip, text.split(","))):
                items = np.asarray(pc.match_substring(rules.sets.names, term, ignore_case=True))
                kept &= rules.sets.holding_any(items)[rules.nodes[:, side]]
        for name, (low, high) in self.ranges.items():
            values = rules.measure(name, progress)
            kept &= (values >= low - _SLACK * abs(low)) & (values <= high + _SLACK * abs(high))
        rows = np.flatnonzero(kept)
        if not self.fold and self.family is None:
            return Answer(rules, kept, rows)
        heads = np.full(len(rules), -1)
        heads[rows] = rows[family_heads(rules.sets, rules.nodes[rows, WHOLE], progress)]
        kept = heads == (np.arange(len(rules)) if self.family is None else self.family)
        sizes = computed_column(
            "Family", np.bincount(heads[rows], minlength=len(rules)), heading="family"
        )
        return Answer(rules, kept, np.flatnonzero(kept), sizes if self.family is None else None)

    def told(self) -> str:
        """The limits that the boxes of a form can't show all at once."""
        parts = [] if self.family is None else ["one family"]
        for name, limits in self.ranges.items():
            write = partial(percent, decimals=2) if MEASURES[name].is_share else precise
            ends = (
                f"{word} {write(end)}"
                for word, end in zip(("from", "to"), limits, strict=True)
                if math.isfinite(end)
            )
            parts.append(f"{MEASURES[name].label.lower()} {' '.join(ends)}")
        return "; ".join(parts)
