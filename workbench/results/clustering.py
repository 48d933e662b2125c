"""A clustering: a model together with the rows that it was fitted on."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, silent
from workbench.core.words import count, figure, percent
from workbench.data.columns import Column
from workbench.data.inputs import Kind
from workbench.data.preparation import Prepared
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.evaluation.distances import rows_a_chunk
from workbench.evaluation.silhouette import mean_silhouette
from workbench.results.centers import NearestCenter
from workbench.results.measures import MEASURES
from workbench.results.model import Model
from workbench.results.own_rows import OwnRows
from workbench.results.scores import score_name, spread_over
from workbench.results.soft import SHAPES, Gaussians

_SILHOUETTE_ROWS = 10_000
_SILHOUETTE_WORK = 3e9


@dataclass(frozen=True, eq=False)
class Groups:
    """A row for each cluster, then one for the rows in none if there are any, then one for all."""

    sizes: Rows
    means: Floats  # after the steps and before scaling; for a coded category, its mode
    deviations: Floats
    mode_shares: Floats  # a column for each coded category


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Model):
    data: Table
    prepared: Prepared
    codes: Codes  # the cluster of each prepared point: its number less 1, or -1 for none
    groups: Groups
    _silhouettes: dict[int | None, float] = field(default_factory=dict)

    @property
    def fitted_table(self) -> Table:
        return self.data

    @property
    def labels(self) -> "pd.Series[int]":
        """One for each row of the table: 1 to k, 0 for noise, or missing where it has none."""
        numbers = self.label_column.values.array
        return pd.Series(numbers, self.data.index, "Int64", self.label_column.name)

    @cached_property
    def label_column(self) -> Column:
        name, rows, numbers = (
            score_name(self.score_column, self.data),
            self.prepared.rows,
            self.codes + 1,
        )
        if isinstance(self.rule, OwnRows) and self.rule.rest_is_blank:
            rows, numbers = rows[numbers > 0], numbers[numbers > 0]
        return spread_over(self.data, name, rows, numbers)

    @property
    def rest(self) -> int:
        """How many of the fitted rows are in no cluster."""
        return len(self.codes) - int(self.clusters.sizes.sum())

    @property
    def rest_name(self) -> str:
        return self.rule.rest if isinstance(self.rule, OwnRows) else ""

    @property
    def spreads(self) -> Floats:
        """Each input's standard deviation, before scaling."""
        return np.asarray(np.fmax(self.groups.deviations[-1], 1e-100 * self.preparation.scales))

    @property
    def shown_means(self) -> Floats:
        """For each of `groups`."""
        return np.vstack([self.center_values, self.groups.means[self.k :]])

    @property
    def deviations(self) -> pd.DataFrame:
        """Each cluster's sample standard deviations, in original units."""
        deviations = (self.original or self.groups).deviations[: self.k]
        return pd.DataFrame(
            deviations, self._numbers, [each.name for each in self.described], copy=True
        )

    def in_own_units(self, index: int) -> Floats:
        """An input in the fitted rows, as it was before any step reshaped it."""
        column = self.data.by_name[self.preparation.origins[index].column]
        if column.label == column.name:
            return self.prepared.original(index)
        return column.natural.numbers[self.prepared.rows]

    @property
    def memberships(self) -> pd.DataFrame | None:
        """For soft clusters, each row's share in each. It is missing for a row left out."""
        if not (isinstance(self.rule, NearestCenter) and self.is_soft):
            return None
        shares = np.full((len(self.data), self.k), np.nan)
        shares[self.prepared.rows] = self.rule.shares(self.prepared.points, silent).T
        return pd.DataFrame(shares, self.data.index, self._numbers)

    def top_shares(self, points: Floats, progress: Progress = silent) -> Floats | None:
        """For soft clusters, each point's share in its own."""
        if not (isinstance(rule := self.rule, NearestCenter) and self.is_soft):
            return None

        def top(span: slice) -> Floats:
            return np.asarray(rule.shares(points[span], silent).max(axis=0))

        return np.concatenate(
            over_chunks(top, len(points), rows_a_chunk(rule.centers) // 4, progress)
        )

    def fitted_numbers(self, table: Table) -> Codes | None:
        with suppress(WorkbenchError):
            pairs = zip(self.preparation.columns_of(table), self.prepared.columns, strict=True)
            if all(
                np.array_equal(a.values.array, b.values.array, equal_nan=True) for a, b in pairs
            ):
                numbers = np.full(len(self.data), -1, np.int32)
                numbers[self.prepared.rows] = self.codes + 1
                return numbers
        return None

    def silhouette(self, sample: int | None = None, progress: Progress = silent) -> float:
        """The exact mean over the rows that are in a cluster, or an estimate from `sample` rows."""
        if sample is not None and sample < 2:
            raise SettingError("A silhouette needs a sample of 2 rows or more.")
        if sample not in self._silhouettes:
            metric, kept = self.rule.metric, self.codes >= 0 if self.rest else slice(None)
            placed = metric.placed(self.prepared.points[kept])
            found = mean_silhouette(placed, self.codes[kept], sample, progress, metric.formula)
            self._silhouettes[sample] = found
        return self._silhouettes[sample]

    @property
    def silhouette_sample(self) -> int | None:
        """The sample for the silhouette that is shown. None where it can be exact."""
        inputs = self.prepared.points.shape[1]
        affordable = 1000 * max(1, int((_SILHOUETTE_WORK / inputs) ** 0.5) // 1000)
        sample = min(_SILHOUETTE_ROWS, affordable)
        return sample if self.clusters.sizes.sum() > sample else None

    def shown_silhouette(self, progress: Progress = silent) -> float:
        return self.silhouette(self.silhouette_sample, progress)

    def summarized(self, progress: Progress = silent) -> Self:
        """This result, with its caches filled now and not on the thread that shows it."""
        self.measures(progress)
        return self

    def measures(self, progress: Progress = silent) -> dict[str, str]:
        """The figures that sum this result up, in words, by their names in `MEASURES`."""
        if isinstance(self.rule, OwnRows):
            share = percent(self.rest / len(self.codes))
            told = {"rest": f"{self.rule.rest}: {count(self.rest, 'row')} ({share})"}
        else:
            told = {"explained": f"{percent(self.explained)} explained"}
            if self.k > 1:
                rows = f" (from {self.silhouette_sample:,} rows)" if self.silhouette_sample else ""
                told["silhouette"] = (
                    f"Silhouette {figure(self.shown_silhouette(progress), 2)}{rows}"
                )
        if isinstance(self.rule, Gaussians):
            told["shapes"] = f"Shapes: {SHAPES[self.rule.shape].lower()}"
        figures = self.figures or {self.within_name: self.within_ss}
        return told | {name: f"{MEASURES[name].label} {figure(figures[name])}" for name in figures}

    def standing(self, original: bool = False) -> Floats:
        """For each of `groups`, how many standard deviations its means stand above the overall.

        A mode that is not the overall one stands out by its share.
        """
        means, spreads, coded = self.shown_means, self.spreads, self.preparation.coded
        if original and self.original:
            means, spreads = self.original.means, np.fmax(self.original.deviations[-1], 1e-100)
            coded = np.array([each.kind is Kind.CODE for each in self.described])
        standing = np.nan_to_num((means - means[-1]) / spreads)
        standing[:, coded] = 1.5 * self.groups.mode_shares * (means != means[-1])[:, coded]
        return np.asarray(standing)

    def members_sheet(self, number: int | None = None) -> Sheet:
        """The fitted rows of one cluster, of none for 0, or of all, cluster by cluster."""
        points = (
            np.argsort(self.codes % (self.k + 1), kind="stable")
            if number is None
            else self.codes == number - 1
        )
        columns = [self.label_column, *self.data.columns]
        return Sheet(columns, self.prepared.rows[points], self.data.source)

    def name_point(self, point: int) -> str:
        return self.data.name_row(int(self.prepared.rows[point]))

    def place_point(self, point: int) -> str:
        number, share = self.codes[point] + 1, self.top_shares(self.prepared.points[[point]])
        place = f"cluster {number}" if number else self.rest_name.lower()
        place += "" if share is None else f" ({percent(share[0])})"
        return f"Row {self.prepared.rows[point] + 1:,}, {place}"

    def describe_point(self, point: int) -> str:
        return (
            f"{self.place_point(point)}\n{self.data.describe_row(int(self.prepared.rows[point]))}"
        )
