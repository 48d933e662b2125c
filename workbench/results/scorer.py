"""What every result offers: scoring a table, and being saved as a model."""

import os
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace
from workbench.core.notes import Note
from workbench.core.progress import Progress, silent
from workbench.data.loading import as_table, load
from workbench.data.pipeline import Pipeline
from workbench.data.table import Table
from workbench.results.scores import Output, Scores


class Scorer:
    scoring: ClassVar[type[Output]]
    method: str  # its class's name
    settings: Mapping[str, Any]
    notes: tuple[Note, ...]
    opened_from: Path | None

    def __repr__(self) -> str:
        return f"<{self.title}>"

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def steps(self) -> Pipeline:
        raise NotImplementedError

    @property
    def fitted_table(self) -> Table | None:
        return None

    def fingerprint(self, table: Table) -> Hashable:
        """Equal for two tables that this result's method would see as the same."""
        return table.fingerprint

    def example_row(self) -> dict[str, str]:
        """The columns that a row typed in must have, each with a likely value."""
        raise NotImplementedError

    def load_to_score(self, path: PathLike, progress: Progress = silent, **keywords: Any) -> Table:
        return load(path, progress=progress, **keywords)

    def reading_notes(self, table: Table) -> list[Note]:
        """The notes on how a table was read that still hold when it is scored."""
        return list(table.source.notes)

    def scores_of(self, table: Table, scoring: Any, progress: Progress) -> Scores:
        raise NotImplementedError

    def scores(
        self, data: Table | pd.DataFrame | None, scoring: Output, progress: Progress = silent
    ) -> Scores:
        table = self.fitted_table if data is None else as_table(data)
        if table is None:
            raise WorkbenchError("A model from a file holds no rows. Give it a table to score.")
        return self.scores_of(table, scoring, progress)

    def score(self, data: Table | pd.DataFrame | None = None, **scoring: Any) -> pd.DataFrame:
        """The table's columns, then its scores. The keywords are the fields of `self.scoring`."""
        return self.scores(data, self.scoring(**scoring)).frame

    def write_scores(
        self, path: PathLike, data: Table | pd.DataFrame | PathLike | None = None, **keywords: Any
    ) -> list[Note]:
        """Write `data`, by default the fitted table, with its scores. Returns the notes.

        A large file is streamed. With a file, the keywords may also be those of `load`.
        """
        from workbench.results.streaming import score_file

        self.protect_inputs(path)
        refuse_to_replace(path, self.opened_from)
        if isinstance(data, str | os.PathLike):
            own = {name: keywords.pop(name) for name in keywords.keys() & self.scoring.options()}
            return score_file(self, data, path, self.scoring(**own), keywords).notes
        return self.scores(data, self.scoring(**keywords)).write(path)

    def save(self, path: PathLike) -> list[Note]:
        from workbench.results.model_file import save_model

        self.protect_inputs(path)
        save_model(self, path)
        return list(self.steps.unsaved_notes())

    def protect_inputs(self, path: PathLike) -> None:
        if self.fitted_table is not None:
            refuse_to_replace(path, *self.fitted_table.paths)
