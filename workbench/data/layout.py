"""The first step of reading: find a text file's encoding, separator and headings."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.progress import Progress
from workbench.data.headings import locate_headings
from workbench.data.limits import MOST_ROWS, check_size
from workbench.data.numbers import is_number
from workbench.data.reading import SPACES, Layout, Reading
from workbench.data.records import LONGEST_LINE, records, usual_width
from workbench.data.stored import Stored

_SAMPLE_LINES = 120
_MOST_LINES_ABOVE = 100_000


@dataclass(frozen=True)
class Opening:
    """The first lines of a file, from which its style is worked out."""

    encoding: str
    separator: str | None  # where a `sep=` line declares it
    skipped: int
    lines: list[str]
    rows: float  # about how many lines the whole file has


def read_opening(stored: Stored, reading: Reading, progress: Progress) -> Opening:
    encoding = reading.encoding or stored.encoding(progress)
    with stored.text(encoding, errors="replace", newline="") as file:
        sample = iter(lambda: file.readline(LONGEST_LINE), "")
        # Blank lines above the table don't use up the sample.
        lines = []
        for line in islice(sample, _MOST_LINES_ABOVE):
            lines.append(line)
            if line.strip():
                break
        lines += islice(sample, min(_SAMPLE_LINES + (reading.header or 0), _MOST_LINES_ABOVE))
    if any(len(line) == LONGEST_LINE for line in lines):
        raise WorkbenchError(f"{stored.name} has a line of over 4 MB, so it can't be a CSV table.")
    lines[:1] = [line.lstrip("\ufeff") for line in lines[:1]]
    declared = re.fullmatch(r'"?sep=([ -~\t])"?\W*', lines[0]) if lines else None
    skipped = max((reading.header or 1) - 1, 1 if declared else 0)
    rows = len(lines) if stored.is_streamed else _check_rows(stored, lines, encoding, progress)
    return Opening(encoding, declared[1] if declared else None, skipped, lines[skipped:], rows)


def find_layout(stored: Stored, opening: Opening, reading: Reading) -> tuple[Layout, list[Note]]:
    encoding, skipped, lines = opening.encoding, opening.skipped, opening.lines
    separator = reading.separator or opening.separator or _best_separator(lines)
    quoting = not _quotes_are_text(lines, separator)
    rows = [row for row in records(lines, separator, skipped, quoting) if row.filled]
    if not rows:
        place = f" from line {reading.header} on" if reading.header else ""
        raise WorkbenchError(f"{stored.name} is empty{place}. Choose a file that holds a table.")
    width = max(len(rows[0].cells), usual_width(rows)[0])
    check_size(stored.name, opening.rows - 1, width, 0 if stored.is_streamed else stored.size)
    layout, notes = locate_headings(rows, encoding, separator, reading.header)
    return replace(layout, quoting=quoting), notes


def _quotes_are_text(lines: list[str], separator: str) -> bool:
    """Whether a cell goes on after its closing quote, in a file that is regular without quoting."""
    mark = re.escape(separator)
    goes_on = re.compile(f'(^|{mark})"[^"{mark}]*" *[^"\\s{mark}]')
    regular = len({line.count(separator) for line in lines if separator in line}) == 1
    return separator != SPACES and regular and any(map(goes_on.search, lines))


def _check_rows(stored: Stored, lines: list[str], encoding: str, progress: Progress) -> float:
    """About how many lines there are. Near the limit, they are counted."""
    rows = stored.size * len(lines) / max(len("".join(lines).encode(encoding, "replace")), 1)
    if rows > MOST_ROWS / 4:
        rows, end = 0, lines[0][-1:].encode()
        with stored.open() as file:
            while rows <= MOST_ROWS + 1 and (block := file.read(2**22)):
                progress(1)
                rows += block.count(end)
    check_size(stored.name, rows - 1, 1, stored.size)
    return rows


def _best_separator(lines: list[str]) -> str:
    lines = [line for line in lines if not line.startswith("#")] or lines

    def merit(separator: str) -> float:
        rows = list(records(lines, separator))
        width, regular = usual_width([row for row in rows if len(row.cells) > 1])
        if not width:
            return 0
        split = sum(len(row.cells) > 1 for row in rows) / len(rows)
        if separator == SPACES:
            cells = [cell for row in rows for cell in row.cells]
            whole_numbers = all(is_number(line) for line in lines[1:] if line.strip())
            numbers = sum(map(is_number, cells)) / len(cells)
            titled = whole_numbers and len(rows[0].cells) == 1
            return 0.4 if regular * split > 0.8 and numbers > 0.4 and not titled else 0
        # A lone column of decimal commas has a heading that the comma doesn't split.
        if separator == "," and all(is_number(line) for line in lines[1:] if line.strip()):
            return float(len(rows[0].cells) > 1)
        return (0.5 + regular / 2) * split if split > 0.3 else 0

    # Commas stand inside the cells of other styles, so they lose a tie.
    merits = {separator: merit(separator) for separator in "\t;|, "}
    if any(merits.values()):
        return max(merits, key=merits.__getitem__)
    # It is a single column, and needs a separator that splits none of its cells.
    if all(len(row.cells) == 1 for row in records(lines, ",")):
        return ","
    return next((mark for mark in ",;\t|" if mark not in "".join(lines)), ",")
