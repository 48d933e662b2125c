"""Numbers as people write them."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Codes, Floats, Mask
from workbench.core.notes import Note, Remedy
from workbench.core.words import quoted
from workbench.data.reading import DECIMALS

_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "none", "?", ".", "-", "--", "\u2013", "\u2014"}
    | {"<na>", "\\n", "inf", "-inf", "+inf", "infinity", "-infinity", *_ERRORS}
)
LOSES_DIGITS = r"^(0[0-9]{2,}|[0-9]{16,}|\+[0-9]{10,})$"
# What a column of numbers may hold, but no typed file would give back.
NO_PLAIN_NUMBER = r"^\s*(0[0-9]|[0-9]{16,}\s*$|\+[0-9]{10}|[0-9]+[eE][0-9]|-?[1-9][0-9.,]{18})"
EXACT_BELOW = 1e15  # a float, and a spreadsheet, keep 15 digits
STRAY_SHARE = 0.1
_PLAIN_NUMBERS = re.compile(r"(?:-?[0-9]+(?:[.,][0-9]+)?\n)+")
_DECISIVE_CELLS = 1000
_CURRENCY = "[$€£¥₹₩₽₺₪]|US\\$|R\\$|USD|EUR|GBP|CHF"
_DECORATION = f"{_CURRENCY}|[%\\s\u00a0\u202f]"
_GAP = "[ \u00a0\u202f'\u2019]"
_ACCOUNTING_ZERO = f"^({_CURRENCY}) *-$|^- *({_CURRENCY})$"


def _pattern(decimal: str) -> str:
    """One number in a style, in the syntax that Python and Arrow share."""
    mark, thousands = (r"\.", ",") if decimal == "." else (",", r"\.")
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:{thousands}[0-9]{{2}})*(?:{thousands}|{_GAP})[0-9]{{3}})+"
    plain = rf"(?:(?:{grouped}|[0-9]+)(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    pad = f"(?:{_DECORATION})*"
    signed = f"[-+\u2212]?{pad}{plain}|{plain}-|\\({pad}{plain}{pad}\\)"
    return f"^{pad}(?:{signed}){pad}$|{_ACCOUNTING_ZERO}"


_COMMAS_TO_POINTS = bytes.maketrans(b",.", b"._")
_PATTERNS = {decimal: re.compile(_pattern(decimal)) for decimal in ".,"}


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return _is_number_with(".", cell) or _is_number_with(",", cell)


def _is_number_with(decimal: str, cell: str) -> bool:
    return _PATTERNS[decimal].match(normalize("NFKC", cell).strip()) is not None


def is_missing_word(cell: str) -> bool:
    return cell.strip().lower() in MISSING_WORDS


def mostly_numbers(sample: list[str], codes: tuple[str, ...] = ()) -> bool:
    if _PLAIN_NUMBERS.fullmatch("\n".join([*sample, ""])) and not codes:
        return True
    filled = [cell for cell in sample if not is_missing_word(cell) and cell not in codes]
    strays = sum(not is_number(cell) for cell in filled)
    allowed = max(STRAY_SHARE * len(filled), 1) if len(filled) >= 4 else 0
    return bool(filled) and strays <= allowed


def guess_decimal(
    columns: Iterable[Iterable[str]], given: str | None, customary: str
) -> tuple[str, bool, list[Note]]:
    """The mark that more cells need, whether none settles it, and a note where that matters."""
    if given:
        return given, False, []
    points = commas = 0
    ambiguous = None  # in a column that has no other evidence
    for cells in columns:
        marked = [cell for cell in dict.fromkeys(cells) if "." in cell or "," in cell]
        reads = [(_is_number_with(".", cell), _is_number_with(",", cell)) for cell in marked]
        own = reads.count((True, False)), reads.count((False, True))
        points, commas = points + own[0], commas + own[1]
        if not any(own) and (True, True) in reads:
            ambiguous = ambiguous or marked[reads.index((True, True))]
        if abs(points - commas) >= _DECISIVE_CELLS:
            break
    is_a_guess = not (points or commas)
    commoner = "," if commas > points else "."
    decimal = customary if is_a_guess else commoner
    # A column such as "4,7" of ticked answers can pass for decimal commas.
    if not ambiguous or not (is_a_guess or decimal == "," != customary):
        return decimal, is_a_guess, []
    other = "." if decimal == "," else ","
    meaning = "the decimal mark" if decimal in ambiguous else "a thousands mark"
    mark = DECIMALS["," if "," in ambiguous else "."].lower()
    text = f"In numbers such as {quoted(ambiguous)}, the {mark} was read as {meaning}."
    remedy = Remedy(f"Use a decimal {DECIMALS[other].lower()}", "reading", {"decimal": other})
    return decimal, is_a_guess, [Note("decimal", text, remedy)]


def mixed_units(cells: list[str]) -> list[str]:
    """The currencies of a column that has several, or a percent sign that only some cells have."""
    joined = "\n".join(cells)
    currencies = list(dict.fromkeys(re.findall(_CURRENCY, joined)))
    if "%" in joined and any("%" not in cell and re.search("[1-9]", cell) for cell in cells):
        return ["%", "plain numbers"]
    return currencies if len(currencies) > 1 else []


def marked_cells(cells: pa.ChunkedArray) -> list[str]:
    """Some cells with a point or a comma; first, those that aren't three digits after one mark."""
    marked = pa.chunked_array([each for each in cells.chunks if holds_any(each, b".,")], cells.type)
    marked = marked.filter(pc.match_substring_regex(marked, "[0-9][.,][0-9]"))
    telling = marked.filter(
        pc.invert(pc.match_substring_regex(marked, "^[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9]*$"))
    )
    return [*telling[:50].to_pylist(), *marked[:1].to_pylist()]


