"""What in the inputs will harm a clustering, each with its remedy."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Rows, in_rows, spread_rows
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, silent
from workbench.core.words import agree, count, listed, percent
from workbench.data.columns import Column, Role, Type
from workbench.data.staging import Step, adding
from workbench.data.table import Table
from workbench.exploring.facts import moments
from workbench.exploring.gaps import blank_in
from workbench.steps.filling import Fill
from workbench.steps.recoding import MergeRare
from workbench.steps.shaping import Log, MostNormal, log_for, most_normal, quantiles_of
from workbench.steps.tails import Winsorize

_STRONG_SKEW, _SKEW_WITHOUT_ENDS = 2, 1
# In standard deviations of the winsorized column: from the median, and beyond the percentile.
_FAR, _BEYOND = 6, 2
_NEAR_DUPLICATE = 0.95
_MOSTLY_BLANK, _MANY_INCOMPLETE = 0.5, 0.01
_FEWEST_ROWS, _JUDGED_ROWS = 10, 20_000


@dataclass(frozen=True)
class _Shape:
    name: str
    step: type[Log | MostNormal | Winsorize]
    tail: int  # the percentage at each end that counts as its ends


def shape_notes(table: Table, columns: Sequence[Column], progress: Progress) -> Iterator[Note]:
    behind = {name: None for each in columns for name in each.stands_for or [each.name]}
    columns, reducing = table.named(behind), _reducing_step(table, columns)
    sample = table.kept[spread_rows(len(table.kept), _JUDGED_ROWS)]
    shapes = list(
        filter(None, in_parallel(lambda each: _shape(each, table, sample), columns, progress))
    )
    if skewed := [each for each in shapes if each.step is not Winsorize]:
        names = tuple(each.name for each in skewed)
        logs = all(each.step is Log for each in skewed)
        yield Note(
            "skew",
            f"{listed(names)} {agree(len(names), 'is', 'are')} strongly skewed, so a few "
            "large values will decide the clusters.",
            adding("Take logs", Log(names), reducing)
            if logs
            else adding("Make most normal", MostNormal(names), reducing),
        )
    if far := [each for each in shapes if each.step is Winsorize]:
        names, tail = tuple(each.name for each in far), max(each.tail for each in far)
        yield Note(
            "outliers",
            f"{listed(names)} {agree(len(names), 'has', 'have')} far outliers, which may take "
            "clusters of their own.",
            adding("Winsorize", Winsorize(names, tail, 100 - tail), reducing),
        )


def shape_remedy(table: Table, names: Iterable[str]) -> Remedy | None:
    """For a run with specks."""
    return next((note.remedy for note in shape_notes(table, table.named(names), silent)), None)


def duplicate_notes(correlations: pd.DataFrame) -> Iterator[Note]:
    values = np.nan_to_num(correlations.to_numpy())
    strong = np.abs(values) > _NEAR_DUPLICATE
    names, echoes = list(correlations.columns), dict[int, int]()
    for first, second in np.argwhere(np.triu(strong, 1)).tolist():
        if first not in echoes:
            echoes.setdefault(second, first)
    if echoes:
        pairs = (
            f"{names[second]} with {names[first]} ({values[first, second]:.2f})"
            for second, first in echoes.items()
        )
        seconds = [names[second] for second in echoes]
        label = (
            f"Ignore {listed(seconds)}" if len(seconds) == 1 else f"Ignore {len(seconds):,} of them"
        )
        yield Note(
            "near-duplicates",
            f"Columns that correlate this strongly say the same thing twice: {listed(pairs, 3)}.",
            Remedy(label, "roles", dict.fromkeys(seconds, Role.IGNORE)),
        )


def rare_notes(table: Table, columns: Sequence[Column]) -> Iterator[Note]:
    rare: dict[str, int] = {}
    for column in columns:
        if column.seen.type is Type.CATEGORICAL and not column.seen.order:
            counts = np.bincount(in_rows(column.seen.array, table.training) + 1)[1:]
            counts = counts[counts > 0]
            number = int(np.count_nonzero(counts < MergeRare.below * counts.sum()))
            rare |= {column.name: number} if 1 < number < len(counts) else {}
    if rare:
        told = listed(f"{number:,} in {name}" for name, number in rare.items())
        text = (
            f"Values that under {percent(MergeRare.below)} of the rows have add more noise than "
            f"meaning: {told}."
        )
        yield Note("rare-values", text, adding("Merge them", MergeRare(tuple(rare))))


def blank_notes(table: Table, columns: Sequence[Column]) -> Iterator[Note]:
    usable = (each for each in columns if each.seen.type in (Type.NUMERIC, Type.CATEGORICAL))
    masks = {each.name: in_rows(blank_in(each), table.kept) for each in usable}
    blanks = {name: int(np.count_nonzero(mask)) for name, mask in masks.items()}
    if empty := [name for name in blanks if blanks[name] > _MOSTLY_BLANK * len(table.kept)]:
        yield Note(
            "mostly-blank",
            f"{listed(empty)} {agree(len(empty), 'is', 'are')} blank in most rows, which "
            "would all be left out or made up.",
            Remedy("Set to Ignore", "roles", dict.fromkeys(empty, Role.IGNORE)),
        )
    names = sorted(
        (name for name in blanks if blanks[name] and name not in empty),
        key=lambda name: -blanks[name],
    )
    incomplete = int(np.count_nonzero(np.logical_or.reduce([masks[name] for name in names])))
    if incomplete > _MANY_INCOMPLETE * len(table.kept):
        told = listed((f"{blanks[name]:,} in {name}" for name in names), 4)
        text = (
            f"{count(incomplete, 'row')} ({percent(incomplete / len(table.kept))}) with a blank "
            f"would get no cluster from a method that uses those columns: {told}."
        )
        sources = (source for name in names for source in table.by_name[name].stands_for or [name])
        fill = Fill(tuple(dict.fromkeys(sources)))
        yield Note(
            "blanks", text, adding("Fill them", fill, _reducing_step(table, table.named(names)))
        )


def _reducing_step(table: Table, columns: Sequence[Column]) -> Step | None:
    """The step that made components among the columns. A remedy has to come before it."""
    names = {each.name for each in columns if each.stands_for}
    return next((stage.step for stage in table.stages if not names.isdisjoint(stage.made)), None)


def _shape(column: Column, table: Table, sample: Rows) -> _Shape | None:
    """Judged on a sample, together with the column's own extremes."""
    if column.seen.type is not Type.NUMERIC:
        return None
    numbers = column.seen.array[sample]
    ordered = np.sort(numbers[~np.isnan(numbers)])
    if len(ordered) < _FEWEST_ROWS or np.count_nonzero(np.diff(ordered)) < 2:
        return None
    tail = min(math.ceil(200 / len(ordered)), 10)
    low, median, high = quantiles_of(ordered, [tail / 100, 0.5, 1 - tail / 100])
    _, deviation, inner_skew = moments(np.clip(ordered, low, high))
    skew = moments(ordered)[2]
    if (
        abs(skew) > _STRONG_SKEW
        and inner_skew * np.sign(skew) > _SKEW_WITHOUT_ENDS
        and column.label == column.name
    ):
        if abs(moments(log_for(ordered).of(ordered))[2]) < 0.9 * skew:
            return _Shape(column.name, Log, tail)
        if most_normal(ordered).power != 1:
            return _Shape(column.name, MostNormal, tail)
    every = in_rows(column.seen.array, table.kept)
    lowest, highest = np.fmin.reduce(every), np.fmax.reduce(every)
    ends = ((median - lowest, low - lowest), (highest - median, highest - high))
    is_far = any(out > _FAR * deviation and past > _BEYOND * deviation for out, past in ends)
    return _Shape(column.name, Winsorize, tail) if is_far and deviation > 0 else None
