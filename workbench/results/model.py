"""A model: what a fit learned, without the rows that it learned from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, silent
from workbench.core.words import count
from workbench.data.column_notes import stray_note
from workbench.data.loading import as_table
from workbench.data.preparation import Preparation, blank_notes
from workbench.data.table import Table
from workbench.results.centers import NearestCenter
from workbench.results.scores import PARTS, Scores, Scoring, score_name, spread_over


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
class Model:
    method: str  # its class's name
    settings: Mapping[str, Any]
    preparation: Preparation
    rule: NearestCenter
    clusters: Clusters
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        return f"<{self.title}>"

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

    @property
    def fitted_table(self) -> Table | None:
        return None

    def score(self, data: Table | pd.DataFrame | None = None, **scoring: Any) -> pd.DataFrame:
        """The table's columns, then its clusters. Takes the keywords of `Scoring`."""
        return self.scores(data, Scoring(**scoring)).frame

    def write_scores(
        self, path: PathLike, data: Table | pd.DataFrame | None = None, **scoring: Any
    ) -> list[Note]:
        """Write `data`, by default the fitted table, with its clusters. Returns the notes."""
        self.protect_input(path)
        return self.scores(data, Scoring(**scoring)).write(path)

    def scores(
        self, data: Table | pd.DataFrame | None, scoring: Scoring, progress: Progress = silent
    ) -> Scores:
        table = self.fitted_table if data is None else as_table(data)
        if table is None:
            raise WorkbenchError("A model from a file holds no rows. Give it a table to score.")
        chosen = None if scoring.part is None else table.rows_in(scoring.part)
        if chosen is not None and not len(chosen):
            raise WorkbenchError(
                f"{table.source.name} has no {PARTS[scoring.rows].lower()} rows. "
                "Score all of its rows, or give it a partition."
            )
        rows = np.arange(len(table)) if chosen is None else chosen
        inputs = self.preparation.columns_of(table)
        prepared = self.preparation.apply(inputs, rows, part(progress, 0, 0.4))
        codes, distances = self.rule.assign(prepared.points, part(progress, 0.4, 0.7))
        name = score_name(self.method.lower(), table)
        added = {name: codes + 1} | ({f"{name}_distance": distances} if scoring.distance else {})
        if scoring.probabilities:
            shares = self.rule.probabilities(prepared.points, part(progress, 0.7, 1))
            added |= {f"{name}_probability_{number}": row for number, row in enumerate(shares, 1)}
        notes = [
            replace(note, remedy=None)
            for note in (
                *(stray_note(column) for column in inputs if len(column.values.strays)),
                *blank_notes(inputs, rows, self.preparation.fills is not None, "given no cluster"),
            )
        ]
        if name != self.method.lower():
            text = f"The table already has scores named {self.method.lower()}, so these are {name}."
            notes.append(Note("renamed", text))
        columns = (spread_over(table, key, prepared.rows, values) for key, values in added.items())
        return Scores(table, scoring, tuple(columns), chosen, tuple(notes))

    def save(self, path: PathLike) -> None:
        from workbench.results.model_file import save_model

        self.protect_input(path)
        save_model(self, path)

    def protect_input(self, path: PathLike) -> None:
        if self.fitted_table is not None:
            refuse_to_replace(path, self.fitted_table.source.path)

    @property
    def _numbers(self) -> "pd.Index[int]":
        return pd.RangeIndex(1, self.k + 1, name="cluster")
