"""The rule of a method with centers: a row belongs to the nearest."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Codes, Floats
from workbench.core.progress import Progress
from workbench.evaluation.distances import nearest, squared_distances


@dataclass(frozen=True, eq=False)
class NearestCenter:
    """The centers keep the fit's own order, which settles ties as the fit settled them."""

    centers: Floats  # in the units of the fit
    codes: Codes  # each center's cluster number, less 1

    def by_number(self) -> Floats:
        return self.centers[np.argsort(self.codes)]

    def assign(self, points: Floats, progress: Progress) -> tuple[Codes, Floats]:
        found = nearest(points, self.centers, progress)
        return self.codes[found.labels], np.sqrt(found.squared)

    def probabilities(self, points: Floats, progress: Progress) -> Floats:
        """A row a cluster: shares in proportion to 1 / distance squared, as in fuzzy c-means."""
        table = squared_distances(points, self.by_number(), progress)
        closest = table.min(axis=0)
        nearness = np.divide(closest, table, out=np.ones_like(table), where=table > closest)
        return np.asarray(nearness / nearness.sum(axis=0))


def largest_first(labels: Codes, clusters: int) -> Codes:
    """The code that each label gets when clusters are ranked by size, and then by first row."""
    first_row = np.full(clusters, len(labels))
    first_row[labels[::-1]] = np.arange(len(labels))[::-1]
    order = np.lexsort((first_row, -np.bincount(labels, minlength=clusters)))
    return np.argsort(order).astype(np.int32)
