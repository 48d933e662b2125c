"""Telling a table's headings from the titles above them and the units and values below."""

import re
from dataclasses import dataclass
from itertools import pairwise

from workbench.core.notes import Note, Remedy
from workbench.core.words import count, listed, quoted
from workbench.data.dates import looks_like_dates
from workbench.data.numbers import is_missing_word, is_number
from workbench.data.reading import Layout
from workbench.data.records import Record, usual_width

_UNIT = re.compile(
    r"[(\[].*[)\]]|[%$€£°µ].*|\w{1,3}/\w{1,4}|[kmc]?[gml][23²³]?|[km]?w[h]?|s|min|h|hpa|ppm|usd|eur|gbp"
    r"|(year|month|day|hour|unit|count|number)s?",
    re.IGNORECASE,
)
_MOST_TITLE_ROWS = 60
_MOST_COLUMNS = 60  # that are looked at
_PERIOD = re.compile(r"(19|20)\d\d([01]\d([0-3]\d)?)?")


@dataclass(frozen=True)
class _Header:
    first_line: int  # 0 where there is none
    last_line: int  # the last above the rows
    headings: tuple[str, ...]
    notes: list[Note]


def locate_headings(
    rows: list[Record], encoding: str, separator: str, header: int | None
) -> tuple[Layout, list[Note]]:
    """`header` is the line that the user gave, 0 for none, or None."""
    start = 0 if header else _first_table_row(rows)
    found = _two_row_header(rows, start) if header != 0 else None
    found = found or _one_row_header(rows, start, header)
    layout = Layout(encoding, separator, found.first_line, found.last_line, found.headings)
    return layout, found.notes


def _two_row_header(rows: list[Record], start: int) -> _Header | None:
    """The table's first row, joined to the one above it or else to the one below."""
    if len(rows) - start < 4:
        return None
    for place in range(max(start - 1, 0), start + 1):
        upper, lower, *below = rows[place:]
        if not (headings := _joined_headings(upper, lower, below, lower_leads=place < start)):
            continue
        text = f"Lines {upper.first_line} and {lower.first_line} were joined into the headings."
        remedy = Remedy(
            f"Use only line {lower.first_line}", "reading", {"header": lower.first_line}
        )
        notes = [*_title_notes(rows[:place]), Note("two-rows", text, remedy)]
        # pandas gives the name of its index a third row.
        if not headings[0] and below[0].filled == below[0].cells[:1]:
            headings, lower = (*below[0].filled, *headings[1:]), below[0]
        return _Header(upper.first_line, lower.last_line, headings, notes)
    return None


def _one_row_header(rows: list[Record], start: int, header: int | None) -> _Header:
    first, *body = rows[start:]
    notes = _title_notes(rows[:start])
    if header == 0 or (header is None and not _is_header(first, body)):
        if header is None:
            text = f"Line {first.first_line} holds values, so the columns are named by number."
            remedy = Remedy("Use it as the header", "reading", {"header": first.first_line})
            notes.append(Note("no-header", text, remedy))
        width = max(len(first.cells), usual_width(rows)[0])
        return _Header(0, first.first_line - 1, ("",) * width, notes)
    headings, last = tuple(first.cells), first
    if _has_row_names(first, body):
        headings = ("", *headings)  # R writes no heading above its row names
    if len(body) > 3 and _is_units(body[0], body[1:]):
        last = body[0]
        text = f"Line {last.first_line} holds units or subheadings, and was left out: "
        notes.append(Note("units", f"{text}{_told([last])}."))
    return _Header(first.first_line, last.last_line, headings, notes)


def _title_notes(above: list[Record]) -> list[Note]:
    text = f"{count(len(above), 'line')} above the table left out: {_told(above)}."
    remedy = Remedy("Use line 1 as the header", "reading", {"header": 1})
    return [Note("title", text, remedy)] if above else []


def _joined_headings(
    upper: Record, lower: Record, below: list[Record], lower_leads: bool
) -> tuple[str, ...] | None:
    """Both rows as one, where the row that would be the header can't name every column alone.

    A name in the upper row spans the blanks to its right, as a merged cell does.
    """
    if lower.first_line != upper.last_line + 1 or len(upper.cells) != len(lower.cells):
        return None
    headings, group = [], ""
    for place, pair in enumerate(zip(upper.cells, lower.cells, strict=True)):
        above, own = map(str.strip, pair)
        group = above or (group if own else "")
        headings.append(" ".join(dict.fromkeys(filter(None, [group, own]))))
        group = group if own and (place or len(upper.filled) > 1) else ""
    # A blank corner above the rows' names is usual, and no sign of a second row.
    alone, joined = (lower.cells, headings) if lower_leads else (upper.cells[1:], headings[1:])
    gains = len({*joined} - {""}) > len({*map(str.strip, alone)} - {""})
    is_dated_title = len(upper.filled) == 2 and looks_like_dates(upper.filled[1:])
    spans = (len(upper.filled) > 1 or not upper.cells[0].strip()) and not is_dated_title
    return tuple(headings) if spans and gains and _is_subheading(lower, below) else None


