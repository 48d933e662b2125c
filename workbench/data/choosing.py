"""Choosing among the tables of one file: a workbook's sheets, R's objects, an archive's files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.words import listed, quoted


@dataclass(frozen=True)
class Sheets:
    names: tuple[str, ...] = ()
    chosen: str = ""
    rivals: tuple[str, ...] = ()  # others that are not empty, where the choice was a guess

    @classmethod
    def of(
        cls,
        file: str,
        names: Sequence[str],
        wanted: str | None,
        merit: Callable[[str], Any],
        noun: str = "sheet",
    ) -> "Sheets":
        """`wanted` is a name in any case, or else a place from 1."""
        if wanted is None:
            merits = {name: merit(name) for name in names}
            best = max(names, key=merits.__getitem__)
            return cls(
                tuple(names), best, tuple(each for each in names if each != best and merits[each])
            )
        known = {str(place): name for place, name in enumerate(names, 1)}
        known |= {name.strip().casefold(): name for name in names} | {name: name for name in names}
        chosen = known.get(wanted, known.get(wanted.strip().casefold()))
        if chosen is None:
            raise WorkbenchError(
                f"{file} has no {noun} {quoted(wanted)}. Choose from "
                f"{listed(map(quoted, names), 12)}."
            )
        return cls(tuple(names), chosen)

    @property
    def notes(self) -> list[Note]:
        text = (
            f"{quoted(self.chosen)} was read. The file also holds "
            f"{listed(map(quoted, self.rivals), 4)}."
        )
        remedy = Remedy("Choose another", "choice", {"sheet": "NAME"})
        return [Note("sheet", text, remedy)] if self.rivals else []
