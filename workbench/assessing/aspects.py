"""One column, cluster by cluster."""

from dataclasses import dataclass

import numpy as np

from workbench.assessing.naming import NOTABLE, value_in_words
from workbench.assessing.segmentation import Segmentation, as_measure, yes_level
from workbench.core.arrays import Floats, Rows
from workbench.core.words import figure, percent, shorten
from workbench.data.columns import Column, Type
from workbench.data.dates import MICROSECONDS_A_DAY
from workbench.evaluation.descriptive import cross_counts, median_in_place, moments, without_blanks
from workbench.exploring.distributions import commonest_levels

_MOST_LEVELS = 200
_TELLING_RATIOS = (0.67, 1.5)  # beyond these, a ratio to the average says more than both figures
_RARE = 0.05  # a rarer value is measured as if it were this common, or any few rows would stand out


@dataclass(frozen=True, eq=False)
class Aspect:
    """Its arrays have a place for each cluster, and then one for all the rows."""

    column: Column
    tie: float  # to the clusters, from 0 to 1
    standing: Floats  # in standard deviations from the whole

    def trait(self, code: int) -> str:
        """How the cluster stands out, as in "high Milk"."""
        raise NotImplementedError

    def evidence(self, code: int) -> str:
        """By how much, as in "2.5 times the average"."""
        raise NotImplementedError

    def phrase(self, code: int) -> str:
        return f"{self.trait(code)} ({self.evidence(code)})"

    def figures(self, code: int) -> str:
        """The cluster's figure beside the whole's."""
        raise NotImplementedError

    def is_notable(self, code: int) -> bool:
        return bool(abs(self.standing[code]) >= NOTABLE)


@dataclass(frozen=True, eq=False)
class Measured(Aspect):
    """Numbers, ranks, dates as days from 1970, or 1 for yes. Its tie is the correlation ratio."""

    means: Floats
    medians: Floats
    deviations: Floats
    yes: str
    is_amount: bool  # never negative, so that a ratio makes sense

    @classmethod
    def of(cls, column: Column, segments: Segmentation) -> "Measured":
        values = column.natural
        is_dates = values.type is Type.DATE
        numbers = values.sort_key() / MICROSECONDS_A_DAY if is_dates else as_measure(values)
        groups = [*(numbers[rows] for rows in segments.members), numbers[segments.rows]]
        counts, means, medians, deviations, lows = np.array(list(map(_figures, groups))).T
        spread = deviations[-1] if deviations[-1] > 0 else np.inf
        standing = np.nan_to_num((means - means[-1]) / spread)
        inside, own = counts[:-1], standing[:-1]
        between = inside @ (own - inside @ own / max(inside.sum(), 1)) ** 2
        within = np.maximum(inside - 1, 0) @ np.nan_to_num(deviations[:-1] / spread) ** 2
        tie = float(np.sqrt(between / (between + within))) if between else 0.0
        is_amount = values.type is Type.NUMERIC and lows[-1] >= 0 and means[-1] > 0
        yes = yes_level(values)
        return cls(column, tie, standing, means, medians, deviations, yes, bool(is_amount))

    def written(self, value: float) -> str:
        if np.isnan(value):
            return ""
        if self.yes:
            return percent(value)
        if order := self.column.natural.order:
            return f"{shorten(order[round(value) - 1], 20)} ({value:.2f})"
        if self.column.type is Type.DATE:
            return str(np.datetime64(round(value), "D"))
        return figure(value)

    def figures(self, code: int) -> str:
        own, usual = self.written(self.means[code]), self.written(self.means[-1])
        return f"{own or 'no values'} against {usual}"

    def trait(self, code: int) -> str:
        name = shorten(self.column.name)
        if self.yes:
            return f"{name} in {self.written(self.means[code])}"
        below, above = ("early", "late") if self.column.type is Type.DATE else ("low", "high")
        return f"{above if self.standing[code] > 0 else below} {name}"

    def evidence(self, code: int) -> str:
        if self.yes:
            return f"all: {self.written(self.means[-1])}"
        ratio = self.means[code] / self.means[-1] if self.is_amount else 1
        low, high = _TELLING_RATIOS
        if ratio >= high:
            return f"{figure(ratio, 1 if ratio < 10 else 0)} times the average"
        if ratio <= low:
            return f"{percent(ratio)} of the average"
        return self.figures(code)


@dataclass(frozen=True, eq=False)
class Counted(Aspect):
    """A category. Its tie is Cramér's V, less what chance would give (Bergsma, 2013)."""

    levels: tuple[str, ...]
    shares: Floats  # a column for each level
    telling: Rows  # the level that each cluster has most in excess

    @classmethod
    def of(cls, column: Column, segments: Segmentation) -> "Counted":
        codes, levels, _ = commonest_levels(column.natural, segments.rows, _MOST_LEVELS)
        # With a place before the others for rows in no cluster, and one for blanks.
        cells = cross_counts(segments.codes + 1, codes + 1, (segments.k + 1, len(levels) + 2))
        counts = np.vstack([cells[1:, 1:], cells[:, 1:].sum(axis=0)])
        totals = np.maximum(counts.sum(axis=1, keepdims=True), 1)
        shares = counts[:, : max(len(levels), 1)] / totals
        telling = (shares - shares[-1]).argmax(axis=1)
        own, usual = shares[np.arange(len(shares)), telling], shares[-1, telling]
        floor = np.clip(usual, _RARE, 1 - _RARE)
        standing = np.maximum(own - usual, 0) / np.sqrt(floor * (1 - floor))
        return cls(column, cramers_v(counts[:-1]), standing, levels or ("",), shares, telling)

    def figures(self, code: int) -> str:
        return f"{shorten(self.levels[self.telling[code]], 16)}: {self.evidence(code)}"

    def trait(self, code: int) -> str:
        level = self.telling[code]
        how_often = "mostly" if self.shares[code, level] > 0.5 else "often"
        return f"{how_often} {value_in_words(self.column.name, self.levels[level])}"

    def evidence(self, code: int) -> str:
        share, usual = self.shares[[code, -1], self.telling[code]]
        return f"{percent(share)} against {percent(usual)}"


def aspect_of(column: Column, segments: Segmentation) -> Aspect:
    values = column.natural
    is_measured = values.levels is None or values.order or yes_level(values)
    return (Measured if is_measured else Counted).of(column, segments)


def cramers_v(counts: Rows) -> float:
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    rows, shape = counts.sum(), np.array(counts.shape)
    if shape.min() < 2:
        return 0.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / rows
    chi_squared = ((counts - expected) ** 2 / expected).sum()
    beyond_chance = chi_squared / rows - (shape - 1).prod() / (rows - 1)
    room = (shape - (shape - 1) ** 2 / (rows - 1)).min() - 1
    return float(np.sqrt(min(max(beyond_chance, 0) / room, 1))) if room > 0 else 0.0


def _figures(numbers: Floats) -> tuple[float, ...]:
    """The count, mean, median, deviation and least. It reorders the numbers."""
    numbers = without_blanks(numbers)
    if not len(numbers):
        return 0, np.nan, np.nan, np.nan, np.nan
    mean, deviation, _ = moments(numbers, with_skew=False)
    return len(numbers), mean, median_in_place(numbers), deviation, numbers.min()
