"""A loaded table. It never changes: each change of role or type makes a new one."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from workbench.core.arrays import Array, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel, on_one_thread
from workbench.core.words import agree, listed, quoted, shorten
from workbench.data.column_notes import column_notes
from workbench.data.columns import Column, Role, Type
from workbench.data.formats import TEXT, Format
from workbench.data.partition import Part, Partition
from workbench.data.reading import DECIMALS, SEPARATORS, Layout, Reading, Spelling
from workbench.data.sheets import Sheets
from workbench.data.surveys import WEIGHT, checked_order
from workbench.data.values import merged, read_values


@dataclass(frozen=True, eq=False)
class Source:
    """Where the rows came from. Tables that share one have the same rows."""

    name: str
    path: Path | None = None
    reading: Reading = field(default_factory=Reading)
    layout: Layout | None = None
    spelling: Spelling = field(default_factory=Spelling)
    notes: tuple[Note, ...] = ()
    index: "pd.Index[int] | None" = None  # a DataFrame's own, so that results line up with it
    is_lines: bool = False  # one basket a line
    format: Format | None = None  # a DataFrame has none
    sheets: Sheets = field(default_factory=Sheets)
    pasted: str | None = field(default=None, repr=False)

    @property
    def marks(self) -> tuple[str, str]:
        """The separator, if it was a file's own, and the decimal mark."""
        own = self.layout and self.path and self.format is TEXT
        return self.layout.separator if self.layout and own else "", self.spelling.decimal

    @property
    def title(self) -> str:
        """For a message, with the sheet if there are several."""
        return (
            f"{self.name} ({shorten(self.sheets.chosen)})" if self.sheets.names[1:] else self.name
        )

    @property
    def stem(self) -> str:
        """For naming the files that are made from it."""
        return Path(self.path.name.removesuffix(".gz")).stem if self.path else ""

    @property
    def options(self) -> list[str]:
        """The reading options that have a bearing on it."""
        own = (
            [each for each in self.format.options if self.path or each != "encoding"]
            if self.format
            else []
        )
        has_totals = self.reading.keep_totals or any(note.kind == "footer" for note in self.notes)
        return (
            ["sheet"] * (len(self.sheets.names) > 1)
            + own
            + ["dates", "missing"]
            + ["keep_totals"] * has_totals
        )

    def read_as(self) -> dict[str, str]:
        """What the reading options came to, in words."""
        found = {"sheet": self.sheets.chosen}
        if (layout := self.layout) is None:
            return found if "sheet" in self.options else {}
        found |= {
            "shape": "one basket a line" if self.is_lines else "table",
            "separator": SEPARATORS.get(layout.separator, layout.separator).lower(),
            "decimal": DECIMALS[self.spelling.decimal].lower(),
            "header": f"line {layout.header_line}" if layout.header_line else "none",
            "encoding": layout.encoding.removesuffix("-sig"),
        }
        return {name: told for name, told in found.items() if name in self.options}


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    source: Source
    columns: tuple[Column, ...]
    partition: Partition = field(default_factory=Partition)

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def __repr__(self) -> str:
        return f"<Table {self.source.name}: {len(self):,} rows, {len(self.columns):,} columns>"

    @property
    def frame(self) -> pd.DataFrame:
        typed = pd.DataFrame({column.name: column.values.series() for column in self.columns})
        return typed.set_axis(self.index)

    @property
    def index(self) -> "pd.Index[int]":
        return pd.RangeIndex(len(self)) if self.source.index is None else self.source.index

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return (*self.source.notes, *column_notes(self.columns, self.source.spelling))

    @cached_property
    def parts(self) -> Array:
        return self.partition.parts(len(self))

    @cached_property
    def part_sizes(self) -> list[int]:
        return [int(np.count_nonzero(self.parts == part)) for part in Part]

    def summarized(self) -> "Table":
        """This table, with its caches filled now and not on the thread that shows it."""
        with on_one_thread(len(self) < 10_000):
            in_parallel(
                lambda each: (
                    each.values.summary.distinct,
                    each.summary.distinct,
                    each.summary.bars,
                ),
                self.columns,
            )
        _ = self.notes, self.part_sizes
        return self

    def rows_in(self, part: Part) -> Rows:
        return np.flatnonzero(self.parts == part)

    def name_row(self, row: int) -> str:
        """Its Ident, or else its number."""
        idents = self.having(Role.IDENT)
        return idents[0].shown(row).strip() if idents else str(row + 1)

    def having(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.role is role]

    def fingerprint(self) -> Hashable:
        """Equal for two tables when a method would see the same rows and inputs in both."""
        inputs = tuple(
            (each.name, each.type, each.values.order, each.values.merged, each.weight)
            for each in self.having(Role.INPUT)
        )
        return self.source, inputs, self.partition if self.partition.partition else None

    def named(self, names: Iterable[str]) -> list[Column]:
        """Columns by name, in any case and spacing where that leaves one match."""
        exact = {column.name: column for column in self.columns}
        loose: dict[str, Column | None] = {}
        for column in self.columns:
            key = _loosely(column.name)
            loose[key] = None if key in loose else column
        wanted = [str(name) for name in names]
        taken = {exact[name] for name in wanted if name in exact}
        loose = {key: column for key, column in loose.items() if column not in taken}
        found = [exact.get(name) or loose.pop(_loosely(name), None) for name in wanted]
        if absent := [name for name, column in zip(wanted, found, strict=True) if not column]:
            raise WorkbenchError(
                f"{self.source.title} has no {agree(len(absent), 'column', 'columns')} "
                f"{listed(map(quoted, absent))}. Its columns are {listed(exact, 12)}."
            )
        return [column for column in found if column]

    def with_roles(self, roles: Mapping[str, Role | str]) -> "Table":
        return self._with(
            replace(column, role=Role(role), role_is_set=True)
            for column, role in zip(self.named(roles), roles.values(), strict=True)
        )

    def with_types(self, types: Mapping[str, Type | str]) -> "Table":
        return self._with(
            replace(column, type_is_set=True)
            if column.type == wanted
            else replace(
                column,
                values=read_values(column.cells, Type(wanted), self.source.spelling),
                type_is_set=True,
            )
            for column, wanted in zip(self.named(types), types.values(), strict=True)
        )

    def with_orders(self, orders: Mapping[str, Iterable[object]]) -> "Table":
        """Read columns as categories with these values, lowest first. No values undo an order."""
        table = self.with_types(dict.fromkeys(orders, Type.CATEGORICAL))
        return table._with(
            replace(column, values=replace(column.values, order=checked_order(column, order)))
            for column, order in zip(table.named(orders), orders.values(), strict=True)
        )

    def with_merges(self, merges: Mapping[str, bool]) -> "Table":
        """Join the spellings of a category that differ very little, or part them again."""

        def changed(column: Column, joins: bool) -> Column:
            values = read_values(column.cells, Type.CATEGORICAL, self.source.spelling)
            values = replace(merged(values) if joins else values, order=column.values.order)
            return replace(column, values=values, type_is_set=True)

        return self._with(map(changed, self.named(merges), merges.values()))

    def with_weights(self, weights: Mapping[str, float | str]) -> "Table":
        return self._with(
            replace(column, weight=WEIGHT.checked(weight))
            for column, weight in zip(self.named(weights), weights.values(), strict=True)
        )

    def _with(self, changed: Iterable[Column]) -> "Table":
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(each.name, each) for each in self.columns))


def _loosely(name: str) -> str:
    return " ".join(normalize("NFC", name).replace("_", " ").casefold().split())
