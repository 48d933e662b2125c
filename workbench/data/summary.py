"""What a column holds, at a glance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Array, Floats, Rows

_BARS = 24
_USUAL_CODES = frozenset({-9, -99, -200, -999, -9999, -99999, 999, 9999, 99999, 999999})
_ROWS_TO_SORT = 5_000
_GOLDEN = 0x9E3779B97F4A7C15  # Knuth's multiplier


@dataclass(frozen=True)
class Summary:
    missing: int
    distinct: int
    bars: Rows  # a histogram, or the counts of the commonest categories
    lowest: Any = None
    highest: Any = None
    mean: float | None = None
    commonest: str | None = None
    likely_code: int | None = None  # such as -999, far from the other values


def summary_of(present: Array, rows: int, levels: pa.Array | None) -> Summary:
    """Of the numbers, dates or codes into `levels` that aren't missing."""
    missing = rows - len(present)
    if not len(present):
        return Summary(missing, 0, np.arange(0))
    if levels is not None:
        counts = np.bincount(present)
        bars = np.sort(counts[counts > 0])[::-1]
        commonest = levels[int(counts.argmax())].as_py()
        return Summary(missing, len(bars), bars[:_BARS].copy(), commonest=commonest)
    numbers = np.asarray(present, float)
    distinct, first, last = _count_distinct(numbers), numbers.argmin(), numbers.argmax()
    low, high = numbers[first], numbers[last]
    with np.errstate(all="ignore"):
        mean = float(numbers.mean()) if present.dtype.kind == "f" else None
        bars = _bars(numbers, low, high, min(_BARS, distinct))
    code = _likely_code(numbers, low) or _likely_code(numbers, high)
    return Summary(missing, distinct, bars, present[first], present[last], mean, None, code)


def _count_distinct(numbers: Floats) -> int:
    """Each value goes to a slot by its hash, and those that lose their slot to another go again.

    That takes half the time of sorting, or of Arrow's own count.
    """
    found, left, factor = 0, numbers + 0.0, 1  # the sum makes -0 a 0
    while len(left) > _ROWS_TO_SORT:
        bits, factor = len(left).bit_length() - 1, factor * _GOLDEN % 2**64
        slots = left.view(np.uint64) * np.uint64(factor)
        slots = np.right_shift(slots, np.uint64(64 - bits), out=slots).view(np.int64)
        table = np.full(2**bits, np.nan)
        table[slots] = left
        found += int(np.count_nonzero(table == table))
        left = left[table[slots] != left]
    ordered = np.sort(left)
    return found + min(len(left), 1) + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _bars(numbers: Floats, low: float, high: float, bars: int) -> Rows:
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
