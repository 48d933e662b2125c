"""First guesses at a table's spelling, and at each column's type and role."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Rows, are_whole, spread_rows
from workbench.core.notes import Note
from workbench.data.columns import Column, Role, Type, Values, holds_dates, holds_numbers
from workbench.data.dates import looks_like_dates, looks_like_excel_days, proves_month_first
from workbench.data.numbers import (
    EXACT_BELOW,
    LOSES_DIGITS,
    STRAY_SHARE,
    guess_decimal,
    is_missing_word,
    loses_digits,
    marked_cells,
    mostly_numbers,
)
from workbench.data.reading import Layout, Reading, Spelling
from workbench.data.ticks import are_tick_levels
from workbench.data.units import bare_numbers, shared_unit
from workbench.data.values import read_values

_CELLS_SAMPLED = 30_000
_FEWEST_SAMPLED_ROWS, _MOST_SAMPLED_ROWS = 30, 300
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
_JOINED_ID = re.compile(
    r"(customer|cust|client|user|order|product|item|member|row)id|__index_level_\d__"
)
_ONE_VALUE, _COUNTS_ROWS = "has one value", "counts the rows"


def sample_cells(columns: Sequence[pa.ChunkedArray], share: float = 1) -> list[list[str]]:
    """Filled cells from all over each column of text; fewer where there are many columns."""
    wanted = int(share * _CELLS_SAMPLED) // len(columns)
    rows = spread_rows(len(columns[0]), min(max(wanted, _FEWEST_SAMPLED_ROWS), _MOST_SAMPLED_ROWS))
    return [_filled_cells(cells, rows) if cells.type == pa.string() else [] for cells in columns]


def _filled_cells(cells: pa.ChunkedArray, rows: Rows) -> list[str]:
    if cells.num_chunks == 1:
        sample = cells.take(rows).to_pylist()
    else:  # taking from many chunks would first join them
        sample = [cells[row].as_py() for row in rows.tolist()]
    if not any(sample):
        sample = cells.unique()[:_MOST_SAMPLED_ROWS].to_pylist()
    return [cell.strip() for cell in sample if cell and not cell.isspace()]


def guess_spelling(
    columns: Sequence[pa.ChunkedArray],
    samples: Sequence[list[str]],
    reading: Reading,
    layout: Layout | None,
) -> tuple[Spelling, list[Note]]:
    samples = list(map(bare_numbers, samples))
    numeric = [
        place for place, cells in enumerate(samples) if mostly_numbers(cells, reading.missing)
    ]
    distinct = dict.fromkeys(cell for place in numeric for cell in samples[place])
    words = tuple(filter(is_missing_word, distinct))
    customary = "," if layout and layout.separator == ";" and len(columns) > 1 else "."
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
    if holds_numbers(cells) or _looks_like_numbers(cells, sample, spelling):
        numbers = read_values(cells, Type.NUMERIC, spelling)
        may_be_codes = _id_word(name) is not None or pa.types.is_integer(cells.type)
        if not (may_be_codes and _is_inexact(numbers)):
            return numbers
    different = set(sample).difference(spelling.missing)
    if len(different) > _MOST_CODES and not _id_word(name) and (unit := shared_unit(different)):
        numbers = read_values(cells, Type.NUMERIC, spelling, unit)
        if not len(numbers.strays):
            return numbers
    if looks_like_dates([cell for cell in sample if not is_missing_word(cell)]):
        dates = read_values(cells, Type.DATE, spelling)
        if len(dates.strays) <= STRAY_SHARE * len(cells):
            return dates
    labels = read_values(cells, Type.CATEGORICAL, spelling)
    if pa.types.is_dictionary(cells.type):
        order = cells.chunk(0).dictionary.to_pylist() if cells.type.ordered else []
        return replace(labels, order=tuple(dict.fromkeys(filter(None, map(str.strip, order)))))
    distinct, present = labels.summary.distinct, len(cells) - labels.summary.missing
    is_free_text = distinct == present > 2 or distinct > max(50, present / 2)
    return replace(labels, type=Type.TEXT) if is_free_text else labels


def _looks_like_numbers(cells: pa.ChunkedArray, sample: list[str], spelling: Spelling) -> bool:
    return (
        mostly_numbers(sample, spelling.missing)
        and not looks_like_dates(sample)
        and not (all(map(str.isdecimal, sample)) and loses_digits(cells))
        and not any(map(_LOSES_DIGITS.match, sample))
    )


def _is_inexact(numbers: Values) -> bool:
    return bool(len(numbers.strays) or (np.abs(numbers.array) >= EXACT_BELOW).any())


def guess_roles(columns: list[Column], spelling: Spelling) -> list[Column]:
    """Guess Ident and Ignore, then read the whole-number codes among the inputs as categories."""
    guessed = [_with_role(column) for column in columns]
    others = [column for column in guessed if column.role is not Role.IDENT]
    if len(others) > 1 and all(map(_holds_ticks, others)):
        # In a table of ticks, a column with one value is still an item.
        guessed = _as_inputs(guessed, _ONE_VALUE)
    if not any(column.role is Role.INPUT for column in guessed):
        guessed = _as_inputs(guessed, _COUNTS_ROWS)
    codes = {column.name for column in guessed if _is_numeric_input(column) and _is_code(column)}
    if all(column.name in codes for column in guessed if _is_numeric_input(column)):
        return guessed
    return [_as_codes(column, spelling) if column.name in codes else column for column in guessed]


def _as_codes(column: Column, spelling: Spelling) -> Column:
    values = read_values(column.cells, Type.CATEGORICAL, spelling)
    return replace(column, values=values, looks_like_code=True)


def _as_inputs(columns: list[Column], reason: str) -> list[Column]:
    return [
        replace(column, role=Role.INPUT, role_guess="") if column.role_guess == reason else column
        for column in columns
    ]


def _holds_ticks(column: Column) -> bool:
    summary, levels = column.values.summary, column.values.levels
    if levels is not None:
        return are_tick_levels(levels, column.name)
    return (
        column.type is Type.NUMERIC
        and summary.few <= 2
        and {summary.lowest, summary.highest} <= {0, 1}
    )


def _id_word(name: str) -> str | None:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W_][a-z]*|#", name)]
    if words and (words[0] in _ID_WORDS or words[-1] in _ID_WORDS):
        return "id"
    if _JOINED_ID.fullmatch(name.lower()):
        return "id"
    return "numbering" if words and words[-1] in _NUMBERING_WORDS else None


def _with_role(column: Column) -> Column:
    if not column.values.summary.few:
        role = Role.IGNORE
        reason = "has its numbers in another style" if len(column.values.strays) else "is empty"
    elif _is_named_like_an_ident(column):
        role, reason = Role.IDENT, "is named like an identifier"
    elif _holds_scores(column):
        role, reason = Role.IGNORE, "holds earlier scores"
    elif _is_constant(column):
        role, reason = Role.IGNORE, _ONE_VALUE
    elif _counts_rows(column):
        role, reason = Role.IDENT, _COUNTS_ROWS
    elif column.type is Type.TEXT and _all_differ(column.values):
        role, reason = Role.IDENT, "differs in every row"
    else:
        return column
    return replace(column, role=role, role_guess=reason)


def _is_named_like_an_ident(column: Column) -> bool:
    values, word = column.values, _id_word(column.name)
    numbered = word == "numbering" and values.summary.few > 2
    if column.type is Type.NUMERIC:
        # "Month Number" is a quantity, and "Invoice No" is not.
        numbered = _is_serial(column) and (
            numbered or (bool(_NUMBERING_END.search(column.name)) and _all_differ(values))
        )
    if column.type is Type.DATE or not (word == "id" or numbered):
        return False
    if column.type is Type.NUMERIC and not are_whole(values.array):
        return False
    return not (len(values.array) > 4 and _holds_ticks(column))


def _is_serial(column: Column) -> bool:
    """Whether its numbers are long, and all of one length."""
    summary = column.values.summary
    may_be_an_amount = re.search("number|phone", column.name, re.IGNORECASE)
    fewest_digits = 5 if may_be_an_amount else 4
    return len(f"{summary.lowest or 0:.0f}") == len(f"{summary.highest or 0:.0f}") >= fewest_digits


def _is_constant(column: Column) -> bool:
    """Beside blanks, one number or one tick still tells rows apart."""
    summary = column.values.summary
    if summary.few != 1 or len(column.cells) < 2:
        return False
    return not (summary.missing and (column.type is Type.NUMERIC or _holds_ticks(column)))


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
        and are_whole(column.values.array)
    )


def _all_differ(values: Values) -> bool:
    return values.summary.distinct == len(values.array) - values.summary.missing


def _counts_rows(column: Column) -> bool:
    numbers = column.values.array
    if column.type is not Type.NUMERIC or len(numbers) < 10:
        return False
    return are_whole(numbers) and bool((np.diff(numbers) == 1).all())


def _is_numeric_input(column: Column) -> bool:
    return column.type is Type.NUMERIC and column.role is Role.INPUT


def _is_code(column: Column) -> bool:
    return (
        len(column.cells) >= _ROWS_TO_SEE_CODES
        and column.values.summary.few <= _MOST_CODES
        and not len(column.values.strays)
        and are_whole(column.values.array)
    )
