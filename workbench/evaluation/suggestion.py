"""Which number of clusters to suggest, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Rows
from workbench.core.words import count, figure, percent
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


@dataclass(frozen=True)
class AgainstNoise:
    """A judgment of each k by how far it outdoes data with no groups."""

    measure: ClassVar[str] = "lead"
    no_groups: ClassVar[str] = "the rows separate little better than data with no groups"

    comparisons: Mapping[int, Comparison]  # by the number of clusters
    rows: int  # how many the comparisons rest on

    @property
    def values(self) -> Mapping[int, float]:
        return {k: each.lead for k, each in self.comparisons.items()}

    def clear(self) -> dict[int, str]:
        """The k with clear groups, the best first, each with its reason."""
        leads = {k: each.lead for k, each in self.comparisons.items() if each.clear}
        return {
            k: f"its silhouette is {leads[k]:.2f} above that of data with no groups"
            for k in sorted(leads, key=lambda k: -round(leads[k], 3))
        }


@dataclass(frozen=True)
class ByBic:
    """A judgment by Schwarz's criterion, where lower is better."""

    measure: ClassVar[str] = "bic"
    no_groups: ClassVar[str] = (
        "no mixture with enough rows for its shapes has a lower BIC than one group"
    )

    values: Mapping[int, float]  # from k = 1
    rows: int

    def clear(self) -> dict[int, str]:
        better = [k for k, bic in self.values.items() if bic < self.values[1]]
        if not better:
            return {}
        best, *others = sorted(better, key=self.values.__getitem__)
        above = {k: figure(self.values[k] - self.values[best]) for k in others}
        reasons = {k: f"its BIC is {above[k]} above the lowest" for k in others}
        return {best: "it has the lowest BIC", **reasons}


Judgment = AgainstNoise | ByBic


def suggest(
    within: Mapping[int, float], sizes: Mapping[int, Rows], judgment: Judgment
) -> list[Suggestion]:
    """The k with clear groups or, where there is none, the bends of the elbow.

    `within` runs from k = 1, and `sizes` from k = 2.
    """
    clear = judgment.clear()
    reasons = list((clear or _bends(within, sizes)).items())[:_MOST]
    return [Suggestion(k, reason, int(sizes[k].min()), bool(clear)) for k, reason in reasons]


def _bends(within: Mapping[int, float], sizes: Mapping[int, Rows]) -> dict[int, str]:
    has_groups = {k: np.count_nonzero(~specks(each)) > 1 for k, each in sizes.items()}
    last = max(within)
    chord = np.linspace(within[1], within[last], last)
    ranked = sorted(sizes, key=lambda k: (not has_groups[k], within[k] - chord[k - 1]))
    return {
        k: f"{'at' if k == ranked[0] else 'near'} the elbow, explaining "
        f"{percent(1 - within[k] / within[1])} of the variation"
        for k in ranked
    }
