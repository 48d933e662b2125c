"""Reading a column's cells as values of a given type."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Floats
from workbench.data.columns import Type, Values, as_text, holds_dates, holds_numbers
from workbench.data.dates import parse_dates
from workbench.data.numbers import parse_column, parse_numbers
from workbench.data.reading import Spelling
from workbench.data.spellings import commonest_spellings, places_among
from workbench.data.units import shared_unit, without_unit

_CELLS_FOR_A_UNIT = 100
_PADDING = " \t\r\n\u00a0\u202f\u3000\u200b\ufeff\0"


def read_values(
    cells: pa.ChunkedArray, wanted: Type, spelling: Spelling, unit: str | None = None
) -> Values:
    """Numbers may have `unit` after them. None takes any that the first filled cells share."""
    if wanted is Type.NUMERIC:
        return _numbers(cells, spelling, unit)
    if wanted is Type.DATE and holds_dates(cells):
        local = pc.local_timestamp(cells) if getattr(cells.type, "tz", None) else cells
        return Values(wanted, local.to_numpy().astype("datetime64[us]"))
    labels = _labels(cells, wanted, spelling)
    return _dates(labels, spelling) if wanted is Type.DATE else labels


def merged(labels: Values) -> Values:
    """With each group of look-alikes in its commonest spelling."""
    assert labels.levels is not None
    counts = np.bincount(labels.array + 1, minlength=len(labels.levels) + 1)[1:]
    names = commonest_spellings(labels.levels, counts)
    return replace(_renamed(labels, names), merged=len(names) - len(names.unique()))


def respelled(labels: Values, known: Sequence[str]) -> Values:
    """With each value that looks like a known one in that one's spelling."""
    names = pa.array(known, pa.string()).take(places_among(labels.levels, known))
    return _renamed(labels, pc.coalesce(names, labels.levels))


def _renamed(labels: Values, names: pa.Array) -> Values:
    coded = names.dictionary_encode()
    codes = np.append(coded.indices.to_numpy(), np.int32(-1))[labels.array]
    return replace(labels, array=codes, levels=coded.dictionary)


def _numbers(cells: pa.ChunkedArray, spelling: Spelling, unit: str | None) -> Values:
    if holds_numbers(cells) or pa.types.is_boolean(cells.type):
        numbers = cells.cast(pa.float64(), safe=False).to_numpy()
        numbers = np.where(np.isfinite(numbers), numbers, np.nan)
        strays, unit = np.arange(0), ""
    else:
        text = as_text(cells)
        numbers, words = parse_column(without_unit(text, unit) if unit else text, spelling.decimal)
        strays = np.flatnonzero(words)
        if spelling.missing and len(strays):
            trimmed = pc.utf8_trim(text.take(strays), _PADDING)
            strays = strays[~pc.is_in(trimmed, pa.array(spelling.missing)).to_numpy()]
        if unit is None and len(strays) and np.isnan(numbers).all():
            unit = shared_unit(text.take(strays[:_CELLS_FOR_A_UNIT]).to_pylist())
            if unit:
                return _numbers(cells, spelling, unit)
    if spelling.missing:
        numbers[np.isin(numbers, _missing_numbers(spelling))] = np.nan
    return Values(Type.NUMERIC, numbers, strays=strays, unit=unit or "")


def _missing_numbers(spelling: Spelling) -> Floats:
    """The declared codes, written in the file's style or, as from Python, with a point."""
    codes = pa.array(spelling.missing)
    styled, plain = (parse_numbers(codes, decimal)[0] for decimal in (spelling.decimal, "."))
    return np.where(np.isnan(styled), plain, styled)


def _labels(cells: pa.ChunkedArray, wanted: Type, spelling: Spelling) -> Values:
    spelled = pc.dictionary_encode(as_text(cells)).combine_chunks()
    names = pc.utf8_trim(spelled.dictionary, _PADDING)
    if not pc.all(pc.string_is_ascii(names)).as_py():
        names = pc.replace_substring(pc.utf8_normalize(names, "NFC"), "\u00a0", " ")
    missing = pc.is_in(names, pa.array(["", *spelling.missing, *spelling.missing_words]))
    if spelling.missing:
        codes = _missing_numbers(spelling)
        missing = pc.or_(missing, np.isin(parse_numbers(names, spelling.decimal)[0], codes))
    cleaned = pc.dictionary_encode(pc.if_else(missing, None, names))
    indices = cleaned.indices.fill_null(-1).to_numpy()[spelled.indices.to_numpy()]
    return Values(wanted, indices, cleaned.dictionary)


def _dates(labels: Values, spelling: Spelling) -> Values:
    assert labels.levels is not None
    dates = parse_dates(labels.levels.to_pandas(), spelling.dates)
    values = np.append(dates.values, np.datetime64("NaT", "us"))[labels.array]
    strays = np.flatnonzero(np.isnat(values) & ~labels.missing())
    return Values(Type.DATE, values, strays=strays, doubt=dates.doubt)
