"""`explore`: a table's columns as the methods see them, summed up."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import in_rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel, threads_for
from workbench.core.progress import Progress, part, silent
from workbench.core.words import agree
from workbench.data.columns import Column, Role, computed_column, names_behind
from workbench.data.loading import as_table
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.exploring.correlations import by_similarity, pearson, spearman
from workbench.exploring.facts import FACTS, facts_of
from workbench.exploring.gaps import Gaps
from workbench.exploring.harms import (
    FEWEST_ROWS,
    blank_notes,
    duplicate_notes,
    rare_notes,
    shape_notes,
)
from workbench.steps.reducing import Analysis

MOST_CORRELATED = 1000
_CORRELATIONS = {"pearson": pearson, "spearman": spearman}


@dataclass(frozen=True, eq=False)
class Exploration:
    """Of the rows that the steps keep. With no columns chosen, each part picks its own."""

    table: Table
    chosen: tuple[Column, ...] = ()
    prepared: Table | None = None  # where `table` is this one in its original units

    @property
    def columns(self) -> list[Column]:
        return list(self.chosen or self.table.columns)

    @property
    def drawn(self) -> list[Column]:
        """The inputs first, and no identifiers."""
        others = (each for each in self.table.columns if each.role is not Role.IDENT)
        return list(self.chosen or dict.fromkeys([*self.table.having(Role.INPUT), *others]))

    @property
    def measured(self) -> list[Column]:
        """The numeric inputs, or for principal components the columns that they came from."""
        columns = self.chosen or self.table.named(names_behind(self.table.having(Role.INPUT)))
        return [each for each in columns if each.seen.is_measured]

    def summary(self, progress: Progress = silent) -> pd.DataFrame:
        """A row for each column."""
        with threads_for(len(self.table)):
            facts = in_parallel(
                lambda each: facts_of(each, self.table.kept), self.columns, progress
            )
        return pd.DataFrame(
            facts, pd.Index([each.name for each in self.columns], name="column"), list(FACTS)
        )

    def summary_sheet(self, progress: Progress = silent) -> Sheet:
        labels = {name: label for name, (label, _) in FACTS.items()}
        frame = self.summary(progress).rename(columns=labels)
        frame.index = pd.Index([each.label for each in self.columns], name="Column")
        return self.sheet(frame).made_by("summary", self)

    def missing(self, progress: Progress = silent) -> pd.DataFrame:
        """A row for each pattern of blanks, indexed by the number of rows that have it."""
        return self.gaps(progress).frame

    def gaps(self, progress: Progress = silent) -> Gaps:
        return Gaps.of(self.columns, self.table.kept, progress)

    def correlations(self, method: str = "pearson", progress: Progress = silent) -> pd.DataFrame:
        """Over the rows that each pair shares, and ordered by similarity."""
        if method not in _CORRELATIONS:
            raise SettingError(
                f"There is no correlation {method!r}. Choose from: pearson, spearman."
            )
        columns = self.measured
        if not 2 <= len(columns) <= MOST_CORRELATED:
            raise WorkbenchError(
                f"Correlations are found for 2 to {MOST_CORRELATED:,} numeric columns, and there "
                f"{agree(len(columns), 'is', 'are')} {len(columns):,}. Choose others."
            )
        found = self._correlated(columns, method, progress)
        order = by_similarity(found.to_numpy())
        return found.iloc[order, order]

    def components(self, standardize: bool = True, progress: Progress = silent) -> Analysis:
        return Analysis.of(self.measured, self.table.kept, standardize, progress)

    def notes(self, progress: Progress = silent) -> list[Note]:
        """On what in the inputs will harm a clustering."""
        table, inputs = self.table, self.table.having(Role.INPUT)
        with threads_for(len(self.table)):
            notes = [
                *shape_notes(table, inputs, part(progress, 0, 0.5)),
                *blank_notes(table, inputs),
            ]
            measured = [each for each in inputs if each.seen.is_measured]
            if len(measured) > MOST_CORRELATED:
                text = (
                    f"Only the first {MOST_CORRELATED:,} inputs were checked for near duplicates."
                )
                notes.append(Note("limit", text))
            if len(measured) > 1 and len(table.kept) >= FEWEST_ROWS:
                correlated = self._correlated(
                    measured[:MOST_CORRELATED], "pearson", part(progress, 0.5, 1)
                )
                notes += duplicate_notes(correlated)
        return [*notes, *rare_notes(table, inputs)]

    def sheet(self, frame: pd.DataFrame) -> Sheet:
        """A frame, with its index first."""
        named = [(frame.index.name or "Column", frame.index), *frame.items()]
        columns = [computed_column(str(name), np.asarray(values)) for name, values in named]
        return Sheet(columns, source=self.table.source).summarized()

    def _correlated(self, columns: list[Column], method: str, progress: Progress) -> pd.DataFrame:
        numbers = [in_rows(each.seen.numbers, self.table.kept) for each in columns]
        with threads_for(len(self.table)):
            found = _CORRELATIONS[method](numbers, progress)
        names = [each.name for each in columns]
        return pd.DataFrame(found, names, names)


def explore(
    data: Table | pd.DataFrame, columns: str | Iterable[str] = (), original: bool = False
) -> Exploration:
    """With `original`, the columns are as they came in, and not as the steps changed them."""
    given = as_table(data)
    table = given.unchanged if original else given
    chosen = table.named([columns] if isinstance(columns, str) else dict.fromkeys(columns))
    return Exploration(table, tuple(chosen), given if original else None)
