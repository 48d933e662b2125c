"""What sets each cluster apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.assessing.aspects import Aspect, Counted, Measured, aspect_of
from workbench.assessing.naming import NOTABLE, set_apart
from workbench.assessing.segmentation import Segmentation
from workbench.core.arrays import Floats, Rows
from workbench.core.errors import SettingError
from workbench.core.parallel import in_parallel, threads_for
from workbench.core.progress import Progress
from workbench.core.words import count, decimals_for, figure, percent
from workbench.data.columns import Type

STATISTICS = {"means": "Mean", "medians": "Median", "deviations": "Standard deviation"}
TIE_HELP = (
    "How strongly the column is tied to the clusters, from 0 to 1: eta for numbers, Cramér's V "
    "for categories."
)
_EXAMPLES, _LEVELS_LISTED = 5, 8
_MOST_IN_A_SENTENCE, _MOST_IN_AN_ASIDE = 3, 2
_WORTH_TELLING = 0.2  # a tie
_LEAST_VARIANCE = 0.05  # of a share, or any few rows with a rare value would stand out


@dataclass(frozen=True, eq=False)
class Profile:
    segments: Segmentation
    inputs: tuple[Aspect, ...]
    others: tuple[Aspect, ...]
    distances: Floats  # of each of the segments' rows from its center
    typical_points: list[Rows]
    unusual_points: list[Rows]

    @classmethod
    def of(cls, segments: Segmentation, distances: Floats, progress: Progress) -> "Profile":
        inputs = segments.table.named(segments.inputs)
        points = [np.searchsorted(segments.rows, rows) for rows in segments.members]
        with threads_for(len(segments.rows)):
            aspects = in_parallel(
                lambda each: aspect_of(each, segments), [*inputs, *segments.others], progress
            )
        return cls(
            segments,
            inputs=tuple(aspects[: len(inputs)]),
            others=tuple(aspects[len(inputs) :]),
            distances=distances,
            typical_points=[own[_least(distances[own])] for own in points],
            unusual_points=[own[_least(-distances[own])] for own in points],
        )

    def ranked(self, number: int, inputs: bool = True) -> list[Aspect]:
        """The inputs, or the other columns, from the one in which a cluster stands out most."""
        return sorted(
            self.inputs if inputs else self.others, key=lambda each: -abs(each.standing[number - 1])
        )

    def sentence(self, number: int) -> str:
        code, size = number - 1, int(self.segments.sizes[number - 1])
        share, top = size / len(self.segments.rows), self.ranked(number)[:_MOST_IN_A_SENTENCE]
        apart = set_apart(np.array([each.standing[code] for each in top]), share)
        traits = [top[place].trait(code) for place in np.flatnonzero(np.abs(apart) >= NOTABLE)]
        if notable := [each for each in top if each.is_notable(code)]:
            told = ", ".join([notable[0].phrase(code), *(each.trait(code) for each in notable[1:])])
        elif traits:
            told = f"beside the other rows, {', '.join(traits)}"
        else:
            told = "near the average in every input"
        return f"{count(size, 'row')} ({percent(share)}): {told}"

    def aside(self, number: int) -> str:
        """The same for the columns that were not used. It is empty if none stands out."""
        code = number - 1
        telling = (each for each in self.ranked(number, inputs=False) if each.tie >= _WORTH_TELLING)
        notable = [each for each in telling if each.is_notable(code)][:_MOST_IN_AN_ASIDE]
        return ", ".join(each.phrase(code) for each in notable)

    @property
    def sentences(self) -> "pd.Series[str]":
        return pd.Series(list(map(self.sentence, self.segments.numbers)), self.segments.numbers)

    @property
    def ties(self) -> pd.DataFrame:
        """A row for each column, the inputs first, from the most strongly tied to the clusters."""
        aspects = self.by_tie()
        facts = {
            "input": np.arange(len(aspects)) < len(self.inputs),
            "tie": [each.tie for each in aspects],
        }
        return pd.DataFrame(facts, pd.Index([each.column.name for each in aspects], name="column"))

    def by_tie(self) -> list[Aspect]:
        return [
            each
            for own in (self.inputs, self.others)
            for each in sorted(own, key=lambda one: -one.tie)
        ]

    @property
    def means(self) -> pd.DataFrame:
        """With shares for a column of yes and no, and for a category's commonest values."""
        return self.table("means").iloc[:-1].set_axis(self.segments.numbers)

    @property
    def medians(self) -> pd.DataFrame:
        return self.table("medians").iloc[:-1].set_axis(self.segments.numbers)

    @property
    def deviations(self) -> pd.DataFrame:
        return self.table("deviations").iloc[:-1].set_axis(self.segments.numbers)

    def table(self, statistic: str) -> pd.DataFrame:
        """A row for each cluster, and a last one for all."""
        return pd.DataFrame(
            {line.name: line.values for line in self.lines(statistic)},
            [*self.segments.numbers, "All"],
        )

    def lines(self, statistic: str) -> list["Line"]:
        return [line for each in self.by_tie() for line in _lines_of(each, statistic)]

    def typical(self, number: int) -> pd.DataFrame:
        """A cluster's rows nearest to its center."""
        return self._rows(self.typical_points, number)

    def unusual(self, number: int) -> pd.DataFrame:
        """And those farthest from it."""
        return self._rows(self.unusual_points, number)

    def _rows(self, points: Sequence[Rows], number: int) -> pd.DataFrame:
        if number not in range(1, len(points) + 1):
            raise SettingError(f"There is no cluster {number}. They go from 1 to {len(points)}.")
        table, rows = self.segments.table, self.segments.rows[points[number - 1]]
        return pd.DataFrame(
            {each.name: each.taken(rows).values.series() for each in table.columns}
        ).set_axis(table.index[rows])


