"""A table as it is shown or saved: some columns, and some rows in some order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Rows
from workbench.data.columns import Column, computed_column
from workbench.data.source import Source
from workbench.data.table import Table


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns to show or write, and which of their rows."""

    columns: Sequence[Column]
    rows: Rows | None = None  # None is every row, in order
    source: Source | None = None

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.rows is None else len(self.rows)

    @property
    def marks(self) -> tuple[str, str]:
        return self.source.marks if self.source else ("", ".")

    def row_numbers(self, span: slice = slice(None)) -> Rows:
        return np.arange(*span.indices(len(self))) if self.rows is None else self.rows[span]

    def summarized(self) -> "Sheet":
        """This sheet, with its caches filled now and not on the thread that shows it."""
        _ = [column.decimals for column in self.columns]
        return self

    def sorted_by(self, index: int, descending: bool) -> "Sheet":
        """Blanks go last, and ties keep their order."""
        rows = self.row_numbers()
        key = self.columns[index].values.sort_key()[rows]
        order = np.argsort(-key if descending else key, kind="stable")
        return Sheet(self.columns, rows[order], self.source)


def prepared_sheet(table: Table) -> Sheet:
    """The rows and values that the methods see."""
    rows = None if table.left_out is None else table.kept
    return Sheet([column.prepared for column in table.columns], rows, table.source)


def columns_sheet(table: Table) -> Sheet:
    """A row for each column of a table."""
    columns = table.columns
    facts = {
        "Column": [column.name for column in columns],
        "Type": [column.type.value for column in columns],
        "Role": [column.role.value for column in columns],
        "Weight": [column.weight for column in columns],
        "Missing": [column.summary.missing for column in columns],
        "Distinct": [column.summary.distinct for column in columns],
        "Values": [_overview(column) for column in columns],
    }
    made = [computed_column(name, np.array(values)) for name, values in facts.items()]
    return Sheet(made, source=table.source)


def _overview(column: Column) -> str:
    used = ", ".join(column.change.words) if column.change else ""
    used = "through the columns made from it" if column.stands_aside else used
    return column.overview() + f" · used {'' if column.stands_aside else 'as '}{used}" * bool(used)
