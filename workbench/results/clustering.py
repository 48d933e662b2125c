"""A clustering: a model together with the rows that it was fitted on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats
from workbench.core.errors import SettingError
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, silent
from workbench.core.words import shorten
from workbench.data.columns import Column, Role, computed_column
from workbench.data.preparation import Prepared
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.evaluation.diagnosis import say_notes, speck_notes
from workbench.evaluation.silhouette import mean_silhouette
from workbench.results.centers import NearestCenter
from workbench.results.model import Clusters, Model
from workbench.results.scores import score_name, spread_over

_CELLS_TOLD = 12
_SILHOUETTE_ROWS = 10_000
_SILHOUETTE_WORK = 3e9


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Model):
    data: Table
    prepared: Prepared
    codes: Codes  # the cluster of each prepared point: its number, less 1
    spreads: Floats  # each input's standard deviation, in original units
    cluster_spreads: Floats  # the same for each cluster
    _silhouettes: dict[int | None, float] = field(default_factory=dict)

    @property
    def fitted_table(self) -> Table:
        return self.data

    @property
    def labels(self) -> "pd.Series[int]":
        """One for each row of the table: 1 to k, or missing where the fit left the row out."""
        numbers = self.label_column.values.array
        return pd.Series(numbers, self.data.index, "Int64", self.label_column.name)

    @cached_property
    def label_column(self) -> Column:
        name = score_name(self.score_column, self.data)
        return spread_over(self.data, name, self.prepared.rows, self.codes + 1)

    @property
    def deviations(self) -> pd.DataFrame:
        """Each cluster's sample standard deviations, in original units."""
        return pd.DataFrame(
            self.cluster_spreads, self._numbers, list(self.preparation.inputs), copy=True
        )

    def fitted_codes(self, inputs: Sequence[Column]) -> Codes | None:
        pairs = zip(inputs, self.prepared.columns, strict=True)
        if not all(
            np.array_equal(a.values.array, b.values.array, equal_nan=True) for a, b in pairs
        ):
            return None
        codes = np.full(len(self.data), -1, np.int32)
        codes[self.prepared.rows] = self.codes
        return codes

    def silhouette(self, sample: int | None = None, progress: Progress = silent) -> float:
        """The exact mean, or an estimate from `sample` rows."""
        if sample is not None and sample < 2:
            raise SettingError("A silhouette needs a sample of 2 rows or more.")
        if sample not in self._silhouettes:
            metric = self.rule.metric
            found = mean_silhouette(
                metric.placed(self.prepared.points), self.codes, sample, progress, metric.formula
            )
            self._silhouettes[sample] = found
        return self._silhouettes[sample]

    @property
    def silhouette_sample(self) -> int | None:
        """The sample for the silhouette that is shown. None where it can be exact."""
        rows, inputs = self.prepared.points.shape
        affordable = 1000 * max(1, int((_SILHOUETTE_WORK / inputs) ** 0.5) // 1000)
        sample = min(_SILHOUETTE_ROWS, affordable)
        return sample if rows > sample else None

    def shown_silhouette(self, progress: Progress = silent) -> float:
        return self.silhouette(self.silhouette_sample, progress)

    def summarized(self, progress: Progress = silent) -> Self:
        """This result, with its caches filled now and not on the thread that shows it."""
        self.shown_silhouette(progress)
        return self

    def standing(self) -> Floats:
        """How many standard deviations each cluster's means stand above the overall means."""
        return (self.clusters.means - self.clusters.overall_means) / self.spreads

    def centers_sheet(self, scaled: bool = False, deviations: bool = False) -> Sheet:
        """A row for each cluster, and a last one for all of the rows."""
        clusters = self.clusters
        means = np.vstack([clusters.means, clusters.overall_means])
        values = self.preparation.scaled(means) if scaled else means
        if deviations:
            values = np.vstack([self.cluster_spreads, self.spreads]) / (
                self.preparation.scales if scaled else 1
            )
        columns = [
            computed_column("Cluster", np.array([*map(str, range(1, self.k + 1)), "All"])),
            computed_column("Rows", np.append(clusters.sizes, clusters.sizes.sum())),
            *map(computed_column, self.preparation.inputs, values.T),
            computed_column("Within SS", np.append(clusters.within_ss, self.within_ss)),
        ]
        return Sheet(columns, source=self.data.source)

    def members_sheet(self, number: int | None = None) -> Sheet:
        """The fitted rows of one cluster, or of all, cluster by cluster."""
        points = (
            np.argsort(self.codes, kind="stable") if number is None else self.codes == number - 1
        )
        columns = [self.label_column, *self.data.columns]
        return Sheet(columns, self.prepared.rows[points], self.data.source)

    def name_point(self, point: int) -> str:
        return self.data.name_row(int(self.prepared.rows[point]))

    def describe_point(self, point: int) -> str:
        row, columns = int(self.prepared.rows[point]), self.data.columns
        ranked = sorted(
            columns, key=lambda column: (column.role is not Role.IDENT, column.role is Role.IGNORE)
        )
        cells = (
            f"{shorten(each.name)}: {shorten(each.shown(row))}" for each in ranked[:_CELLS_TOLD]
        )
        more = [f"and {len(columns) - _CELLS_TOLD:,} more"] * (len(columns) > _CELLS_TOLD)
        return "\n".join([f"Row {row + 1:,}, cluster {self.codes[point] + 1}", *cells, *more])


def clustering(
    method: str,
    score_column: str,
    settings: Mapping[str, Any],
    data: Table,
    prepared: Prepared,
    rule: NearestCenter,
    codes: Codes,
    notes: Iterable[Note],
    progress: Progress,
) -> Clustering:
    """Describe the clusters that `codes` gives the prepared rows."""
    preparation, k = prepared.preparation, len(rule.codes)
    members = codes.astype(np.intp)
    sizes = np.bincount(members, minlength=k)

    def means_and_squares(index: int) -> Floats:
        values = prepared.original(index)
        means = np.bincount(members, values, k) / sizes
        apart = values - means[members]
        return np.array([means, np.bincount(members, np.square(apart, out=apart), k)])

    by_input = np.array(in_parallel(means_and_squares, range(len(preparation.inputs)), progress))
    means, squares = by_input[:, 0].T.copy(), by_input[:, 1].T / preparation.scales**2
    clusters = Clusters(sizes, means, squares.sum(axis=1))
    between = sizes[:, None] * ((means - clusters.overall_means) / preparation.scales) ** 2
    totals = (squares + between).sum(axis=0)
    # A share of the squares is an input's say only where differences are added up as they are.
    notes = (
        *notes,
        *(say_notes(preparation.inputs, totals) if rule.metric.of_differences else ()),
        *speck_notes(sizes),
    )
    spreads = np.sqrt(np.maximum(totals, 1e-200) / max(len(codes) - 1, 1)) * preparation.scales
    with np.errstate(invalid="ignore"):
        deviations = (
            np.sqrt(np.where(sizes[:, None] > 1, squares, np.nan) / (sizes - 1)[:, None])
            * preparation.scales
        )
    frozen = MappingProxyType(dict(settings))
    return Clustering(
        method,
        score_column,
        frozen,
        preparation,
        rule,
        clusters,
        notes,
        data,
        prepared,
        codes,
        spreads,
        deviations,
    )