@dataclass(frozen=True, eq=False)
class Line:
    """A line of a table of averages: a figure for each cluster, then one for all."""

    name: str
    aspect: Aspect
    values: Floats
    standing: Floats
    is_share: bool

    def written(self, place: int) -> str:
        value = self.values[place]
        if np.isnan(value):
            return ""
        return percent(value) if self.is_share else figure(value, self._decimals)

    @cached_property
    def _decimals(self) -> int:
        sizes = np.abs(self.values)
        return decimals_for(np.nanmedian(sizes) or np.nanmax(sizes))


def _lines_of(aspect: Aspect, statistic: str) -> Iterator[Line]:
    """Shares have only a mean, and dates no line."""
    name = aspect.column.name
    if isinstance(aspect, Counted) and statistic == "means":
        commonest = np.argsort(-aspect.shares[-1], kind="stable")[:_LEVELS_LISTED]
        for place in sorted(commonest.tolist()):
            shares = aspect.shares[:, place]
            spread = np.sqrt(max(shares[-1] * (1 - shares[-1]), _LEAST_VARIANCE))
            standing = (shares - shares[-1]) / spread
            yield Line(f"{name}={aspect.levels[place]}", aspect, shares, standing, is_share=True)
    elif isinstance(aspect, Measured) and aspect.column.type is not Type.DATE:
        if aspect.yes and statistic != "means":
            return
        values = getattr(aspect, statistic)
        if statistic == "deviations":
            standing = np.zeros(len(values))
        else:
            standing = np.nan_to_num((values - values[-1]) / (aspect.deviations[-1] or np.inf))
        yield Line(name, aspect, values, standing, is_share=bool(aspect.yes))


def _least(values: Floats) -> Rows:
    """The places of the few least, the first on a tie, without sorting them all."""
    if len(values) <= _EXAMPLES:
        return np.argsort(values, kind="stable")
    few = np.flatnonzero(values <= np.partition(values, _EXAMPLES - 1)[_EXAMPLES - 1])
    return few[np.argsort(values[few], kind="stable")[:_EXAMPLES]]
