"""Correlations of every pair of columns, each over the rows that have both."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Mask, Rows
from workbench.core.kernels import kernel
from workbench.core.parallel import chunks, in_parallel
from workbench.core.progress import Progress, part
from workbench.evaluation.descriptive import without_blanks

_CELLS_A_CHUNK = 200_000
_MOST_TO_ARRANGE = 300
_ROUNDING = 1e-13  # of a sum of squares: a spread below it is none


def pearson(columns: Sequence[Floats], progress: Progress) -> Floats:
    """NaN for a pair with no variation in the rows that they share."""

    def constants(numbers: Floats) -> tuple[float, float, bool]:
        """A size and a middle that keep the sums exact, and whether it has blanks."""
        present = without_blanks(numbers)
        size = max(present.max(initial=0), -present.min(initial=0)) or 1
        middle = np.median(present[:: 1 + len(present) // 1000]) if len(present) else 0
        return size, middle, len(present) < len(numbers)

    sizes, middles, gappy = np.array(in_parallel(constants, columns)).T
    gappy, width = np.flatnonzero(gappy), len(columns)
    # For each pair: the products, and the first one's rows, sums and squares where both are there.
    products, totals = np.zeros((width, width)), np.zeros((3, width))
    lacking = np.zeros((3, width, len(gappy)))
    for span in chunks(len(columns[0]), max(500, _CELLS_A_CHUNK // width)):
        progress(span.start / len(columns[0]))
        block = np.array([numbers[span] for numbers in columns])
        block -= middles[:, None]
        block /= sizes[:, None]
        present = ~np.isnan(block)
        np.copyto(block, 0, where=~present)
        products += block @ block.T
        blanks = (~present[gappy]).astype(float).T
        for place, powers in enumerate((present, block, block * block)):
            totals[place] += powers.sum(axis=1)
            if len(gappy):
                lacking[place] += powers @ blanks
    shared = np.repeat(totals[:, :, None], width, axis=2)
    shared[:, :, gappy] -= lacking
    rows, sums, squares = shared
    with np.errstate(all="ignore"):
        spreads = squares - sums**2 / rows
        spreads[~(spreads > _ROUNDING * totals[2][:, None]) | (rows < 2)] = np.nan
        found = (products - sums * sums.T / rows) / np.sqrt(spreads) / np.sqrt(spreads.T)
    np.fill_diagonal(found, np.sign(found.diagonal()))
    return np.asarray(np.clip((found + found.T) / 2, -1, 1))


def spearman(columns: Sequence[Floats], progress: Progress) -> Floats:
    """Two columns with different blanks are ranked anew among the rows that they share."""

    def arranged(numbers: Floats) -> tuple[Codes, Floats, Floats]:
        order = np.argsort(numbers)[: np.count_nonzero(~np.isnan(numbers))].astype(np.int32)
        ordered, ranks = numbers[order], np.full(len(numbers), np.nan)
        _rank(order, ordered, np.ones(len(numbers), bool), ranks)
        return order, ordered, ranks

    arrangements = in_parallel(arranged, columns, part(progress, 0, 0.5))
    orders, ordereds, ranks = zip(*arrangements, strict=True)
    found = pearson(ranks, part(progress, 0.5, 0.6))
    present = [~np.isnan(numbers) for numbers in columns]
    patterns = [np.packbits(mask).tobytes() for mask in present]
    pattern = pd.factorize(np.array(patterns, object))[0].tolist()
    pairs = [(a, b) for a, b in combinations(range(len(columns)), 2) if pattern[a] != pattern[b]]

    def again(pair: tuple[int, int]) -> float:
        own = np.zeros((2, len(columns[0])))
        for side, (one, other) in enumerate((pair, pair[::-1])):
            _rank(orders[one], ordereds[one], present[other], own[side])
        squares = np.einsum("ij,ij->i", own, own).prod()
        return float(np.einsum("i,i", *own) / squares**0.5) if squares else np.nan

    for pair, value in zip(pairs, in_parallel(again, pairs, part(progress, 0.6, 1)), strict=True):
        found[pair] = found[pair[::-1]] = value
    return found


def by_similarity(correlations: Floats) -> Rows:
    """The leaves of an average-linkage tree on 1 - |r|, so that related columns stand together."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(correlations) < 3:
        return np.arange(len(correlations))
    apart = 1 - np.abs(np.nan_to_num(correlations[np.triu_indices(len(correlations), 1)]))
    tree = linkage(apart, "average", optimal_ordering=len(correlations) <= _MOST_TO_ARRANGE)
    return np.asarray(leaves_list(tree), np.int64)


@kernel
def _rank(order: Codes, ordered: Floats, counted: Mask, ranks: Floats) -> None:
    """Give the counted rows their ranks about zero. Ties share the middle of their places."""
    total = 0
    for row in order:
        total += counted[row]
    start = below = 0
    while start < len(order):
        end, tied = start, 0
        while end < len(order) and ordered[end] == ordered[start]:
            tied += counted[order[end]]
            end += 1
        for place in range(start, end):
            if counted[order[place]]:
                ranks[order[place]] = below + (tied - total) / 2
        start, below = end, below + tied
