"""The figures that sum a column up."""

from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Rows, in_rows, runs_of, sorted_present
from workbench.core.words import figure, shorten
from workbench.data.columns import Column, Type, Values
from workbench.evaluation.descriptive import code_counts, moments, quantiles_of

FACTS = {
    "type": ("Type", "How the methods see the column."),
    "count": ("Count", "How many cells have a value."),
    "missing": ("Blanks", "How many cells have no value."),
    "distinct": ("Distinct", "How many different values there are."),
    "mean": ("Mean", "The average of the values."),
    "std": (
        "Std dev",
        "The sample standard deviation: how far values typically lie from the mean.",
    ),
    "skewness": ("Skew", "0 for a symmetric column, and above 2 for a long tail of high values."),
    "min": ("Min", "The lowest value."),
    "q1": ("Q1", "The lower quartile: a quarter of the values lie below it."),
    "median": ("Median", "The middle value."),
    "q3": ("Q3", "The upper quartile: a quarter of the values lie above it."),
    "max": ("Max", "The highest value."),
    "commonest": ("Commonest", "The values that repeat most, with their counts."),
}
_COMMONEST = 3


def facts_of(column: Column, rows: Rows) -> dict[str, Any]:
    """An ordered category has the figures of its ranks."""
    values, facts, told = column.seen, dict[str, Any](), []
    if values.levels is None or values.order:
        ordered = sorted_present(in_rows(values.numbers, rows))
        if values.is_measured and len(ordered):
            facts = _figures(ordered)
        elif len(ordered):
            told.append(f"from {_written(ordered[0], values)} to {_written(ordered[-1], values)}")
    if values.levels is None:
        levels, counts = runs_of(ordered)
        top = _commonest(counts)
        names = [_written(each, values) for each in levels[top]]
    else:
        counts = code_counts(in_rows(values.array, rows), len(values.levels))
        top = _commonest(counts)
        names = values.levels.take(top).to_pylist()
    present, pairs = int(counts.sum()), zip(names, counts[top].tolist(), strict=True)
    told += [f"{shorten(name, 24)} ({times:,})" for name, times in pairs]
    return facts | {
        "type": "ordered" if values.order else values.type.value,
        "count": present,
        "missing": len(rows) - present,
        "distinct": int(np.count_nonzero(counts)),
        "commonest": "; ".join(told),
    }


def _figures(ordered: Floats) -> dict[str, float]:
    quartiles = quantiles_of(ordered, np.linspace(0, 1, 5)).tolist()
    names = ("mean", "std", "skewness", "min", "q1", "median", "q3", "max")
    return dict(zip(names, [*moments(ordered), *quartiles], strict=True))


def _commonest(counts: Rows) -> Rows:
    """The places of the few largest counts above 1, without sorting what may be millions."""
    repeated = np.flatnonzero(counts > 1)
    left, top = counts[repeated], []
    for _ in range(min(_COMMONEST, len(left))):
        top.append(int(left.argmax()))
        left[top[-1]] = 0
    return np.asarray(repeated[np.array(top, int)])


def _written(value: Any, values: Values) -> str:
    if values.type is Type.DATE:
        return str(value)[:16].replace("T", " ").removesuffix(" 00:00")
    return f"{value:z,.7g}" if abs(value) < 1e7 else figure(float(value))
