"""Some rows of a table in clusters, whatever found them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Mask, Rows, in_rows
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.data.columns import Column, Role, Type, Values
from workbench.data.table import Table
from workbench.evaluation.descriptive import code_counts
from workbench.exploring.distributions import Grouping

_YES_AND_NO = ({"0", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"}, {"f", "t"})


@dataclass(frozen=True, eq=False)
class Segmentation:
    table: Table
    rows: Rows
    codes: Codes  # for each of `rows`: its cluster's number less 1, or -1 for none
    k: int
    inputs: tuple[str, ...]  # the columns that the clusters rest on

    @cached_property
    def sizes(self) -> Rows:
        return code_counts(self.codes, self.k)

    @cached_property
    def members(self) -> list[Rows]:
        """Each cluster's rows of the table."""
        return self.grouping([""] * self.k).members[1:]

    @property
    def numbers(self) -> "pd.Index[int]":
        return pd.RangeIndex(1, self.k + 1, name="cluster")

    @property
    def others(self) -> list[Column]:
        """The columns that were not used, and that could describe a cluster."""
        return [
            each
            for each in self.table.columns
            if each.name not in self.inputs
            and each.role is not Role.IDENT
            and not each.stands_for
            and each.natural.summary.missing < len(self.table)
            and not (each.type is Type.TEXT and 2 * each.natural.summary.distinct > len(self.table))
        ]

    @property
    def measures(self) -> list[Column]:
        """The columns that have an average, the inputs first."""
        columns = [*self.table.named(self.inputs), *self.others]
        return [each for each in columns if each.natural.is_measured or yes_level(each.natural)]

    @property
    def units(self) -> str:
        """What its averages are in."""
        changed = (each for each in self.table.columns if each.natural is not each.values)
        filled = any(each.natural.summary.missing < each.values.summary.missing for each in changed)
        return "original units, with blanks filled" if filled else "original units"

    def grouping(self, names: Sequence[str], rest: str = "In none") -> Grouping:
        has_rest = self.sizes.sum() < len(self.rows)
        return Grouping(self.rows, self.codes, tuple(names), rest if has_rest else "")

    def averages(
        self, columns: Sequence[Column], chosen: Mask | None, progress: Progress
    ) -> pd.DataFrame:
        """Each cluster's means, or shares of yes, over those of `rows` that are `chosen`."""
        rows, codes = (
            (self.rows, self.codes) if chosen is None else (self.rows[chosen], self.codes[chosen])
        )
        places = codes + np.intp(1)

        def means(column: Column) -> Floats:
            numbers = in_rows(as_measure(column.natural), rows)
            blank = np.isnan(numbers)
            known = ~blank if blank.any() else slice(None)
            sums, counts = (
                np.bincount(places[known], each, self.k + 1)[1:] for each in (numbers[known], None)
            )
            return np.asarray(sums / np.where(counts > 0, counts, np.nan))

        found = in_parallel(means, columns, progress)
        return pd.DataFrame(
            dict(zip((each.name for each in columns), found, strict=True)), self.numbers
        )


def yes_level(values: Values) -> str:
    """For a column of yes and no, the value that says yes. Otherwise nothing."""
    if values.type is Type.DATE or values.summary.few != 2:
        return ""
    if values.levels is None:
        return "1" if (values.summary.lowest, values.summary.highest) == (0, 1) else ""
    levels = values.ordered_levels()
    is_yes_and_no = len(levels) == 2 and {level.lower() for level in levels} in _YES_AND_NO
    return levels[-1] if is_yes_and_no else ""


def as_measure(values: Values) -> Floats:
    """Numbers, ranks, or 1 for yes."""
    yes = yes_level(values)
    if values.levels is None or not yes:
        return values.numbers
    return np.asarray(np.append(np.asarray(values.levels) == yes, np.nan)[values.array])
