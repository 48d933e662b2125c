"""One row for each key, from many."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from workbench.core.arrays import Codes, Floats, Mask, first_rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import names_option, option
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed
from workbench.data.columns import Column, Role, Type, Values, unused_name
from workbench.data.keys import as_key, key_of, numbered_by
from workbench.data.staging import Effect, Operation, Step
from workbench.data.table import Table
from workbench.steps.days import as_of_option, days_before, last_day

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

    def sums(self, numbers: Floats | None = None) -> Floats:
        """Blanks add nothing. With no numbers, each row counts as 1."""
        if numbers is not None and (blank := np.isnan(numbers)).any():
            numbers = np.where(blank, 0, numbers)
        return np.bincount(np.add(self.groups, 1, dtype=np.intp), numbers, self.total + 1)[
            1:
        ].astype(float)

    def means(self, numbers: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.sums(numbers) / self.only(~np.isnan(numbers)).sums()

    def distinct(self, values: Values) -> Floats:
        known = (self.groups >= 0) & ~values.missing()
        groups, cells = (
            each if known.all() else each[known] for each in (self.groups, values.array)
        )
        if values.levels is not None and self.total * len(values.levels) <= _MOST_PAIRS:
            met = np.zeros((self.total, len(values.levels)), bool)
            met[groups, cells] = True
            return np.asarray(met.sum(axis=1), float)
        # The lines of an order stand together, and need looking up only once.
        fresh = np.append(True, (groups[1:] != groups[:-1]) | (cells[1:] != cells[:-1]))[
            : len(cells)
        ]
        pairs = pd.unique(pd.factorize(cells[fresh])[0] * self.total + groups[fresh])
        return np.bincount(pairs % self.total, minlength=self.total).astype(float)

    def days_since(self, dates: Values) -> Floats:
        never = np.datetime64("NaT", "us").astype(np.int64)
        last = np.full(self.total + 1, never)
        np.maximum.at(last, self.groups, dates.array.view(np.int64))
        return days_before(last[:-1].view("datetime64[us]"), self.as_of)


@dataclass(frozen=True)
class Grouping(Operation):
    """An as-of date that wasn't given is the last date of the fit, or of later lines."""

    makes_rows: ClassVar[bool] = True

    by: tuple[str, ...]
    dates: tuple[str, ...]
    as_of: str | None
    last_day: str

    def __post_init__(self) -> None:
        if not self.by:
            raise ValueError(self)
        np.datetime64(self.as_of or self.last_day, "D")

    def measures(self, lines: Lines, progress: Progress) -> tuple[list[Measure], list[Note]]:
        raise NotImplementedError

    def run(self, table: Table, progress: Progress) -> Effect:
        columns = [as_key(table.by_name[name]) for name in self.by]
        keys = in_parallel(lambda column: key_of(column, table), columns)
        kept = np.ones(len(table), bool) if table.left_out is None else ~table.left_out
        reasons = {
            f"for a blank {listed(self.by)}": np.logical_or.reduce([key.missing() for key in keys])
        }
        dates = table.named(self.dates)
        if dates and self.as_of:
            end = np.datetime64(self.as_of) + 1
            reasons[f"for a date after {self.as_of}"] = np.logical_or.reduce(
                [each.seen.array >= end for each in dates]
            )
        notes = []
        for why, rows in reasons.items():
            if number := int(np.count_nonzero(rows & kept)):
                text = f"{count(number, 'line')} {agree(number, 'was', 'were')} left out {why}."
                notes.append(Note("lines-left-out", text))
            kept = kept & ~rows
        if not kept.any():
            raise WorkbenchError(" ".join(["No line is left to group.", *map(str, notes)]))
        groups, total = numbered_by(keys, kept)
        as_of = self.as_of or self.last_day
        if dates and not self.as_of:
            with suppress(WorkbenchError):
                as_of = max(
                    as_of, last_day(dates, table.kept if kept.all() else np.flatnonzero(kept))
                )
        measures, more = self.measures(Lines(table, groups, total, as_of), progress)
        first = first_rows(groups + 1, total + 1)[1:]
        made = [
            replace(
                each.taken(first),
                role=Role.IDENT,
                role_guess="",
                role_is_set=False,
                looks_like_code=False,
                stands_aside=False,
            )
            for each in columns
        ]
        for name, numbers in measures:
            name = unused_name(name, {each.name.casefold() for each in made})
            made.append(Column.of(name, Values(Type.NUMERIC, numbers)))
        text = (
            f"{count(int(kept.sum()), 'line')} became {count(total, 'row')}, one for each "
            f"{listed(self.by)}"
        )
        notes.insert(
            0, Note("grouped", text + (f", with days counted to {as_of}." if as_of else "."))
        )
        source = replace(
            table.source,
            name=f"{table.source.name} by {listed(self.by)}",
            spelling=replace(table.source.spelling, missing=()),
            notes=(),
            index=None,
            is_lines=False,
        )
        return Effect(notes=[*notes, *more], table=Table(source, tuple(made), table.partition))


