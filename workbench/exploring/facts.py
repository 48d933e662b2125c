"""The figures that sum a column up."""

from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Rows, in_rows, runs_of, sorted_present
from workbench.core.words import figure, shorten
from workbench.data.columns import Column, Type, Values
from workbench.steps.shaping import quantiles_of

FACTS = {
    "type": ("Type", "How the methods see the column."),
    "count": ("Count", "How many cells have a value."),
    "missing": ("Missing", "How many cells have none."),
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
    values, facts = column.seen, dict[str, Any]()
    if values.levels is None or values.order:
        ordered = sorted_present(in_rows(values.numbers, rows))
        facts = _figures(ordered) if values.is_measured and len(ordered) else {}
    if values.levels is None:
        levels, counts = runs_of(ordered)
        top = _commonest(counts)
        names = [_written(each, values) for each in levels[top]]
    else:
        top = _commonest(counts := np.bincount(in_rows(values.array, rows) + 1, minlength=1)[1:])
        names = values.levels.take(top).to_pylist()
    present, pairs = int(counts.sum()), zip(names, counts[top].tolist(), strict=True)
    told = [f"{shorten(name, 24)} ({times:,})" for name, times in pairs]
    if values.type is Type.DATE and present:
        told.insert(0, f"from {_written(ordered[0], values)} to {_written(ordered[-1], values)}")
    return facts | {
        "type": "ordered" if values.order else values.type.value,
        "count": present,
        "missing": len(rows) - present,
        "distinct": int(np.count_nonzero(counts)),
        "commonest": "; ".join(told),
    }


def moments(numbers: Floats, with_skew: bool = True) -> tuple[float, float, float]:
    """The mean, the sample standard deviation, and the skewness as spreadsheets give it (G1)."""
    rows, low, high = len(numbers), numbers.min(), numbers.max()
    if low == high:
        return float(low), 0.0 if rows > 1 else np.nan, np.nan
    size = max(high, -low)
    apart = numbers / size
    apart -= (mean := apart.mean())
    squares = np.einsum("i,i", apart, apart)
    deviation = (squares / (rows - 1)) ** 0.5
    cubes = np.einsum("i,i,i", apart, apart, apart) / deviation**3 if with_skew else np.nan
    return (
        float(mean * size),
        float(deviation * size),
        float(cubes * rows / (rows - 1) / (rows - 2)) if rows > 2 else np.nan,
    )


def _figures(ordered: Floats) -> dict[str, float]:
    quartiles = quantiles_of(ordered, np.linspace(0, 1, 5)).tolist()
    names = ("mean", "std", "skewness", "min", "q1", "median", "q3", "max")
    return dict(zip(names, [*moments(ordered), *quartiles], strict=True))


def _commonest(counts: Rows) -> Rows:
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
