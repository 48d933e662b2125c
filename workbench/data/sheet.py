"""A table as it is shown or saved: some columns, and some rows in some order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Rows
from workbench.core.calls import Call, from_runs
from workbench.core.errors import SettingError
from workbench.core.files import PathLike
from workbench.core.notes import Note
from workbench.core.words import listed, quoted
from workbench.data.columns import Column, computed_column
from workbench.data.source import Source
from workbench.data.table import Table


class Origin(NamedTuple):
    """How a script makes a sheet, and the rows that it then has."""

    call: Call
    rows: Rows | None


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns to show or write, and which of their rows."""

    columns: Sequence[Column]
    rows: Rows | None = None  # None is every row, in order
    source: Source | None = None
    origin: Origin | None = None

    def made_by(self, function: str, /, *arguments: object, **keywords: object) -> "Sheet":
        """Marked as what this function of `workbench.tables` returns."""
        call = Call(f"tables.{function}", arguments, keywords)
        return replace(self, origin=Origin(call, self.rows))

    @property
    def call(self) -> Call | None:
        if self.origin is None:
            return None
        if self.origin.rows is self.rows:
            return self.origin.call
        return Call("only", (self.row_numbers(),), on=self.origin.call)

    def only(self, runs: str) -> "Sheet":
        """The rows with these numbers, such as "1-20 35", counted before any sorting or filter."""
        return replace(self, rows=from_runs(runs, len(self.columns[0].cells)))

    def write(self, path: PathLike, exact_text: bool = False) -> list[Note]:
        from workbench.data.writing import write_sheet

        return write_sheet(self, path, exact_text)

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.rows is None else len(self.rows)

    @property
    def decimal(self) -> str:
        return self.source.spelling.decimal if self.source else "."

    def row_numbers(self, span: slice = slice(None)) -> Rows:
        return np.arange(*span.indices(len(self))) if self.rows is None else self.rows[span]

    def summarized(self) -> "Sheet":
        """This sheet, with its caches filled now and not on the thread that shows it."""
        _ = [column.decimals for column in self.columns]
        return self

    def sorted_by(self, column: int | str, descending: bool = False) -> "Sheet":
        """Blanks go last, and ties keep their order."""
        names, rows = [each.name for each in self.columns], self.row_numbers()
        if isinstance(column, str) and column not in names:
            raise SettingError(f"There is no column {quoted(column)}. Choose from {listed(names)}.")
        index = names.index(column) if isinstance(column, str) else column
        key = self.columns[index].values.sort_key()[rows]
        order = np.argsort(-key if descending else key, kind="stable")
        rows, origin = rows[order], None
        if unsorted := self.call:
            by = names[index] if names.index(names[index]) == index else index  # names may repeat
            how = {"descending": True} if descending else {}
            origin = Origin(Call("sorted_by", (by,), how, on=unsorted), rows)
        return Sheet(self.columns, rows, self.source, origin)


def prepared_sheet(table: Table) -> Sheet:
    """The rows and values that the methods see."""
    rows = None if table.left_out is None else table.kept
    columns = [column.prepared for column in table.columns]
    return Sheet(columns, rows, table.source).made_by("prepared", table)


def columns_sheet(table: Table) -> Sheet:
    """A row for each column of a table."""
    columns = table.columns
    facts = {
        "Column": [column.name for column in columns],
        "Type": [column.type.value for column in columns],
        "Role": [column.role.value for column in columns],
        "Weight": [column.weight for column in columns],
        "Blanks": [column.summary.missing for column in columns],
        "Distinct": [column.summary.distinct for column in columns],
        "Values": [_overview(column) for column in columns],
    }
    made = [computed_column(name, np.array(values)) for name, values in facts.items()]
    return Sheet(made, source=table.source).made_by("columns", table)


def _overview(column: Column) -> str:
    if column.stands_aside:
        return f"{column.overview()} · used through the columns made from it"
    if column.change and column.change.words:
        return f"{column.overview()} · used as {', '.join(column.change.words)}"
    return column.overview()
