"""What a column holds, at a glance."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Array, Floats, Mask, Rows

_BARS = 24
_USUAL_CODES = frozenset({-9, -99, -200, -999, -9999, -99999, 999, 9999, 99999, 999999})
_ROWS_TO_SORT = 5_000
_GOLDEN = 0x9E3779B97F4A7C15  # Knuth's multiplier


class Summary:
    """Of numbers, dates, or codes into `levels`. What is slow to count waits to be asked for."""

    def __init__(self, values: Array, missing: Mask, levels: pa.Array | None) -> None:
        self._values, self._are_codes = values, levels is not None
        self.missing = int(np.count_nonzero(missing))
        self.lowest: Any = None
        self.highest: Any = None
        self.mean: float | None = None
        self.commonest: str | None = None
        self.likely_code: int | None = None  # such as -999, far from the other values
        present = values[~missing] if self.missing else values
        if levels is not None:
            self._counts = np.bincount(present)
            self.commonest = levels[int(self._counts.argmax())].as_py() if len(present) else None
        elif len(present):
            self.lowest, self.highest = present.min(), present.max()
            if present.dtype.kind == "f":
                with np.errstate(all="ignore"):
                    self.mean = float(present.mean())
                self.likely_code = _likely_code(present, self.lowest) or _likely_code(
                    present, self.highest
                )

    @cached_property
    def distinct(self) -> int:
        return (
            int(np.count_nonzero(self._counts))
            if self._are_codes
            else _count_distinct(self._numbers())
        )

    @cached_property
    def few(self) -> int:
        """The distinct values, counted only as far as 24."""
        many = not self._are_codes and _count_distinct(self._numbers(500)) >= _BARS
        return _BARS if many else min(self.distinct, _BARS)

    @cached_property
    def bars(self) -> Rows:
        """A histogram, or the counts of the commonest categories."""
        if self._are_codes:
            return np.sort(self._counts)[::-1][: self.few].copy()
        return _bars(self._numbers(), self.few) if self.few else np.arange(0)

    def _numbers(self, first: int | None = None) -> Floats:
        values = self._values[:first]
        return np.asarray(values[~np.isnan(values)] if self.missing else values, float)


def _count_distinct(numbers: Floats) -> int:
    """Each value goes to a slot by its hash, and those that lose their slot to another go again.

    That takes half the time of sorting, or of Arrow's own count.
    """
    if (numbers[1:] > numbers[:-1]).all():  # as a row counter does
        return len(numbers)
    # Values mostly repeat, and a first table that fits the cache then holds nearly all.
    found, left, factor, most_bits = 0, numbers + 0.0, 1, 19  # the sum makes -0 a 0
    while len(left) > _ROWS_TO_SORT:
        bits, most_bits = min(len(left).bit_length() - 1, most_bits), 63
        factor = factor * _GOLDEN % 2**64
        slots = left.view(np.uint64) * np.uint64(factor)
        slots = np.right_shift(slots, np.uint64(64 - bits), out=slots).view(np.int64)
        table = np.full(2**bits, np.nan)
        table[slots] = left
        found += int(np.count_nonzero(table == table))
        left = left[table[slots] != left]
    ordered = np.sort(left)
    return found + min(len(left), 1) + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _bars(numbers: Floats, bars: int) -> Rows:
    low, high = numbers.min(), numbers.max()
    counts, stretch = np.zeros(bars + 1, np.int64), bars / max(high / 2 - low / 2, 1e-300)
    for start in range(0, len(numbers), 2**16):
        places = (numbers[start : start + 2**16] / 2 - low / 2) * stretch
        counts += np.bincount(places.astype(np.intp), minlength=bars + 1)
    counts[-2] += counts[-1]
    return counts[:-1]


def _likely_code(numbers: Floats, code: float) -> int | None:
    if code in _USUAL_CODES and 10 <= len(others := numbers[numbers != code]) < len(numbers) - 1:
        low, high = others.min(), others.max()
        gap, spread = min(abs(low - code), abs(high - code)), high - low
        if gap > 0.05 * spread > 0 and (gap > spread or code < 0 <= low):
            return int(code)
    return None
