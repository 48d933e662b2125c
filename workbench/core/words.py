"""Counts, lists and numbers as people read them."""

import math
import re
from collections.abc import Iterable

_LONGEST_NAME = 40
_MOST_PERCENT_DECIMALS = 6


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def agree(number: int, singular: str, plural: str) -> str:
    return singular if number == 1 else plural


def shorten(text: str, most: int = _LONGEST_NAME) -> str:
    """One line that is safe to print, cut to a length."""
    line = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text[: 4 * most]).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def breakable(text: str) -> str:
    """So that a long name can wrap after its underscores."""
    return text.replace("_", "_\u200b")


def quoted(text: str) -> str:
    return f'"{shorten(text)}"'


def listed(names: Iterable[object], most: int = 6, total: int | None = None) -> str:
    """Join names as "a, b and c". `total` is their number, where only the first are given."""
    words = [shorten(str(name), 2 * _LONGEST_NAME) for name in names]
    shown = words[:most]
    if rest := (total or len(words)) - len(shown):
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def decimals_for(magnitude: float, digits: int = 3) -> int:
    """The decimals that show `digits` significant digits of a number of this size."""
    if magnitude == 0 or not math.isfinite(magnitude):
        return 0
    return max(0, digits - 1 - math.floor(math.log10(abs(magnitude))))


def figure(value: float, decimals: int | None = None) -> str:
    """A number with thousands marks, by default to about three significant digits."""
    if math.isnan(value):
        return ""
    if decimals is None:
        decimals = 0 if float(value).is_integer() else decimals_for(value)
    if decimals > 8 or abs(value) >= 1e15:
        return f"{value:.3g}"
    return f"{value:z,.{decimals}f}"


def precise(value: float) -> str:
    """Three significant digits, for a measure of any size."""
    if math.isinf(value):
        return "∞"
    return f"{value:.1e}" if 0 < abs(value) < 1e-4 else figure(value, decimals_for(value or 1))


def percent(share: float, decimals: int = 0) -> str:
    """With more decimals where a share would round to none or to all."""
    margin = min(share, 1 - share)
    while decimals < _MOST_PERCENT_DECIMALS and 0 < margin < 0.01 / 10**decimals:
        decimals += 1
    if decimals >= _MOST_PERCENT_DECIMALS and margin <= 1e-8:  # an error of rounding
        decimals = 0
    return f"{share:.{decimals}%}"
