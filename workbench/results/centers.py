"""The rule of a method with centers: a row belongs to the nearest."""

from dataclasses import dataclass, field, replace

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows, first_rows
from workbench.core.notes import Note
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed
from workbench.data.preparation import Prepared
from workbench.data.table import Table
from workbench.evaluation.distances import nearest, rows_a_chunk
from workbench.evaluation.metrics import EUCLIDEAN, Metric


@dataclass(frozen=True, eq=False)
class NearestCenter:
    """The centers keep the fit's own order, which settles ties as the fit settled them."""

    centers: Floats  # in the units of the fit
    codes: Codes  # each center's cluster number, less 1
    metric: Metric = field(default_factory=Metric)
    agreement: float | None = None  # with the fit's own labels, where those follow another rule

    def by_number(self) -> Floats:
        return self.centers[np.argsort(self.codes)]

    def assign(self, placed: Floats, progress: Progress) -> tuple[Codes, Floats]:
        """Each row's cluster, and its distance from that center."""
        if self.metric.formula == EUCLIDEAN:
            found = nearest(placed, self.centers, progress)
            return self.codes[found.labels], np.sqrt(found.squared)
        codes, distances = np.empty(len(placed), np.int32), np.empty(len(placed))

        def search(span: slice) -> None:
            table = self.metric.between(placed[span], self.centers)
            codes[span], distances[span] = self.codes[table.argmin(axis=0)], table.min(axis=0)

        over_chunks(search, len(placed), rows_a_chunk(self.centers) // 4, progress)
        return codes, distances

    def distances(self, placed: Floats, progress: Progress) -> Floats:
        """A row for each cluster, and a column for each point."""
        return self.metric.between(placed, self.by_number(), progress)

    def probabilities(self, placed: Floats, progress: Progress) -> Floats:
        """A row a cluster: shares in proportion to 1 / distance squared, as in fuzzy c-means."""
        table = self.distances(placed, progress)
        closest = table.min(axis=0)
        nearness = np.divide(closest, table, out=np.ones_like(table), where=table > closest) ** 2
        return np.asarray(nearness / nearness.sum(axis=0))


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
