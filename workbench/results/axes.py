"""The axes that a clustering can be drawn on: columns, and principal components."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.progress import Progress, silent
from workbench.core.words import percent
from workbench.data.columns import Column, Type
from workbench.evaluation.components import principal_components
from workbench.results.clustering import Clustering

_MOST_CATEGORIES = 40
_MICROSECONDS_A_YEAR = 365.2425 * 86_400e6


@dataclass(frozen=True, eq=False)
class Axis:
    label: str
    values: Floats  # one for each fitted row
    centers: Floats
    categories: tuple[str, ...] = ()  # the names of the places 0, 1, 2 and so on
    is_years: bool = False


def axis_names(result: Clustering) -> list[str]:
    """The inputs, then the other columns that can be drawn."""
    others = (column.name for column in result.data.columns if _can_be_drawn(column))
    return list(dict.fromkeys([*result.preparation.inputs, *others]))


def telling_inputs(result: Clustering, most: int) -> list[str]:
    """Inputs that part the clusters, each chosen for what the ones before it leave unsaid."""
    # Clipped, or one far row in a cluster of its own would choose the axes.
    apart = np.clip(result.standing(), -2, 2) * np.sqrt(result.clusters.sizes)[:, None]
    say = result.spreads / result.preparation.scales
    left = apart * say
    chosen: list[int] = []
    for _ in range(min(most, left.shape[1])):
        # Two clusters differ in one direction only, and then strength alone decides.
        strength = (left**2).sum(axis=0) + 1e-6 * ((apart * say) ** 2).sum(axis=0)
        strength[chosen] = -1
        chosen.append(int(strength.argmax()))
        direction = left[:, chosen[-1]] / (np.linalg.norm(left[:, chosen[-1]]) or 1)
        left = left - np.outer(direction, direction @ left)
    return [result.preparation.inputs[index] for index in sorted(chosen)]


def column_axis(result: Clustering, name: str, scaled: bool = False) -> Axis:
    inputs = result.preparation.inputs
    if name in inputs and scaled:
        values = np.ascontiguousarray(result.prepared.points[:, inputs.index(name)])
        return _axis(result, f"{name} (scaled)", values)
    if name in inputs:
        return _axis(result, name, result.prepared.original(inputs.index(name)).copy())
    (column,) = result.data.named([name])
    values = column.values.sort_key()[result.prepared.rows]
    if column.type is Type.CATEGORICAL:
        jitter = np.random.default_rng(result.data.columns.index(column)).uniform(
            -0.3, 0.3, len(values)
        )
        return _axis(result, name, values + jitter, tuple(column.values.ordered_levels()))
    if column.type is Type.DATE:
        return _axis(result, name, 1970 + values / _MICROSECONDS_A_YEAR, is_years=True)
    return _axis(result, name, values)


def component_axes(result: Clustering, progress: Progress = silent) -> list[Axis]:
    components = principal_components(result.prepared.points, 2, progress)
    shares = components.variances / components.total_variance
    projected = components.project(result.prepared.points)
    return [
        _axis(result, f"Component {number} ({percent(share)} of the variance)", values)
        for number, (share, values) in enumerate(zip(shares, projected, strict=True), 1)
    ]


def _can_be_drawn(column: Column) -> bool:
    distinct = column.values.summary.distinct
    too_many = column.type is Type.CATEGORICAL and distinct > _MOST_CATEGORIES
    return distinct > 0 and column.type is not Type.TEXT and not too_many


def _axis(
    result: Clustering,
    label: str,
    values: Floats,
    categories: tuple[str, ...] = (),
    is_years: bool = False,
) -> Axis:
    present = ~np.isnan(values)
    sums = np.bincount(result.codes, np.where(present, values, 0), result.k)
    with np.errstate(invalid="ignore"):
        centers = sums / np.bincount(result.codes, present, result.k)
    return Axis(label, values, centers, categories, is_years)