def _is_subheading(row: Record, below: list[Record]) -> bool:
    """Different words or years above numbers, and nothing that comes again further down."""
    if {"Response", "Open-Ended Response"} & {*row.filled}:  # as SurveyMonkey writes
        return True
    names = {cell for cell in _cells_above_numbers(row, below) if not is_missing_word(cell)}
    values = list(filter(_is_value, names))
    following = filter(None, _cells_above_numbers(below[0], below))
    years = all(map(_PERIOD.fullmatch, values)) and not all(map(_PERIOD.fullmatch, following))
    later = {pair for each in below for pair in enumerate(map(str.strip, each.cells)) if pair[1]}
    is_new = later.isdisjoint(enumerate(map(str.strip, row.cells)))
    return len(names) > 1 and (years or not values) and is_new


def _first_table_row(rows: list[Record]) -> int:
    """Step over titles, comments and a row of group names."""
    width = usual_width(rows)[0]
    filled = sorted(len(row.filled) for row in rows)[len(rows) // 2]
    for index, (row, following) in enumerate(pairwise(rows[:_MOST_TITLE_ROWS])):
        lone = len(row.cells) == 1 < width and not is_number(row.cells[0])
        comment = row.cells[0].startswith("#") and len(row.cells) != width
        own, next_filled = len(row.filled), len(following.filled)
        sparse = own <= filled / 2 and own < next_filled and filled > 2
        set_off = following.first_line > row.last_line + 1 and own < min(filled, next_filled)
        is_title = (sparse or set_off) and not any(map(is_number, row.filled))
        if not (lone or comment or is_title or _is_above_a_header(row, rows[index + 1 :], width)):
            return index
    is_title_and_header = len(rows) == 2 and len(rows[0].cells) == 1 < width
    return 1 if is_title_and_header else 0


def _is_above_a_header(row: Record, below: list[Record], width: int) -> bool:
    """Whether one of the next rows is fuller, and has only words above the numbers."""
    lacks_a_corner = not row.cells[0].strip() and len(set(row.filled)) == width - 1 > 1
    filled = len(row.filled) + 1 if lacks_a_corner else len(row.filled)
    return any(
        len(other.filled) > filled and _has_words_above_numbers(other, below[place + 1 :])
        for place, other in enumerate(below[:11])
    )


def _is_value(cell: str) -> bool:
    return is_number(cell) or looks_like_dates([cell.strip()])


def _cells_above_numbers(row: Record, below: list[Record]) -> list[str]:
    """The cells of `row` in those columns where the rows below hold numbers or dates."""

    def holds_values(index: int) -> bool:
        cells = [each.cells[index] for each in below[:12] if index < len(each.cells)]
        present = [cell for cell in cells if not is_missing_word(cell)]
        return sum(map(_is_value, present)) > len(present) / 2

    looked_at = enumerate(row.cells[:_MOST_COLUMNS])
    return [cell.strip() for index, cell in looked_at if holds_values(index)]


def _has_words_above_numbers(row: Record, below: list[Record]) -> bool:
    if all(_is_value(cell) or is_missing_word(cell) for cell in row.cells[:_MOST_COLUMNS]):
        return False
    cells = _cells_above_numbers(row, below)
    present = [cell for cell in cells if not is_missing_word(cell)]
    return bool(present) and len(present) >= min(len(cells), 2) and not any(map(_is_value, present))


def _has_row_names(header: Record, body: list[Record]) -> bool:
    one_more = all(len(row.cells) == len(header.cells) + 1 for row in body)
    named = len({row.cells[0] for row in body}) == len(body) > 1
    return one_more and named and any(row.cells[-1].strip() for row in body)


def _is_units(row: Record, below: list[Record]) -> bool:
    """Words above all the numbers, unless they may be a first row's answers, such as "unknown"."""
    cells = _cells_above_numbers(row, below)
    words = [cell for cell in cells if not is_missing_word(cell)]
    if any(map(_is_value, row.cells)) or not words:
        return set(row.filled) == {"-"}
    unlabeled = len(row.filled) == sum(map(bool, cells))
    subheadings = unlabeled and len(set(words)) == len(cells) > 1
    return subheadings or any(map(_UNIT.fullmatch, words))


def _is_header(first: Record, body: list[Record]) -> bool:
    cells = [cell for cell in _cells_above_numbers(first, body) if not is_missing_word(cell)]
    if not cells:
        return not all(map(_is_value, first.filled))
    if not all(map(_is_value, cells)):
        return True
    # Years, dates or pandas's 0, 1, 2 can be headings too.
    if len(cells) > 1 and looks_like_dates(cells):
        return not looks_like_dates([cell.strip() for cell in body[0].cells[1:4]])
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    periods = all(map(_PERIOD.fullmatch, cells)) and (min(steps) > 0 or max(steps) < 0)
    below = [cell.strip() for row in body[:5] for cell in row.cells[-2:]]
    if periods and not all(map(_PERIOD.fullmatch, below)):
        return True
    labeled = len(first.filled) > len(cells)
    return steps == {1} and numbers[0] in (0, 1) and len(cells) + labeled > 3


def _told(rows: list[Record]) -> str:
    return listed((quoted(" ".join(row.filled)) for row in rows), 2)
