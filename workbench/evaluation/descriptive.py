"""Counts, quantiles and moments of a column's values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows


class Moments(NamedTuple):
    mean: float
    deviation: float  # of a sample
    skew: float  # G1, as spreadsheets give it


def without_blanks(numbers: Floats) -> Floats:
    """With no blanks, it is the same array and not a copy."""
    blank = np.isnan(numbers)
    return numbers[~blank] if blank.any() else numbers


def code_counts(codes: Codes, number: int) -> Rows:
    """How often each of `number` codes occurs. A blank, which is -1, doesn't count."""
    return np.bincount(codes + 1, minlength=number + 1)[1:]


def cross_counts(down: Codes, across: Codes, shape: tuple[int, int]) -> Rows:
    """How often each pair of codes occurs. None may be -1."""
    cells = down * np.intp(shape[1]) + across
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def median_in_place(numbers: Floats) -> float:
    """It reorders the numbers. `np.median` cuts at several places, and takes thrice as long."""
    middle = len(numbers) // 2
    numbers.partition(middle)
    if len(numbers) % 2:
        return float(numbers[middle])
    return float(numbers[:middle].max() / 2 + numbers[middle] / 2)


def quantiles_of(ordered: Floats, shares: Floats | Sequence[float]) -> Floats:
    """As `np.quantile` gives them, for numbers that are already in order."""
    places = np.round(np.asarray(shares) * (len(ordered) - 1), 6)
    low, high = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    return np.asarray(np.where(low == high, low, low + (high / 2 - low / 2) * (places % 1) * 2))


def moments(numbers: Floats, with_skew: bool = True) -> Moments:
    """Worked out on numbers scaled to at most 1, so that no power of them overflows."""
    rows, low, high = len(numbers), numbers.min(), numbers.max()
    if low == high:
        return Moments(float(low), 0.0 if rows > 1 else np.nan, np.nan)
    size = max(high, -low)
    apart = numbers / size
    mean = apart.mean()
    apart -= mean
    deviation = (np.einsum("i,i", apart, apart) / (rows - 1)) ** 0.5
    skew = np.nan
    if with_skew and rows > 2:
        cubes = np.einsum("i,i,i", apart, apart, apart) / deviation**3
        skew = float(cubes * rows / (rows - 1) / (rows - 2))
    return Moments(float(mean * size), float(deviation * size), skew)
