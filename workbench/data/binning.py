"""Cutting numbers into bins, with names that people can read."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows, runs_of, sorted_present
from workbench.core.words import decimals_for

Shown = Callable[[Floats], Floats]
"""Turns numbers into those that name the bins."""

MOST_BINS = 100
_PLACES = 300


@dataclass(frozen=True)
class Bins:
    starts: tuple[float, ...]  # where each bin after the first begins
    names: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.names) not in (0, len(self.starts) + 1) or len(self.names) > MOST_BINS:
            raise ValueError(self)

    def codes(self, values: Floats) -> Codes:
        found = np.zeros(len(values), np.int8)
        for start in self.starts:  # for so few, quicker than a search
            found += values >= start
        found[np.isnan(values)] = -1
        return found.astype(np.int32)


def equal_count_bins(values: Floats, wanted: int, shown: Shown = np.asarray) -> Bins:
    """Equal values stay together, and one that would fill a bin by itself gets its own."""
    levels, counts = runs_of(sorted_present(values))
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
    return _bins_from(levels, firsts, shown)


def equal_width_bins(values: Floats, wanted: int, shown: Shown = np.asarray) -> Bins:
    low, high = np.nanmin(values), np.nanmax(values)
    edges = np.unique(np.linspace(low / 2, high / 2, wanted + 1) * 2)
    if len(edges) < 2:
        return _bins_from(edges, [0], shown)
    ends = _told_apart(edges, shown)
    names = (f"{ends[start]} to {ends[end]}" for start, end in pairwise(edges.tolist()))
    return Bins(tuple(edges[1:-1].tolist()), tuple(names))


def kmeans_bins(values: Floats, wanted: int, shown: Shown = np.asarray) -> Bins:
    """The cuts with the least within SS (Fisher, 1958), among some hundreds of places."""
    levels, counts = runs_of(sorted_present(values))
    if len(levels) <= wanted:
        return _bins_from(levels, list(range(len(levels))), shown)
    places = np.arange(len(levels) + 1)
    if len(levels) > 2 * _PLACES:
        by_width = np.searchsorted(levels, np.linspace(levels[0], levels[-1], _PLACES))
        by_count = np.searchsorted(counts.cumsum(), np.linspace(0, counts.sum(), _PLACES))
        places = np.unique(np.concatenate([by_width, by_count, [0, len(levels)]]))
    centered = (levels / 2 - levels[len(levels) // 2] / 2) / (levels[-1] / 2 - levels[0] / 2)
    centered *= counts
    rows, sums = (
        np.append(0, np.add.reduceat(each, places[:-1]).cumsum()) for each in (counts, centered)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        between = (sums - sums[:, None]) ** 2 / (rows - rows[:, None])
    between[np.tril_indices(len(places))] = -np.inf
    best, choices = between[0], []
    for _ in range(wanted - 1):
        totals = best[:, None] + between
        best = totals.max(axis=0)
        choices.append(totals.argmax(axis=0))
    firsts = [len(places) - 1]
    for choice in reversed(choices):
        firsts.append(int(choice[firsts[-1]]))
    return _bins_from(levels, [0, *places[firsts[:0:-1]].tolist()], shown)


def _bins_from(levels: Floats, firsts: list[int], shown: Shown) -> Bins:
    lasts = [end - 1 for _, end in pairwise([*firsts, len(levels)])]
    ends = _told_apart(levels[sorted({*firsts, *lasts})], shown)
    names = (
        ends[levels[first]] if first == last else f"{ends[levels[first]]} to {ends[levels[last]]}"
        for first, last in zip(firsts, lasts, strict=True)
    )
    starts = (_between(levels[first - 1], levels[first]) for first in firsts[1:])
    return Bins(tuple(starts), tuple(names))


def _between(below: float, above: float) -> float:
    """Halfway, so that a new value between two bins joins the nearer, but never `below` itself."""
    return float(max(below / 2 + above / 2, np.nextafter(below, np.inf)))


def _cuts(counts: Rows, bins: int) -> list[int]:
    """The first level of each bin."""
    if not len(counts):
        return []
    before = np.cumsum(counts) - counts
    goals = np.arange(max(bins, 1)) * counts.sum() / max(bins, 1)
    above = np.minimum(np.searchsorted(before, goals), len(before) - 1)
    below = np.maximum(above - 1, 0)
    nearest = np.where(goals - before[below] <= before[above] - goals, below, above)
    return sorted(set(nearest.tolist()))


def _told_apart(values: Floats, shown: Shown) -> dict[float, str]:
    """Each value with the fewest digits, from four, that keep it apart from the others."""
    pairs = list(zip(values.tolist(), shown(values).tolist(), strict=True))
    for digits in range(4, 18):
        texts = {value: _rounded(number, digits) for value, number in pairs}
        if len(set(texts.values())) == len(values):
            return texts
    return {value: _rounded(value, 17) for value in values.tolist()}


def _rounded(value: float, digits: int) -> str:
    text = f"{value:z.{decimals_for(value, digits)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