@dataclass(frozen=True)
class Grouped(Grouping):
    counts: bool
    distinct: tuple[str, ...]
    sums: tuple[str, ...]
    means: tuple[str, ...]

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys([*self.by, *self.distinct, *self.sums, *self.means, *self.dates])
        )

    def measures(self, lines: Lines, progress: Progress) -> tuple[list[Measure], list[Note]]:
        table = lines.table
        ways: dict[str, tuple[tuple[str, ...], Callable[[Column], Floats]]] = {
            "Distinct": (self.distinct, lambda each: lines.distinct(each.seen)),
            "Sum of": (self.sums, lambda each: lines.sums(each.amounts)),
            "Mean of": (self.means, lambda each: lines.means(each.amounts)),
            "Days since": (self.dates, lambda each: lines.days_since(each.seen)),
        }
        jobs = [(word, name, way) for word, (names, way) in ways.items() for name in names]
        found = in_parallel(
            lambda job: (f"{job[0]} {job[1]}", job[2](table.by_name[job[1]])), jobs, progress
        )
        return [("Rows", lines.sums())] * self.counts + found, blank_notes(
            lines, [*self.sums, *self.means]
        )


@dataclass(frozen=True)
class Group(Step):
    title: ClassVar[str] = "Group rows"
    purpose: ClassVar[str] = "Makes a new table with one row a key: counts, sums, means and days."

    by: tuple[str, ...] = names_option(
        "Group by", "The column, or columns, that say which rows belong together."
    )
    count: bool = option(True, "Count the rows", "Adds how many rows each key has.")
    distinct: tuple[str, ...] = names_option(
        "Distinct", "Counts the different values of these columns, as of orders."
    )
    sums: tuple[str, ...] = names_option("Sum", "Adds up these columns.")
    means: tuple[str, ...] = names_option("Mean", "Averages these columns.")
    days_since: tuple[str, ...] = names_option(
        "Days since", "Counts the days from each key's last date in these columns."
    )
    as_of: str | None = as_of_option()

    @classmethod
    def offers(cls, option: str, table: Table) -> list[Column]:
        if option in ("sums", "means"):
            return [each for each in table.columns if each.seen.is_measured or each.looks_like_code]
        return [
            each for each in table.columns if option != "days_since" or each.seen.type is Type.DATE
        ]

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        if not self.by:
            raise SettingError("Choose a column to group by.")
        if not (self.count or self.distinct or self.sums or self.means or self.days_since):
            raise SettingError("Choose something to count, add up or average.")
        by, distinct = (names_of(table, each) for each in (self.by, self.distinct))
        sums, means = (names_of(table, each, Type.NUMERIC) for each in (self.sums, self.means))
        dates = names_of(table, self.days_since, Type.DATE)
        return [
            Grouped(
                by,
                dates,
                self.as_of,
                last_day_of(table, by, dates),
                self.count,
                distinct,
                sums,
                means,
            )
        ]

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"by {listed(self.by)}"


def names_of(table: Table, names: Iterable[str], needed: Type | None = None) -> tuple[str, ...]:
    """As the table spells them. They must have the type that is `needed`."""
    columns = table.named(dict.fromkeys(names))

    if wrong := [
        each
        for each in columns
        if needed
        and not (each.seen.is_measured if needed is Type.NUMERIC else each.seen.type is needed)
    ]:
        changes = {each.name: needed for each in wrong}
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
        rows = rows[~key.values.missing()[rows]] if key.values.summary.missing else rows
    return last_day(table.named(dates), rows) if dates and len(rows) else ""


def blank_notes(lines: Lines, names: Iterable[str]) -> list[Note]:
    blanks = {
        name: int(np.count_nonzero(lines.table.by_name[name].seen.missing() & (lines.groups >= 0)))
        for name in names
    }
    told = listed(f"{number:,} in {name}" for name, number in blanks.items() if number)
    return [Note("blanks-skipped", f"Blank cells were passed over: {told}.")] * bool(told)
