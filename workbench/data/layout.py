"""The first step of reading: find a text file's encoding, separator and headings."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

import chardet

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.words import count, listed, quoted
from workbench.data.dates import looks_like_dates
from workbench.data.numbers import is_missing_word, is_number
from workbench.data.reading import SEPARATORS, SPACES, Layout, Reading

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS += ["cp1252", "cp1250", "cp1251", "cp932", "gb18030"]
_BYTES_FOR_ENCODING = 64 * 2**20
_SAMPLE_LINES = 120
LONGEST_LINE = 4 * 2**20
MOST_COLUMNS = 20_000

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


@dataclass(frozen=True)
class Record:
    first_line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def records(lines: Iterable[str], separator: str, lines_before: int = 0) -> Iterator[Record]:
    """The rows that aren't blank lines, with their places in the file."""
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    previous = lines_before
    for cells in reader:
        if cells and (len(cells) > 1 or cells[0].strip()):
            yield Record(previous + 1, lines_before + reader.line_num, cells)
        previous = lines_before + reader.line_num


def find_layout(path: Path, reading: Reading) -> tuple[Layout, list[Note]]:
    encoding = reading.encoding or _detect_encoding(path)
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        sample = iter(lambda: file.readline(LONGEST_LINE), "")
        lines = list(islice(sample, min(_SAMPLE_LINES + (reading.header or 0), 100_000)))
    if any(len(line) == LONGEST_LINE for line in lines):
        raise WorkbenchError(f"{path.name} has a line of over 4 MB, so it can't be a CSV table.")
    lines[:1] = [line.lstrip("\ufeff") for line in lines[:1]]
    declared = re.fullmatch(r'"?sep=([ -~\t])"?\W*', lines[0]) if lines else None
    skipped = max((reading.header or 1) - 1, bool(declared))
    lines = lines[skipped:]
    separator = reading.separator or (declared[1] if declared else _best_separator(lines))
    rows = [row for row in records(lines, separator, skipped) if row.filled]
    if not rows:
        place = f" from line {reading.header} on" if reading.header else ""
        raise WorkbenchError(f"{path.name} is empty{place}. Choose a file that holds a table.")
    if len(rows[0].cells) > MOST_COLUMNS:
        raise WorkbenchError(f"{path.name} has more than {MOST_COLUMNS:,} columns, the limit.")
    return _locate_headings(rows, encoding, separator, reading.header)


def _detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        raw = file.read(_BYTES_FOR_ENCODING)
    found = chardet.detect(raw, max_bytes=len(raw) or 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise WorkbenchError(
            f"{path.name} is not a text file. If it is a workbook, save its sheet as CSV first."
        )
    return "utf-8" if found == "ascii" else codecs.lookup(found).name


def _usual_width(rows: list[Record]) -> tuple[int, float]:
    """The commonest number of cells, the wider on a tie, and the share of rows that have it."""
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda each: (widths[each], each), default=0)
    return width, widths[width] / max(len(rows), 1)


def _best_separator(lines: list[str]) -> str:
    lines = [line for line in lines if not line.startswith("#")] or lines

    def merit(separator: str) -> float:
        rows = list(records(lines, separator))
        width, regular = _usual_width([row for row in rows if len(row.cells) > 1])
        if not width:
            return 0
        split = sum(len(row.cells) > 1 for row in rows) / len(rows)
        if separator == SPACES:
            cells = [cell for row in rows for cell in row.cells]
            whole_numbers = all(is_number(line) for line in lines[1:] if line.strip())
            numbers = sum(map(is_number, cells)) / len(cells)
            titled = whole_numbers and len(rows[0].cells) == 1
            return 0.4 * (regular * split > 0.8 and numbers > 0.4 and not titled)
        # A lone column of decimal commas has a heading that the comma doesn't split.
        if separator == "," and all(is_number(line) for line in lines[1:] if line.strip()):
            return float(len(rows[0].cells) > 1)
        return (0.5 + regular / 2) * split if split > 0.3 else 0

    # Commas stand inside the cells of other styles, so they lose a tie.
    best = max("\t;|, ", key=merit)
    return best if merit(best) else next((m for m in ",;\t|" if m not in "".join(lines)), ",")


