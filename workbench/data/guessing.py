"""First guesses at a table's spelling, and at each column's type and role."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.core.arrays import spread_rows
from workbench.core.notes import Note
from workbench.data.columns import Column, Role, Type, Values, holds_dates
from workbench.data.dates import looks_like_dates, looks_like_excel_days, proves_month_first
from workbench.data.numbers import (
    LOSES_DIGITS,
    STRAY_SHARE,
    guess_decimal,
    is_missing_word,
    loses_digits,
    marked_cells,
    mostly_numbers,
)
from workbench.data.reading import Reading, Spelling
from workbench.data.ticks import are_ticks
from workbench.data.values import holds_numbers, read_values

_SAMPLED_CELLS, _ALL_SAMPLED = 300, 30_000
_LOSES_DIGITS = re.compile(LOSES_DIGITS)
_ROWS_TO_SEE_CODES = 50
_MOST_CODES = 3
_ID_WORDS = {"id", "ident", "identifier", "uuid", "guid"}
_NUMBERING_WORDS = {"no", "nr", "number", "code", "key", "#", "zip", "postcode", "phone"}
_EARLIER_SCORES = re.compile(
    r"(kmeans|hclust|ewkm|bicluster|kprototypes|(?P<word>fuzzy|mixture|density))(_\d+)?"
    r"(?P<extra>_distance|_(probability|membership)_\d+)?",
    re.IGNORECASE,
)
_NUMBERING_END = re.compile(r"(num|no|nr)$", re.IGNORECASE)


def sample_cells(cells: pa.ChunkedArray, columns: int) -> list[str]:
    """Filled cells from all over a column of text; fewer for each of many `columns`."""
    if cells.type != pa.string():
        return []
    rows = spread_rows(len(cells), min(max(_ALL_SAMPLED // columns, 30), _SAMPLED_CELLS))
    # Taking from many chunks would first join them.
    sample = (
        cells.take(rows).to_pylist()
        if cells.num_chunks == 1
        else [cells[row].as_py() for row in rows.tolist()]
    )
    if not any(sample):
        sample = cells.unique()[:_SAMPLED_CELLS].to_pylist()
    return [text for cell in sample if cell and (text := cell.strip())]


def guess_spelling(
    columns: Sequence[pa.ChunkedArray],
    samples: Sequence[list[str]],
    reading: Reading,
    separator: str,
) -> tuple[Spelling, list[Note]]:
    numeric = [
        place for place, cells in enumerate(samples) if mostly_numbers(cells, reading.missing)
    ]
    distinct = dict.fromkeys(cell for place in numeric for cell in samples[place])
    words = tuple(filter(is_missing_word, distinct))
    customary = "," if separator == ";" and len(columns) > 1 else "."
    evidence = [samples[place] for place in numeric]
    decimal, is_a_guess, notes = guess_decimal(evidence, reading.decimal, customary)
    if is_a_guess:  # the one cell that settles it may be anywhere
        evidence = [samples[place] + marked_cells(columns[place]) for place in numeric]
        decimal, is_a_guess, notes = guess_decimal(evidence, None, customary)
    dated = (samples[place] for place in set(range(len(samples))).difference(numeric))
    order = reading.dates or ("month-first" if any(map(proves_month_first, dated)) else "day-first")
    return Spelling(decimal, is_a_guess, order, reading.missing, words), notes


def guess_values(
    name: str, cells: pa.ChunkedArray, sample: list[str], spelling: Spelling
) -> Values:
    if holds_dates(cells) or (sample and looks_like_excel_days(name, sample)):
        return read_values(cells, Type.DATE, spelling)
    if holds_numbers(cells) or (
        mostly_numbers(sample, spelling.missing)
        and not looks_like_dates(sample)
        and not (all(map(str.isdecimal, sample)) and loses_digits(cells))
        and not any(map(_LOSES_DIGITS.match, sample))
    ):
        numbers = read_values(cells, Type.NUMERIC, spelling)
        named_as_id = _id_word(name) is not None
        is_code = named_as_id or pa.types.is_integer(cells.type)
        if not (is_code and (len(numbers.strays) or (np.abs(numbers.array) >= 1e15).any())):
            return numbers
    filled = [cell for cell in sample if not is_missing_word(cell)]
    if looks_like_dates(filled):
        dates = read_values(cells, Type.DATE, spelling)
        if len(dates.strays) <= STRAY_SHARE * len(cells):
            return dates
    labels = read_values(cells, Type.CATEGORICAL, spelling)
    distinct, present = labels.summary.distinct, len(cells) - labels.summary.missing
    free_text = distinct == present > 2 or distinct > max(50, present / 2)
    if not pa.types.is_dictionary(cells.type):
        return replace(labels, type=Type.TEXT) if free_text else labels
    order = cells.chunk(0).dictionary.to_pylist() if cells.type.ordered else []
    return replace(labels, order=tuple(dict.fromkeys(filter(None, map(str.strip, order)))))


def guess_roles(columns: list[Column], spelling: Spelling) -> list[Column]:
    """Guess Ident and Ignore, then read the whole-number codes among the inputs as categories."""
    guessed = [_with_role(column) for column in columns]
    others = [column for column in guessed if column.role is not Role.IDENT]
    if len(others) > 1 and all(map(_holds_ticks, others)):
        # In a table of ticks, a column with one value is still an item.
        guessed = _as_inputs(guessed, "has one value")
    if not any(column.role is Role.INPUT for column in guessed):
        guessed = _as_inputs(guessed, "counts the rows")
    codes = {column.name for column in guessed if _is_numeric_input(column) and _is_code(column)}
    if all(column.name in codes for column in guessed if _is_numeric_input(column)):
        return guessed
    return [
        replace(
            column,
            values=read_values(column.cells, Type.CATEGORICAL, spelling),
            looks_like_code=True,
        )
        if column.name in codes
        else column
        for column in guessed
    ]


def _as_inputs(columns: list[Column], reason: str) -> list[Column]:
    return [
        replace(column, role=Role.INPUT, role_guess="") if column.role_guess == reason else column
        for column in columns
    ]


def _holds_ticks(column: Column) -> bool:
    summary, levels = column.values.summary, column.values.levels
    if levels is not None:
        return are_ticks([each for each in levels[:20].to_pylist() if each != column.name])
    return (
        column.type is Type.NUMERIC
        and summary.few <= 2
        and {summary.lowest, summary.highest} <= {0, 1}
    )


def _id_word(name: str) -> str | None:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W_][a-z]*|#", name)]
    if words and (words[0] in _ID_WORDS or words[-1] in _ID_WORDS):
        return "id"
    if re.fullmatch(
        r"(customer|cust|client|user|order|product|item|member|row)id|__index_level_\d__",
        name.lower(),
    ):
        return "id"
    return "numbering" if words and words[-1] in _NUMBERING_WORDS else None


def _with_role(column: Column) -> Column:
    values, summary = column.values, column.values.summary
    rows = len(values.array)
    whole = column.type is not Type.NUMERIC or _all_whole(values)
    word = _id_word(column.name)
    # "Month Number" is a quantity, and "Invoice No" is not.
    numbered = word == "numbering" and summary.few > 2
    if column.type is Type.NUMERIC:
        digits = len(f"{summary.lowest or 0:.0f}")
        may_be_an_amount = re.search("number|phone", column.name, re.IGNORECASE)
        serial = digits == len(f"{summary.highest or 0:.0f}") > (4 if may_be_an_amount else 3)
        numbered = (numbered and serial) or (
            serial and bool(_NUMBERING_END.search(column.name)) and _all_differ(values)
        )
    if summary.few == 0:
        role, reason = (
            Role.IGNORE,
            "has its numbers in another style" if len(values.strays) else "is empty",
        )
    elif (
        whole
        and column.type is not Type.DATE
        and (word == "id" or numbered)
        and not (rows > 4 and _holds_ticks(column))
    ):
        role, reason = Role.IDENT, "is named like an identifier"
    elif _holds_scores(column):
        role, reason = Role.IGNORE, "holds earlier scores"
    elif (
        summary.few == 1
        and rows > 1
        and not (summary.missing and (column.type is Type.NUMERIC or _holds_ticks(column)))
    ):
        role, reason = Role.IGNORE, "has one value"
    elif column.type is Type.NUMERIC and whole and rows >= 10 and _counts_rows(values):
        role, reason = Role.IDENT, "counts the rows"
    elif column.type is Type.TEXT and _all_differ(values):
        role, reason = Role.IDENT, "differs in every row"
    else:
        return column
    return replace(column, role=role, role_guess=reason)


def _holds_scores(column: Column) -> bool:
    """A name such as "density" may well be a measurement's, so its values must be 1, 2, 3 too."""
    named, summary = _EARLIER_SCORES.fullmatch(column.name), column.values.summary
    if not named or not named["word"] or named["extra"]:
        return bool(named)
    return (
        column.type is Type.NUMERIC
        and named["word"].islower()
        and summary.lowest in (0, 1)
        and summary.highest == summary.lowest + summary.distinct - 1
        and _all_whole(column.values)
    )


def _all_differ(values: Values) -> bool:
    return values.summary.distinct == len(values.array) - values.summary.missing


def _all_whole(values: Values) -> bool:
    def whole(count: int) -> bool:
        numbers = values.array[:count]
        return not (np.abs(numbers - np.rint(numbers)) > 0).any()

    return whole(100) and whole(len(values.array))


def _counts_rows(values: Values) -> bool:
    return bool((np.diff(values.array) == 1).all())


def _is_numeric_input(column: Column) -> bool:
    return column.type is Type.NUMERIC and column.role is Role.INPUT


def _is_code(column: Column) -> bool:
    return (
        len(column.cells) >= _ROWS_TO_SEE_CODES
        and column.values.summary.few <= _MOST_CODES
        and not len(column.values.strays)
        and _all_whole(column.values)
    )
