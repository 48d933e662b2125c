"""The axes that a clustering can be drawn on: columns, and principal components."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats, Rows, first_rows, spread_rows
from workbench.core.progress import Progress, silent
from workbench.core.words import percent
from workbench.data.columns import Type, Values
from workbench.data.dates import MICROSECONDS_A_YEAR
from workbench.data.inputs import Kind
from workbench.data.powers import LADDER, Power
from workbench.evaluation.components import principal_components
from workbench.results.clustering import Clustering
from workbench.results.own_rows import Regions
from workbench.results.soft import Gaussians
from workbench.results.weighted import WeightedCenters

_MOST_CATEGORIES = 40
_MOST_INDICATORS = 10
_ROWS_FOR_PILES = 500
_JITTER = 0.3  # to either side of a category's place
# The radius, in standard deviations, that holds 95% of a bell in two dimensions.
_ELLIPSE_RADIUS = np.sqrt(-2 * np.log(0.05))


@dataclass(frozen=True, eq=False)
class Axis:
    label: str
    values: Floats  # one for each fitted row
    centers: Floats
    categories: tuple[str, ...] = ()  # the names of the places 0, 1, 2 and so on
    is_years: bool = False
    direction: Floats | None = None  # the step in `values` for a step in each of the fit's inputs
    power: Power | None = None  # that `values` were raised to, and that the ticks undo


def axis_names(result: Clustering) -> list[str]:
    """The inputs, then the other columns that can be drawn."""
    others = (column.name for column in result.data.columns if can_be_drawn(column.natural))
    return list(dict.fromkeys([*result.preparation.inputs, *others]))


def telling_inputs(result: Clustering, most: int) -> list[str]:
    """Inputs that part the clusters, each chosen for what the ones before it leave unsaid."""
    # Clipped, or one far row in a cluster of its own would choose the axes.
    apart = np.clip(result.standing()[: result.k], -2, 2)
    say, coded = result.spreads / result.preparation.scales, result.preparation.coded
    if coded.any():
        say[coded] = np.sqrt(result.rule.metric.formula.weights[coded])
    # Where many rows share a value, they hide behind each other.
    some = result.prepared.points[spread_rows(len(result.codes), _ROWS_FOR_PILES)]
    piled = _longest_runs(np.sort(some, axis=0)) / len(some)
    say *= np.where(coded, 1, np.clip(1.1 - 2 * piled, 0.4, 1))
    if isinstance(rule := result.rule, WeightedCenters):
        apart = (apart + np.copysign(0.2, apart)) * np.sqrt(rule.weights[rule.order])
    apart *= np.sqrt(result.clusters.sizes)[:, None]
    left = apart * say
    chosen: list[int] = []
    for _ in range(min(most, left.shape[1])):
        # Some of its own strength, so that a column of noise never beats one that repeats.
        strength = (left**2).sum(axis=0) + 0.1 * ((apart * say) ** 2).sum(axis=0)
        strength[chosen] = -1
        chosen.append(int(strength.argmax()))
        direction = left[:, chosen[-1]] / (np.linalg.norm(left[:, chosen[-1]]) or 1)
        left = left - np.outer(direction, direction @ left)
    return [result.preparation.inputs[index] for index in sorted(chosen)]


def _longest_runs(ordered: Floats) -> Rows:
    """Of equal values, in each column."""
    places = np.arange(len(ordered))[:, None]
    starts = np.where(ordered != np.roll(ordered, 1, axis=0), places, 0)
    return np.asarray((places - np.maximum.accumulate(starts)).max(axis=0) + 1)


def telling_columns(result: Clustering, most: int) -> list[str]:
    """The columns of the centers in which the clusters differ most."""
    strength = result.clusters.sizes @ result.standing(original=True)[: result.k] ** 2
    return [
        result.described[place].name
        for place in np.argsort(-strength, kind="stable")[:most].tolist()
    ]


def column_axis(result: Clustering, name: str, scaled: bool = False) -> Axis:
    column = result.data.by_name.get(name)
    if name in result.preparation.inputs and (scaled or not column or column.label == name):
        return _input_axis(result, result.preparation.inputs.index(name), scaled)
    assert column
    axis = plain_axis(name, column.natural, result.prepared.rows)
    power = column.change.power if column.change else None
    if power and not axis.categories:
        label = f"{name} ({LADDER[power.power]} axis)"
        axis = replace(axis, label=label, values=power.of(axis.values), power=power)
    return replace(axis, centers=_centers(result, axis.values))


def plain_axis(label: str, values: Values, rows: Rows) -> Axis:
    """With no centers."""
    places, none = values.sort_key()[rows], np.zeros(0)
    if values.levels is not None:
        return Axis(label, places + _jitter(label, len(rows)), none, tuple(values.ordered_levels()))
    if values.type is Type.DATE:
        return Axis(label, 1970 + places / MICROSECONDS_A_YEAR, none, is_years=True)
    return Axis(label, places, none)


def component_axes(result: Clustering, progress: Progress = silent) -> list[Axis]:
    points = _as_numbers(result)
    components = principal_components(points, 2, progress)
    shares = components.variances / components.total_variance
    axes = [
        Axis(component_label(place, shares[place]), values, _centers(result, values))
        for place, values in enumerate(components.project(points))
    ]
    if not result.is_soft:
        return axes
    parts = zip(axes, components.project(result.rule.by_number()), components.loadings, strict=True)
    return [replace(axis, centers=centers, direction=along) for axis, centers, along in parts]


def component_label(place: int, share: float) -> str:
    return f"Component {place + 1} ({percent(share)} of the variance)"


def mark_places(result: Clustering, across: Axis, up: Axis) -> Floats:
    """Where each cluster's number goes: on its center or, if it may be hollow, on a row."""
    places = np.column_stack([across.centers, up.centers])
    if isinstance(result.rule, Regions):
        points = np.column_stack([across.values, up.values])
        spreads = np.nanstd(points, axis=0) + 1e-300
        apart = (((points - places[result.codes]) / spreads) ** 2).sum(axis=1)
        order = np.argsort(apart, kind="stable")
        places = points[order[first_rows(result.codes[order] + 1, result.k + 1)[1:]]]
    return places


