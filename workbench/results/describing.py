"""From a fit's labels to a clustering: each cluster's means, spreads and notes."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.data.preparation import Prepared
from workbench.data.table import Table
from workbench.evaluation.diagnosis import say_notes, speck_notes
from workbench.results.centers import NearestCenter, ScoringRule
from workbench.results.clustering import Clustering, Groups
from workbench.results.model import Clusters


@dataclass(frozen=True, eq=False)
class Task:
    """A table, made ready for a method."""

    table: Table
    prepared: Prepared
    notes: tuple[Note, ...]

    @property
    def points(self) -> Floats:
        return self.prepared.points


def clustering(
    method: str,
    score_column: str,
    settings: Mapping[str, Any],
    task: Task,
    rule: ScoringRule,
    codes: Codes,
    progress: Progress,
    figures: Mapping[str, float] | None = None,
) -> Clustering:
    """Describe the clusters that `codes` gives the prepared rows. A row in none has -1."""
    prepared, k = task.prepared, len(rule.codes)
    preparation, coded = prepared.preparation, prepared.preparation.coded
    members = codes.astype(np.intp)
    members[codes < 0] = k
    sizes = np.bincount(members, minlength=k)

    def describe(index: int) -> Floats:
        values, levels = prepared.original(index), len(preparation.origins[index].levels)
        return (
            _modes(values, members, sizes, levels)
            if coded[index]
            else _means(values, members, sizes)
        )

    by_input = np.array(in_parallel(describe, range(len(coded)), progress))
    means, losses = by_input[:, 0].T.copy(), by_input[:, 1].T
    units = 1 / preparation.scales**2
    units[coded] = rule.metric.formula.weights[coded] if coded.any() else 0
    sizes = np.append(sizes, len(codes))
    with np.errstate(invalid="ignore"):
        deviations = np.sqrt(np.where(sizes[:, None] > 1, losses, np.nan) / (sizes - 1)[:, None])
    deviations[:, coded] = np.nan
    groups = Groups(sizes, means, deviations, 1 - losses[:, coded] / sizes[:, None])

    apart = means[:k] - np.average(means[:k], axis=0, weights=sizes[:k])
    between = np.where(coded, losses[-1] - losses[:k].sum(axis=0), sizes[:k] @ apart**2) @ units
    clusters = Clusters(
        sizes[:k], means[:k], losses[:k] @ units, float(between), means[-1], groups.mode_shares[:k]
    )
    notes = list(task.notes)
    if rule.heeds_scales and not coded.all():
        # What the user's own weights do to the say is no news.
        say = losses[-1] * units / [each.weight for each in preparation.origins]
        notes += say_notes(np.array(preparation.inputs)[~coded].tolist(), say[~coded])
    if isinstance(rule, NearestCenter):
        notes += speck_notes(sizes[:k])
    return Clustering(
        method,
        score_column,
        MappingProxyType(dict(settings)),
        MappingProxyType(dict(figures or {})),
        preparation,
        rule,
        clusters,
        tuple(notes),
        task.table,
        prepared,
        codes,
        groups,
    )


def _means(values: Floats, members: Rows, sizes: Rows) -> Floats:
    """The means and the sums of squares of each group, and then of all the rows."""
    means = np.bincount(members, values, len(sizes)) / sizes
    apart = values - means[members]
    squares = np.bincount(members, np.square(apart, out=apart), len(sizes))
    mean = np.average(means, weights=sizes)
    total = (squares + sizes * (means - mean) ** 2).sum()
    return np.array([np.append(means, mean), np.append(squares, total)])


def _modes(values: Floats, members: Rows, sizes: Rows, levels: int) -> Floats:
    """The same for a category: the modes, and the rows that don't have them."""
    cells = members * levels + values.astype(np.intp)
    counts = np.bincount(cells, minlength=len(sizes) * levels).reshape(-1, levels)
    counts = np.vstack([counts, counts.sum(axis=0)])
    return np.array([counts.argmax(axis=1), counts.sum(axis=1) - counts.max(axis=1)], float)
