"""One column, cluster by cluster."""

from dataclasses import dataclass

import numpy as np

from workbench.assessing.naming import NOTABLE, value_in_words
from workbench.assessing.segmentation import Segmentation, as_measure, yes_level
from workbench.core.arrays import Floats, Rows
from workbench.core.words import figure, percent, shorten
from workbench.data.columns import Column, Type
from workbench.data.dates import MICROSECONDS_A_DAY
from workbench.exploring.distributions import commonest_levels
from workbench.exploring.facts import moments

_MOST_LEVELS = 200
_RARE = 0.05  # a rarer value is measured as if it were this common, or any few rows would stand out


@dataclass(frozen=True, eq=False)
class Aspect:
    """Its arrays have a place for each cluster, and then one for all the rows."""

    column: Column
    tie: float  # to the clusters, from 0 to 1
    standing: Floats  # in standard deviations from the whole

    def phrase(self, code: int, in_full: bool) -> str:
        raise NotImplementedError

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
        numbers = (
            values.sort_key() / MICROSECONDS_A_DAY
            if values.type is Type.DATE
            else as_measure(values)
        )
        groups = [*(numbers[rows] for rows in segments.members), numbers[segments.rows]]
        counts, means, medians, deviations, lows = np.array(list(map(_figures, groups))).T
        spread = deviations[-1] if deviations[-1] > 0 else np.inf
        standing = np.nan_to_num((means - means[-1]) / spread)
        inside, own = counts[:-1], standing[:-1]
        between = inside @ (own - inside @ own / max(inside.sum(), 1)) ** 2
        within = np.maximum(inside - 1, 0) @ np.nan_to_num(deviations[:-1] / spread) ** 2
        tie = float(np.sqrt(between / (between + within))) if between else 0.0
        is_amount = values.type is Type.NUMERIC and lows[-1] >= 0 and means[-1] > 0
        return cls(
            column, tie, standing, means, medians, deviations, yes_level(values), bool(is_amount)
        )

    def written(self, value: float) -> str:
        if np.isnan(value):
            return ""
        if self.yes:
            return percent(value)
        if order := self.column.natural.order:
            return f"{shorten(order[round(value) - 1], 20)} ({value:.2f})"
        return (
            str(np.datetime64(round(value), "D"))
            if self.column.type is Type.DATE
            else figure(value)
        )

    def figures(self, code: int) -> str:
        return (
            f"{self.written(self.means[code]) or 'no values'} against "
            f"{self.written(self.means[-1])}"
        )

    def phrase(self, code: int, in_full: bool) -> str:
        name, above = shorten(self.column.name), bool(self.standing[code] > 0)
        if self.yes:
            return (
                f"{name} in {self.written(self.means[code])}"
                + f" (all: {self.written(self.means[-1])})" * in_full
            )
        side = (("low", "high"), ("early", "late"))[self.column.type is Type.DATE][above]
        ratio = self.means[code] / self.means[-1] if self.is_amount else 1
        detail = self.figures(code)
        if ratio >= 1.5 or ratio <= 0.67:
            detail = (
                f"{figure(ratio, 1 if ratio < 10 else 0)} times the average"
                if above
                else f"{percent(ratio)} of the average"
            )
        return f"{side} {name}" + f" ({detail})" * in_full


@dataclass(frozen=True, eq=False)
class Counted(Aspect):
    """A category. Its tie is Cramér's V, less what chance would give (Bergsma, 2013)."""

    levels: tuple[str, ...]
    shares: Floats  # a column for each level
    telling: Rows  # the level that each cluster has most in excess

    @classmethod
    def of(cls, column: Column, segments: Segmentation) -> "Counted":
        codes, levels, _ = commonest_levels(column.natural, segments.rows, _MOST_LEVELS)
        width = len(levels) + 2
        cells = np.bincount(
            (segments.codes + np.intp(1)) * width + codes + 1, minlength=(segments.k + 1) * width
        )
        counts = cells.reshape(-1, width)[:, 1:]
        counts = np.vstack([counts[1:], counts.sum(axis=0)])
        shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[
            :, : max(len(levels), 1)
        ]
        telling = (shares - shares[-1]).argmax(axis=1)
        own, usual = shares[np.arange(len(shares)), telling], shares[-1, telling]
        floor = np.clip(usual, _RARE, 1 - _RARE)
        standing = np.maximum(own - usual, 0) / np.sqrt(floor * (1 - floor))
        return cls(column, cramers_v(counts[:-1]), standing, levels or ("",), shares, telling)

    def figures(self, code: int) -> str:
        level = self.telling[code]
        return (
            f"{shorten(self.levels[level], 16)}: {percent(self.shares[code, level])} against "
            f"{percent(self.shares[-1, level])}"
        )

    def phrase(self, code: int, in_full: bool) -> str:
        level = self.telling[code]
        share, usual = self.shares[[code, -1], level]
        told = (
            f"{'mostly' if share > 0.5 else 'often'} "
            f"{value_in_words(self.column.name, self.levels[level])}"
        )
        return told + f" ({percent(share)} against {percent(usual)})" * in_full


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
    beyond_chance = ((counts - expected) ** 2 / expected).sum() / rows - (shape - 1).prod() / (
        rows - 1
    )
    room = (shape - (shape - 1) ** 2 / (rows - 1)).min() - 1
    return float(np.sqrt(min(max(beyond_chance, 0) / room, 1))) if room > 0 else 0.0


def _figures(numbers: Floats) -> tuple[float, ...]:
    numbers = numbers[~blank] if (blank := np.isnan(numbers)).any() else numbers
    if not len(numbers):
        return (0, *[np.nan] * 4)
    mean, deviation, _ = moments(numbers, with_skew=False)
    return (
        len(numbers),
        mean,
        float(np.median(numbers, overwrite_input=True)),
        deviation,
        numbers.min(),
    )