def loses_digits(cells: pa.ChunkedArray) -> bool:
    """Whether a cell is a code that no number would give back, as 00420 or one of 20 digits."""
    return _any_match(map(_long_or_padded, cells.chunks), LOSES_DIGITS)


def are_plain_numbers(cells: pa.ChunkedArray) -> bool:
    """Whether a typed file would give back each number of a column of text."""
    suspects = (
        each if holds_any(each, b"eE \t\r\n\f") else _long_or_padded(each) for each in cells.chunks
    )
    return not _any_match(suspects, NO_PLAIN_NUMBER)


def _long_or_padded(cells: pa.Array) -> pa.Array:
    """The cells that could be codes. Finding them takes a fraction of a pattern's time."""
    stored = np.frombuffer(text_bytes(cells), np.uint8)
    if not len(stored):
        return cells
    bounds = _bounds(cells)
    first, second = (stored.take(bounds[:-1] - bounds[0] + each, mode="clip") for each in (0, 1))
    return cells.filter(((first == ord("0")) & (second != ord("."))) | (np.diff(bounds) > 10))


def _any_match(chunks: Iterable[pa.Array], pattern: str) -> bool:
    return any(pc.match_substring_regex(each, pattern).true_count for each in chunks if len(each))


def holds_any(cells: pa.Array, characters: bytes) -> bool:
    """A quick look at an array's bytes, which spares most columns a search cell by cell."""
    stored = bytes(text_bytes(cells))
    return any(character in stored for character in characters)


def text_bytes(cells: pa.Array) -> memoryview:
    """The cells of a string array, end to end."""
    _, _, stored = cells.buffers()
    if not len(cells) or stored is None:
        return memoryview(b"")
    bounds = _bounds(cells)
    return memoryview(stored)[bounds[0] : bounds[-1]]


def _bounds(cells: pa.Array) -> Codes:
    """Where each cell starts among a string array's bytes, and where the last one ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, cells.offset * 4)


def parse_numbers(cells: pa.Array, decimal: str) -> tuple[Floats, Mask]:
    """The cells' values, with NaN for the rest, and which cells are words that aren't blanks."""
    strays = np.zeros(len(cells), bool)
    try:
        values = _plain_numbers(cells, decimal)
    except pa.ArrowInvalid:
        distinct = pc.dictionary_encode(cells)
        levels, words = _decorated_numbers(distinct.dictionary, decimal)
        indices = distinct.indices.to_numpy()
        values, strays = levels[indices], words[indices]
    finite = np.isfinite(values)
    return values if finite.all() else np.where(finite, values, np.nan), strays


def parse_column(cells: pa.ChunkedArray, decimal: str) -> tuple[Floats, Mask]:
    """`parse_numbers` a chunk at a time, so that one odd cell slows down only its own."""
    parsed = [parse_numbers(each, decimal) for each in cells.chunks or [cells.combine_chunks()]]
    values, strays = zip(*parsed, strict=True)
    return np.concatenate(values), np.concatenate(strays)


def _plain_numbers(cells: pa.Array, decimal: str) -> Floats:
    if decimal == ",":
        # The cast must fail on a point, which marks thousands here.
        validity, offsets, stored = cells.buffers()
        swapped = pa.py_buffer(bytes(stored or b"").translate(_COMMAS_TO_POINTS))
        cells = pa.Array.from_buffers(
            cells.type, len(cells), [validity, offsets, swapped], -1, cells.offset
        )
    blank = pc.equal(cells, "")
    if holds_any(cells, b"N"):
        blank = pc.or_(blank, pc.equal(cells, "NA"))
    return _floats(pc.if_else(blank, None, cells) if blank.true_count else cells)


def _decorated_numbers(cells: pa.Array, decimal: str) -> tuple[Floats, Mask]:
    cells = pc.utf8_trim_whitespace(cells)
    if holds_any(cells, b"\xef"):  # the first byte of full-width digits
        cells = pc.utf8_normalize(cells, "NFKC")
    valid = pc.match_substring_regex(cells, _PATTERNS[decimal].pattern)
    numbers = pc.replace_substring_regex(pc.if_else(valid, cells, None), _ACCOUNTING_ZERO, "0")
    negative = pc.match_substring_regex(numbers, "^[^0-9]*[-(\u2212]|-[^0-9]*$").fill_null(False)
    digits = pc.replace_substring_regex(
        numbers, f"^[^0-9{decimal}]+|[^0-9]+$|[^-0-9eE{decimal}]", ""
    )
    values = _floats(pc.replace_substring(digits, ",", "."))
    values = np.where(np.asarray(pc.match_substring(cells, "%")), values / 100, values)
    missing = pc.is_in(pc.utf8_lower(cells), pa.array(MISSING_WORDS))
    words = pc.invert(pc.or_(valid, missing))
    return np.where(np.asarray(negative), -values, values), np.asarray(words)


def _floats(cells: pa.Array) -> Floats:
    return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))
