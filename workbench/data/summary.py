"""What a column holds, at a glance."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Array, Floats, Mask, Rows
from workbench.core.parallel import chunks

_BARS = 24
_USUAL_CODES = frozenset({-9, -99, -200, -999, -9999, -99999, 999, 9999, 99999, 999999})
_CELLS_A_CHUNK = 2**16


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
                low, high = (_likely_code(present, end) for end in (self.lowest, self.highest))
                self.likely_code = low or high

    @cached_property
    def distinct(self) -> int:
        if self._are_codes:
            return int(np.count_nonzero(self._counts))
        return _count_distinct(self._numbers())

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
    """numpy's sort takes less time than a hash table."""
    ordered = np.sort(numbers)
    return min(len(ordered), 1) + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _bars(numbers: Floats, bars: int) -> Rows:
    """In halves, since the range of two huge numbers overflows, and `np.histogram` then fails."""
    low, high = numbers.min(), numbers.max()
    counts, stretch = np.zeros(bars + 1, np.int64), bars / max(high / 2 - low / 2, 1e-300)
    for span in chunks(len(numbers), _CELLS_A_CHUNK):
        places = (numbers[span] / 2 - low / 2) * stretch
        counts += np.bincount(places.astype(np.intp), minlength=bars + 1)
    counts[-2] += counts[-1]
    return counts[:-1]


def _likely_code(numbers: Floats, code: float) -> int | None:
    if code not in _USUAL_CODES:
        return None
    others = numbers[numbers != code]
    if len(others) < 10 or len(numbers) - len(others) < 2:
        return None
    low, high = others.min(), others.max()
    gap, spread = min(abs(low - code), abs(high - code)), high - low
    stands_apart = gap > 0.05 * spread > 0 and (gap > spread or code < 0 <= low)
    return int(code) if stands_apart else None
