"""A shallow decision tree that tells the clusters apart, as conditions in original units."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.assessing.segmentation import Segmentation
from workbench.core.arrays import Array, Floats, Mask, Rows, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed, percent, shorten
from workbench.data.columns import Column
from workbench.evaluation.descriptive import without_blanks
from workbench.exploring.distributions import commonest_levels

MOST_COLUMNS = 40
_MOST_ROWS, _HELD_OUT, _FEWEST_ROWS = 20_000, 0.3, 10
_MOST_LEVELS = 12
_LEAST_GAIN = 0.004  # in Gini impurity


@dataclass(frozen=True, eq=False)
class _Feature:
    column: str
    values: Floats
    level: str = ""  # it is 1 for this value of a category
    order: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Span:
    low: float = -np.inf  # above
    high: float = np.inf  # up to and with
    takes_blanks: bool = True

    def holds(self, values: Floats) -> Mask:
        return np.where(
            np.isnan(values), self.takes_blanks, (values > self.low) & (values <= self.high)
        )


_Leaf = tuple[int, dict[int, _Span]]  # a cluster's number, and a span for some of the features


@dataclass(frozen=True, eq=False)
class ShortRules:
    table: pd.DataFrame  # a row a rule: cluster, conditions, share of all rows, share that is right
    accuracy: float  # on rows that the tree didn't see
    baseline: float  # of always guessing the largest cluster
    tested: int
    sampled: int  # how many rows took part, or 0 if all did
    unnamed: tuple[int, ...]  # the clusters that no rule leads to

    def __str__(self) -> str:
        text = (
            f"Right for {percent(self.accuracy)} of {count(self.tested, 'row')} that the tree "
            f"didn't see; always guessing the largest cluster gets {percent(self.baseline)}."
        )
        if self.sampled:
            text += f" It rests on a sample of {self.sampled:,} rows."
        if self.unnamed:
            noun = agree(len(self.unnamed), "cluster", "clusters")
            text += f" No short rule leads to {noun} {listed(self.unnamed)}."
        return text


def short_rules(
    segments: Segmentation, columns: Sequence[Column], progress: Progress
) -> ShortRules:
    points = spread_rows(len(segments.rows), _MOST_ROWS)
    if len(points) < _FEWEST_ROWS:
        raise WorkbenchError(f"Rules need {_FEWEST_ROWS} rows or more, so that some can test them.")
    numbers = segments.codes[points] + 1
    features = [each for column in columns for each in _features(column, segments.rows[points])]
    tested = _held_out(numbers)
    if not tested.any():
        raise WorkbenchError("The clusters are too small to test rules on.")
    progress(0.2)
    leaves = _grown([each.values[~tested] for each in features], numbers[~tested], segments.k)
    progress(0.9)
    guesses, found = np.zeros(len(points), int), []
    for number, spans in leaves:
        meets = np.ones(len(points), bool)
        for at, span in spans.items():
            meets &= span.holds(features[at].values)
        guesses[meets] = number
        right = (numbers[meets] == number).mean()
        found.append((number, _in_words(spans, features, meets), meets.mean(), right))
    table = pd.DataFrame(found, columns=["cluster", "conditions", "share", "right"])
    return ShortRules(
        table.sort_values(["cluster", "share"], ascending=[True, False], ignore_index=True),
        accuracy=float((guesses == numbers)[tested].mean()),
        baseline=float((numbers[tested] == np.bincount(numbers).argmax()).mean()),
        tested=int(tested.sum()),
        sampled=len(points) if len(points) < len(segments.rows) else 0,
        unnamed=tuple(sorted(set(range(1, segments.k + 1)) - set(guesses.tolist()))),
    )


def _held_out(numbers: Array) -> Mask:
    """Every cluster gives the same share of its rows to the test, and keeps at least one."""

    def share_of(rows: Array) -> Array:
        return np.asarray(np.floor(rows * _HELD_OUT + 0.4))

    order = np.lexsort((np.random.default_rng(0).random(len(numbers)), numbers))
    place = np.arange(len(numbers)) - np.searchsorted(numbers[order], numbers[order])
    tested = np.zeros(len(numbers), bool)
    tested[order] = share_of(place + 1) > share_of(place)
    return tested


def _grown(columns: Sequence[Floats], numbers: Array, k: int) -> list[_Leaf]:
    from sklearn.tree import DecisionTreeClassifier

    # By ranks, since the tree works in single precision, where values near 1e9 are all alike.
    levels = [np.unique(without_blanks(each)) for each in columns]
    ranks = [
        np.where(np.isnan(each), np.nan, np.searchsorted(own, each))
        for each, own in zip(columns, levels, strict=True)
    ]
    tree = DecisionTreeClassifier(
        max_depth=max(4, math.ceil(math.log2(k + 1)) + 2),
        max_leaf_nodes=2 * k + 2,
        min_impurity_decrease=_LEAST_GAIN * min(1, 5 / k),
        random_state=0,
    ).fit(np.column_stack(ranks), numbers)
    return _leaves(tree, levels, 0, {})


def _features(column: Column, rows: Rows) -> Iterator[_Feature]:
    values = column.natural
    if values.is_measured:
        yield _Feature(column.name, values.numbers[rows], order=values.order)
    elif values.levels is not None:
        codes, levels, _ = commonest_levels(values, rows, _MOST_LEVELS)
        for place, level in enumerate(levels):
            yield _Feature(column.name, (codes == place).astype(float), level)


def _leaves(tree: Any, levels: list[Floats], node: int, spans: dict[int, _Span]) -> list[_Leaf]:
    """Branches that all lead to one cluster are one leaf."""
    nodes = tree.tree_
    if nodes.children_left[node] < 0:
        return [(int(tree.classes_[nodes.value[node].argmax()]), spans)]
    at, blanks_left = int(nodes.feature[node]), bool(nodes.missing_go_to_left[node])
    rank, old = nodes.threshold[node], spans.get(at, _Span())
    # Past the last rank, it only parts the blanks from the values.
    cut = np.inf
    if rank < len(levels[at]) - 1:
        cut = _round_between(levels[at][int(rank)], levels[at][int(rank) + 1])
    left = _Span(old.low, min(old.high, cut), old.takes_blanks and blanks_left)
    right = _Span(max(old.low, cut), old.high, old.takes_blanks and not blanks_left)
    leaves = [
        *_leaves(tree, levels, nodes.children_left[node], spans | {at: left}),
        *_leaves(tree, levels, nodes.children_right[node], spans | {at: right}),
    ]
    return leaves if len({number for number, _ in leaves}) > 1 else [(leaves[0][0], spans)]


def _round_between(low: float, high: float) -> float:
    """The roundest number from `low` up to, but without, `high`."""
    first = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    middle = float(low / 2 + high / 2)
    rounded = (
        round(middle - lower * 10.0**-digits, digits)
        for digits in range(-first, 17 - first)
        for lower in (0, 0.5)
    )
    return next((each + 0.0 for each in rounded if low <= each < high), float(low))


def _in_words(spans: dict[int, _Span], features: list[_Feature], meets: Mask) -> str:
    # Once a category is known to have one value, the values that it lacks need no mention.
    known = {
        features[at].column for at, span in spans.items() if features[at].level and span.low >= 0
    }
    told = []
    for at, span in spans.items():
        feature, name = features[at], shorten(features[at].column)
        if not feature.level:
            told.append(_range_in_words(feature, span, bool(np.isnan(feature.values[meets]).any())))
        elif span.low >= 0:
            told.append(f"{name} is {shorten(feature.level)}")
        elif feature.column not in known:
            told.append(f"{name} is not {shorten(feature.level)}")
    return " and ".join(told) or "any row"


def _range_in_words(feature: _Feature, span: _Span, meets_blanks: bool) -> str:
    name = shorten(feature.column)
    low, high = (
        _written(end, feature) if np.isfinite(end) else "" for end in (span.low, span.high)
    )
    if low and high:
        condition = f"{low} < {name} ≤ {high}"
    elif low or high:
        condition = f"{name} > {low}" if low else f"{name} ≤ {high}"
    else:
        return f"{name} is blank" if span.low > 0 else f"{name} is not blank"
    return f"({condition} or blank)" if meets_blanks else condition


def _written(cut: float, feature: _Feature) -> str:
    return shorten(feature.order[math.floor(cut) - 1]) if feature.order else f"{cut:z,.15g}"
