"""What Iterate Clusters returns: a clustering for each k, and which to choose."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.data.columns import computed_column
from workbench.data.sheet import Sheet
from workbench.evaluation.suggestion import Judgment, Suggestion, suggest
from workbench.results.clustering import Clustering
from workbench.results.measures import MEASURES


@dataclass(frozen=True, eq=False)
class Sweep:
    models: Mapping[int, Clustering]
    judgment: Judgment
    limit_notes: tuple[Note, ...] = ()

    def model(self, k: int) -> Clustering:
        if k not in self.models:
            raise WorkbenchError(f"Choose a number of clusters from 2 to {max(self.models)}.")
        return self.models[k]

    @property
    def suggestions(self) -> list[Suggestion]:
        """The best choice and up to two runners-up, with or without clear groups."""
        sizes = {k: model.clusters.sizes for k, model in self.models.items()}
        return suggest(self._within, sizes, self.judgment)

    @property
    def suggested(self) -> int | None:
        """None where the data has no clear groups."""
        best = self.suggestions[0]
        return best.clusters if best.clear else None

    @property
    def notes(self) -> tuple[Note, ...]:
        """Notes on the choice of k. Each model has its own as well."""
        last, notes = max(self.models), list(self.limit_notes)
        if self.suggested is None:
            text = (
                f"No clear groups: with 2 to {last} clusters, {self.judgment.no_groups}. "
                "The clusters can still serve as segments of one cloud."
            )
            notes.append(Note("no-groups", text))
        elif self.suggested == last and not notes:
            remedy = Remedy(f"Try up to {2 * last}", "settings", {"clusters": 2 * last})
            text = f"The best number of clusters, {last}, is the highest that was tried."
            notes.append(Note("highest-k", text, remedy))
        return tuple(notes)

    @property
    def sampling(self) -> str:
        """Says which figures rest on samples. Empty where none does."""
        model = self.models[2]
        parts = []
        if model.silhouette_sample:
            parts.append(f"Silhouettes are estimated from {model.silhouette_sample:,} rows.")
        if self.judgment.rows < len(model.codes):
            parts.append(f"The lead over data with no groups rests on {self.judgment.rows:,} rows.")
        return " ".join(parts)

    @property
    def within_name(self) -> str:
        return self.models[2].within_name

    @property
    def table(self) -> pd.DataFrame:
        within = pd.Series(self._within)
        models = self.models.items()
        table = pd.DataFrame(
            {
                self.within_name: within,
                "drop": -within.diff(),
                "explained": 1 - within / within[1],
                "silhouette": {k: model.shown_silhouette() for k, model in models},
                self.judgment.measure: self.judgment.values,
                "calinski_harabasz": {k: model.calinski_harabasz for k, model in models},
                "smallest": {1: len(self.models[2].codes)}
                | {k: model.clusters.sizes.min() for k, model in models},
            }
        )
        return table.astype({self.judgment.measure: float}).sort_index().rename_axis("k")

    def sheet(self) -> Sheet:
        table = self.table
        columns = [
            computed_column(MEASURES[str(name)].label, each.to_numpy())
            for name, each in table.items()
        ]
        numbers = computed_column("k", np.asarray(table.index))
        return Sheet([numbers, *columns], source=self.models[2].data.source).made_by(
            "iterations", self
        )

    @property
    def _within(self) -> dict[int, float]:
        return {1: self.models[2].total_ss} | {k: each.within_ss for k, each in self.models.items()}
