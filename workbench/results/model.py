"""A model: what a fit learned, without the rows that it learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, still
from workbench.core.words import count, decimals_for, percent
from workbench.data.column_notes import stray_note
from workbench.data.columns import Column, Role
from workbench.data.indicators import unseen_notes
from workbench.data.preparation import Preparation, Prepared, blank_notes
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.results.centers import NearestCenter, defined_rows
from workbench.results.scorer import Scorer
from workbench.results.scores import Scores, Scoring, row_numbers, score_name, spread_over


@dataclass(frozen=True, eq=False)
class Clusters:
    """A row for each cluster, in the order of their numbers."""

    sizes: Rows
    means: Floats  # in original units
    within_ss: Floats  # in the units of the fit

    @property
    def overall_means(self) -> Floats:
        return np.asarray(np.average(self.means, axis=0, weights=self.sizes))


@dataclass(frozen=True, eq=False, repr=False)
class Model(Scorer):
    scoring: ClassVar[type[Scoring]] = Scoring

    method: str
    score_column: str
    settings: Mapping[str, Any]
    preparation: Preparation
    rule: NearestCenter
    clusters: Clusters
    notes: tuple[Note, ...]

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
    def centers(self) -> pd.DataFrame:
        return pd.DataFrame(
            self.clusters.means, self._numbers, list(self.preparation.inputs), copy=True
        )

    @property
    def within_ss(self) -> float:
        return float(self.clusters.within_ss.sum())

    @property
    def between_ss(self) -> float:
        apart = (self.clusters.means - self.clusters.overall_means) / self.preparation.scales
        return float((self.clusters.sizes * (apart**2).sum(axis=1)).sum())

    @property
    def total_ss(self) -> float:
        return self.within_ss + self.between_ss

    @property
    def explained(self) -> float:
        """The share of the variation that lies between the clusters."""
        return self.between_ss / self.total_ss

    @property
    def calinski_harabasz(self) -> float:
        if self.k == 1 or not self.within_ss:
            return float("nan")
        rows = int(self.clusters.sizes.sum())
        return self.between_ss / (self.k - 1) / (self.within_ss / (rows - self.k))

    def example_row(self) -> dict[str, str]:
        example = {}
        for index in np.argsort(self.clusters.overall_means).tolist():  # the commonest value wins
            (name, level), mean = (
                self.preparation.origins[index],
                self.clusters.overall_means[index],
            )
            example[name] = level or f"{mean:.{min(decimals_for(mean), 8)}f}"
        return {name: example[name] for name in self.preparation.sources}

    def reading_notes(self, table: Table) -> list[Note]:
        settled = self.preparation.settles_decimal(table)
        return [note for note in table.source.notes if not (settled and note.kind == "decimal")]

    def fitted_codes(self, inputs: Sequence[Column]) -> Codes | None:
        """Where these are the fitted table's inputs, each row's cluster in the fit, or -1."""
        return None

    def scores_of(self, table: Table, scoring: Scoring, progress: Progress) -> Scores:
        chosen = scoring.chosen(table, table.parts)
        prepared, notes = self._prepared(table, chosen, part(progress, 0, 0.4))
        placed = self.rule.metric.placed(prepared.points)
        codes, distances = self.rule.assign(placed, part(progress, 0.4, 0.7))
        if self.rule.agreement is not None:
            fitted = self.fitted_codes(prepared.columns)
            own = np.full(len(codes), -1) if fitted is None else fitted[prepared.rows]
            moved = np.flatnonzero((own >= 0) & (own != codes))
            codes[moved] = own[moved]
            to_each = self.rule.distances(placed[moved], still(progress, 0.7))
            distances[moved] = to_each[own[moved], np.arange(len(moved))]
            if new := int(np.count_nonzero(own < 0)):
                text = (
                    f"{count(new, 'row')} went to the nearest center. That rule agrees with "
                    f"the fit on {percent(self.rule.agreement)} of its own rows."
                )
                notes.append(Note("nearest-center", text))
        name = score_name(self.score_column, table)
        added = {name: codes + 1} | (
            {f"{name}_distance": distances} if scoring.center_distance else {}
        )
        if scoring.probabilities:
            shares = self.rule.probabilities(placed, part(progress, 0.7, 1))
            added |= {f"{name}_probability_{number}": row for number, row in enumerate(shares, 1)}
        if name != self.score_column:
            text = f"The table already has scores named {self.score_column}, so these are {name}."
            notes.append(Note("renamed", text))
        columns = (spread_over(table, key, prepared.rows, values) for key, values in added.items())
        carried = (
            table.columns
            if scoring.include == "all"
            else table.having(Role.IDENT) or [row_numbers(table)]
        )
        sheet = Sheet([*carried, *columns], chosen, table.source)
        return Scores(table, scoring, sheet, len(added), tuple(notes), table.index)

    def _prepared(
        self, table: Table, chosen: Rows | None, progress: Progress
    ) -> tuple[Prepared, list[Note]]:
        rows = np.arange(len(table)) if chosen is None else chosen
        inputs, fate = self.preparation.columns_of(table), "given no cluster"
        prepared, undefined = defined_rows(
            self.preparation.apply(inputs, rows, progress), self.rule.metric, table, fate
        )
        origins = zip(inputs, self.preparation.origins, strict=True)
        categories = [column for column, (_, level) in origins if level is not None]
        notes = (
            *(stray_note(column) for column in inputs if len(column.values.strays)),
            *blank_notes(inputs, rows, self.preparation.fills is not None, fate),
            *undefined,
            *unseen_notes(categories if self.rule.metric.name == "gower" else (), prepared.rows),
        )
        return prepared, [replace(note, remedy=None) for note in notes]

    @property
    def _numbers(self) -> "pd.Index[int]":
        return pd.RangeIndex(1, self.k + 1, name="cluster")
