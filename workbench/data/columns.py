"""A column: its cells as they came in, and the values that its type reads in them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Array, Floats, Mask, Rows
from workbench.core.words import decimals_for, figure, shorten
from workbench.data.dates import Doubt
from workbench.data.powers import Power
from workbench.data.spellings import places_among
from workbench.data.summary import Summary

_BAND = (
    r"(?i)^(?:(?P<under>under|below|less than|up to|[<≤]=?)|(?P<over>over|above|more than|[>≥]=?))?"
    r" ?[$€£]?(?P<number>-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)(?:$|[^0-9a-z])"
)


class Type(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    DATE = "date"
    TEXT = "text"


class Role(StrEnum):
    INPUT = "input"
    IDENT = "ident"
    TARGET = "target"
    IGNORE = "ignore"


@dataclass(frozen=True, eq=False)
class Values:
    """Floats, datetimes, or for categories and text, codes into `levels` with -1 for missing."""

    type: Type
    array: Array
    levels: pa.Array | None = None
    strays: Rows = field(default_factory=lambda: np.arange(0))  # cells that the type can't read
    doubt: Doubt = Doubt.NONE
    order: tuple[str, ...] = ()  # of a category's values, lowest first, where it has one
    merged: int = 0  # how many spellings were joined to others
    unit: str = ""  # that stood after each number

    def __post_init__(self) -> None:
        self.array.flags.writeable = False

    def missing(self) -> Mask:
        return self.array < 0 if self.levels is not None else np.asarray(np.isnan(self.array))

    def sort_key(self) -> Floats:
        """Numbers in the values' order, with NaN for missing."""
        if self.levels is None:
            return np.where(self.missing(), np.nan, self.array.astype(float))
        ranks = np.argsort(self.level_order()).astype(float)
        return np.asarray(np.append(ranks, np.nan)[self.array])

    def series(self) -> "pd.Series[Any]":
        if self.levels is None:
            return pd.Series(self.array, copy=True)
        if self.type is Type.TEXT:
            return pd.Series(
                self.levels.take(pa.array(self.array, mask=self.missing())), dtype="str"
            )
        categories = pd.Categorical.from_codes(self.array, pd.Index(self.levels.to_pandas()))
        return pd.Series(categories.reorder_categories(self.ordered_levels(), bool(self.order)))

    def as_cells(self) -> pa.ChunkedArray:
        if self.levels is None:
            return pa.chunked_array([pa.array(self.array, from_pandas=True)])
        codes = pa.array(self.array, pa.int32(), mask=self.missing())
        return pa.chunked_array([pa.DictionaryArray.from_arrays(codes, self.levels, safe=False)])

    @property
    def numbers(self) -> Floats:
        """Its numbers, or else its ranks."""
        return (self.ranks if self.order else self).array

    @property
    def is_measured(self) -> bool:
        return self.type is Type.NUMERIC or bool(self.order)

    @cached_property
    def ranks(self) -> "Values":
        """Places in the order, from 1. A value that it lacks is a stray."""
        ranks = np.append(self._level_ranks(), np.nan)[self.array]
        return Values(Type.NUMERIC, ranks, strays=np.flatnonzero(np.isnan(ranks) & ~self.missing()))

    def _level_ranks(self) -> Floats:
        places = places_among(self.levels, self.order)
        return np.asarray(places.cast(pa.float64()).to_numpy(zero_copy_only=False) + 1)

    def ordered_levels(self) -> list[str]:
        return [] if self.levels is None else self.levels.take(self.level_order()).to_pylist()

    def level_order(self) -> Rows:
        """By the order, then numbers and bands by their values, then words in any case."""
        assert self.levels is not None
        parts = pc.extract_regex(self.levels, _BAND)
        numbers = pc.replace_substring(pc.struct_field(parts, "number"), ",", "").cast(pa.float64())
        side = pc.subtract(
            *(pc.binary_length(pc.struct_field(parts, each)) for each in ("over", "under"))
        )
        ranks = {"rank": self._level_ranks()} if self.order else {}
        keys = pa.table(
            ranks | {"number": numbers, "side": side, "word": pc.utf8_lower(self.levels)}
        )
        return np.asarray(
            pc.sort_indices(keys, [(key, "ascending") for key in keys.column_names]), np.int64
        )

    @cached_property
    def summary(self) -> Summary:
        return Summary(self.array, self.missing(), self.levels)


