"""Columns from another file, by key."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar
from zlib import crc32

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows, in_rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import names_option
from workbench.core.progress import Progress
from workbench.core.words import agree, count, listed, quoted
from workbench.data.columns import Column, Role, Type, is_text
from workbench.data.keys import as_key, labels_of, numbers_of
from workbench.data.loading import as_table
from workbench.data.staging import Effect, Operation, Step
from workbench.data.table import Table
from workbench.steps.columnwise import new_names

_BLANKS = {Type.NUMERIC: np.nan, Type.DATE: "NaT"}


@dataclass(frozen=True)
class Added(Operation):
    """Columns from outside. A file that is to be scored must have them itself."""

    is_portable: ClassVar[bool] = False

    origin: Hashable
    columns: tuple[Column, ...] = field(compare=False)
    notes: tuple[Note, ...] = field(default=(), compare=False)

    @property
    def writes(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def run(self, table: Table, progress: Progress) -> Effect:
        return Effect(self.columns, notes=self.notes)


@dataclass(frozen=True)
class Join(Step):
    """`other` is a path, a DataFrame or a table. It is read once, when the step is made."""

    title: ClassVar[str] = "Add columns from a file"
    purpose: ClassVar[str] = "Looks each row up in another file by its key, and adds the columns."

    other: Any = None
    by: tuple[str, ...] = names_option(
        "Key",
        "The column, or columns, to look up; by default, an identifier that both have.",
        zero="Auto",
    )
    other_by: tuple[str, ...] = names_option(
        "Their key", "The other file's key, if its name differs.", zero="The same"
    )
    columns: tuple[str, ...] = names_option(
        "Columns", "The columns to add; with none ticked, all.", zero="All"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.other is None:
            raise SettingError("Choose the file to add columns from.")
        object.__setattr__(self, "other", as_table(self.other))

    @property
    def paths(self) -> list[Path | None]:
        return list(self.other.paths)

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        other: Table = self.other
        keys = table.named(self.by) or self._shared_key(table)
        theirs = other.named(self.other_by or [key.name for key in keys])
        if len(theirs) != len(keys):
            raise SettingError("Choose as many key columns in the other file as in this one.")
        wanted = other.named(self.columns) or [each for each in other.columns if each not in theirs]
        if not wanted:
            raise WorkbenchError(f"{other.source.title} has no column beside the key.")
        places = _places(keys, table, theirs, other)
        progress(0.5)
        notes = [
            replace(note, remedy=None, text=f"{other.source.title}: {note}")
            for note in other.source.notes
        ]
        notes += self._unmatched_notes(table, keys, theirs, places)
        names = new_names((each.name for each in wanted), table)
        if renamed := [name for name, each in zip(names, wanted, strict=True) if name != each.name]:
            notes.append(Note("renamed", f"Names that were taken became {listed(renamed)}."))
        columns = (
            _looked_up(each.prepared, name, places, other, table)
            for each, name in zip(wanted, names, strict=True)
        )
        origin = (other, names, crc32(places.astype(np.int32).data))
        return [Added(origin, tuple(columns), tuple(notes))]

    def summary(self, operations: Sequence[Operation]) -> str:
        return f"{listed(operations[0].writes, 3)} from {self.other.source.title}"

    def _unmatched_notes(
        self, table: Table, keys: list[Column], theirs: list[Column], places: Rows
    ) -> list[Note]:
        """It is an error if no row has a match."""
        by, title = listed(key.name for key in keys), self.other.source.title
        unmatched = table.kept[in_rows(places, table.kept) < 0]
        number = len(unmatched)
        if number == len(table.kept):
            raise WorkbenchError(
                f"No {by} has a match in {title}: this table has such values as "
                f"{_key(keys, int(unmatched[0]))}, and that one {_key(theirs, 0)}."
            )
        if not number:
            return []
        examples = list(dict.fromkeys(_key(keys, row) for row in unmatched[:20].tolist()))
        text = (
            f"{number:,} of {count(len(table.kept), 'row')} {agree(number, 'has', 'have')} "
            f"no match by {by} in {title}, and {agree(number, 'is', 'are')} blank in the new "
            f"columns: such as {listed(examples[:3])}."
        )
        return [Note("no-match", text)]

    def _shared_key(self, table: Table) -> list[Column]:
        other: Table = self.other
        if self.other_by:
            return table.named(self.other_by)
        shared = [each for each in table.columns if other.has([each.name])]
        idents = [
            each for each in shared if Role.IDENT in (each.role, other.named([each.name])[0].role)
        ]
        if len(idents or shared) != 1:
            both = f" Both have {listed(each.name for each in shared)}." if shared else ""
            raise WorkbenchError(f"Choose the Key to look rows up by.{both}")
        return idents or shared


def _places(keys: list[Column], table: Table, theirs: list[Column], other: Table) -> Rows:
    """The other table's row for each of this one's, or -1."""
    pairs = zip(keys, theirs, strict=True)
    (own, their), *more = (_coded(as_key(one), table, as_key(two), other) for one, two in pairs)
    for next_own, next_their in more:
        width = int(next_their.max()) + 1
        own = np.where((own < 0) | (next_own < 0), -1, own * width + next_own)
        their = np.where((their < 0) | (next_their < 0), -1, their * width + next_their)
        own, their = _among(own, their, their < 0)
    usable = other.kept[their[other.kept] >= 0]
    # A spare place at the end, with no rows, is where -1 looks.
    repeats = np.bincount(their[usable], minlength=int(their.max()) + 2)
    many = table.kept[in_rows((repeats > 1)[own], table.kept)]
    if len(many):
        raise WorkbenchError(
            f"That key would multiply rows: {other.source.title} has "
            f"{count(int(repeats[own[many[0]]]), 'row')} for {_key(keys, int(many[0]))}. "
            "Choose a key with one row for each value, or group that file first."
        )
    rows = np.full(len(repeats), -1)
    rows[their[usable]] = usable
    return np.where(repeats == 1, rows, -1).take(own)


def _coded(key: Column, table: Table, their_key: Column, other: Table) -> tuple[Rows, Rows]:
    """Both keys as places among the other's values. Beside numbers, text counts as its number."""
    types = {key.type, their_key.type}
    if types == {Type.DATE}:
        own, their = key.values.sort_key(), their_key.values.sort_key()
    elif Type.NUMERIC in types and not any(len(each.values.strays) for each in (key, their_key)):
        own, their = numbers_of(key, table).array, numbers_of(their_key, other).array
    else:
        words, their_words = labels_of(key, table), labels_of(their_key, other)
        assert their_words.levels is not None
        their_codes = their_words.array.astype(np.int64)
        # A grouped table keeps the levels of rows that it left out, past the last one in use.
        known = their_words.levels[: int(their_codes.max()) + 1]
        places = pc.index_in(words.levels, known).fill_null(-1).to_numpy()
        return np.append(places, -1).astype(np.int64)[words.array], their_codes
    return _among(own, their, np.isnan(their))


def _among(own: Any, their: Any, blank: Any) -> tuple[Rows, Rows]:
    known = pd.Index(pd.unique(their[~blank]))
    return known.get_indexer(own), known.get_indexer(their)


def _key(keys: list[Column], row: int) -> str:
    return quoted(", ".join(key.shown(row) for key in keys))


def _looked_up(column: Column, name: str, places: Rows, other: Table, table: Table) -> Column:
    values = column.values
    blank = np.array([_BLANKS.get(values.type, -1)], values.array.dtype)
    strays = np.flatnonzero(np.isin(places, values.strays))
    found = replace(values, array=np.append(values.array, blank).take(places), strays=strays)
    # Cells in another style would be misread beside this file's own.
    alike = is_text(column.cells) and (
        values.levels is not None or other.source.spelling.decimal == table.source.spelling.decimal
    )
    if not alike or other.source.spelling.missing:
        return Column.of(
            name, replace(found, strays=strays[:0]), role=column.role, weight=column.weight
        )
    cells = column.cells.take(pa.array(places, mask=places < 0))
    return replace(column, name=name, heading=None, cells=cells, values=found, change=None)
