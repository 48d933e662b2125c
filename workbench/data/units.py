"""Numbers that each carry their column's unit, as in "39.1 mm"."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.numbers import is_missing_word, is_number

# One letter with no space before it is more often a code, as in 12A or 4G.
_MEASURE = re.compile(
    r"(?P<number>(?!0[0-9]).*[0-9])(?:\s|(?=\D{2}))(?P<unit>[°µA-Za-z][A-Za-z/²³]{0,9})"
)
_SHORTEST_WORD = 3  # so that "ms" is no plural of "m"


def shared_unit(cells: Iterable[str]) -> str:
    """The one unit that every filled cell has after a number, in the singular, or nothing."""
    unit = ""
    for cell in cells:
        if is_missing_word(cell):
            continue
        found = _MEASURE.fullmatch(cell.strip())
        if not found or not is_number(found["number"]):
            return ""
        own = found["unit"]
        own = own.removesuffix("s") if len(own) > _SHORTEST_WORD else own
        if unit not in ("", own):
            return ""
        unit = own
    return unit


def without_unit(cells: pa.ChunkedArray, unit: str) -> pa.ChunkedArray:
    plural = "s?" if len(unit) >= _SHORTEST_WORD else ""
    return pc.replace_substring_regex(cells, rf"{re.escape(unit)}{plural}[\s\pZ]*$", "")


def bare_numbers(sample: list[str]) -> list[str]:
    """A column's cells, less the unit if they share one."""
    unit = shared_unit(sample)
    return [*without_unit(pa.chunked_array([sample]), unit).to_pylist()] if unit else sample
