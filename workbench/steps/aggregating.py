"""What the steps share that make one row for each key, from many."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Mask, Rows, first_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed
from workbench.data.columns import Column, Role, Type, Values, unused_name
from workbench.data.keys import as_key, key_of, numbered_by
from workbench.data.staging import Effect, Operation
from workbench.data.table import Table
from workbench.steps.days import days_before, last_day

Measure = tuple[str, Floats]
_MOST_PAIRS = 20_000_000


@dataclass(frozen=True, eq=False)
class Lines:
    """A table's rows in their groups. A row in none has -1."""

    table: Table
    groups: Codes
    total: int
    as_of: str

    def only(self, kept: Mask) -> "Lines":
        return replace(self, groups=np.where(kept, self.groups, np.int32(-1)))

    @cached_property
    def sizes(self) -> Floats:
        return self._tally(self._places)

    def sums(self, numbers: Floats) -> Floats:
        """Blanks add nothing."""
        blank = np.isnan(numbers)
        return self._tally(self._places, np.where(blank, 0, numbers) if blank.any() else numbers)

    def means(self, numbers: Floats) -> Floats:
        blanks = self._tally(self._places[np.isnan(numbers)])
        with np.errstate(invalid="ignore"):
            return self.sums(numbers) / (self.sizes - blanks)

    def distinct(self, values: Values) -> Floats:
        groups, cells = self.groups, values.array
        known = (groups >= 0) & ~values.missing()
        if not known.all():
            groups, cells = groups[known], cells[known]
        if values.levels is not None and self.total * len(values.levels) <= _MOST_PAIRS:
            met = np.zeros((self.total, len(values.levels)), bool)
            met[groups, cells] = True
            return np.asarray(met.sum(axis=1), float)
        # The lines of an order stand together, and need looking up only once.
        fresh = np.ones(len(cells), bool)
        fresh[1:] = (groups[1:] != groups[:-1]) | (cells[1:] != cells[:-1])
        pairs = pd.unique(pd.factorize(cells[fresh])[0] * self.total + groups[fresh])
        return np.bincount(pairs % self.total, minlength=self.total).astype(float)

    def days_since(self, dates: Values) -> Floats:
        never = np.datetime64("NaT", "us").astype(np.int64)
        last = np.full(self.total + 1, never)
        np.maximum.at(last, self.groups, dates.array.view(np.int64))
        return days_before(last[:-1].view("datetime64[us]"), self.as_of)

    def blank_notes(self, names: Iterable[str]) -> list[Note]:
        columns, grouped = self.table.by_name, self.groups >= 0
        blanks = {name: np.count_nonzero(columns[name].seen.missing() & grouped) for name in names}
        told = listed(f"{number:,} in {name}" for name, number in blanks.items() if number)
        return [Note("blanks-skipped", f"Blank cells were passed over: {told}.")] if told else []

    @cached_property
    def _places(self) -> Rows:
        """As `np.bincount` takes them, with 0 for a row in no group."""
        return np.add(self.groups, 1, dtype=np.intp)

    def _tally(self, places: Rows, numbers: Floats | None = None) -> Floats:
        return np.bincount(places, numbers, self.total + 1)[1:].astype(float)


@dataclass(frozen=True)
class Aggregation(Operation):
    """An as-of date that wasn't given is the last date of the fit, or of later lines."""

    makes_rows: ClassVar[bool] = True

    by: tuple[str, ...]
    dates: tuple[str, ...]
    as_of: str | None
    last_day: str

    def __post_init__(self) -> None:
        if not self.by:
            raise ValueError(self)
        np.datetime64(self.as_of or self.last_day, "D")  # raises for a damaged file's date

    def measures(self, lines: Lines, progress: Progress) -> tuple[list[Measure], list[Note]]:
        raise NotImplementedError

    def run(self, table: Table, progress: Progress) -> Effect:
        columns = [as_key(table.by_name[name]) for name in self.by]
        keys = in_parallel(lambda column: key_of(column, table), columns)
        kept, left_out = self._kept(table, keys)
        groups, total = numbered_by(keys, kept)
        as_of = self._counted_to(table, kept)
        measures, notes = self.measures(Lines(table, groups, total, as_of), progress)
        first = first_rows(groups + 1, total + 1)[1:]
        made = [_as_ident(each.taken(first)) for each in columns]
        for wanted, numbers in measures:
            name = unused_name(wanted, {each.name.casefold() for each in made})
            made.append(Column.of(name, Values(Type.NUMERIC, numbers)))
        rows = count(int(np.count_nonzero(kept)), "row")
        days = f", with days counted to {as_of}" if as_of else ""
        text = f"{rows} became {total:,}, one for each {listed(self.by)}{days}."
        source = replace(
            table.source,
            name=f"{table.source.name} by {listed(self.by)}",
            spelling=replace(table.source.spelling, missing=()),
            notes=(),
            index=None,
            is_lines=False,
        )
        return Effect(
            notes=[Note("grouped", text), *left_out, *notes],
            table=Table(source, tuple(made), table.partition),
        )

    def _kept(self, table: Table, keys: Sequence[Values]) -> tuple[Mask, list[Note]]:
        """The rows to group, and notes on the others."""
        kept = np.ones(len(table), bool) if table.left_out is None else ~table.left_out
        reasons = {f"a blank {listed(self.by)}": [key.missing() for key in keys]}
        if self.dates and self.as_of:
            end = np.datetime64(self.as_of) + 1
            late = [each.seen.array >= end for each in table.named(self.dates)]
            reasons[f"a date after {self.as_of}"] = late
        notes = []
        for why, masks in reasons.items():
            rows = np.logical_or.reduce(masks)
            if number := int(np.count_nonzero(rows & kept)):
                text = f"{count(number, 'row')} {agree(number, 'was', 'were')} left out for {why}."
                notes.append(Note("lines-left-out", text))
            kept &= ~rows
        if not kept.any():
            raise WorkbenchError(" ".join(["No row is left to group.", *map(str, notes)]))
        return kept, notes

    def _counted_to(self, table: Table, kept: Mask) -> str:
        if self.dates and not self.as_of:
            with suppress(WorkbenchError):  # these rows may have no date
                return max(self.last_day, last_day(table.named(self.dates), np.flatnonzero(kept)))
        return self.as_of or self.last_day


def names_of(table: Table, names: Iterable[str], needed: Type | None = None) -> tuple[str, ...]:
    """As the table spells them. They must have the type that is `needed`."""

    def fits(values: Values) -> bool:
        return values.is_measured if needed is Type.NUMERIC else needed in (None, values.type)

    columns = table.named(dict.fromkeys(names))
    if changes := {each.name: needed for each in columns if not fits(each.seen)}:
        noun = "numbers" if needed is Type.NUMERIC else "dates"
        raise WorkbenchError(
            f"{listed(changes)} must be read as {noun} for this.",
            Remedy(f"Read as {noun}", "types", changes),
        )
    return tuple(each.name for each in columns)


def last_day_of(table: Table, by: Sequence[str], dates: Sequence[str]) -> str:
    """Among the lines that have a key."""
    rows = table.kept
    for key in table.named(by):
        if key.values.summary.missing:
            rows = rows[~key.values.missing()[rows]]
    return last_day(table.named(dates), rows) if dates and len(rows) else ""


def _as_ident(key: Column) -> Column:
    return replace(
        key,
        role=Role.IDENT,
        role_guess="",
        role_is_set=False,
        looks_like_code=False,
        stands_aside=False,
    )
