"""What the steps share that treat each of several columns by itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Codes, Floats, in_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import names_option
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.core.words import agree, listed
from workbench.data.columns import Change, Column, Role, Type, Values, unused_name
from workbench.data.powers import Power
from workbench.data.staging import Effect, Operation, Step
from workbench.data.table import Table
from workbench.evaluation.descriptive import code_counts


@dataclass(frozen=True)
class OnColumn(Operation):
    column: str

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def writes(self) -> tuple[str, ...]:
        return (self.column,)


@dataclass(frozen=True)
class Reshaping(OnColumn):
    """It takes a column's numbers out of their original units."""

    @property
    def word(self) -> str:
        raise NotImplementedError

    def of(self, numbers: Floats) -> Floats:
        raise NotImplementedError

    def run(self, table: Table, progress: Progress) -> Effect:
        column = table.by_name[self.column]
        numbers = Values(Type.NUMERIC, self.of(column.seen.numbers))
        return Effect([reshaped(column, numbers, self.word)])


@dataclass(frozen=True)
class Columnwise(Step):
    takes: ClassVar[str] = "numeric"

    columns: tuple[str, ...] = names_option(
        "Columns",
        "The columns to work on; with none ticked, every input that suits the step.",
        zero="All that suit",
    )

    @classmethod
    def offers(cls, option: str, table: Table) -> list[Column]:
        return list(filter(cls().accepts, table.columns))

    def accepts(self, column: Column) -> bool:
        return column.seen.is_measured

    def suits(self, column: Column) -> bool:
        """Whether it takes this input when no columns are named."""
        return column.seen.type is Type.NUMERIC

    def learn_one(self, column: Column, table: Table) -> Operation | None:
        """None where there is nothing to do."""
        raise NotImplementedError

    def chosen(self, table: Table) -> list[Column]:
        if not self.columns:
            inputs = table.having(Role.INPUT)
            if found := [each for each in inputs if self.suits(each) and _has_values(each, table)]:
                return found
            raise WorkbenchError(f"No input suits {self.title}, which takes {self.takes} columns.")
        columns = list(dict.fromkeys(table.named(dict.fromkeys(self.columns))))
        if wrong := [each for each in columns if not self.accepts(each)]:
            raise self._refusal(wrong)
        return columns

    def _refusal(self, wrong: Sequence[Column]) -> WorkbenchError:
        codes = {each.name: Type.NUMERIC for each in wrong if each.looks_like_code}
        can_mend = codes and "numeric" in self.takes
        return WorkbenchError(
            f"{self.title} takes {self.takes} columns, and {listed(each.name for each in wrong)} "
            f"{agree(len(wrong), 'is', 'are')} not. Choose others, or change the type on Data.",
            Remedy("Read as numbers", "types", codes) if can_mend else None,
        )

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        found = in_parallel(lambda each: self.learn_one(each, table), self.chosen(table), progress)
        return [operation for operation in found if operation]

    def summary(self, operations: Sequence[Operation]) -> str:
        return super().summary(operations) or "nothing to do"

    def remarks(self, table: Table, operations: Sequence[Operation]) -> Iterable[Note]:
        read = (table.by_name[name] for each in operations for name in each.reads)
        if names := [each.name for each in read if each.stands_aside and each.role is Role.INPUT]:
            yield Note(
                "stands-aside",
                f"An earlier step has replaced {listed(names)} as an input, so this one does "
                "nothing for the methods. Move it up.",
            )


def learned_from(column: Column, table: Table) -> Floats:
    """A copy of the numbers that the training rows have."""
    numbers = in_rows(column.seen.numbers, table.training)
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        raise nothing_to_learn(column)
    return numbers


def nothing_to_learn(column: Column) -> WorkbenchError:
    return WorkbenchError(f"{column.name} has no values in the rows to fit on.")


def level_counts(values: Values, table: Table) -> dict[str, int]:
    """The training rows that have each of a category's values, in the values' order."""
    assert values.levels is not None
    counts = code_counts(in_rows(values.array, table.training), len(values.levels))
    order = values.level_order()
    order = order[counts[order] > 0]
    return dict(zip(values.levels.take(order).to_pylist(), counts[order].tolist(), strict=True))


def labels(codes: Codes, levels: Sequence[str], order: tuple[str, ...] = ()) -> Values:
    return Values(Type.CATEGORICAL, codes, pa.array(levels, pa.string()), order=order)


def reshaped(column: Column, seen: Values, word: str, power: Power | None = None) -> Column:
    """Taken out of the units that it has."""
    old = _change_so_far(column)
    change = Change(seen, old.natural, (*old.words, word), old.power if old.words else power)
    return replace(column, change=change, scale="")


def mended(column: Column, seen: Values) -> Column:
    """Changed within the units that it has."""
    old = _change_so_far(column)
    natural = old.natural if old.words else seen
    return replace(column, change=replace(old, seen=seen, natural=natural))


def new_names(wanted: Iterable[str], table: Table) -> tuple[str, ...]:
    taken, names = {name.casefold() for name in table.by_name}, []
    for name in wanted:
        names.append(unused_name(name, taken))
        taken.add(names[-1].casefold())
    return tuple(names)


def _change_so_far(column: Column) -> Change:
    return column.change or Change(column.values, column.values, ())


def _has_values(column: Column, table: Table) -> bool:
    return not in_rows(column.seen.missing(), table.training).all()
