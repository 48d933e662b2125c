"""The order of a category's values, and the weight of an input."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.options import Option, number_between
from workbench.core.words import listed, quoted
from workbench.data.columns import Column, Type
from workbench.data.reading import Spelling
from workbench.data.values import read_values

WEIGHT = Option(
    1.0,
    "Weight",
    "How many columns this one counts as in a distance, from 0.001 to 1,000.",
    legal="Give a number from 0.001 to 1,000.",
    parse=number_between(0.001, 1000),
)

_MOST_TO_ORDER = 500
_NO_ANSWER = re.compile(
    r"n/?a|(don.?t|do not) know|not (sure|applicable)|"
    r"no (answer|opinion)|unknown|refused|prefer not.*",
    re.IGNORECASE,
)
_SCALES = (
    "terrible/very poor/very bad/poor/bad/below average/fair/average/ok/above average/good/"
    "very good/excellent/outstanding",
    "strongly disagree/disagree/somewhat disagree/neutral/neither agree nor disagree/undecided/"
    "somewhat agree/agree/strongly agree",
    "very dissatisfied/dissatisfied/somewhat dissatisfied/neutral/somewhat satisfied/satisfied/"
    "very satisfied",
    "very unlikely/unlikely/neutral/likely/very likely",
    "never/rarely/seldom/occasionally/sometimes/often/frequently/usually/always",
    "never/yearly/monthly/weekly/daily",
    "none/very low/low/medium/moderate/high/very high",
    "xs/s/small/m/medium/l/large/xl/xxl",
    "bronze/silver/gold/platinum",
    "no/maybe/yes",
)


def checked_order(column: Column, values: Iterable[object]) -> tuple[str, ...]:
    try:
        if isinstance(values, str):
            values = next(csv.reader([values], skipinitialspace=True))
        given = list(values)
    except (TypeError, csv.Error):
        raise SettingError(f"Give the order of {column.name} as a list of its values.") from None
    order = tuple(filter(None, (normalize("NFC", str(each).strip()) for each in given)))
    if len(set(order)) < len(order):
        twice = next(each for each in order if order.count(each) > 1)
        raise SettingError(f"The order of {column.name} has {quoted(twice)} twice.")
    known = column.values.summary.distinct
    if order and known and not replace(column.values, order=order).ranks.summary.distinct:
        raise SettingError(
            f"The order of {column.name} has none of its values, which are "
            f"{listed(map(quoted, column.values.ordered_levels()[:6]), total=known)}."
        )
    return order


def levels_to_order(columns: Sequence[Column], spelling: Spelling) -> list[str]:
    """The values of some columns that are to share one order."""
    levels: dict[str, None] = {}
    for column in columns:
        if len(levels) + column.values.summary.distinct > _MOST_TO_ORDER:
            raise WorkbenchError(f"{column.name} has too many values to put in order by hand.")
        is_read = column.values.levels is not None
        labels = column.values if is_read else read_values(column.cells, Type.CATEGORICAL, spelling)
        levels |= dict.fromkeys(labels.ordered_levels())
    if len(levels) < 2:
        raise WorkbenchError("An order needs two values or more.")
    return list(levels)


def likely_order(levels: Sequence[str]) -> list[str]:
    """The levels along the survey scale that knows most of them, if it knows more than half.

    Those that are no answer, such as "don't know", are left out.
    """
    levels = [level for level in levels if not _NO_ANSWER.fullmatch(level)] or levels
    words = [level.casefold().replace("_", " ") for level in levels]
    scale = max((each.split("/") for each in _SCALES), key=lambda each: len({*each} & {*words}))
    places = {
        level: scale.index(word) for level, word in zip(levels, words, strict=True) if word in scale
    }
    if 2 * len(places) <= len(levels):
        return list(levels)
    return sorted(levels, key=lambda level: places.get(level, len(scale)))
