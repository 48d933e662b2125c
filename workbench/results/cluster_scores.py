"""Scoring a table with a model of clusters."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.core.arrays import Array, Floats, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, still
from workbench.core.words import agree, count, percent
from workbench.data.column_notes import stray_note, unranked_notes
from workbench.data.inputs import Kind, unseen_notes
from workbench.data.preparation import Prepared, blank_notes
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.results.centers import NearestCenter, defined_rows
from workbench.results.own_rows import OwnRows
from workbench.results.scores import (
    Scores,
    Scoring,
    identifiers,
    score_name,
    spread_over,
    with_new_columns,
)

if TYPE_CHECKING:
    from workbench.results.model import Model

_FAR = 2  # times the usual distance from the middle of all the fit's rows
_MOST, _FEWEST_TO_JUDGE = 0.8, 10  # a share of the rows, and a number

Scored = tuple[Rows, dict[str, Array], list[Note]]
"""The rows that get a score, their columns by the ends of their names, and the notes."""


def cluster_scores(model: "Model", table: Table, scoring: Scoring, progress: Progress) -> Scores:
    steps, inputs = model.steps, model.preparation.sources
    table, grouping = steps.with_its_rows(table, inputs, part(progress, 0, 0.1))
    staged, stepping = steps.repeated(table, inputs, part(progress, 0.1, 0.3))
    chosen = scoring.chosen(table, table.parts)
    rows = np.arange(len(table)) if chosen is None else chosen
    if staged.filtered is not None and staged.filtered[rows].any():
        out = int(np.count_nonzero(staged.filtered[rows]))
        text = (
            f"{out:,} of {count(len(rows), 'row')} {agree(out, 'is', 'are')} filtered out, and "
            "given no cluster."
        )
        stepping = [*(note for note in stepping if note.kind != "filtered"), Note("filtered", text)]
        rows = rows[~staged.filtered[rows]]
    if isinstance(rule := model.rule, NearestCenter):
        rows, added, notes = _by_rule(model, rule, staged, rows, scoring, part(progress, 0.3, 1))
    else:
        rows, added, notes = _as_fitted(model, staged, rows, scoring)
    own, renaming = with_new_columns(table, staged, steps)
    notes = [*grouping, *stepping, *notes, *renaming]
    name = score_name(model.score_column, replace(table, columns=tuple(own)))
    if name != model.score_column:
        text = f"The table already has a column named {model.score_column}, so these are {name}."
        notes.append(Note("renamed", text))
    columns = [spread_over(table, name + end, rows, values) for end, values in added.items()]
    if scoring.names:
        columns.insert(1, model.names_beside(columns[0]))
    carried = own if scoring.include == "all" else identifiers(table)
    sheet = Sheet([*carried, *columns], chosen, table.source)
    different = {note.text: note for note in notes}.values()
    return Scores(table, scoring, sheet, len(columns), tuple(different), table.index)


def _by_rule(
    model: "Model",
    rule: NearestCenter,
    table: Table,
    rows: Rows,
    scoring: Scoring,
    progress: Progress,
) -> Scored:
    prepared, notes = _prepared(model, table, rows, part(progress, 0, 0.4))
    placed = rule.metric.placed(prepared.points)
    codes, distances = rule.assign(placed, part(progress, 0.4, 0.7))
    if rule.agreement is not None:
        fitted = model.fitted_numbers(table)
        own = np.full(len(codes), -1) if fitted is None else fitted[prepared.rows] - 1
        moved = np.flatnonzero((own >= 0) & (own != codes))
        codes[moved] = own[moved]
        to_each = rule.distances(placed[moved], still(progress, 0.7))
        distances[moved] = to_each[own[moved], np.arange(len(moved))]
        if new := int(np.count_nonzero(own < 0)):
            text = (
                f"{count(new, 'row')} went to the nearest center. That rule agrees with "
                f"the fit on {percent(rule.agreement)} of its own rows."
            )
            notes.append(Note("nearest-center", text))
    notes += _distance_notes(model, distances)
    added: dict[str, Array] = {"": codes + 1}
    if scoring.center_distance:
        added["_distance"] = distances
    if scoring.probabilities or rule.share_name:
        shares, word = rule.shares(placed, part(progress, 0.7, 1)), rule.share_name or "probability"
        added |= {f"_{word}_{number}": row for number, row in enumerate(shares, 1)}
    return prepared.rows, added, notes


def _distance_notes(model: "Model", distances: Floats) -> list[Note]:
    is_plain = type(model.rule) is NearestCenter and model.rule.metric.name == "euclidean"
    usual = (model.total_ss / model.clusters.sizes.sum()) ** 0.5
    if not is_plain or len(distances) < _FEWEST_TO_JUDGE:
        return []
    if np.count_nonzero(distances > _FAR * usual) < _MOST * len(distances):
        return []
    text = "Most of these rows are far from every center. Check their units."
    if model.steps.steps:
        text += " A model takes raw rows, and not a prepared table."
    return [Note("far", text)]


def _as_fitted(model: "Model", table: Table, rows: Rows, scoring: Scoring) -> Scored:
    assert isinstance(model.rule, OwnRows)
    numbers = model.fitted_numbers(table)
    if numbers is None or not (numbers[rows] >= 0).any():
        raise WorkbenchError(
            f"{model.method} labels the rows that it was built on, and can't score others. "
            "Run it on those rows, or choose a method with centers, such as KMeans."
        )
    notes = []
    if others := int(np.count_nonzero(numbers[rows] < 0)):
        text = (
            f"{count(others, 'row')} took no part in the fit, and {agree(others, 'is', 'are')} "
            f"blank: {model.method} labels only the rows that it was built on."
        )
        notes.append(Note("not-fitted", text))
    if scoring.center_distance or scoring.probabilities:
        text = f"{model.method} doesn't work by centers, so it has no distances or probabilities."
        notes.append(Note("no-centers", text))
    lowest = 1 if model.rule.rest_is_blank else 0
    rows = rows[numbers[rows] >= lowest]
    return rows, {"": numbers[rows]}, notes


def _prepared(
    model: "Model", table: Table, rows: Rows, progress: Progress
) -> tuple[Prepared, list[Note]]:
    preparation, metric, fate = model.preparation, model.rule.metric, "given no cluster"
    columns = preparation.columns_of(table)
    inputs = dict(zip(columns, preparation.origins, strict=True))
    prepared, undefined = defined_rows(
        preparation.apply(columns, rows, progress, model.fitted_points), metric, table, fate
    )
    notes: list[Note] = []
    for column, origin in inputs.items():
        if origin.kind is Kind.RANK:
            notes += unranked_notes(column, column.values)
        elif len(column.values.strays):
            notes.append(stray_note(column))
    notes += blank_notes(table, inputs, rows, preparation.fills is not None, fate) + undefined
    if metric.name != "binary":  # where any value but a tick just means "off"
        notes += unseen_notes(inputs, prepared.rows)
    return prepared, [replace(note, remedy=None) for note in notes]
