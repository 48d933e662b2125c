"""Telling a table's headings from the titles above them and the units and values below."""

import re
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
_PERIOD = re.compile(r"(19|20)\d\d([01]\d([0-3]\d)?)?")


def locate_headings(
    rows: list[Record], encoding: str, separator: str, header: int | None
) -> tuple[Layout, list[Note]]:
    start = 0 if header else _first_table_row(rows)
    first, body = rows[start], rows[start + 1 :]
    pairs = [(start - 1, first), (start, body[0])] if len(body) > 2 and header != 0 else []
    for upper, lower in pairs:
        if upper >= 0 and (
            joined := _two_row_header(rows[upper], lower, rows[upper + 2 :], upper < start)
        ):
            text = (
                f"Lines {rows[upper].first_line} and {lower.first_line} were joined into the "
                "headings."
            )
            remedy = Remedy(
                f"Use only line {lower.first_line}", "reading", {"header": lower.first_line}
            )
            notes = [*_title_notes(rows[:upper]), Note("two-rows", text, remedy)]
            # pandas gives the name of its index a third row.
            if not joined[0] and rows[upper + 2].filled == rows[upper + 2].cells[:1]:
                joined, lower = (*rows[upper + 2].filled, *joined[1:]), rows[upper + 2]
            return Layout(
                encoding, separator, rows[upper].first_line, lower.last_line, joined
            ), notes
    notes = _title_notes(rows[:start])
    if header == 0 or (header is None and not _is_header(first, body)):
        if header is None:
            text = f"Line {first.first_line} holds values, so the columns are named by number."
            remedy = Remedy("Use it as the header", "reading", {"header": first.first_line})
            notes.append(Note("no-header", text, remedy))
        headings = ("",) * max(len(first.cells), usual_width(rows)[0])
        return Layout(encoding, separator, 0, first.first_line - 1, headings), notes
    headings, last = tuple(first.cells), first
    if _has_row_names(first, body):
        headings = ("", *headings)  # R writes no heading above its row names
    if len(body) > 3 and _is_units(body[0], body[1:]):
        last = body[0]
        text = f"Line {last.first_line} holds units or subheadings, and was left out: "
        notes.append(Note("units", f"{text}{_told([last])}."))
    return Layout(encoding, separator, first.first_line, last.last_line, headings), notes


def _title_notes(above: list[Record]) -> list[Note]:
    text = f"{count(len(above), 'line')} above the table left out: {_told(above)}."
    remedy = Remedy("Use line 1 as the header", "reading", {"header": 1})
    return [Note("title", text, remedy)] if above else []


def _two_row_header(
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
    for index, (row, following) in enumerate(pairwise(rows[:60])):
        words = not any(map(is_number, row.filled))
        sparse = len(row.filled) <= filled / 2 and len(row.filled) < len(following.filled)
        lacks_a_corner = not row.cells[0].strip() and len(set(row.filled)) == width - 1 > 1
        above_a_header = any(
            _words_above_numbers(below, rows[place + 1 :]) == 1
            and len(below.filled) > len(row.filled) + lacks_a_corner
            for place, below in enumerate(rows[index + 1 : index + 12], index + 1)
        )
        lone = len(row.cells) == 1 < width and not is_number(row.cells[0])
        comment = row.cells[0].startswith("#") and len(row.cells) != width
        set_off = following.first_line > row.last_line + 1 and len(row.filled) < min(
            filled, len(following.filled)
        )
        if not (
            lone
            or (set_off and words)
            or comment
            or above_a_header
            or (sparse and words and filled > 2)
        ):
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
