"""Group rows: counts, sums, means and days for each key."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from workbench.core.arrays import Floats
from workbench.core.errors import SettingError
from workbench.core.notes import Note
from workbench.core.options import names_option, option
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.core.words import listed
from workbench.data.columns import Column, Type
from workbench.data.staging import Operation, Step
from workbench.data.table import Table
from workbench.steps.aggregating import Aggregation, Lines, Measure, last_day_of, names_of
from workbench.steps.days import as_of_option


@dataclass(frozen=True)
class Grouped(Aggregation):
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
        ways: dict[str, tuple[tuple[str, ...], Callable[[Column], Floats]]] = {
            "Distinct": (self.distinct, lambda each: lines.distinct(each.seen)),
            "Sum of": (self.sums, lambda each: lines.sums(each.amounts)),
            "Mean of": (self.means, lambda each: lines.means(each.amounts)),
            "Days since": (self.dates, lambda each: lines.days_since(each.seen)),
        }

        def measure(job: tuple[str, str]) -> Measure:
            word, name = job
            _, way = ways[word]
            return f"{word} {name}", way(lines.table.by_name[name])

        jobs = [(word, name) for word, (names, _) in ways.items() for name in names]
        found = [("Rows", lines.sizes)] if self.counts else []
        found += in_parallel(measure, jobs, progress)
        return found, lines.blank_notes([*self.sums, *self.means])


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
        if option == "days_since":
            return [each for each in table.columns if each.seen.type is Type.DATE]
        return list(table.columns)

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        if not self.by:
            raise SettingError("Choose a column to group by.")
        if not (self.count or self.distinct or self.sums or self.means or self.days_since):
            raise SettingError("Choose something to count, add up or average.")
        by, dates = names_of(table, self.by), names_of(table, self.days_since, Type.DATE)
        grouped = Grouped(
            by=by,
            counts=self.count,
            distinct=names_of(table, self.distinct),
            sums=names_of(table, self.sums, Type.NUMERIC),
            means=names_of(table, self.means, Type.NUMERIC),
            dates=dates,
            as_of=self.as_of,
            last_day=last_day_of(table, by, dates),
        )
        return [grouped]

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"by {listed(self.by)}"
