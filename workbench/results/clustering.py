"""A clustering: a model together with the rows that it was fitted on."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd

from workbench.assessing.comparison import Agreement
from workbench.assessing.drift import Baseline
from workbench.assessing.profile import Profile
from workbench.assessing.quality import Quality, verdict
from workbench.assessing.segmentation import Segmentation
from workbench.assessing.short_rules import MOST_COLUMNS, ShortRules, short_rules
from workbench.assessing.stability import Resampling, overlaps, stability_table
from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import count, figure, percent
from workbench.data.columns import Column
from workbench.data.keys import labels_of
from workbench.data.partition import Part
from workbench.data.preparation import Prepared
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.evaluation.distances import rows_a_chunk
from workbench.evaluation.reference import Comparison
from workbench.results.assessment import (
    Fitter,
    Memory,
    clear_clusters,
    distances_from_centers,
    quality_of,
    silhouette_of,
    silhouette_sample_for,
)
from workbench.results.centers import NearestCenter
from workbench.results.measures import MEASURES
from workbench.results.model import Model
from workbench.results.own_rows import OwnRows
from workbench.results.placing import placed_by
from workbench.results.scores import Scoring, score_name, spread_over
from workbench.results.soft import SHAPES, Gaussians
from workbench.results.standing import names_for, standing_of

_MOST_IN_A_KEY = 12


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
    fitter: Fitter
    memory: Memory = field(default_factory=Memory)  # shared by its renamed copies
    refitted: tuple[Model, Table] | None = None  # the model that it goes on from, and on what

    @property
    def first_names(self) -> tuple[str, ...]:
        """Those that it had before any was typed."""
        return self.refitted[0].naming if self.refitted else self.suggested_names

    @property
    def fitted_table(self) -> Table:
        return self.data

    @property
    def fitted_points(self) -> Prepared:
        return self.prepared

    @property
    def labels(self) -> "pd.Series[int]":
        """One for each row of the table: 1 to k, 0 for noise, or missing where it has none."""
        numbers = self.label_column.values.array
        return pd.Series(numbers, self.data.index, "Int64", self.label_column.name)

    @cached_property
    def label_column(self) -> Column:
        name = score_name(self.score_column, self.data)
        rows, numbers = self.prepared.rows, self.codes + 1
        if isinstance(self.rule, OwnRows) and self.rule.rest_is_blank:
            rows, numbers = rows[numbers > 0], numbers[numbers > 0]
        return spread_over(self.data, name, rows, numbers)

    @cached_property
    def name_column(self) -> Column:
        return self.names_beside(self.label_column)

    @property
    def suggested_names(self) -> tuple[str, ...]:
        return self.memory.of("names", lambda: names_for(self))

    @property
    def segments(self) -> Segmentation:
        inputs = tuple(dict.fromkeys(each.column for each in self.described))
        return self.memory.of(
            "segments",
            lambda: Segmentation(self.data, self.prepared.rows, self.codes, self.k, inputs),
            self.data,
        )

    def profile(self, progress: Progress = silent) -> Profile:
        def work() -> Profile:
            distances = distances_from_centers(self, part(progress, 0, 0.2))
            return Profile.of(self.segments, distances, part(progress, 0.2, 1))

        return self.memory.of("profile", work, self.data)

    def short_rules(self, progress: Progress = silent) -> ShortRules:
        """From the inputs that are most strongly tied to the clusters."""
        profile = self.profile(part(progress, 0, 0.5))
        columns = [
            each.column for each in profile.by_tie()[: min(len(profile.inputs), MOST_COLUMNS)]
        ]
        return self.memory.of(
            "rules", lambda: short_rules(self.segments, columns, part(progress, 0.5, 1))
        )

    def quality(self, rows: str = "train", progress: Progress = silent) -> Quality:
        """Of the fitted rows, or of a partition's "validate" or "test" rows as they are scored."""
        if str(rows).upper() not in Part.__members__:
            raise SettingError(f"Rows can't be {rows!r}. Choose from: train, validate, test.")
        return self.memory.of(
            ("quality", rows), lambda: quality_of(self, Part[rows.upper()], progress)
        )

    def qualities(self, progress: Progress = silent) -> dict[str, Quality]:
        """Of the fitted rows and, where it can be had, of the validation rows."""
        if not self.data.partition.partition:
            return {"Value": self.quality("train", progress)}
        found = {"Training": self.quality("train", part(progress, 0, 0.5))}
        with suppress(WorkbenchError):
            found["Validation"] = self.quality("validate", part(progress, 0.5, 1))
        return found

    def against_noise(self, progress: Progress = silent) -> Comparison:
        if self.k == 1 and not self.rest:
            return Comparison(0, False)
        return self.memory.of("noise", lambda: self.fitter.against_noise(self, progress))

    def verdict(self, progress: Progress = silent) -> str:
        """In plain words, whether these are groups."""
        apart = (np.flatnonzero(clear_clusters(self, progress)) + 1).tolist()
        return verdict(self.shown_silhouette(progress), self.against_noise(), apart)

    def stability(
        self, resamples: int = 20, seed: int = 42, progress: Progress = silent
    ) -> pd.DataFrame:
        """Each cluster's mean `jaccard` over refits, how often it `dissolved`, and a `verdict`."""
        checked = Resampling(resamples, seed)
        resamples, seed = checked.resamples, checked.seed

        def work() -> Floats:
            refit, most = partial(self.fitter.relabeled, self), self.fitter.most_resampled
            return overlaps(self.codes, refit, most, resamples, seed, part(progress, 0.2, 1))

        is_clear = clear_clusters(self, part(progress, 0, 0.2))
        return stability_table(self.memory.of(("stability", resamples, seed), work), is_clear)

    def compare(self, other: "Model | str", progress: Progress = silent) -> Agreement:
        """With another result, or with a column that holds known classes."""
        own = labels_of(self.label_column, self.data)
        if isinstance(other, str):
            (column,) = self.data.named([other])
            classes = (
                column.seen if column.seen.levels is not None else labels_of(column, self.data)
            )
            return Agreement.of(self.data, own, classes, are_classes=True)
        if not isinstance(other, Model):
            raise SettingError("Compare with a result of clusters, or with a column's name.")
        if isinstance(other, Clustering) and other.data.source is self.data.source:
            theirs = other.label_column
        else:
            theirs = other.scores(self.data, Scoring(include="idents"), progress).first_score
        if len(theirs.cells) != len(self.data):
            raise WorkbenchError("That result is of grouped rows, and this one of the lines.")
        return Agreement.of(self.data, own, labels_of(theirs, self.data))

    def baseline(self, progress: Progress = silent) -> Baseline | None:
        if self.saved_baseline or not isinstance(self.rule, NearestCenter):
            return self.saved_baseline
        return self.memory.of(
            "baseline",
            lambda: Baseline.of(placed_by(self, self.data, progress), self.k, still(progress, 1)),
        )

    @property
    def rest(self) -> int:
        """How many of the fitted rows are in no cluster."""
        return len(self.codes) - int(self.clusters.sizes.sum())

    @property
    def key(self) -> list[tuple[int, str]]:
        """Each cluster's code and caption, for a legend. Many clusters get none."""
        if self.k > _MOST_IN_A_KEY:
            return []
        rest = [(-1, self.rest_name)] if self.rest else []
        return [*enumerate(self.captions), *rest]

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
        rule = self.rule
        if not (isinstance(rule, NearestCenter) and self.is_soft):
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
        return self.memory.of(("silhouette", sample), lambda: silhouette_of(self, sample, progress))

    @property
    def silhouette_sample(self) -> int | None:
        """The sample for the silhouette that is shown. None where it can be exact."""
        return silhouette_sample_for(int(self.clusters.sizes.sum()), len(self.preparation.origins))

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

        A mode stands out by its share, and the overall one by what it has beyond the overall share.
        """
        return standing_of(self, original)

    def members_sheet(self, number: int | None = None) -> Sheet:
        """The fitted rows of one cluster, of none for 0, or of all, cluster by cluster."""
        if number is None:
            rows = self.prepared.rows[np.argsort(self.codes % (self.k + 1), kind="stable")]
        else:
            rows = self.prepared.rows[self.codes == number - 1]
        columns = [self.label_column, *self.data.columns]
        return Sheet(columns, rows, self.data.source).made_by("members", self, number)

    def name_point(self, point: int) -> str:
        return self.data.name_row(int(self.prepared.rows[point]))

    def place_point(self, point: int) -> str:
        number, share = self.codes[point] + 1, self.top_shares(self.prepared.points[[point]])
        place = self.rest_name.lower()
        if number:
            place = f"cluster {self.captions[number - 1].removeprefix('Cluster ')}"
        if share is not None:
            place += f" ({percent(share[0])})"
        return f"Row {self.prepared.rows[point] + 1:,}, {place}"

    def describe_point(self, point: int) -> str:
        return (
            f"{self.place_point(point)}\n{self.data.describe_row(int(self.prepared.rows[point]))}"
        )
