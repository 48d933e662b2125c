"""Keeping rows that were picked by hand."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Mask
from workbench.core.calls import from_runs
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.progress import Progress
from workbench.core.words import count
from workbench.data.staging import Effect, Operation, Step
from workbench.data.table import Table


def _unpacked(bits: bytes, rows: int) -> Mask:
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=rows).view(bool)


@dataclass(frozen=True)
class Kept(Operation):
    chooses_rows: ClassVar[bool] = True
    is_portable: ClassVar[bool] = False

    bits: bytes

    def run(self, table: Table, progress: Progress) -> Effect:
        return Effect(filtered=~_unpacked(self.bits, len(table)))


@dataclass(frozen=True, init=False)
class Keep(Step):
    """`rows` is True or False for each row of the table. A Series is lined up by its index."""

    title: ClassVar[str] = "Keep selected rows"
    purpose: ClassVar[str] = "Goes on with just the rows that are selected in a plot or a table."

    bits: bytes = field(repr=False)
    among: int
    labels: tuple[Hashable, ...] | None = field(repr=False)

    def __init__(self, rows: Any) -> None:
        is_series = isinstance(rows, pd.Series)
        if is_series and rows.dtype == "boolean":
            rows = rows.fillna(False).astype(bool)
        mask = np.asarray(rows)
        if mask.dtype != bool or mask.ndim != 1:
            raise SettingError("Give Keep a True or False for each row.")
        is_labeled = (
            is_series and not rows.index.equals(pd.RangeIndex(len(rows))) and rows.index.is_unique
        )
        object.__setattr__(self, "labels", tuple(rows.index[mask]) if is_labeled else None)
        object.__setattr__(self, "bits", np.packbits(mask).tobytes())
        object.__setattr__(self, "among", len(mask))

    @classmethod
    def numbered(cls, runs: str, among: int) -> "Keep":
        """By row numbers from 1, such as "1-20 35"."""
        rows = np.zeros(among, bool)
        rows[from_runs(runs, among)] = True
        return cls(rows)

    @property
    def rows(self) -> Mask:
        return _unpacked(self.bits, self.among)

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        if self.labels is not None:
            return [Kept(np.packbits(table.index.isin(self.labels)).tobytes())]
        if len(table) != self.among:
            raise WorkbenchError(
                f"The rows to keep were picked among {self.among:,}, and this table has "
                f"{len(table):,}."
            )
        return [Kept(self.bits)]

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"{int.from_bytes(self.bits).bit_count():,} of {count(self.among, 'row')}"
