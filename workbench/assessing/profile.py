"""What sets each cluster apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.assessing.aspects import Aspect, Counted, Measured, aspect_of
from workbench.assessing.segmentation import Segmentation
from workbench.core.arrays import Floats, Rows
from workbench.core.errors import SettingError
from workbench.core.parallel import in_parallel, on_one_thread
from workbench.core.progress import Progress
from workbench.core.words import count, decimals_for, figure, percent
from workbench.data.columns import Type

STATISTICS = {"means": "Mean", "medians": "Median", "deviations": "Standard deviation"}
TIE_HELP = (
    "How strongly the column is tied to the clusters, from 0 to 1: eta for numbers, Cramér's V "
    "for categories."
)
_EXAMPLES, _LEVELS_LISTED = 5, 8
_WORTH_TELLING = 0.2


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
        inputs, _ = segments.table.named(segments.inputs), segments.members
        with on_one_thread(len(segments.rows) < 10_000):
            aspects = in_parallel(
                lambda each: aspect_of(each, segments), [*inputs, *segments.others], progress
            )
        points = [np.searchsorted(segments.rows, rows) for rows in segments.members]
        ends = ([own[_least(sign * distances[own])] for own in points] for sign in (1, -1))
        return cls(
            segments, tuple(aspects[: len(inputs)]), tuple(aspects[len(inputs) :]), distances, *ends
        )

    def ranked(self, number: int, inputs: bool = True) -> list[Aspect]:
        """The inputs, or the other columns, from the one in which a cluster stands out most."""
        return sorted(
            self.inputs if inputs else self.others, key=lambda each: -abs(each.standing[number - 1])
        )

    def sentence(self, number: int) -> str:
        code, size = number - 1, int(self.segments.sizes[number - 1])
        notable = [each for each in self.ranked(number) if each.is_notable(code)][:3]
        told = ", ".join(each.phrase(code, in_full=not place) for place, each in enumerate(notable))
        return (
            f"{count(size, 'row')} ({percent(size / len(self.segments.rows))}): "
            f"{told or 'near the average in every input'}"
        )

    def aside(self, number: int) -> str:
        """The same for the columns that were not used. It is empty if none stands out."""
        code = number - 1
        telling = (each for each in self.ranked(number, inputs=False) if each.tie >= _WORTH_TELLING)
        notable = [each for each in telling if each.is_notable(code)][:2]
        return ", ".join(each.phrase(code, in_full=True) for each in notable)

    @property
    def sentences(self) -> "pd.Series[str]":
        return pd.Series(list(map(self.sentence, self.segments.numbers)), self.segments.numbers)

    @property
    def ties(self) -> pd.DataFrame:
        """A row for each column, the inputs first, from the most strongly tied to the clusters."""
        aspects = self.by_tie()
        facts = {
            "input": [each in self.inputs for each in aspects],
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
        lines = []
        for each in self.by_tie():
            name = each.column.name
            if isinstance(each, Counted) and statistic == "means":
                for place in sorted(
                    np.argsort(-each.shares[-1], kind="stable")[:_LEVELS_LISTED].tolist()
                ):
                    shares = each.shares[:, place]
                    spread = np.sqrt(max(shares[-1] * (1 - shares[-1]), 0.05))
                    lines.append(
                        Line(
                            f"{name}={each.levels[place]}",
                            each,
                            shares,
                            (shares - shares[-1]) / spread,
                            True,
                        )
                    )
            elif (
                isinstance(each, Measured)
                and each.column.type is not Type.DATE
                and (statistic == "means" or not each.yes)
            ):
                values = getattr(each, statistic)
                standing = np.nan_to_num((values - values[-1]) / (each.deviations[-1] or np.inf))
                lines.append(
                    Line(name, each, values, standing * (statistic != "deviations"), bool(each.yes))
                )
        return lines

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
        if np.isnan(value := self.values[place]):
            return ""
        usual = np.nanmedian(np.abs(self.values)) or np.nanmax(np.abs(self.values))
        return percent(value) if self.is_share else figure(value, decimals_for(usual))


def _least(values: Floats) -> Rows:
    few = np.flatnonzero(
        values
        <= np.partition(values, min(_EXAMPLES, len(values)) - 1)[min(_EXAMPLES, len(values)) - 1]
    )
    return few[np.argsort(values[few], kind="stable")[:_EXAMPLES]]
