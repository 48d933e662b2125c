"""Rows of text with their places in the file."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from workbench.core.errors import WorkbenchError
from workbench.data.reading import SPACES

LONGEST_LINE = 4 * 2**20

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


@dataclass(frozen=True)
class Record:
    first_line: int
    last_line: int
    cells: list[str]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells)))


def records(
    lines: Iterable[str], separator: str, lines_before: int = 0, quoting: bool = True
) -> Iterator[Record]:
    """The rows that aren't blank lines, with their places in the file."""
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    quotechar = '"' if quoting else None
    reader = csv.reader(lines, delimiter=separator, quotechar=quotechar, skipinitialspace=True)
    previous = lines_before
    try:
        for cells in reader:
            if cells and (len(cells) > 1 or cells[0].strip()):
                yield Record(previous + 1, lines_before + reader.line_num, cells)
            previous = lines_before + reader.line_num
    except csv.Error:
        raise WorkbenchError(
            f"Line {previous + 1:,} starts a cell of over 4 MB. Look for a quote that is never "
            "closed."
        ) from None


def usual_width(rows: list[Record]) -> tuple[int, float]:
    """The commonest number of cells, the wider on a tie, and the share of rows that have it."""
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda each: (widths[each], each), default=0)
    return width, widths[width] / max(len(rows), 1)
