"""Steps: what is asked for, the operations that it comes to, and the table that it leaves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import Settings
from workbench.core.parallel import in_parallel, threads_for
from workbench.core.progress import Progress, part, still
from workbench.core.words import count, listed
from workbench.data.columns import Column

if TYPE_CHECKING:
    from workbench.data.table import Table


@dataclass(frozen=True, eq=False)
class Effect:
    columns: Sequence[Column] = ()  # new, or in place of those with their names
    filtered: Mask | None = None  # rows that take no part and get no score
    trimmed: Mask | None = None  # rows that take no part in a fit, but are scored
    notes: Sequence[Note] = ()
    touched: int = 0  # cells, for the operation's `tally`
    table: "Table | None" = None  # one with other rows, to go on from


@dataclass(frozen=True)
class Operation:
    """Part of a step, with its constants learned. It gives a row the same values in any table."""

    tally: ClassVar[str] = ""  # a note, with a place for the cells touched in each column
    chooses_rows: ClassVar[bool] = False
    only_fits: ClassVar[bool] = False  # it has no bearing on the score of a row
    makes_rows: ClassVar[bool] = False
    is_portable: ClassVar[bool] = True  # or else it belongs to one table, and stays out of models

    @property
    def reads(self) -> tuple[str, ...]:
        return ()

    @property
    def writes(self) -> tuple[str, ...]:
        return ()

    @property
    def known_levels(self) -> tuple[str, ...]:
        """Values of the category that it reads, to which other spellings of them are changed."""
        return ()

    @property
    def caveat(self) -> str:
        """How it works otherwise from a model's file."""
        return ""

    def run(self, table: "Table", progress: Progress) -> Effect:
        raise NotImplementedError

    def renewed(self, table: "Table") -> "Operation":
        """As it is to be in a refit on later rows, which have had it."""
        return self

    def example_row(self) -> dict[str, str]:
        """Likely cells for the columns that it takes straight from a file."""
        return {}


@dataclass(frozen=True)
class Step(Settings):
    title: ClassVar[str]
    purpose: ClassVar[str]

    @classmethod
    def relevant(cls, values: Mapping[str, Any]) -> list[str]:
        """The options that have a bearing, given the others."""
        return list(cls.options())

    @classmethod
    def offers(cls, option: str, table: "Table") -> list[Column]:
        """The columns to choose from, for an option that names some."""
        return list(table.columns)

    @property
    def paths(self) -> list[Path | None]:
        """The files that it reads."""
        return []

    def learn(self, table: "Table", progress: Progress) -> Sequence[Operation]:
        """Operations that don't depend on each other, with constants from the training rows."""
        raise NotImplementedError

    def summary(self, operations: Sequence[Operation]) -> str:
        """What it did, to go beside its title."""
        return listed(dict.fromkeys(name for each in operations for name in each.reads), 20)

    def remarks(self, table: "Table", operations: Sequence[Operation]) -> Iterable[Note]:
        """Notes on what it learned from `table`."""
        return ()

    def applied(self, table: "Table", progress: Progress) -> "Table":
        with threads_for(len(table)):
            operations = tuple(self.learn(table, part(progress, 0, 0.5)))
            return self.taken(table, operations, part(progress, 0.5, 1))

    def taken(
        self, table: "Table", operations: tuple[Operation, ...], progress: Progress
    ) -> "Table":
        after, notes = operated(table, operations, progress)
        if not len(after.training):
            causes = (f" {note}" for note in self.remarks(table, operations))
            raise WorkbenchError(f"{self.title} would leave no row to fit on.{''.join(causes)}")
        kept = table.by_name if after.source is table.source else {}
        made = tuple(name for name in after.by_name if name not in kept)
        notes = [*notes, *self.remarks(table, operations)]
        return replace(after, stage=Stage(table, self, operations, made, tuple(notes)))


@dataclass(frozen=True, eq=False)
class Stage:
    """How a table came from the one before it."""

    before: "Table"
    step: Step
    operations: tuple[Operation, ...]
    made: tuple[str, ...]  # the columns that begin here
    notes: tuple[Note, ...]

    @property
    def summary(self) -> str:
        return self.step.summary(self.operations)


def adding(label: str, step: Step, before: Step | None = None) -> Remedy:
    """The remedy of a step at the end, or before another. If it is in the list, it moves there."""
    return Remedy(label, "steps", {"step": step, "before": before})


def operated(
    table: "Table", operations: Sequence[Operation], progress: Progress
) -> tuple["Table", list[Note]]:
    own = progress if len(operations) == 1 else still(progress, 0)
    effects = in_parallel(lambda operation: operation.run(table, own), operations, progress)
    notes = [note for effect in effects for note in effect.notes]
    tallies: dict[str, list[str]] = defaultdict(list)
    for operation, effect in zip(operations, effects, strict=True):
        if effect.table is not None:
            return effect.table, notes
        if effect.touched:
            tallies[operation.tally].append(f"{effect.touched:,} in {operation.reads[0]}")
    notes += [Note("cells", text.format(listed(counts))) for text, counts in tallies.items()]
    trimmed = _either(*(effect.trimmed for effect in effects))
    if trimmed is not None and len(operations) > 1:
        notes.append(
            Note("trimmed", f"In all, that is {count(int(np.count_nonzero(trimmed)), 'row')}.")
        )
    columns = table.by_name | {each.name: each for effect in effects for each in effect.columns}
    after = replace(
        table,
        columns=tuple(columns.values()),
        filtered=_either(table.filtered, *(effect.filtered for effect in effects)),
        trimmed=_either(table.trimmed, trimmed),
    )
    return after, notes


def _either(*masks: Mask | None) -> Mask | None:
    given = [mask for mask in masks if mask is not None and mask.any()]
    return np.asarray(np.logical_or.reduce(given)) if given else None
