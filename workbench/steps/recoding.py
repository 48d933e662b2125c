"""Steps from numbers to categories, from categories to numbers, and from dates to days."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Codes, in_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import filled_in, number_between, option
from workbench.core.progress import Progress
from workbench.core.words import count, listed, percent
from workbench.data.binning import (
    MOST_BINS,
    Bins,
    Shown,
    equal_count_bins,
    equal_width_bins,
    kmeans_bins,
)
from workbench.data.columns import Column, Role, Type, Values
from workbench.data.staging import Effect, Operation, adding
from workbench.data.table import Table
from workbench.steps.columnwise import (
    Columnwise,
    OnColumn,
    labels,
    learned_from,
    level_counts,
    mended,
    new_names,
    reshaped,
)
from workbench.steps.days import as_of_option, days_before, last_day

_BINNINGS = {"quantile": equal_count_bins, "width": equal_width_bins, "kmeans": kmeans_bins}
_MOST_INDICATORS = 100


@dataclass(frozen=True)
class Binned(OnColumn):
    bins: Bins

    def run(self, table: Table, progress: Progress) -> Effect:
        column, names = table.by_name[self.column], self.bins.names
        binned = labels(self.bins.codes(column.seen.numbers), names, order=names)
        return Effect([reshaped(column, binned, "binned")])


@dataclass(frozen=True)
class Merged(OnColumn):
    tally: ClassVar[str] = "Cells with rare values were merged: {}."

    common: tuple[str, ...]
    other: str

    @property
    def known_levels(self) -> tuple[str, ...]:
        return self.common

    def run(self, table: Table, progress: Progress) -> Effect:
        column = table.by_name[self.column]
        names = list(dict.fromkeys([*self.common, self.other]))
        codes = np.append(_places(column, self.common), np.int32(-1)).take(column.seen.array)
        rare = codes == len(self.common)
        if self.other in self.common:
            codes[rare] = names.index(self.other)
        merged = labels(codes, names if rare.any() else self.common)
        return Effect([mended(column, merged)], touched=int(np.count_nonzero(rare)))


@dataclass(frozen=True)
class Replacing(OnColumn):
    """New columns take the place of one among the inputs."""

    names: tuple[str, ...]

    @property
    def writes(self) -> tuple[str, ...]:
        return self.names

    def effect(self, column: Column, made: Iterable[Values], touched: int) -> Effect:
        role = Role.INPUT if column.role is Role.INPUT else Role.IGNORE
        pairs = zip(self.names, made, strict=True)
        columns = [Column.of(*pair, role=role, weight=column.weight) for pair in pairs]
        return Effect([replace(column, stands_aside=True), *columns], touched=touched)


@dataclass(frozen=True)
class Indicated(Replacing):
    tally: ClassVar[str] = "Values that the step never saw are 0 in every indicator: {}."

    levels: tuple[str, ...]  # the last of them have the names

    def __post_init__(self) -> None:
        if len(self.names) > len(self.levels):
            raise ValueError(self)

    @property
    def known_levels(self) -> tuple[str, ...]:
        return self.levels

    def run(self, table: Table, progress: Progress) -> Effect:
        column, known = table.by_name[self.column], len(self.levels)
        places = _places(column, self.levels)
        made = (
            Values(Type.NUMERIC, np.append(places == place, np.nan)[column.seen.array])
            for place in range(known - len(self.names), known)
        )
        unseen = np.append(places == known, False)[in_rows(column.seen.array, table.kept)]
        return self.effect(column, made, int(np.count_nonzero(unseen)))


@dataclass(frozen=True)
class Aged(Replacing):
    tally: ClassVar[str] = "Dates after the as-of date give negative days: {}."

    as_of: str
    last_of: tuple[str, ...]  # the columns whose last date that is, unless it was given

    def __post_init__(self) -> None:
        np.datetime64(self.as_of, "D")  # raises for a damaged file's date

    def renewed(self, table: Table) -> Operation:
        dates = [
            each
            for each in table.columns
            if each.name in self.last_of and each.seen.type is Type.DATE
        ]
        if dates:
            with suppress(WorkbenchError):  # these rows may have no date
                return replace(self, as_of=max(self.as_of, last_day(dates, table.training)))
        return self

    def run(self, table: Table, progress: Progress) -> Effect:
        column = table.by_name[self.column]
        days = days_before(column.seen.array, self.as_of)
        return self.effect(column, [Values(Type.NUMERIC, days)], int(np.count_nonzero(days < 0)))


@dataclass(frozen=True)
class Bin(Columnwise):
    title: ClassVar[str] = "Bin"
    purpose: ClassVar[str] = "Cuts numbers into a few named ranges, which keep their order."

    method: str = option(
        "quantile",
        "Cut by",
        "Where the ranges meet: at equal counts, at equal widths, or in the natural gaps.",
        choices={"quantile": "Quantile", "width": "Equal width", "kmeans": "K-means"},
    )
    bins: int = option(4, "Bins", "How many ranges to make.", range=(2, MOST_BINS))

    def learn_one(self, column: Column, table: Table) -> Operation:
        numbers, shown = learned_from(column, table), _in_original_units(column, table)
        return Binned(column.name, _BINNINGS[self.method](numbers, self.bins, shown))

    def summary(self, operations: Sequence[Operation]) -> str:
        how = {"quantile": "by quantile", "width": "of equal width", "kmeans": "by k-means"}
        return f"{self.bins} {how[self.method]}: {super().summary(operations)}"

    def remarks(self, table: Table, operations: Sequence[Operation]) -> Iterable[Note]:
        yield from super().remarks(table, operations)
        made = {
            each.column: len(each.bins.names) for each in operations if isinstance(each, Binned)
        }
        if fewer := [f"{number} in {name}" for name, number in made.items() if number < self.bins]:
            yield Note(
                "fewer-bins",
                f"Equal values stay together, so there are fewer bins: {listed(fewer)}.",
            )


@dataclass(frozen=True)
class _OnCategories(Columnwise):
    takes: ClassVar[str] = "categorical"

    def accepts(self, column: Column) -> bool:
        return column.seen.levels is not None

    def suits(self, column: Column) -> bool:
        return column.seen.type is Type.CATEGORICAL and not column.seen.order


@dataclass(frozen=True)
class Indicators(_OnCategories):
    """A category of two values gets just one column, since the second would repeat it."""

    title: ClassVar[str] = "Indicator columns"
    purpose: ClassVar[str] = "Turns a category into columns of 1 and 0, which any method takes."

    def learn_one(self, column: Column, table: Table) -> Operation:
        levels = tuple(level_counts(column.seen, table))
        if not 0 < len(levels) <= _MOST_INDICATORS:
            raise WorkbenchError(
                f"{column.name} has {count(len(levels), 'value')}, and indicators are made for 1 "
                f"to {_MOST_INDICATORS}. Merge its rare values first, or choose other columns.",
                adding("Merge rare values", MergeRare((column.name,))) if levels else None,
            )
        named = levels[1:] if len(levels) == 2 else levels
        return Indicated(column.name, tuple(f"{column.name}={each}" for each in named), levels)

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        """The names are settled together, since two columns may ask for the same one."""
        found = [each for each in super().learn(table, progress) if isinstance(each, Indicated)]
        names = iter(new_names((name for each in found for name in each.names), table))
        return [replace(each, names=tuple(islice(names, len(each.names)))) for each in found]


@dataclass(frozen=True)
class MergeRare(_OnCategories):
    title: ClassVar[str] = "Merge rare values"
    purpose: ClassVar[str] = "Joins a category's rare values, and any new ones, into one."
    takes: ClassVar[str] = "unordered categorical"

    below: float = option(
        0.01,
        "Rarer than",
        "The share of the rows, such as 0.01 or 1%, below which a value is merged.",
        parse=number_between(0, 0.5),
        legal="Give a share up to 0.5, such as 0.01 or 1%.",
    )
    name: str = option(
        "Other", "Call them", "The value that the rare ones become.", parse=filled_in
    )

    def accepts(self, column: Column) -> bool:
        return super().accepts(column) and not column.seen.order

    def learn_one(self, column: Column, table: Table) -> Operation:
        counts = level_counts(column.seen, table)
        least = self.below * sum(counts.values())
        return Merged(
            column.name, tuple(level for level in counts if counts[level] >= least), self.name
        )

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"below {percent(self.below)}: {super().summary(operations)}"


@dataclass(frozen=True)
class DaysSince(Columnwise):
    title: ClassVar[str] = "Days since"
    purpose: ClassVar[str] = "Turns a date into the whole days from it to an as-of date."
    takes: ClassVar[str] = "date"

    as_of: str | None = as_of_option()

    def accepts(self, column: Column) -> bool:
        return column.seen.type is Type.DATE

    suits = accepts

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        columns = self.chosen(table)
        as_of = self.as_of or last_day(columns, table.training)
        last_of = () if self.as_of else tuple(each.name for each in columns)
        names = new_names((f"Days since {each.name}" for each in columns), table)
        pairs = zip(columns, names, strict=True)
        return [Aged(column.name, (name,), as_of, last_of) for column, name in pairs]

    def summary(self, operations: Sequence[Operation]) -> str:
        assert isinstance(operations[0], Aged)
        return f"{super().summary(operations)}, as of {operations[0].as_of}"


def _places(column: Column, known: Sequence[str]) -> Codes:
    """Of each of a category's levels among those `known`, with any other just past them."""
    places = pc.index_in(column.seen.levels, pa.array(known, pa.string()))
    return np.asarray(places.fill_null(len(known)))


def _in_original_units(column: Column, table: Table) -> Shown:
    """Steps keep the order of a column's numbers, so the n-th lowest was the n-th lowest before."""
    change = column.change
    if not (change and change.words):
        return np.asarray
    if change.power and len(change.words) == 1:
        return change.power.undone
    rows = table.training[~np.isnan(change.natural.numbers[table.training])]
    seen, natural = (np.sort(each.numbers[rows]) for each in (change.seen, change.natural))
    return lambda ends: np.where(ends <= seen[0], natural[0], np.interp(ends, seen, natural))
