"""A shallow decision tree that tells the clusters apart, as conditions in original units."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.assessing.segmentation import Segmentation
from workbench.core.arrays import Floats, Mask, Rows, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed, percent, shorten
from workbench.data.columns import Column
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


@dataclass(frozen=True, eq=False)
class ShortRules:
    table: pd.DataFrame  # a row a rule: cluster, conditions, share of all rows, share that is right
    accuracy: float  # on rows that the tree didn't see
    baseline: float  # of always guessing the largest cluster
    tested: int
    sampled: int  # how many rows took part, or 0 if all did
    unnamed: tuple[int, ...]  # the clusters that no rule leads to

    def __str__(self) -> str:
        sample = f" It rests on a sample of {self.sampled:,} rows." * bool(self.sampled)
        if self.unnamed:
            noun = agree(len(self.unnamed), "cluster", "clusters")
            sample += f" No short rule leads to {noun} {listed(self.unnamed)}."
        return (
            f"Right for {percent(self.accuracy)} of {count(self.tested, 'row')} that the tree "
            "didn't see; "
            f"always guessing the largest cluster gets {percent(self.baseline)}.{sample}"
        )


def short_rules(
    segments: Segmentation, columns: Sequence[Column], progress: Progress
) -> ShortRules:
    from sklearn.tree import DecisionTreeClassifier

    points = spread_rows(len(segments.rows), _MOST_ROWS)
    if len(points) < _FEWEST_ROWS:
        raise WorkbenchError(f"Rules need {_FEWEST_ROWS} rows or more, so that some can test them.")
    numbers = segments.codes[points] + 1
    features = [each for column in columns for each in _features(column, segments.rows[points])]
    # Every cluster gives the same share of its rows to the test, and keeps at least one.
    order = np.lexsort((np.random.default_rng(0).random(len(points)), numbers))
    place = np.arange(len(points)) - np.searchsorted(numbers[order], numbers[order])
    tested = np.zeros(len(points), bool)
    tested[order] = np.floor((place + 1) * _HELD_OUT + 0.4) > np.floor(place * _HELD_OUT + 0.4)
    if not tested.any():
        raise WorkbenchError("The clusters are too small to test rules on.")
    progress(0.2)
    # By ranks, since the tree works in single precision, where values near 1e9 are all alike.
    levels = [np.unique(each.values[~tested & ~np.isnan(each.values)]) for each in features]
    ranks = [
        np.where(np.isnan(each.values), np.nan, np.searchsorted(own, each.values))
        for each, own in zip(features, levels, strict=True)
    ]
    tree = DecisionTreeClassifier(
        max_depth=max(4, math.ceil(math.log2(segments.k + 1)) + 2),
        max_leaf_nodes=2 * segments.k + 2,
        min_impurity_decrease=_LEAST_GAIN * min(1, 5 / segments.k),
        random_state=0,
    ).fit(np.column_stack(ranks)[~tested], numbers[~tested])
    progress(0.9)
    guesses, found = np.zeros(len(points), int), []
    for number, spans in _leaves(tree, levels, 0, {}):
        meets = np.logical_and.reduce(
            [
                np.ones(len(points), bool),
                *(span.holds(features[at].values) for at, span in spans.items()),
            ]
        )
        guesses[meets] = number
        found.append(
            (
                number,
                _in_words(spans, features, meets),
                meets.mean(),
                (numbers[meets] == number).mean(),
            )
        )
    table = pd.DataFrame(found, columns=["cluster", "conditions", "share", "right"])
    return ShortRules(
        table.sort_values(["cluster", "share"], ascending=[True, False], ignore_index=True),
        float((guesses == numbers)[tested].mean()),
        float((numbers[tested] == np.bincount(numbers).argmax()).mean()),
        int(tested.sum()),
        len(points) * (len(points) < len(segments.rows)),
        tuple(sorted(set(range(1, segments.k + 1)) - set(guesses.tolist()))),
    )


def _features(column: Column, rows: Rows) -> Iterator[_Feature]:
    values = column.natural
    if values.is_measured:
        yield _Feature(column.name, values.numbers[rows], order=values.order)
    elif values.levels is not None:
        codes, levels, _ = commonest_levels(values, rows, _MOST_LEVELS)
        for place, level in enumerate(levels):
            yield _Feature(column.name, (codes == place).astype(float), level)


def _leaves(
    tree: Any, levels: list[Floats], node: int, spans: dict[int, _Span]
) -> list[tuple[int, dict[int, _Span]]]:
    """Branches that all lead to one cluster are one leaf."""
    nodes = tree.tree_
    if nodes.children_left[node] < 0:
        return [(int(tree.classes_[nodes.value[node].argmax()]), spans)]
    at, blanks_left = int(nodes.feature[node]), bool(nodes.missing_go_to_left[node])
    rank, old = nodes.threshold[node], spans.get(at, _Span())
    cut = (
        _round_between(*levels[at][int(rank) : int(rank) + 2])
        if rank < len(levels[at]) - 1
        else np.inf
    )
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
    told, known = (
        [],
        {features[at].column for at, span in spans.items() if features[at].level and span.low >= 0},
    )
    for at, span in spans.items():
        feature, name = features[at], shorten(features[at].column)
        if feature.level:
            if span.low >= 0 or feature.column not in known:
                told.append(f"{name} is {'' if span.low >= 0 else 'not '}{shorten(feature.level)}")
            continue
        low, high = (
            _written(end, feature) if np.isfinite(end) else "" for end in (span.low, span.high)
        )
        condition = (
            f"{low} < {name} ≤ {high}"
            if low and high
            else f"{name} > {low}"
            if low
            else f"{name} ≤ {high}"
        )
        if not (low or high):
            condition = f"{name} is {'blank' if span.low > 0 else 'not blank'}"
        elif np.isnan(feature.values[meets]).any():
            condition = f"({condition} or blank)"
        told.append(condition)
    return " and ".join(told) or "any row"


def _written(cut: float, feature: _Feature) -> str:
    return shorten(feature.order[math.floor(cut) - 1]) if feature.order else f"{cut:z,.15g}"
