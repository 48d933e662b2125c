"""Which columns are blank together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Mask, Rows, first_rows, in_rows
from workbench.core.progress import Progress
from workbench.data.columns import Column

_COLUMNS_A_CODE = 32  # each adds a bit to a row's code, which is then renumbered to make room


@dataclass(frozen=True, eq=False)
class Gaps:
    """The patterns of blanks, commonest first, over the columns that have any, emptiest first."""

    names: list[str]
    blanks: Rows  # in each column
    patterns: Mask  # a row a pattern
    counts: Rows
    pattern_of_row: Rows

    @classmethod
    def of(cls, columns: Sequence[Column], rows: Rows, progress: Progress) -> "Gaps":
        masks = {each.name: in_rows(blank_in(each), rows) for each in columns}
        blanks = {name: int(np.count_nonzero(mask)) for name, mask in masks.items()}
        names = sorted(filter(blanks.get, blanks), key=lambda name: -blanks[name])
        codes = np.zeros(len(rows), np.int64)
        for start in range(0, len(names), _COLUMNS_A_CODE):
            progress(start / len(names))
            for name in names[start : start + _COLUMNS_A_CODE]:
                codes <<= 1
                codes += masks[name]
            codes = pd.factorize(codes)[0]
        counts = np.bincount(codes)
        order = np.argsort(-counts, kind="stable")
        first = first_rows(codes, len(counts))[order]
        patterns = np.array([masks[name][first] for name in names], bool).reshape(-1, len(first)).T
        totals = np.array([blanks[name] for name in names], np.int64)
        return cls(names, totals, patterns, counts[order], np.argsort(order)[codes])

    @property
    def by_column(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"Blanks": self.blanks, "Share": self.blanks / self.counts.sum()}, self.names
        )

    @property
    def frame(self) -> pd.DataFrame:
        """Indexed by how many rows have each pattern, with True for a blank."""
        return pd.DataFrame(self.patterns, pd.Index(self.counts, name="rows"), self.names)


def blank_in(column: Column) -> Mask:
    """As a method finds it, for which a value outside a category's order is blank too."""
    return (column.seen.ranks if column.seen.order else column.seen).missing()
