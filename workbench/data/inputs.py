"""How a table's columns become the numbers that a method sees."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.words import agree, count, listed, shorten
from workbench.data.column_notes import some_cells
from workbench.data.columns import Column, Role, Type, Values
from workbench.data.table import Table
from workbench.data.ticks import BOUGHT, are_ticks

_MOST_INDICATORS, _MOST_CODES = 100, 1000
_UNSEEN = -1


class Kind(StrEnum):
    NUMBER = "numeric"
    RANK = "ordered"  # 1 for the first of the levels
    INDICATOR = "categorical"  # 1 for its one level, and 0 for any other value
    CODE = "coded"  # 0 for the first of the levels; codes are only ever equal or not


@dataclass(frozen=True)
class Input:
    column: str
    kind: Kind = Kind.NUMBER
    levels: tuple[str, ...] = ()
    weight: float = 1

    @property
    def name(self) -> str:
        return f"{self.column}={self.levels[0]}" if self.kind is Kind.INDICATOR else self.column

    @property
    def reads(self) -> Type:
        return Type.NUMERIC if self.kind is Kind.NUMBER else Type.CATEGORICAL

    @property
    def is_unordered(self) -> bool:
        return self.kind in (Kind.INDICATOR, Kind.CODE)

    def level_near(self, value: float) -> str:
        return self.levels[round(value) - 1 if self.kind is Kind.RANK else round(value)]

    def rank_in_words(self, mean: float) -> str:
        return "" if np.isnan(mean) else f"{shorten(self.level_near(mean), 20)} ({mean:.2f})"

    def with_new_levels(self, column: Column, rows: Rows) -> "Input":
        """Codes for values that these rows are the first to have. The others keep theirs."""
        if self.kind is not Kind.CODE:
            return self
        if not (found := as_codes(column, rows)):
            raise WorkbenchError(f"{self.column} now has over {_MOST_CODES:,} different values.")
        return replace(self, levels=tuple(dict.fromkeys([*self.levels, *found[0].levels])))

    def of(self, column: Column, values: Values) -> Column:
        """It keeps the column's name, so that notes on its blanks name what the user knows."""
        if self.kind is Kind.NUMBER:
            return replace(column, values=values)
        if self.kind is Kind.RANK:
            return replace(column, values=replace(values, order=self.levels).ranks)
        codes = pc.index_in(values.levels, pa.array(self.levels, pa.string()))
        codes = codes.fill_null(_UNSEEN).to_numpy()
        numbers = np.append(codes if self.kind is Kind.CODE else codes == 0, np.nan)
        return replace(column, values=Values(Type.NUMERIC, numbers[values.array]))


Categories = Callable[[Column, Rows], list[Input]]
"""The inputs that stand for a category in some training rows. With none, it is skipped."""


def as_indicators(column: Column, rows: Rows) -> list[Input]:
    few = column.values.summary.distinct <= _MOST_INDICATORS
    levels = column.values.ordered_levels() if few else []
    return [Input(column.name, Kind.INDICATOR, (level,), column.weight) for level in levels]


def as_ticks(column: Column, rows: Rows) -> list[Input]:
    inputs = as_indicators(column, rows)
    ticked = [each for each in inputs if each.levels[0].lower() in BOUGHT]
    return ticked if are_ticks([each.levels[0] for each in inputs]) else []


def as_codes(column: Column, rows: Rows) -> list[Input]:
    labels = column.values
    if labels.levels is None or labels.summary.distinct > _MOST_CODES:
        return []
    counts = np.bincount(labels.array[rows] + 1, minlength=len(labels.levels) + 1)
    seen = set(labels.levels.filter(counts[1:] > 0).to_pylist())
    levels = tuple(level for level in labels.ordered_levels() if level in seen)
    return [Input(column.name, Kind.CODE, levels, column.weight)]


def inputs_of(
    table: Table, rows: Rows, categories: Categories | None, remedy: Remedy | None
) -> tuple[dict[Column, Input], list[Note]]:
    """Columns of numbers, each with what it stands for. `remedy` is for skipped categories."""
    found: dict[Column, Input] = {}
    skipped = []
    for column in (each.prepared for each in table.having(Role.INPUT)):
        order = column.values.order
        if column.type is Type.NUMERIC or order:
            inputs = [Input(column.name, Kind.RANK if order else Kind.NUMBER, order, column.weight)]
        else:
            is_category = column.type is Type.CATEGORICAL
            inputs = categories(column, rows) if categories and is_category else []
        found |= {each.of(column, column.values): each for each in inputs}
        if not inputs:
            skipped.append(column)
    names = [column.name for column in skipped]
    remedy = remedy if any(column.type is Type.CATEGORICAL for column in skipped) else None
    kinds = "numeric or a usable category" if categories else "numeric"
    if not found:
        cause = "no column has the role Input"
        if names:
            cause = f"{listed(names)} {agree(len(names), 'is', 'are')} not {kinds}"
        or_else = f", or {remedy.label[0].lower()}{remedy.label[1:]}" if remedy else ""
        raise WorkbenchError(
            f"There are no numeric inputs: {cause}. "
            f"Give a column of numbers the type numeric and the role Input{or_else}.",
            remedy,
        )
    if not names:
        return found, []
    verbs = agree(len(names), f"is not {kinds}, and was", f"are not {kinds}, and were")
    return found, [Note("skipped", f"{listed(names)} {verbs} skipped.", remedy)]


def unseen_notes(inputs: Mapping[Column, Input], rows: Rows) -> list[Note]:
    notes = []
    for name, column in {each.name: each for each in inputs if inputs[each].is_unordered}.items():
        values = [each.values.array[rows] for each in inputs if each.name == name]
        nothing = _UNSEEN if inputs[column].kind is Kind.CODE else 0
        if len(unseen := rows[np.sum(values, axis=0) == nothing]):
            text = (
                f"In {name}, {count(len(unseen), 'row')} {agree(len(unseen), 'has', 'have')} a "
                "value that the fit never saw, and that matches no cluster: "
                f"{some_cells(column, unseen)}."
            )
            notes.append(Note("unseen", text))
    return notes
