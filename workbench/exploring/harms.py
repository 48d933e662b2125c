"""What in the inputs will harm a clustering, each with its remedy."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Rows, in_rows, sorted_present, spread_rows
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, silent
from workbench.core.words import agree, count, listed, percent
from workbench.data.columns import Column, Role, Type, names_behind
from workbench.data.staging import Step, adding
from workbench.data.table import Table
from workbench.evaluation.descriptive import code_counts, moments, quantiles_of
from workbench.exploring.gaps import blank_in
from workbench.steps.filling import Fill
from workbench.steps.recoding import MergeRare
from workbench.steps.shaping import Log, MostNormal, log_for, most_normal
from workbench.steps.tails import Winsorize

_STRONG_SKEW, _SKEW_WITHOUT_ENDS = 2, 1
# In standard deviations of the winsorized column: from the median, and beyond the percentile.
_FAR, _BEYOND = 6, 2
_NEAR_DUPLICATE = 0.95
_MOSTLY_BLANK, _MANY_INCOMPLETE = 0.5, 0.01
FEWEST_ROWS, _JUDGED_ROWS = 10, 20_000
_ROWS_IN_AN_END, _WIDEST_END = 2, 10  # at the least; and at the most, in percent
_MORE_SKEWED = 0.1
_SKEW_AFTER_A_LOG = 0.9  # of the skew before, for the log to count as a help


@dataclass(frozen=True)
class _Shape:
    name: str
    step: type[Log | MostNormal | Winsorize] | None  # None where an earlier step did harm
    tail: int  # the percentage at each end that counts as its ends


def shape_notes(table: Table, columns: Sequence[Column], progress: Progress) -> Iterator[Note]:
    reducing, columns = _reducing_step(table, columns), table.named(names_behind(columns))
    sample = table.kept[spread_rows(len(table.kept), _JUDGED_ROWS)]
    found = in_parallel(lambda each: _shape(each, table, sample), columns, progress)
    shapes = [each for each in found if each]
    if skewed := [each for each in shapes if each.step in (Log, MostNormal)]:
        names = tuple(each.name for each in skewed)
        if all(each.step is Log for each in skewed):
            remedy = adding("Take logs", Log(names), reducing)
        else:
            remedy = adding("Make most normal", MostNormal(names), reducing)
        yield Note(
            "skew",
            f"{listed(names)} {agree(len(names), 'is', 'are')} strongly skewed, so a few "
            "large values will decide the clusters.",
            remedy,
        )
    if far := [each for each in shapes if each.step is Winsorize]:
        names, tail = tuple(each.name for each in far), max(each.tail for each in far)
        yield Note(
            "outliers",
            f"{listed(names)} {agree(len(names), 'has', 'have')} far outliers, which may take "
            "clusters of their own.",
            adding("Winsorize", Winsorize(names, tail, 100 - tail), reducing),
        )
    if worse := [each.name for each in shapes if each.step is None]:
        yield Note(
            "more-skewed",
            f"A step made {listed(worse)} more skewed than before. Click the step on Transform, "
            "and tick only the columns that it helps.",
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
        values = column.seen
        if values.type is Type.CATEGORICAL and values.levels is not None and not values.order:
            counts = code_counts(in_rows(values.array, table.training), len(values.levels))
            counts = counts[counts > 0]
            number = int(np.count_nonzero(counts < MergeRare.below * counts.sum()))
            if 1 < number < len(counts):
                rare[column.name] = number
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
        gappy = table.named(names)
        remedy = adding("Fill them", Fill(names_behind(gappy)), _reducing_step(table, gappy))
        yield Note("blanks", text, remedy)


def _reducing_step(table: Table, columns: Sequence[Column]) -> Step | None:
    """The step that made components among the columns. A remedy has to come before it."""
    names = {each.name for each in columns if each.stands_for}
    return next((stage.step for stage in table.stages if not names.isdisjoint(stage.made)), None)


def _shape(column: Column, table: Table, sample: Rows) -> _Shape | None:
    """Judged on a sample, together with the column's own extremes."""
    if column.seen.type is not Type.NUMERIC:
        return None
    ordered = sorted_present(column.seen.array[sample])
    if len(ordered) < FEWEST_ROWS or np.count_nonzero(np.diff(ordered)) < 2:
        return None
    tail = min(math.ceil(100 * _ROWS_IN_AN_END / len(ordered)), _WIDEST_END)
    low, median, high = quantiles_of(ordered, [tail / 100, 0.5, 1 - tail / 100])
    _, deviation, inner_skew = moments(np.clip(ordered, low, high))
    skew = moments(ordered).skew
    is_skewed = abs(skew) > _STRONG_SKEW and inner_skew * np.sign(skew) > _SKEW_WITHOUT_ENDS
    if is_skewed and column.label == column.name:
        if abs(moments(log_for(ordered).of(ordered)).skew) < _SKEW_AFTER_A_LOG * skew:
            return _Shape(column.name, Log, tail)
        if most_normal(ordered).power != 1:
            return _Shape(column.name, MostNormal, tail)
    elif is_skewed and abs(skew) > abs(_natural_skew(column, sample)) + _MORE_SKEWED:
        return _Shape(column.name, None, tail)
    every = in_rows(column.seen.array, table.kept)
    lowest, highest = np.fmin.reduce(every), np.fmax.reduce(every)
    ends = ((median - lowest, low - lowest), (highest - median, highest - high))
    is_far = any(out > _FAR * deviation and past > _BEYOND * deviation for out, past in ends)
    return _Shape(column.name, Winsorize, tail) if is_far and deviation > 0 else None


def _natural_skew(column: Column, sample: Rows) -> float:
    return moments(sorted_present(column.natural.numbers[sample])).skew
