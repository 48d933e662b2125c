"""A model: what a fit learned, without the rows that it learned from."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.assessing.drift import Baseline, Drift, Placed
from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.files import PathLike
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, silent
from workbench.core.words import count, decimals_for, listed, shorten
from workbench.data.baskets import text_column
from workbench.data.columns import Column
from workbench.data.formats import DATABASE
from workbench.data.inputs import Input, Kind
from workbench.data.loading import as_table
from workbench.data.pipeline import Pipeline
from workbench.data.preparation import Preparation, Prepared
from workbench.data.table import Table
from workbench.results.centers import NearestCenter, ScoringRule
from workbench.results.cluster_scores import cluster_scores
from workbench.results.own_rows import Blocks, OwnRows
from workbench.results.placing import placed_by
from workbench.results.scorer import Scorer
from workbench.results.scores import Scores, Scoring
from workbench.results.weighted import WeightedCenters

_LONGEST_NAME = 120


@dataclass(frozen=True, eq=False)
class Clusters:
    """A row for each cluster, in the order of their numbers."""

    sizes: Rows
    means: Floats  # after the steps and before scaling; for a coded category, its mode
    within_ss: Floats  # in the units of the fit
    between_ss: float
    overall_means: Floats
    mode_shares: Floats  # a column for each coded category


@dataclass(frozen=True, eq=False)
class Original:
    """Clusters in the file's units, where steps took the inputs out of them.

    It has a row for each cluster first, and one for all the rows last. NaN stands for no values.
    """

    origins: tuple[Input, ...]  # with the columns of a component in its place
    means: Floats
    deviations: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Model(Scorer):
    scoring: ClassVar[type[Scoring]] = Scoring

    method: str
    score_column: str
    settings: Mapping[str, Any]
    figures: Mapping[str, float]  # the method's own measures, and what its Auto options came to
    preparation: Preparation
    rule: ScoringRule
    clusters: Clusters
    original: Original | None
    naming: tuple[str, ...]
    saved_baseline: Baseline | None
    notes: tuple[Note, ...]
    opened_from: Path | None = field(default=None, kw_only=True)

    @property
    def k(self) -> int:
        return len(self.clusters.sizes)

    @property
    def title(self) -> str:
        return f"{self.method}, {count(self.k, 'cluster')}"

    @property
    def sizes(self) -> "pd.Series[int]":
        return pd.Series(self.clusters.sizes, self._numbers, name="rows", copy=True)

    @property
    def names(self) -> "pd.Series[str]":
        return pd.Series(self.naming, self._numbers, name="name")

    @property
    def captions(self) -> list[str]:
        """Each cluster's number and name."""
        return [
            name if name == f"Cluster {number}" else f"{number} {name}"
            for number, name in enumerate(self.naming, 1)
        ]

    @property
    def rest_name(self) -> str:
        """What the rows in no cluster are called, where there can be any."""
        return self.rule.rest if isinstance(self.rule, OwnRows) else ""

    def captions_of(self, numbers: Iterable[str]) -> list[str]:
        known = dict(enumerate([self.rest_name, *self.captions]))
        return [known.get(int(each), each) if each.isdecimal() else each for each in numbers]

    def names_beside(self, scores: Column) -> Column:
        coded = pa.array([self.rest_name, *self.naming]).dictionary_encode()
        numbers = np.nan_to_num(scores.values.array, nan=-1).astype(np.intp)
        codes = np.append(coded.indices.to_numpy(), np.int32(-1))[numbers]
        return text_column(f"{scores.name}_name", codes, coded.dictionary)

    @property
    def suggested_names(self) -> tuple[str, ...]:
        return tuple(f"Cluster {number}" for number in self._numbers)

    def with_names(self, names: Mapping[int, str] | Sequence[str]) -> Self:
        """By the clusters' numbers, or one for each. An empty name gives the suggested one."""
        if isinstance(names, Mapping | pd.Series):
            given = dict(names)
        elif not isinstance(names, str) and len(names) == self.k:
            given = dict(enumerate(names, 1))
        else:
            raise SettingError(
                f"Give {count(self.k, 'name')}, or a dictionary by the clusters' numbers."
            )
        self.check_numbers(given)
        naming = []
        for number, suggested in enumerate(self.suggested_names, 1):
            name = given.get(number, self.naming[number - 1])
            typed = "" if pd.isna(name) else shorten(str(name), _LONGEST_NAME)
            naming.append(typed or suggested)
        return replace(self, naming=tuple(naming))

    def check_numbers(self, numbers: Iterable[object]) -> None:
        if unknown := [each for each in numbers if each not in self._numbers]:
            raise SettingError(
                f"There is no cluster {listed(unknown)}. They go from 1 to {self.k}."
            )

    def _needing_rows(self, *arguments: Any, **keywords: Any) -> Any:
        raise WorkbenchError("A model from a file holds no rows. Refit it on a table first.")

    if not TYPE_CHECKING:
        profile = quality = stability = verdict = compare = short_rules = _needing_rows

    def baseline(self, progress: Progress = silent) -> Baseline | None:
        return self.saved_baseline

    def drift(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Drift:
        """How a table's rows differ from those of the fit, and whether it is time to refit."""
        placed = placed_by(self, as_table(data), part(progress, 0, 0.5))
        return self.drift_of(placed, part(progress, 0.5, 1))

    def drift_of(self, placed: Placed, progress: Progress = silent) -> Drift:
        if (then := self.baseline(progress)) is None:
            return Drift.of(Baseline(tuple(self.clusters.sizes.tolist()), np.inf, ()), placed)
        return Drift.of(then, placed)

    @property
    def is_soft(self) -> bool:
        return isinstance(self.rule, NearestCenter) and self.rule.share_name is not None

    @property
    def steps(self) -> Pipeline:
        return self.preparation.steps

    @property
    def described(self) -> tuple[Input, ...]:
        """The columns of its centers."""
        return self.original.origins if self.original else self.preparation.origins

    @property
    def center_values(self) -> Floats:
        """The inputs' means before scaling. In a soft cluster, rows count by their shares."""
        if not self.is_soft:
            return self.clusters.means
        return self.preparation.unscaled(self.rule.by_number())

    @property
    def centers(self) -> pd.DataFrame:
        """In original units, with the modes of categories as text."""
        means = self.original.means[: self.k] if self.original else self.center_values
        pairs = zip(self.described, means.T, strict=True)
        columns = {
            each.name: list(map(each.level_near, values)) if each.kind is Kind.CODE else values
            for each, values in pairs
        }
        return pd.DataFrame(columns, self._numbers, copy=True)

    @property
    def mode_shares(self) -> pd.DataFrame:
        """For each category, the share of a cluster's rows that have its mode."""
        names = [each.name for each in self.preparation.origins if each.kind is Kind.CODE]
        return pd.DataFrame(self.clusters.mode_shares, self._numbers, names, copy=True)

    @property
    def weights(self) -> pd.DataFrame | None:
        """Each cluster's weights of the inputs, where it has its own."""
        if not isinstance(rule := self.rule, WeightedCenters):
            return None
        return pd.DataFrame(rule.weights[rule.order], self._numbers, list(self.preparation.inputs))

    @property
    def biclusters(self) -> pd.DataFrame | None:
        """Each cluster's rows, columns and residue, where it has columns of its own."""
        if not isinstance(rule := self.rule, Blocks):
            return None
        names = np.array(self.preparation.inputs, object)
        columns = [names[chosen > 0].tolist() for chosen in rule.columns[rule.order]]
        facts = {"rows": self.sizes, "columns": columns, "residue": rule.residue[rule.order]}
        return pd.DataFrame(facts, self._numbers)

    @property
    def within_name(self) -> str:
        """With mismatches in it, the sum is no sum of squares."""
        return "cost" if self.preparation.coded.any() else "within_ss"

    @property
    def within_ss(self) -> float:
        return float(self.clusters.within_ss.sum())

    @property
    def between_ss(self) -> float:
        return self.clusters.between_ss

    @property
    def total_ss(self) -> float:
        return self.within_ss + self.between_ss

    @property
    def explained(self) -> float:
        """The share of the variation that lies between the clusters."""
        return self.between_ss / (self.total_ss or 1)

    @property
    def calinski_harabasz(self) -> float:
        if self.k == 1 or not self.within_ss:
            return float("nan")
        rows = int(self.clusters.sizes.sum())
        return self.between_ss / (self.k - 1) / (self.within_ss / (rows - self.k))

    def example_row(self) -> dict[str, str]:
        example, means = {}, self.clusters.overall_means
        for index in np.argsort(means).tolist():  # the commonest indicator wins
            origin, mean = self.preparation.origins[index], means[index]
            if origin.kind is Kind.INDICATOR:
                example[origin.column] = origin.levels[0]
            elif origin.levels:
                example[origin.column] = origin.level_near(mean)
            else:
                example[origin.column] = f"{mean:.{min(decimals_for(mean), 8)}f}"
        return self.steps.example_row({name: example[name] for name in self.preparation.sources})

    def load_to_score(self, path: PathLike, progress: Progress = silent, **keywords: Any) -> Table:
        """Of several sheets, the first that has the inputs."""
        first = super().load_to_score(path, progress, **keywords)
        sheets = first.source.sheets
        choice = "table" if first.source.format is DATABASE else "sheet"
        with suppress(WorkbenchError):
            first.named(self.example_row())
            return first
        for sheet in sheets.rivals:
            with suppress(WorkbenchError):
                table = super().load_to_score(path, progress, **keywords | {choice: sheet})
                table.named(self.example_row())
                told = replace(sheets, chosen=sheet, rivals=(sheets.chosen,)).notes
                source = replace(table.source, notes=(*told, *table.source.notes))
                return replace(table, source=source)
        return first

    def reading_notes(self, table: Table) -> list[Note]:
        settled = self.preparation.habits.settles_decimal(table.source)
        return [note for note in table.source.notes if not (settled and note.kind == "decimal")]

    def save(self, path: PathLike) -> list[Note]:
        notes = super().save(path)
        text = f"The file describes the clusters, but {self.method} can't score new rows with it."
        return notes if isinstance(self.rule, NearestCenter) else [*notes, Note("no-rule", text)]

    @property
    def fitted_points(self) -> Prepared | None:
        return None

    def fitted_numbers(self, table: Table) -> Codes | None:
        """For a table with the fitted inputs: each row's cluster, 0 for none, -1 if left out."""
        return None

    def scores_of(self, table: Table, scoring: Scoring, progress: Progress) -> Scores:
        return cluster_scores(self, table, scoring, progress)

    @property
    def _numbers(self) -> "pd.Index[int]":
        return pd.RangeIndex(1, self.k + 1, name="cluster")
