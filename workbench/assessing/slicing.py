"""Filters on the rows of a segmentation, which all have to hold."""

from dataclasses import dataclass

import numpy as np

from workbench.assessing.segmentation import Segmentation
from workbench.core.arrays import Mask, in_rows
from workbench.core.words import agree, listed, shorten
from workbench.data.keys import labels_of
from workbench.exploring.distributions import commonest_levels

_MOST_VALUES = 300


@dataclass(frozen=True, eq=False)
class Slice:
    codes: frozenset[int] = frozenset()  # of clusters; with none, all
    category: tuple[str, str] | None = None  # a column and its value
    picked: Mask | None = None  # for each of the segmentation's rows

    def __bool__(self) -> bool:
        return bool(self.codes or self.category or self.picked is not None)

    def __str__(self) -> str:
        numbers = [code + 1 if code >= 0 else "none" for code in sorted(self.codes)]
        told = []
        if self.category:
            told.append(" = ".join(map(shorten, self.category)))
        if numbers:
            told.append(f"{agree(len(numbers), 'cluster', 'clusters')} {listed(numbers)}")
        if self.picked is not None:
            told.append("picked rows")
        return ", ".join(told)

    def in_any_cluster(self, segments: Segmentation) -> Mask | None:
        """The rows that meet all but the choice of clusters. None is every row."""
        if self.category is None:
            return self.picked
        values = labels_of(segments.table.by_name[self.category[0]].prepared, segments.table)
        assert values.levels is not None
        place = values.levels.index(self.category[1]).as_py()
        meets = (in_rows(values.array, segments.rows) == place) & (place >= 0)
        return np.asarray(meets if self.picked is None else meets & self.picked)

    def narrowed(self, segments: Segmentation, rows: Mask | None) -> Mask | None:
        """`rows`, in the chosen clusters."""
        if not self.codes:
            return rows
        chosen = np.isin(np.append(np.arange(segments.k), -1), list(self.codes))[segments.codes]
        return np.asarray(chosen if rows is None else chosen & rows)


def values_to_choose(segments: Segmentation, column: str) -> tuple[str, ...]:
    values = labels_of(segments.table.by_name[column].prepared, segments.table)
    return commonest_levels(values, segments.rows, _MOST_VALUES)[1]
