"""Steps for the far ends of a column."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import SettingError
from workbench.core.options import number_between, option
from workbench.core.progress import Progress
from workbench.data.columns import Column
from workbench.data.staging import Effect, Operation
from workbench.data.table import Table
from workbench.steps.columnwise import Columnwise, OnColumn, Reshaping, learned_from

NO_LIMIT = sys.float_info.max  # since a model's file can't hold infinity


@dataclass(frozen=True)
class Clipped(Reshaping):
    tally: ClassVar[str] = "Far values were pulled in: {}."

    low: float
    high: float

    @property
    def word(self) -> str:
        return "winsorized"

    def of(self, numbers: Floats) -> Floats:
        return np.clip(numbers, self.low, self.high)

    def run(self, table: Table, progress: Progress) -> Effect:
        numbers = table.by_name[self.column].seen.numbers
        moved = np.count_nonzero(numbers < self.low) + np.count_nonzero(numbers > self.high)
        return replace(super().run(table, progress), touched=int(moved))


@dataclass(frozen=True)
class Trimmed(OnColumn):
    tally: ClassVar[str] = "Rows with far values take no part in a fit, but are scored: {}."
    chooses_rows: ClassVar[bool] = True
    only_fits: ClassVar[bool] = True

    low: float
    high: float

    @property
    def writes(self) -> tuple[str, ...]:
        return ()

    def run(self, table: Table, progress: Progress) -> Effect:
        numbers = table.by_name[self.column].seen.numbers
        far = (numbers < self.low) | (numbers > self.high)
        if table.filtered is not None:
            far &= ~table.filtered
        return Effect(trimmed=far, touched=int(np.count_nonzero(far)))


def _percentile_option(default: float, label: str, help: str, least: int, most: int) -> float:
    def parse(value: Any) -> float:
        return number_between(least, most)(str(value).strip().removesuffix("%"))

    return option(
        default, label, help, parse=parse, legal=f"Give a percentile from {least} to {most}."
    )


@dataclass(frozen=True)
class _Tails(Columnwise):
    operation: ClassVar[type[Clipped | Trimmed]]

    lower: float = _percentile_option(
        1, "Lower", "The percentile below which values are far; 0 leaves the low end alone.", 0, 50
    )
    upper: float = _percentile_option(
        99,
        "Upper",
        "The percentile above which values are far; 100 leaves the high end alone.",
        50,
        100,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lower == self.upper:
            raise SettingError("Lower must be below Upper.")

    def suits(self, column: Column) -> bool:
        """Not a flag, whose rarer value would be wiped out."""
        return super().suits(column) and column.seen.summary.few > 2

    def learn_one(self, column: Column, table: Table) -> Operation:
        numbers = learned_from(column, table)
        low, high = np.percentile(numbers, [self.lower, self.upper], overwrite_input=True).tolist()
        return self.operation(
            column.name, low if self.lower else -NO_LIMIT, high if self.upper < 100 else NO_LIMIT
        )

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"{self.lower:g}% to {self.upper:g}%: {super().summary(operations)}"


@dataclass(frozen=True)
class Winsorize(_Tails):
    title: ClassVar[str] = "Winsorize"
    purpose: ClassVar[str] = "Pulls values beyond two percentiles in to those percentiles."
    operation: ClassVar[type[Clipped]] = Clipped


@dataclass(frozen=True)
class Trim(_Tails):
    title: ClassVar[str] = "Trim"
    purpose: ClassVar[str] = "Fits without the rows beyond two percentiles, and still scores them."
    operation: ClassVar[type[Trimmed]] = Trimmed
