"""How a model gives a row its cluster. Most often, a row belongs to the nearest center."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from workbench.core.arrays import Codes, Floats, Mask, Rows, first_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed
from workbench.data.preparation import Prepared
from workbench.data.table import Table
from workbench.evaluation.distances import nearest
from workbench.evaluation.metrics import Metric
from workbench.evaluation.shares import shares_by_distance


@dataclass(frozen=True, eq=False)
class ScoringRule:
    """The clusters keep the fit's own order, which settles ties as the fit settled them."""

    kind: ClassVar[str]  # its name in a model file
    # Fields with a row for each cluster, and how many more axes of inputs each has.
    per_cluster: ClassVar[Mapping[str, int]] = {}
    constants: ClassVar[tuple[str, ...]] = ()

    centers: Floats  # in the units of the fit
    codes: Codes = field(default_factory=lambda: np.zeros(0, np.int32))  # numbers, less 1
    metric: Metric = field(default_factory=Metric)
    agreement: float | None = None  # with the fit's own labels, where those follow another rule

    @property
    def order(self) -> Rows:
        """The places of clusters 1 to k."""
        return np.argsort(self.codes)

    @property
    def heeds_scales(self) -> bool:
        """Whether an input's share of the squares is its say in the clusters."""
        return self.metric.of_differences

    def placed(self, points: Floats) -> Floats:
        """Rows as they are to be measured against each other."""
        return self.metric.placed(points)

    def by_number(self) -> Floats:
        return self.centers[self.order]

    def only(self, kept: Mask | Rows) -> Self:
        names = ("centers", *self.per_cluster)
        return replace(self, **{name: getattr(self, name)[kept] for name in names})


@dataclass(frozen=True, eq=False)
class NearestCenter(ScoringRule):
    kind: ClassVar[str] = "nearest"
    # Where shares are the method's own result: what their columns are called.
    share_name: ClassVar[str | None] = None

    def nearest(self, placed: Floats, progress: Progress) -> tuple[Codes, Floats]:
        """The place of each row's center, and its distance."""
        if self.metric.name != "euclidean":
            return self.metric.formula.nearest(placed, self.centers, progress)
        found = nearest(placed, self.centers, progress)
        return found.labels, np.sqrt(found.squared)

    def assign(self, placed: Floats, progress: Progress) -> tuple[Codes, Floats]:
        places, distances = self.nearest(placed, progress)
        return self.codes[places], distances

    def distances(self, placed: Floats, progress: Progress) -> Floats:
        """A row for each cluster, and a column for each point."""
        return self.metric.formula.between(placed, self.by_number(), progress)

    def shares(self, placed: Floats, progress: Progress) -> Floats:
        """A row a cluster: shares in proportion to 1 / distance squared, as in fuzzy c-means."""
        return shares_by_distance(self.distances(placed, progress), 2, progress)


def defined_rows(
    prepared: Prepared, metric: Metric, table: Table, fate: str
) -> tuple[Prepared, list[Note]]:
    """Without the rows for which the distance means nothing, and a note that names them."""
    defined = metric.defined(prepared.points)
    if defined.all():
        return prepared, []
    rows = prepared.rows[~defined]
    names = listed((table.name_row(row) for row in rows[:6].tolist()), total=len(rows))
    text = (
        f"{count(len(rows), 'row')} with {metric.undefined_for} "
        f"{agree(len(rows), 'has', 'have')} no "
        f"{metric.name} distance, and {agree(len(rows), 'was', 'were')} {fate}: {names}."
    )
    kept = replace(prepared, rows=prepared.rows[defined], points=prepared.points[defined])
    return kept, [Note("undefined", text)]


def means_of(points: Floats, groups: Codes | Rows, number: int) -> Floats:
    sums = np.column_stack([np.bincount(groups, column, number) for column in points.T])
    return np.asarray(sums / np.bincount(groups, minlength=number)[:, None])


def largest_first(labels: Codes, clusters: int) -> Codes:
    """The code that each label gets when clusters are ranked by size, and then by first row."""
    order = np.lexsort((first_rows(labels, clusters), -np.bincount(labels, minlength=clusters)))
    return np.argsort(order).astype(np.int32)


def numbered_as(earlier: Codes, labels: Codes, clusters: int) -> Codes:
    """The code for each label under which the most rows keep their `earlier` one."""
    from scipy.optimize import linear_sum_assignment

    pairs = labels * np.intp(clusters) + earlier
    shared = np.bincount(pairs, minlength=clusters**2).reshape(clusters, clusters)
    if not shared.any(axis=1).all():
        raise WorkbenchError("A cluster wins none of these rows. Run the method on them afresh.")
    gains = 2 * shared + np.eye(clusters)  # on a tie, a cluster keeps its own number
    return np.asarray(linear_sum_assignment(gains, maximize=True)[1], np.int32)
