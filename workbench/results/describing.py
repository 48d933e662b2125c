"""From a fit's labels to a clustering: each cluster's means, spreads and notes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, still
from workbench.data.inputs import Input, Kind
from workbench.data.preparation import Prepared
from workbench.data.table import Table
from workbench.evaluation.diagnosis import say_notes, speck_notes
from workbench.evaluation.metrics import Metric
from workbench.exploring.harms import shape_remedy
from workbench.results.assessment import Fitter
from workbench.results.centers import NearestCenter, ScoringRule
from workbench.results.clustering import Clustering, Groups
from workbench.results.model import Clusters, Original


@dataclass(frozen=True, eq=False)
class Task:
    """A table, made ready for a method."""

    table: Table
    prepared: Prepared
    notes: tuple[Note, ...]
    metric: Metric = field(default_factory=Metric)  # for a method that leaves the distance open
    start: ScoringRule | None = None  # to go on from, with its clusters in order of number
    earlier: Codes | None = None  # the clusters that it gives the points
    is_trial: bool = False  # only the labels are wanted

    @property
    def points(self) -> Floats:
        return self.prepared.points


def clustering(
    method: Fitter,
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
        if coded[index]:
            return _modes(values, members, sizes, levels)
        return _means(values, members, sizes)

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
        sizes=sizes[:k],
        means=means[:k],
        within_ss=losses[:k] @ units,
        between_ss=float(between),
        overall_means=means[-1],
        mode_shares=groups.mode_shares[:k],
    )
    notes = list(task.notes)
    heard = ~coded & [not column.scale for column in prepared.columns]
    if rule.heeds_scales and heard.any():
        # What the user's own weights and scales do to the say is no news.
        say = losses[-1] * units / [each.weight for each in preparation.origins]
        notes += say_notes(np.array(preparation.inputs)[heard].tolist(), say[heard])
    if isinstance(rule, NearestCenter) and not task.is_trial:
        notes += speck_notes(sizes[:k], lambda: shape_remedy(task.table, preparation.sources))
    made = Clustering(
        method=type(method).__name__,
        score_column=method.score_column,
        settings=MappingProxyType(method.values()),
        figures=MappingProxyType(dict(figures or {})),
        preparation=preparation,
        rule=rule,
        clusters=clusters,
        original=None if task.is_trial else _in_original_units(task, members, groups, progress),
        naming=(),
        saved_baseline=None,
        notes=tuple(notes),
        data=task.table,
        prepared=prepared,
        codes=codes,
        groups=groups,
        fitter=method,
    )
    return made if task.is_trial else replace(made, naming=made.suggested_names)


def _in_original_units(
    task: Task, members: Rows, groups: Groups, progress: Progress
) -> Original | None:
    table, prepared = task.table, task.prepared
    places: dict[Input, int | None] = {}
    for place, origin in enumerate(prepared.preparation.origins):
        column = table.by_name[origin.column]
        if not (column.stands_for or column.label != column.name):
            places[origin] = place
            continue
        for each in table.named(column.stands_for) or [column]:
            order = each.natural.order
            places[Input(each.name, Kind.RANK if order else Kind.NUMBER, order)] = None
    if None not in places.values():
        return None

    def describe(origin: Input) -> Floats:
        if (place := places[origin]) is not None:
            return np.array([groups.means[:, place], groups.deviations[:, place]])
        values = table.by_name[origin.column].natural.numbers
        values = values if len(members) == len(table) else values[prepared.rows]
        return _means_and_deviations(values, members, len(groups.sizes) - 1)

    found = np.array(in_parallel(describe, list(places), still(progress, 1)))
    return Original(tuple(places), found[:, 0].T.copy(), found[:, 1].T.copy())


def _means_and_deviations(values: Floats, members: Rows, groups: int) -> Floats:
    """Of the values that there are, in each group and then in all."""
    blank = np.isnan(values)
    if blank.any():
        values, members = values[~blank], members[~blank]
    sizes = np.bincount(members, minlength=groups)
    means, squares = _means(values, members, sizes) if len(values) else np.zeros((2, groups + 1))
    sizes = np.append(sizes, len(values))
    variances = np.where(sizes > 1, squares, np.nan) / np.maximum(sizes - 1, 1)
    return np.array([np.where(sizes > 0, means, np.nan), np.sqrt(variances)])


def _means(values: Floats, members: Rows, sizes: Rows) -> Floats:
    """The means and the sums of squares of each group, and then of all the rows."""
    means = np.bincount(members, values, len(sizes)) / np.maximum(sizes, 1)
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
