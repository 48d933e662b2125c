"""Where a table's rows came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from workbench.core.notes import Note
from workbench.core.words import shorten
from workbench.data.addresses import Address
from workbench.data.choosing import Sheets
from workbench.data.formats import DATABASE, TEXT, Format
from workbench.data.reading import DECIMALS, SEPARATORS, Layout, Reading, Spelling


@dataclass(frozen=True, eq=False)
class Source:
    """Tables that share one have the same rows."""

    name: str
    path: Path | None = None
    reading: Reading = field(default_factory=Reading)
    layout: Layout | None = None
    spelling: Spelling = field(default_factory=Spelling)
    notes: tuple[Note, ...] = ()
    index: "pd.Index[int] | None" = None  # a DataFrame's own, so that results line up with it
    is_lines: bool = False  # one basket a line
    format: Format | None = None  # a DataFrame has none
    sheets: Sheets = field(default_factory=Sheets)
    pasted: str | None = field(default=None, repr=False)
    address: Address | None = None  # of a database that is no file
    first_row: int = 0  # how many of the file's rows came before, where it is read in pieces

    def with_notes(self, notes: Iterable[Note]) -> "Source":
        return replace(self, notes=(*self.notes, *notes))

    @property
    def own_separator(self) -> str:
        """A text file's. That of pasted cells or of a workbook is not the user's choice."""
        return self.layout.separator if self.layout and self.path and self.format is TEXT else ""

    @property
    def place(self) -> tuple[Path | None, str]:
        """Equal for two readings of one file."""
        return self.path, self.name

    @property
    def title(self) -> str:
        """For a message, with the sheet if there are several."""
        if len(self.sheets.names) > 1 and not self.address:
            return f"{self.name} ({shorten(self.sheets.chosen)})"
        return self.name

    @property
    def stem(self) -> str:
        """For naming the files that are made from it."""
        if self.format is DATABASE and self.sheets.chosen:
            return self.sheets.chosen
        return Path(self.path.name.removesuffix(".gz")).stem if self.path else ""

    @property
    def options(self) -> list[str]:
        """The reading options that have a bearing on it."""
        names = ["sheet"] if len(self.sheets.names) > 1 and self.format is not DATABASE else []
        if self.format:
            names += (each for each in self.format.options if self.path or each != "encoding")
        names += ["dates", "missing"]
        if self.reading.keep_totals or any(note.kind == "footer" for note in self.notes):
            names.append("keep_totals")
        return names

    def read_as(self) -> dict[str, str]:
        """What the reading options came to, in words."""
        if self.format is DATABASE:
            return {"table": self.sheets.chosen} if self.sheets.chosen else {}
        found = {"sheet": self.sheets.chosen}
        if (layout := self.layout) is None:
            return found if "sheet" in self.options else {}
        found |= {
            "shape": "one basket a line" if self.is_lines else "table",
            "separator": SEPARATORS.get(layout.separator, layout.separator).lower(),
            "decimal": DECIMALS[self.spelling.decimal].lower(),
            "header": f"line {layout.header_line}" if layout.header_line else "none",
            "encoding": layout.encoding.removesuffix("-sig"),
        }
        return {name: told for name, told in found.items() if name in self.options}
