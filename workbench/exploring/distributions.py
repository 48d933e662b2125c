"""A column's values as bars and boxes, in groups of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Codes, Floats, Mask, Rows, in_rows
from workbench.core.kernels import kernel
from workbench.core.words import count, shorten
from workbench.data.columns import Column, Role, Type, Values
from workbench.data.dates import MICROSECONDS_A_DAY
from workbench.data.powers import Power
from workbench.evaluation.descriptive import code_counts, without_blanks

MOST_GROUPS = 12
_BARS, _MOST_NAMED, _MOST_OUTLIERS = 30, 8, 60
_JUDGED_ROWS = 20_000
_TAIL_OF_ALL, _TAIL_OF_FOCUS = 0.005, 0.05
_WHISKER = 1.5  # interquartile ranges


@dataclass(frozen=True, eq=False)
class Grouping:
    """Some rows of a table, each in a named group or, with the code -1, in none."""

    rows: Rows
    codes: Codes
    names: tuple[str, ...]
    rest: str = ""  # what those in none are called, if there are any

    @classmethod
    def whole(cls, rows: Rows) -> "Grouping":
        return cls(rows, np.zeros(len(rows), np.int32), ("",))

    @classmethod
    def by(cls, values: Values, rows: Rows, column: str) -> "Grouping":
        """By a category's commonest values."""
        codes, names, others = commonest_levels(values, rows, MOST_GROUPS)
        rests = {"other": others > 0, "blank": (codes == -1).any()}
        rest = " or ".join(word for word, occurs in rests.items() if occurs).capitalize()
        if all(len(name) < 4 or name.lower() in ("true", "false") for name in names):
            names = tuple(f"{shorten(column, 16)} {name}" for name in names)
        return cls(rows, np.where(codes == len(names), np.int32(-1), codes), names, rest)

    @classmethod
    def of_clusters(cls, numbers: Floats, names: Sequence[str], rows: Rows) -> "Grouping":
        codes = np.maximum(np.nan_to_num(in_rows(numbers, rows)).astype(np.int32) - 1, -1)
        return cls(rows, codes, tuple(names), "In none" if (codes < 0).any() else "")

    @property
    def is_whole(self) -> bool:
        return self.names == ("",)

    @property
    def key(self) -> list[tuple[int, str]]:
        """Each group's code and name, for a legend."""
        named = [] if self.is_whole else list(enumerate(self.names))
        return [*named, (-1, self.rest)] if self.rest else named

    @cached_property
    def members(self) -> list[Rows]:
        """The rows in no group, and then those of each."""
        order = np.argsort(self.codes.astype(np.int16), kind="stable")
        sizes = np.bincount(self.codes + 1, minlength=len(self.names) + 1)
        return np.split(self.rows[order], sizes.cumsum()[:-1])


@dataclass(frozen=True, eq=False)
class Box:
    code: int
    rows: int
    marks: Floats  # the lower whisker's end, the quartiles, and the upper whisker's end
    outliers: Floats  # some, with the farthest


@dataclass(frozen=True, eq=False)
class Distribution:
    """Dates are given as days from 1970."""

    title: str
    grouping: Grouping
    bar_of_row: Array  # -1 for a blank
    counts: Rows  # a row for no group and then for each, and a column for each bar
    edges: Floats  # none for a category
    names: tuple[str, ...] = ()
    is_dates: bool = False
    is_whole: bool = False  # each bar holds some whole numbers
    boxes: tuple[Box, ...] = ()
    power: Power | None = None  # that `edges` are raised to
    is_cut: bool = False  # the first and last bars take in what lies beyond
    lit: Rows | None = None  # `counts`, for the selected rows

    @classmethod
    def of(
        cls,
        column: Column,
        grouping: Grouping,
        boxes: bool = False,
        original: bool = False,
        focus: int | None = None,
    ) -> "Distribution":
        """In `original` units, a logged column still has its bars on a log scale.

        With a group in `focus`, far values of the others go into the end bars.
        """
        values, title = (column.natural, column.name) if original else (column.seen, column.label)
        power = column.change.power if original and column.change else None
        if values.levels is not None:
            return cls._of_category(title, values, grouping)
        is_dates = values.type is Type.DATE
        numbers = np.floor(values.sort_key() / MICROSECONDS_A_DAY) if is_dates else values.array
        if power:
            numbers = power.of(numbers)
        own = np.require(in_rows(numbers, grouping.rows), requirements="C").view()
        limits = None if focus is None else _without_far_ends(own, grouping, focus)
        if limits:
            own = np.clip(own, *limits)
        own.flags.writeable = False  # as a column's own numbers are, so that one kernel serves
        edges, is_whole = _edges(own)
        bars = np.empty(len(own), np.int8)
        _place(own, edges, bars)
        counts = _counted(bars, grouping, len(edges) - 1)
        made = cls(
            title,
            grouping,
            bars,
            counts,
            edges,
            is_dates=is_dates,
            is_whole=is_whole,
            power=power,
            is_cut=bool(limits),
        )
        if not boxes:
            return made
        found = (_box(code, numbers[rows]) for code, rows in enumerate(grouping.members, -1))
        return replace(made, boxes=tuple(sorted(filter(None, found), key=lambda box: box.code < 0)))

    @classmethod
    def _of_category(cls, title: str, values: Values, grouping: Grouping) -> "Distribution":
        # A bar for just one other value might as well have its name.
        most = _MOST_NAMED + 1 if values.summary.few == _MOST_NAMED + 1 else _MOST_NAMED
        codes, names, others = commonest_levels(values, grouping.rows, most)
        if others:
            names += (count(others, "other"),)
        bars = codes.astype(np.int8)
        return cls(title, grouping, bars, _counted(bars, grouping, len(names)), np.zeros(0), names)

    @property
    def blanks(self) -> int:
        return len(self.bar_of_row) - int(self.counts.sum())

    def with_selection(self, selected: Mask | None) -> "Distribution":
        if selected is None:
            return replace(self, lit=None)
        bars = np.where(in_rows(selected, self.grouping.rows), self.bar_of_row, np.int8(-1))
        return replace(self, lit=_counted(bars, self.grouping, self.counts.shape[1]))