def _locate_headings(
    rows: list[Record], encoding: str, separator: str, header: int | None
) -> tuple[Layout, list[Note]]:
    start = 0 if header else _first_table_row(rows)
    first, body = rows[start], rows[start + 1 :]
    notes = []
    if start:
        label, line = "Use line 1 as the header", {"header": 1}
        text = f"{count(start, 'line')} above the table left out: {_told(rows[:start])}."
        notes.append(Note("title", text, Remedy(label, "reading", line)))
    if header == 0 or (header is None and not _is_header(first, body)):
        if header is None:
            text = f"Line {first.first_line} holds values, so the columns are named by number."
            remedy = Remedy("Use it as the header", "reading", {"header": first.first_line})
            notes.append(Note("no-header", text, remedy))
        headings = ("",) * max(len(first.cells), _usual_width(rows)[0])
        return Layout(encoding, separator, 0, first.first_line - 1, headings), notes
    headings, last = tuple(first.cells), first
    if separator == SPACES and _usual_width(body)[0] == len(headings) + 1:
        headings = ("", *headings)  # R writes no heading above its row names
    if len(body) > 3 and _is_units(body[0], body[1:]):
        last = body[0]
        text = f"Line {last.first_line} holds units or subheadings, and was left out: "
        notes.append(Note("units", f"{text}{_told([last])}."))
    return Layout(encoding, separator, first.first_line, last.last_line, headings), notes


def _first_table_row(rows: list[Record]) -> int:
    """Step over titles, comments and a row of group names."""
    width = _usual_width(rows)[0]
    filled = sorted(len(row.filled) for row in rows)[len(rows) // 2]
    for index, (row, following) in enumerate(pairwise(rows[:30])):
        words = not any(map(is_number, row.filled))
        sparse = len(row.filled) <= filled / 2 and len(row.filled) < len(following.filled)
        above_a_header = any(
            _words_above_numbers(below, rows[place + 1 :]) == 1
            and len(below.filled) > len(row.filled)
            for place, below in enumerate(rows[index + 1 : index + 12], index + 1)
        )
        lone = len(row.cells) == 1 < width and not is_number(row.cells[0])
        comment = row.cells[0].startswith("#") and len(row.cells) != width
        if not (lone or comment or above_a_header or (sparse and words and filled > 2)):
            return index
    return len(rows) - 1 if len(rows) == 2 and len(rows[0].cells) == 1 < width else 0


def _is_value(cell: str) -> bool:
    return is_number(cell) or looks_like_dates([cell.strip()])


def _cells_above_numbers(row: Record, below: list[Record]) -> list[str]:
    """The cells of `row` in those columns where the rows below hold numbers or dates."""

    def holds_values(index: int) -> bool:
        cells = [each.cells[index] for each in below[:12] if index < len(each.cells)]
        present = [cell for cell in cells if not is_missing_word(cell)]
        return sum(map(_is_value, present)) > len(present) / 2

    return [cell.strip() for index, cell in enumerate(row.cells[:60]) if holds_values(index)]


def _words_above_numbers(row: Record, below: list[Record]) -> float:
    """The share of words among the filled cells of `row` that stand above numbers."""
    if all(_is_value(cell) or is_missing_word(cell) for cell in row.cells[:60]):
        return 0
    cells = _cells_above_numbers(row, below)
    present = [cell for cell in cells if not is_missing_word(cell)]
    if len(present) < min(len(cells), 2):
        return 0
    return sum(not _is_value(cell) for cell in present) / max(len(present), 1)


def _is_units(row: Record, below: list[Record]) -> bool:
    """A dash stands for "no unit" here, unless it may be a blank beside a row's label."""
    cells = set(_cells_above_numbers(row, below))
    if "-" in cells and not any(map(_is_value, row.cells)):
        return set(row.filled) == {"-"} or not all(map(is_missing_word, cells))
    return _words_above_numbers(row, below) == 1


def _is_header(first: Record, body: list[Record]) -> bool:
    cells = [cell for cell in _cells_above_numbers(first, body) if not is_missing_word(cell)]
    if not cells:
        return not all(map(_is_value, first.filled))
    if not all(map(_is_value, cells)):
        return True
    # Years, dates or pandas's 0, 1, 2 can be headings too.
    if len(cells) > 2 and looks_like_dates(cells):
        return not looks_like_dates([cell.strip() for cell in body[0].cells[1:4]])
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]
    in_sequence = len(numbers) == len(cells) and all(b - a == 1 for a, b in pairwise(numbers))
    years = len(cells) > 1 and all(1900 < number < 2100 for number in numbers)
    return in_sequence and (years or (len(cells) > 3 and numbers[0] in (0, 1)))


def _told(rows: list[Record]) -> str:
    return listed((quoted(" ".join(row.filled)) for row in rows), 2)


def describe_layout(layout: Layout, decimal: str) -> dict[str, str]:
    return {
        "separator": SEPARATORS.get(layout.separator, layout.separator).lower(),
        "decimal": "comma" if decimal == "," else "point",
        "header": f"line {layout.header_line}" if layout.header_line else "none",
        "encoding": layout.encoding.removesuffix("-sig"),
    }
