"""A table's rows as a model's rule sees them, for comparing new rows with those of the fit."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.assessing.drift import Placed
from workbench.core.arrays import Floats, in_rows, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, part
from workbench.data.inputs import Kind
from workbench.data.table import Table
from workbench.results.centers import NearestCenter, defined_rows

if TYPE_CHECKING:
    from workbench.results.model import Model


def placed_by(model: "Model", table: Table, progress: Progress, most: int | None = None) -> Placed:
    if not isinstance(rule := model.rule, NearestCenter):
        raise WorkbenchError(
            f"{model.method} can't place new rows, so it can't compare them with its own."
        )
    steps, preparation = model.steps, model.preparation
    table = steps.with_its_rows(table, preparation.sources, part(progress, 0, 0.1))[0]
    staged = steps.repeated(table, preparation.sources, part(progress, 0.1, 0.3))[0]
    rows = np.arange(len(table)) if staged.filtered is None else np.flatnonzero(~staged.filtered)
    if not len(rows):
        raise WorkbenchError("Every row is filtered out.")
    rows = rows if most is None else rows[spread_rows(len(rows), most)]
    inputs = preparation.columns_of(staged)
    prepared = preparation.apply(inputs, rows, part(progress, 0.3, 0.6), model.fitted_points)
    prepared, _ = defined_rows(prepared, rule.metric, table, "left out")
    codes, distances = rule.assign(rule.metric.placed(prepared.points), part(progress, 0.6, 1))
    seen = dict(zip(preparation.inputs, inputs, strict=True))
    columns: dict[str, Floats] = {}
    for origin in model.described:
        (column,) = staged.named([origin.column])
        is_as_seen = origin.name in seen and column.label == column.name
        columns[origin.name] = in_rows(
            seen[origin.name].values.array if is_as_seen else column.natural.numbers, rows
        )
    levels = {each.name: len(each.levels) for each in model.described if each.kind is Kind.CODE}
    return Placed(prepared.rows, codes, distances, columns, levels)
