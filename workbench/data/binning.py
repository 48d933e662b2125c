"""Cutting numbers into bins of about equal counts, with names that people can read."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.words import decimals_for


@dataclass(frozen=True)
class Bins:
    starts: tuple[float, ...]  # where each bin after the first begins
    names: tuple[str, ...]

    def codes(self, values: Floats) -> Codes:
        found = np.searchsorted(self.starts, values, side="right")
        return np.where(np.isnan(values), -1, found).astype(np.int32)


def equal_count_bins(values: Floats, wanted: int) -> Bins:
    """Equal values stay together, and one that would fill a bin by itself gets its own."""
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(levels) <= wanted:
        firsts = list(range(len(levels)))
    elif counts.max() * wanted < counts.sum():
        firsts = _cuts(counts, wanted)
    else:
        peak = int(counts.argmax())
        below, above = counts[:peak], counts[peak + 1 :]
        share = round((wanted - 1) * below.sum() / (below.sum() + above.sum()))
        later = [peak + 1 + first for first in _cuts(above, wanted - 1 - share)]
        firsts = [*_cuts(below, share), peak, *later]
    lasts = [first - 1 for first in firsts[1:]] + [len(levels) - 1] * bool(firsts)
    ends = _told_apart(levels[sorted({*firsts, *lasts})])
    names = (
        ends[levels[first]] if first == last else f"{ends[levels[first]]} to {ends[levels[last]]}"
        for first, last in zip(firsts, lasts, strict=True)
    )
    # Halfway across the gap, so that a new value between two bins joins the nearer.
    starts = (float(levels[first - 1] / 2 + levels[first] / 2) for first in firsts[1:])
    above_last = (
        max(start, float(np.nextafter(levels[first - 1], np.inf)))
        for start, first in zip(starts, firsts[1:], strict=True)
    )
    return Bins(tuple(above_last), tuple(names))


def _cuts(counts: Rows, bins: int) -> list[int]:
    """The first level of each bin."""
    if not len(counts):
        return []
    before = np.cumsum(counts) - counts
    goals = np.arange(max(bins, 1)) * counts.sum() / max(bins, 1)
    return sorted({int(np.abs(before - goal).argmin()) for goal in goals})


def _told_apart(values: Floats) -> dict[float, str]:
    """Each value with the fewest digits, from four, that keep it apart from the others."""
    for digits in range(4, 18):
        texts = {value: _rounded(value, digits) for value in values.tolist()}
        if len(set(texts.values())) == len(values):
            break
    return texts


def _rounded(value: float, digits: int) -> str:
    text = f"{value:z.{decimals_for(value, digits)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
