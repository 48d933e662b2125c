"""Which number of clusters to suggest, and why."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Rows
from workbench.core.words import count, percent
from workbench.evaluation.diagnosis import specks
from workbench.evaluation.reference import Comparison

_MOST = 3


@dataclass(frozen=True)
class Suggestion:
    clusters: int
    reason: str
    smallest: int
    clear: bool  # False where this is only a handy way to cut a single cloud

    def __str__(self) -> str:
        smallest = count(self.smallest, "row")
        return f"{self.clusters} clusters: {self.reason}. The smallest has {smallest}."


def suggest(
    within: Mapping[int, float], sizes: Mapping[int, Rows], comparisons: Mapping[int, Comparison]
) -> list[Suggestion]:
    """The k that most outdo data with no groups or, where none does, the bends of the elbow.

    `within` runs from k = 1, and the other two from k = 2.
    """
    has_groups = {k: np.count_nonzero(~specks(each)) > 1 for k, each in sizes.items()}
    clear = [k for k, comparison in comparisons.items() if comparison.clear]
    if clear:
        ranked = sorted(clear, key=lambda k: -round(comparisons[k].lead, 3))
        reasons = {
            k: f"its silhouette is {comparisons[k].lead:.2f} above that of data with no groups"
            for k in ranked
        }
    else:
        last = max(within)
        chord = np.linspace(within[1], within[last], last)
        ranked = sorted(sizes, key=lambda k: (not has_groups[k], within[k] - chord[k - 1]))
        reasons = {
            k: f"{'at' if k == ranked[0] else 'near'} the elbow, explaining "
            f"{percent(1 - within[k] / within[1])} of the variation"
            for k in ranked
        }
    return [Suggestion(k, reasons[k], int(sizes[k].min()), bool(clear)) for k in ranked[:_MOST]]
