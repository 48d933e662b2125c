"""Filling blanks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa

from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.options import option
from workbench.core.progress import Progress
from workbench.core.words import figure, listed, quoted, shorten
from workbench.data.columns import Column, Type, Values
from workbench.data.numbers import parse_numbers
from workbench.data.staging import Effect, Operation
from workbench.data.table import Table
from workbench.evaluation.descriptive import median_in_place
from workbench.steps.columnwise import (
    Columnwise,
    OnColumn,
    Reshaping,
    learned_from,
    level_counts,
    mended,
    nothing_to_learn,
)

_METHODS = {
    "median": "Median",
    "mean": "Mean",
    "mode": "Mode (commonest)",
    "constant": "A constant",
}


@dataclass(frozen=True)
class Filled(OnColumn):
    tally: ClassVar[str] = "Blanks were filled: {}."

    value: float | str

    def run(self, table: Table, progress: Progress) -> Effect:
        column = table.by_name[self.column]
        values = column.seen
        blank = np.isnan(values.numbers) if values.is_measured else values.missing()
        if not blank.any():
            return Effect()
        if values.levels is None:
            filled = Values(Type.NUMERIC, np.where(blank, self.value, values.array))
        else:
            levels, place = values.levels, values.levels.index(self.value).as_py()
            if place < 0:
                levels, place = pa.concat_arrays([levels, pa.array([self.value])]), len(levels)
            filled = replace(values, array=np.where(blank, place, values.array), levels=levels)
        return Effect([mended(column, filled)], touched=int(np.count_nonzero(blank)))


def _constant(value: Any) -> float | str:
    if isinstance(value, str) and value.strip():
        return value.strip()
    if not np.isfinite(value):
        raise ValueError(value)
    return float(value)


@dataclass(frozen=True)
class Fill(Columnwise):
    """A category with no order gets its commonest value in place of a median or a mean."""

    title: ClassVar[str] = "Fill blanks"
    purpose: ClassVar[str] = "Keeps incomplete rows in, by putting a typical value in each blank."
    takes: ClassVar[str] = "numeric or categorical"

    method: str = option(
        "median",
        "Fill with",
        "What goes into a blank; a category with no order gets its commonest value, or the "
        "constant.",
        choices=_METHODS,
    )
    value: float | str | None = option(
        None, "Constant", "The number or word to fill with.", parse=_constant, example="such as 0"
    )

    def __post_init__(self) -> None:
        if not isinstance(self.method, str):  # as in Fill("Milk", 0)
            object.__setattr__(self, "value", self.method)
        if self.value is not None and self.method not in ("mean", "mode"):
            object.__setattr__(self, "method", "constant")
        super().__post_init__()
        if (self.method == "constant") != (self.value is not None):
            raise SettingError(
                "A constant goes with filling with a constant. Give both, or neither."
            )

    @classmethod
    def relevant(cls, values: Mapping[str, Any]) -> list[str]:
        return [name for name in cls.options() if name != "value" or values["method"] == "constant"]

    def accepts(self, column: Column) -> bool:
        return column.seen.type is not Type.DATE

    def suits(self, column: Column) -> bool:
        if self.value is None:
            return column.seen.type in (Type.NUMERIC, Type.CATEGORICAL)
        is_word = np.isnan(_as_number(self.value, "."))
        return column.seen.type is (Type.CATEGORICAL if is_word else Type.NUMERIC)

    def learn_one(self, column: Column, table: Table) -> Operation:
        fill = self._number if column.seen.levels is None else self._level
        return Filled(column.name, fill(column, table))

    def summary(self, operations: Sequence[Operation]) -> str:
        fills = [each for each in operations if isinstance(each, Filled)]
        if len(fills) > 1 and self.value is None:
            return f"{self.method}: {super().summary(operations)}"
        value = fills[0].value if self.value is None else self.value
        shown = shorten(value) if isinstance(value, str) else figure(value)
        return f"{shown} in {super().summary(operations)}"

    def _number(self, column: Column, table: Table) -> float:
        if self.value is not None:
            number = _as_number(self.value, table.source.spelling.decimal)
            if np.isnan(number):
                raise WorkbenchError(f"{column.name} is numeric, so its constant must be a number.")
            # It is in original units, so it goes through what has since been done to the column.
            stages = (each for each in table.stages if each.before.source is table.source)
            for operation in (each for stage in stages for each in stage.operations):
                if isinstance(operation, Reshaping) and operation.column == column.name:
                    number = float(operation.of(np.array([number]))[0])
            return number
        numbers = learned_from(column, table)
        if self.method == "mode":
            levels, counts = np.unique(numbers, return_counts=True)
            return float(levels[counts.argmax()])
        return float(numbers.mean()) if self.method == "mean" else median_in_place(numbers)

    def _level(self, column: Column, table: Table) -> str:
        order = column.seen.order
        if self.value is not None:
            word = self.value if isinstance(self.value, str) else f"{self.value:.15g}"
            if order and word not in order:
                raise WorkbenchError(
                    f"The order of {column.name} has only {listed(map(quoted, order))}."
                )
            return word
        if order:
            return order[round(self._number(column, table)) - 1]
        counts = level_counts(column.seen, table)
        if not counts:
            raise nothing_to_learn(column)
        return max(counts, key=counts.__getitem__)


def _as_number(value: float | str, decimal: str) -> float:
    """As it is written with a point, or else in the file's own style."""
    if not isinstance(value, str):
        return value
    marks = (".", decimal) if "," not in value else (decimal, ",")
    numbers = (float(parse_numbers(pa.array([value]), mark)[0][0]) for mark in marks)
    return next((number for number in numbers if not np.isnan(number)), np.nan)
