"""A scored table: its own columns, then the clusters or the recommended items."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.arrays import Array, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace
from workbench.core.notes import Note
from workbench.core.options import Settings, option
from workbench.core.progress import Progress, silent
from workbench.data.columns import Column, Role, Type, as_text, computed_column, unused_name
from workbench.data.partition import Part
from workbench.data.pipeline import Pipeline
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.data.writing import write_sheet

PARTS = {"full": "Full", "train": "Training", "validate": "Validation", "test": "Testing"}


@dataclass(frozen=True)
class Output(Settings):
    """What scoring with any kind of result asks."""

    rows: str = option("full", "Rows", "Which part of a partitioned table to score.", choices=PARTS)
    include: str = option(
        "all",
        "Include",
        "Whether the scores stand beside every column or only beside the identifiers.",
        choices={"all": "All columns", "idents": "Identifiers"},
    )
    exact_text: bool = option(
        False,
        "Exact text",
        "Leaves cells such as =1+1 unguarded in a CSV, for a database and not a spreadsheet.",
        advanced=True,
    )

    def chosen(self, table: Table, parts: Array) -> Rows | None:
        """The rows of the chosen part, or None for all."""
        if self.rows == "full":
            return None
        rows = np.flatnonzero(parts == Part[self.rows.upper()])
        if not len(rows):
            raise WorkbenchError(
                f"{table.source.name} has no {PARTS[self.rows].lower()} rows. "
                "Score all of its rows, or give it a partition."
            )
        return rows


@dataclass(frozen=True)
class Scoring(Output):
    names: bool = option(
        False, "Cluster names", "Adds a column with the name of each row's cluster."
    )
    center_distance: bool = option(
        False,
        "Distance to the center",
        "Adds how far each row is from its center, in the units of the fit.",
    )
    probabilities: bool = option(
        False,
        "Membership probabilities",
        "Adds a column a cluster, with shares that fall with the square of the distance.",
    )


@dataclass(frozen=True, eq=False)
class Scores:
    table: Table
    scoring: Output
    sheet: Sheet
    added: int  # how many of the sheet's columns are scores
    notes: tuple[Note, ...]
    index: "pd.Index[int] | None"  # the table's, where the sheet has its rows

    @property
    def first_score(self) -> Column:
        return self.sheet.columns[-self.added]

    @property
    def scored(self) -> int:
        return int(np.count_nonzero(~self.first_score.values.missing()[self.sheet.row_numbers()]))

    @property
    def frame(self) -> pd.DataFrame:
        # On a wide table, making a Series of each column would take longer than the scoring.
        columns: dict[str, Any] = {
            each.name: each.values.array if each.values.levels is None else each.values.series()
            for each in self.sheet.columns
        }
        if self.first_score.type is Type.NUMERIC:
            columns[self.first_score.name] = self.first_score.values.series().astype("Int64")
        frame = pd.DataFrame(columns)
        frame = frame if self.index is None else frame.set_axis(self.index)
        return frame if self.sheet.rows is None else frame.iloc[self.sheet.rows]

    @property
    def file_name(self) -> str:
        """Rattle's name for the scored file."""
        part = "" if self.scoring.rows == "full" else f"_{self.scoring.rows}"
        return f"{self.table.source.stem or 'rows'}{part}_score_{self.scoring.include}.csv"

    def write(self, path: PathLike, progress: Progress = silent) -> list[Note]:
        refuse_to_replace(path, *self.table.paths)
        return [*self.notes, *write_sheet(self.sheet, path, self.scoring.exact_text, progress)]


def with_new_columns(
    table: Table, staged: Table, steps: Pipeline
) -> tuple[list[Column], list[Note]]:
    """A table's own columns, then those that a model's steps made and that it doesn't have."""
    made = (
        name
        for each in steps.repeatable.operations
        for name in each.writes
        if name not in each.reads
    )
    columns, notes, taken = list(table.columns), [], {name.casefold() for name in table.by_name}
    for column in filter(None, map(staged.by_name.get, made)):
        own = table.by_name.get(column.name)
        if own and _hold_the_same(own, column):
            continue
        name = unused_name(column.name, taken)
        taken.add(name.casefold())
        columns.append(replace(column, name=name))
        if own:
            text = (
                f"The table's {column.name} differs from the one that the model works out, which "
                f"is {name}."
            )
            notes.append(Note("renamed", text))
    return columns, notes


def _hold_the_same(own: Column, made: Column) -> bool:
    if own.values is made.values or as_text(own.cells).equals(as_text(made.cells)):
        return True
    numeric = own.type is made.type is Type.NUMERIC
    return numeric and np.allclose(own.values.array, made.values.array, 1e-9, 0, equal_nan=True)


def identifiers(table: Table) -> list[Column]:
    """The Ident columns, or else the rows' numbers."""
    if idents := table.having(Role.IDENT):
        return idents
    return [computed_column("row", np.arange(1, len(table) + 1) + table.source.first_row)]


def score_name(method: str, table: Table) -> str:
    """The method's name, numbered if the table has been scored before."""
    suffixes = ("_name", "_distance", "_probability_1", "_membership_1")
    names = {column.name.casefold() for column in table.columns}
    stems = {name.removesuffix(suffix) for name in names for suffix in suffixes}
    return unused_name(method, names | stems)


def spread_over(table: Table, name: str, rows: Rows, values: Array) -> Column:
    """A column with `values` in `rows`, and blanks in the table's other rows."""
    whole, missing = np.zeros(len(table), values.dtype), np.ones(len(table), bool)
    whole[rows], missing[rows] = values, False
    return computed_column(name, whole, missing)
