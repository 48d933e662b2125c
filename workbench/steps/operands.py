"""The values that a formula works with, and how one kind counts as another."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Array, Floats
from workbench.core.words import quoted, shorten
from workbench.data.columns import Type, Values
from workbench.data.dates import MICROSECONDS_A_DAY
from workbench.data.reading import Spelling
from workbench.data.values import read_values
from workbench.steps.days import day_number
from workbench.steps.language import Token

_EXACT_DIGITS = 15
TRUTH_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


class Kind(StrEnum):
    NUMBER = "a number"
    TRUTH = "a condition"  # 1 or 0
    DATE = "a date"  # days from 1970
    TEXT = "text"  # codes into levels


@dataclass(frozen=True, eq=False)
class Operand:
    """A value for each row, or one for all. NaN, or the code -1, is a blank."""

    kind: Kind
    array: Array
    token: Token
    levels: pa.Array | None = None
    order: tuple[str, ...] = ()
    decimal: str = "."
    checks: bool = False  # on the table that the formula is written for, a misfit is an error
    is_binned: bool = False

    @classmethod
    def of(cls, values: Values, token: Token, decimal: str, checks: bool) -> "Operand":
        if values.levels is not None:
            return cls(Kind.TEXT, values.array, token, values.levels, values.order, decimal, checks)
        if values.type is Type.DATE:
            return cls(Kind.DATE, values.sort_key() / MICROSECONDS_A_DAY, token)
        return cls(Kind.NUMBER, values.array, token)

    @property
    def is_literal(self) -> bool:
        return self.token.kind == "text"

    @property
    def is_empty(self) -> bool:
        return self.is_literal and not self.token.text.strip()

    @property
    def name(self) -> str:
        return shorten(self.token.text) if self.token.kind == "column" else "this"

    @property
    def is_long_number(self) -> bool:
        """Such as an account's, which a float would not hold exactly."""
        return self.token.kind == "number" and len(self.token.text) > _EXACT_DIGITS

    def blank(self) -> Array:
        return np.asarray(np.isnan(self.array) if self.levels is None else self.array < 0)

    def by_level(self, answers: Array | pa.Array) -> Floats:
        return np.asarray(np.append(np.asarray(answers, float), np.nan)[self.array])

    def numbers(self) -> Floats:
        """A category counts as the numbers that its values are, or else as its ranks."""
        if self.is_empty:
            return np.array([np.nan])
        if self.kind is Kind.DATE or self.is_literal:
            self.token.fail(f"{self.name} is {self.kind}, where a number is needed.")
        if self.levels is None:
            return self.array
        if self.is_binned:
            self.token.fail(
                f"an earlier step has binned {self.name}. Put this step before it to read the "
                f"numbers, or write rank({self.name}) for the bin's place."
            )
        if self.order and np.isnan(self._read(pa.array(self.order))).any():
            return self.ranks(self.order)
        numbers = self._read(self.levels)
        if self.checks and np.isnan(numbers).any():
            word = self.levels[int(np.isnan(numbers).argmax())].as_py()
            self.token.fail(
                f"{self.name} holds words such as {quoted(word)}, where a number is needed."
            )
        return self.by_level(numbers)

    def truths(self) -> Floats:
        if self.token.kind == "number":
            self.token.fail("a number is no condition. Write x = 1 or x = 2, or x in (1, 2).")
        numbers = self.numbers()
        return numbers if self.kind is Kind.TRUTH else np.abs(np.sign(numbers))

    def ranks(self, order: Sequence[str]) -> Floats:
        places = pc.index_in(self.lowered(), pc.utf8_lower(pa.array(order)))
        if self.is_literal and places.null_count:
            self.token.fail(f"{quoted(self.token.text)} is not in the column's order.")
        return self.by_level(places.cast(pa.float64()).to_numpy(zero_copy_only=False) + 1)

    def days(self) -> Floats:
        if self.kind is Kind.DATE:
            return self.array
        if self.is_empty:
            return np.array([np.nan])
        try:
            day = day_number(self.token.text if self.is_literal else "")
        except ValueError:
            self.token.fail(f'{self.name} is not a date. Write one as "2024-12-31", in quotes.')
        return np.array([day])

    def lowered(self) -> pa.Array:
        if self.levels is None:
            self.token.fail(f"{self.name} is {self.kind}, where text is needed.")
        return pc.utf8_lower(self.levels)

    def _read(self, levels: pa.Array) -> Floats:
        words = pc.utf8_lower(levels)
        for word, number in TRUTH_WORDS.items():
            words = pc.if_else(pc.equal(words, word), f"{number:g}", words)
        return read_values(pa.chunked_array([words]), Type.NUMERIC, Spelling(self.decimal)).array


def on_shared_levels(operands: Sequence[Operand], any_case: bool) -> tuple[list[Floats], pa.Array]:
    """Text as places in one list of levels, with NaN for a blank."""
    lists = [
        each.lowered() if any_case or each.levels is None else each.levels for each in operands
    ]
    levels = pa.concat_arrays(lists).unique()
    pairs = zip(operands, lists, strict=True)
    return [each.by_level(pc.index_in(own, levels)) for each, own in pairs], levels
