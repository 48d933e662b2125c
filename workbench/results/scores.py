"""A scored table: its own columns, then the clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Array, Rows
from workbench.core.files import PathLike
from workbench.core.notes import Note
from workbench.core.options import Settings, option
from workbench.core.progress import Progress, silent
from workbench.data.columns import Column, Role, computed_column, unused_name
from workbench.data.partition import Part
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.data.writing import write_sheet

PARTS = {"full": "Full", "train": "Training", "validate": "Validation", "test": "Testing"}


@dataclass(frozen=True)
class Scoring(Settings):
    rows: str = option("full", "Rows", "Which part of a partitioned table to score.", choices=PARTS)
    include: str = option(
        "all",
        "Include",
        "Whether the scores stand beside every column or only beside the identifiers.",
        choices={"all": "All columns", "idents": "Identifiers"},
    )
    distance: bool = option(
        False,
        "Distance to the center",
        "Adds how far each row is from its center, in the units of the fit.",
    )
    probabilities: bool = option(
        False,
        "Membership probabilities",
        "Adds a column a cluster, with shares that fall with the square of the distance.",
    )
    exact_text: bool = option(
        False,
        "Exact text",
        "Leaves cells such as =1+1 unguarded in a CSV, for a database and not a spreadsheet.",
    )

    @property
    def part(self) -> Part | None:
        return None if self.rows == "full" else Part[self.rows.upper()]


@dataclass(frozen=True, eq=False)
class Scores:
    table: Table
    scoring: Scoring
    added: tuple[Column, ...]  # the cluster numbers come first
    rows: Rows | None
    notes: tuple[Note, ...]

    @property
    def sheet(self) -> Sheet:
        return Sheet([*self._carried(), *self.added], self.rows, self.table.source)

    @property
    def frame(self) -> pd.DataFrame:
        columns = self.sheet.columns
        frame = pd.DataFrame({column.name: column.values.series() for column in columns})
        frame = frame.astype({self.added[0].name: "Int64"}).set_axis(self.table.index)
        return frame if self.rows is None else frame.iloc[self.rows]

    @property
    def file_name(self) -> str:
        """Rattle's name for the scored file."""
        path = self.table.source.path
        part = "" if self.scoring.part is None else f"_{self.scoring.rows}"
        return f"{path.stem if path else 'rows'}{part}_score_{self.scoring.include}.csv"

    def sizes(self, k: int) -> Rows:
        numbers = self.added[0].values
        return np.bincount(numbers.array[~numbers.missing()].astype(int), minlength=k + 1)[1:]

    def write(self, path: PathLike, progress: Progress = silent) -> list[Note]:
        return [*self.notes, *write_sheet(self.sheet, path, self.scoring.exact_text, progress)]

    def _carried(self) -> list[Column]:
        if self.scoring.include == "all":
            return list(self.table.columns)
        return self.table.having(Role.IDENT) or [row_numbers(self.table)]


def row_numbers(table: Table) -> Column:
    return computed_column("row", np.arange(1, len(table) + 1))


def score_name(method: str, table: Table) -> str:
    """The method's name, numbered if the table has been scored before."""
    suffixes = ("_distance", "_probability_1")
    names = {column.name.casefold() for column in table.columns}
    stems = {name.removesuffix(suffix) for name in names for suffix in suffixes}
    return unused_name(method, names | stems)


def spread_over(table: Table, name: str, rows: Rows, values: Array) -> Column:
    """A column with `values` in `rows`, and blanks in the table's other rows."""
    whole, missing = np.zeros(len(table), values.dtype), np.ones(len(table), bool)
    whole[rows], missing[rows] = values, False
    return computed_column(name, whole, missing)