@dataclass(frozen=True, eq=False)
class Change:
    """What steps have made of a column."""

    seen: Values  # by the methods
    natural: Values  # in original units: at most, blanks were filled and rare values merged
    words: tuple[str, ...]  # for each step that took it out of those units
    power: Power | None = None  # the first of those, if it was a power


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pa.ChunkedArray  # a file's text, or the typed values of a DataFrame
    values: Values
    role: Role = Role.INPUT
    heading: str | None = None  # as the file spells it
    type_is_set: bool = False  # by the user
    role_is_set: bool = False
    looks_like_code: bool = False
    role_guess: str = ""  # the reason for guessing a role other than Input
    weight: float = 1.0  # how many columns it counts as in a distance
    is_computed: bool = False
    change: Change | None = None
    stands_aside: bool = False  # other columns, made from it, are the inputs in its place
    stands_for: tuple[str, ...] = ()  # the columns that describe a cluster in its place
    scale: str = ""  # set by a step, and shared by the columns that have the same word here

    @classmethod
    def of(cls, name: str, values: Values, **details: Any) -> "Column":
        return cls(name, values.as_cells(), values, is_computed=True, **details)

    @property
    def seen(self) -> Values:
        return self.change.seen if self.change else self.values

    @property
    def natural(self) -> Values:
        return self.change.natural if self.change else self.values

    @property
    def amounts(self) -> Floats:
        """Numbers to add up: in original units, though with far values pulled in if that is all."""
        words = set(self.change.words) if self.change else set()
        return (self.natural if words - {"winsorized"} else self.seen).numbers

    @property
    def is_binned(self) -> bool:
        return self.seen.levels is not None and self.label != self.name

    @property
    def label(self) -> str:
        """For its values as the methods see them."""
        words = self.change.words if self.change else ()
        return f"{self.name} ({', '.join(words)})" if words else self.name

    @property
    def prepared(self) -> "Column":
        """With cells and values as the methods see them."""
        # A column that cached itself would hold its cells until the cycle collector came.
        return self if self.seen is self.values else self._changed

    @cached_property
    def _changed(self) -> "Column":
        return self.holding(self.seen)

    def holding(self, values: Values) -> "Column":
        if values is self.values:
            return self
        return replace(self, cells=values.as_cells(), values=values, is_computed=True)

    @property
    def type(self) -> Type:
        return self.values.type

    @property
    def summary(self) -> Summary:
        """Of the values as a method sees them."""
        return (self.values.ranks if self.values.order else self.values).summary

    @cached_property
    def decimals(self) -> int:
        """Enough to show the size of the numbers, and to tell them apart."""
        if not pa.types.is_floating(self.cells.type) or not self.values.summary.few:
            return 0
        lowest, highest = self.values.summary.lowest, self.values.summary.highest
        some = self.values.array[:: 1 + len(self.cells) // 2000]
        fractions = np.modf(np.append(some, [lowest, highest]))[0]
        if len(self.cells) > 20 and not np.nan_to_num(fractions).any():
            return 0
        size, spread = max(abs(lowest), abs(highest)), highest - lowest
        return max(decimals_for(size), decimals_for(spread, 2) if spread > 1e-12 * size else 0)

    def taken(self, rows: Rows) -> "Column":
        strays = np.flatnonzero(np.isin(rows, self.values.strays))
        values = replace(self.values, array=self.values.array[rows], strays=strays)
        return replace(self, cells=self.cells.take(rows), values=values, change=None)

    def shown(self, row: int) -> str:
        """A cell for reading: a file's own, or a computed number rounded."""
        if holds_dates(self.cells):
            return str(as_text(self.cells[row : row + 1])[0].as_py())
        cell = self.cells[row].as_py()
        if cell is None:
            return ""
        if self.is_computed and self.type is Type.NUMERIC:
            return figure(cell, self.decimals)
        if isinstance(cell, float):
            digits_to_cents = len(f"{cell:.0f}") + 2
            return f"{cell:.{max(7, min(digits_to_cents, 15))}g}"
        return str(cell)

    def overview(self) -> str:
        """The range and the mean, the order, or the commonest value."""
        summary = self.values.summary
        if not summary.few:
            return ""
        if self.values.order:
            return shorten(" < ".join(self.values.order), 120)
        if summary.commonest is not None:
            times = int(summary.bars[0])
            example = shorten(summary.commonest)
            return f"most often {example} ({times:,})" if times > 1 else f"such as {example}"
        if summary.mean is None:
            return f"{str(summary.lowest)[:10]} to {str(summary.highest)[:10]}"
        return f"{figure(summary.lowest)} to {figure(summary.highest)}, mean {figure(summary.mean)}"


def is_text(cells: pa.ChunkedArray | pa.Array) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_dictionary(cells.type))


def holds_numbers(cells: pa.ChunkedArray | pa.Array) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    return any(is_kind(cells.type) for is_kind in kinds)


def holds_dates(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type))


def as_text(cells: pa.ChunkedArray | pa.Array) -> Any:
    if pa.types.is_timestamp(cells.type):
        return pc.replace_substring_regex(
            cells.cast(pa.string()), r"( 00:00:00)?\.0+$| 00:00:00$", ""
        ).fill_null("")
    if isinstance(cells, pa.DictionaryArray):
        cells = cells.dictionary_decode()  # or the cast would go through every shared text
    return cells.cast(pa.string()).fill_null("")


def computed_column(
    name: str, values: Array, missing: Mask | None = None, heading: str | None = None
) -> Column:
    """A column of numbers or of text that the workbench worked out."""
    if values.dtype.kind in "UO":
        text = pa.array(values, pa.string())
        coded = text.dictionary_encode()
        labels = Values(Type.TEXT, coded.indices.to_numpy(), coded.dictionary)
        return Column(name, pa.chunked_array([text]), labels, heading=heading)
    numbers = np.asarray(values if missing is None else np.where(missing, np.nan, values), float)
    cells = pa.chunked_array([pa.array(np.ascontiguousarray(values), mask=np.isnan(numbers))])
    return Column(
        name, cells, Values(Type.NUMERIC, numbers.view()), heading=heading, is_computed=True
    )


def unused_name(name: str, taken: set[str]) -> str:
    """`name`, or the first of `name_2`, `name_3` and so on that isn't in `taken`, casefolded."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def names_behind(columns: Iterable[Column]) -> tuple[str, ...]:
    """The columns' names, and for components those of the columns that they came from."""
    return tuple(dict.fromkeys(name for each in columns for name in each.stands_for or [each.name]))