def can_group(column: Column) -> bool:
    """A category, or numbers with so few values that they can serve as one."""
    distinct = column.values.summary.few
    if distinct < 2 or column.role is Role.IDENT:
        return False
    if column.type is Type.NUMERIC and not column.change:
        return distinct <= MOST_GROUPS
    return column.seen.type is Type.CATEGORICAL


def commonest_levels(values: Values, rows: Rows, most: int) -> tuple[Codes, tuple[str, ...], int]:
    """The rows' places among the commonest values, with all others last; those; and the others.

    They stand in the category's own order or, where some are left out, by their counts.
    """
    assert values.levels is not None
    codes = in_rows(values.array, rows)
    counts = code_counts(codes, len(values.levels))
    used = np.flatnonzero(counts)
    if len(used) > most:
        top = used[np.argpartition(-counts[used] * len(counts) + used, most)[:most]]
        top = top[np.lexsort((top, -counts[top]))]
    else:
        top = used[replace(values, levels=values.levels.take(used)).level_order()]
    places = np.append(np.full(len(counts), len(top), np.int32), np.int32(-1))
    places[top] = np.arange(len(top))
    return places[codes], tuple(values.levels.take(top).to_pylist()), len(used) - len(top)


def _without_far_ends(
    numbers: Floats, grouping: Grouping, focus: int
) -> tuple[float, float] | None:
    """The range of nearly all the rows and of most of one group, if a few others would dwarf it."""
    parts = (
        (numbers[:: 1 + len(numbers) // _JUDGED_ROWS], _TAIL_OF_ALL),
        (numbers[grouping.codes == focus][:_JUDGED_ROWS], _TAIL_OF_FOCUS),
    )
    ends = [
        np.nanquantile(each, [tail, 1 - tail]) for each, tail in parts if not np.isnan(each).all()
    ]
    if not ends:
        return None
    low, high = float(np.min(ends)), float(np.max(ends))
    whole_range = np.fmax.reduce(numbers) - np.fmin.reduce(numbers)
    return (low, high) if 0 < 2 * (high - low) < whole_range else None


def _edges(numbers: Floats) -> tuple[Floats, bool]:
    """Whole numbers get bars of a whole width, or some would catch more than others."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    if np.isnan(low):
        return np.array([0.0, 1.0]), False
    some = np.append(numbers[:: 1 + len(numbers) // 2000], [low, high])
    are_few_steps = max(high, -low) < 1e15 and high - low < 50 * _BARS
    if are_few_steps and not (some % 1 > 0).any():
        width = np.ceil((high - low + 1) / _BARS)
        return low - 0.5 + width * np.arange((high - low) // width + 2), True
    if 0 < low < high / _BARS:
        low = 0
    edges = np.unique(np.linspace(low / 2, high / 2, _BARS + 1) * 2)  # halves can't overflow
    if len(edges) < 2:
        edges = low + np.array([-0.1, 0.1]) * abs(low)
    return edges, False


def _counted(bars: Array, grouping: Grouping, width: int) -> Rows:
    counts = np.zeros((len(grouping.names) + 1, width), np.int64)
    _count(bars, grouping.codes, counts)
    return counts


def _box(code: int, numbers: Floats) -> Box | None:
    """It reorders the numbers."""
    numbers = without_blanks(numbers)
    if not len(numbers):
        return None
    lower, median, upper = np.quantile(numbers, [0.25, 0.5, 0.75], overwrite_input=True)
    reach = _WHISKER * (upper - lower)
    far = (numbers < lower - reach) | (numbers > upper + reach)
    near, outliers = numbers[~far], np.sort(numbers[far])
    if len(outliers) > _MOST_OUTLIERS:
        spaced = np.linspace(outliers[0], outliers[-1], _MOST_OUTLIERS)
        places = np.minimum(np.searchsorted(outliers, spaced), len(outliers) - 1)
        outliers = np.unique(outliers[places])
    marks = [near.min(initial=lower), lower, median, upper, near.max(initial=upper)]
    return Box(code, len(numbers), np.array(marks), outliers)


@kernel
def _place(numbers: Floats, edges: Floats, bars: Array) -> None:
    last = len(edges) - 2
    low, stretch = edges[0] / 2, (last + 1) / (edges[-1] / 2 - edges[0] / 2)
    for row in range(len(numbers)):
        place = (numbers[row] / 2 - low) * stretch
        bars[row] = int(min(place, last)) if place >= 0 else -1


@kernel
def _count(bars: Array, codes: Codes, counts: Rows) -> None:
    for row in range(len(bars)):
        if bars[row] >= 0:
            counts[codes[row] + 1, bars[row]] += 1