def ellipses(result: Clustering, across: Axis, up: Axis) -> list[Floats]:
    """A closed path around 95% of each cluster, where the model has shapes for these axes."""
    if not isinstance(result.rule, Gaussians) or across.direction is None or up.direction is None:
        return []
    plane, angles = np.array([across.direction, up.direction]), np.linspace(0, 2 * np.pi, 97)
    variances, axes = np.linalg.eigh(plane @ result.rule.covariance[result.rule.order] @ plane.T)
    circle = _ELLIPSE_RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])
    paths = (circle * np.sqrt(np.maximum(variances, 0))[:, None]) @ axes.swapaxes(1, 2)
    return list(paths + np.column_stack([across.centers, up.centers])[:, None])


def _input_axis(result: Clustering, index: int, scaled: bool) -> Axis:
    preparation, origin = result.preparation, result.preparation.origins[index]
    values, centers = result.prepared.original(index), result.center_values[:, index]
    direction = np.where(np.arange(len(preparation.inputs)) == index, preparation.scales, 0)
    if origin.kind is Kind.CODE or (origin.kind is Kind.RANK and not scaled):
        first = 1 if origin.kind is Kind.RANK else 0
        values, centers = values - first + _jitter(origin.name, len(values)), centers - first
        if origin.kind is Kind.CODE:
            # Clusters often share a mode, and their marks would hide each other.
            centers += np.linspace(-_JITTER, _JITTER, result.k + 2)[1:-1]
        return Axis(origin.name, values, centers, origin.levels, direction=direction)
    if not scaled:
        return Axis(origin.name, values.copy(), centers, direction=direction)
    offset, scale = preparation.offsets[index], preparation.scales[index]
    values, centers = (values - offset) / scale, (centers - offset) / scale
    column = result.data.by_name[origin.column]
    words = column.change.words if column.change else ()
    label = f"{origin.name} ({', '.join([*words, 'scaled'])})"
    return Axis(label, values, centers, direction=direction / scale)


def _jitter(name: str, rows: int) -> Floats:
    return np.random.default_rng(zlib.crc32(name.encode())).uniform(-_JITTER, _JITTER, rows)


def _as_numbers(result: Clustering) -> Floats:
    """A coded category becomes indicators of its commonest values, a mismatch apart."""
    points, coded = result.prepared.points, result.preparation.coded
    if not coded.any():
        return points
    parts = [points[:, ~coded]]
    for index in np.flatnonzero(coded):
        counts = np.bincount(points[:, index].astype(np.intp))
        commonest = np.argsort(-counts, kind="stable")[:_MOST_INDICATORS]
        height = np.sqrt(result.rule.metric.weights[index] / 2)
        parts.append((points[:, [index]] == commonest) * height)
    return np.hstack(parts)


def can_be_drawn(values: Values) -> bool:
    too_many = values.type is Type.CATEGORICAL and values.summary.distinct > _MOST_CATEGORIES
    return (
        values.summary.missing < len(values.array) and values.type is not Type.TEXT and not too_many
    )


def _centers(result: Clustering, values: Floats) -> Floats:
    present, numbers = ~np.isnan(values), result.codes + 1
    sums = np.bincount(numbers, np.where(present, values, 0), result.k + 1)
    with np.errstate(invalid="ignore"):
        return np.asarray(sums / np.bincount(numbers, present, result.k + 1))[1:]
