"""Fitting a model again on new rows, from its own centers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.method import require_different_rows, threads_for
from workbench.algorithms.methods import METHODS
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import agree, listed
from workbench.data.columns import Column, Role
from workbench.data.loading import as_table
from workbench.data.preparation import blank_notes, left_out_notes
from workbench.data.table import Table
from workbench.results.centers import NearestCenter, defined_rows
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.model import Model
from workbench.results.scorer import Scorer

_STILL_THE_SAME = 0.5  # Jaccard overlap


def refit(model: Model, data: Table | pd.DataFrame, progress: Progress = silent) -> Clustering:
    """Only the clusters move. They keep their numbers and names, and the steps and scales stay."""
    if not isinstance(model, Scorer):
        raise SettingError("Refit takes a result, or a model from load_model.")
    if not isinstance(model, Model) or not isinstance(rule := model.rule, NearestCenter):
        raise WorkbenchError(
            f"{model.method} has no centers to start from. Run it on the new rows."
        )
    kind = METHODS.get(model.method.lower())
    if kind is None:
        raise WorkbenchError(f"There is no method {model.method} to fit again.")
    settings = {name: model.settings[name] for name in kind.options().keys() & model.settings}
    method = kind(**settings | {"clusters": model.k})
    table = as_table(data)
    with threads_for(table):
        task = task_to_refit(model, table, part(progress, 0, 0.2))
        placed = rule.metric.placed(task.points)
        require_different_rows(placed, model.k, still(progress, 0.2))
        before = rule.assign(placed, still(progress, 0.2))[0]
        start = replace(rule.only(rule.order), codes=np.arange(model.k, dtype=np.int32))
        result = method.continued(
            replace(task, start=start, earlier=before), part(progress, 0.2, 1)
        )
    shared = np.bincount(before[before == result.codes], minlength=model.k)
    overlap = shared / (np.bincount(before, minlength=model.k) + result.clusters.sizes - shared)
    notes = list(result.notes)
    changed = np.flatnonzero(overlap < _STILL_THE_SAME) + 1
    if len(changed):
        text = (
            f"{agree(len(changed), 'Cluster', 'Clusters')} {listed(changed)} now "
            f"{agree(len(changed), 'holds', 'hold')} "
            "mostly other rows than the old model would put there. Check that the names still fit."
        )
        notes.insert(0, Note("moved", text))
    return replace(
        result,
        naming=model.naming,
        score_column=model.score_column,
        notes=tuple(notes),
        refitted=(model, table),
    )


def task_to_refit(model: Model, table: Table, progress: Progress) -> Task:
    preparation, steps = model.preparation, model.steps
    table, notes = steps.with_its_rows(table, preparation.sources, still(progress, 0))
    staged, more = steps.repeated(table, preparation.sources, part(progress, 0, 0.5), fitting=True)
    renewed = steps.renewed(staged)
    if renewed != steps:
        staged, more = renewed.repeated(
            table, preparation.sources, still(progress, 0.5), fitting=True
        )
    sources = preparation.sources_in(staged)
    seen = {each.name: each.prepared for each in sources.values()}
    origins = (
        each.with_new_levels(seen[each.column], staged.training) for each in preparation.origins
    )
    preparation = replace(preparation, origins=tuple(origins), steps=renewed)
    described = {each.column for each in model.described}
    columns = (_in_its_role(sources.get(each, each), described) for each in staged.columns)
    staged = replace(staged, columns=tuple(columns))
    inputs, rows = preparation.columns_of(staged), staged.training
    notes += [*(note for note in more if note.kind != "filtered"), *left_out_notes(staged)]
    by_column = dict(zip(inputs, preparation.origins, strict=True))
    notes += blank_notes(staged, by_column, rows, preparation.fills is not None, "left out")
    prepared = preparation.apply(inputs, rows, part(progress, 0.5, 1))
    prepared, undefined = defined_rows(prepared, model.rule.metric, staged, "left out")
    notes += undefined
    if not len(prepared.rows):
        raise WorkbenchError(" ".join(["No row is left to fit on.", *map(str, notes)]))
    return Task(staged, prepared, tuple(replace(note, remedy=None) for note in notes))


def _in_its_role(column: Column, inputs: set[str]) -> Column:
    """The model's inputs are the only ones, whatever the new table had."""
    if column.name in inputs:
        return replace(column, role=Role.INPUT)
    if column.role is Role.INPUT and not column.stands_for:
        return replace(column, role=Role.IGNORE)
    return column
