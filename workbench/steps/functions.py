"""Every operator and function that a formula has."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Array, Floats
from workbench.data.dates import MICROSECONDS_A_DAY
from workbench.steps.days import day_number
from workbench.steps.language import Token
from workbench.steps.operands import Kind, Operand, on_shared_levels

Operands = Sequence[Operand]
Work = Callable[[Token, Operands], Operand]
_ANY = sys.maxsize
_FIRST_DAY, _LAST_DAY = day_number("0001-01-01"), day_number("9999-12-31")
# As in a spreadsheet, 1.1 + 2.2 is 3.3: the last digit of a calculation is only rounding.
ROUNDING = 5e-16
# Lifts a half that a float holds a little too low, as it does 1.005.
NUDGE = 1 + 2**-52


@dataclass(frozen=True)
class Function:
    work: Work
    least: int = 1
    most: int = 1
    form: str = ""  # how it is called, for one that is written by name
    help: str = ""


def _on_numbers(function: Callable[..., Array]) -> Work:
    return lambda token, operands: Operand(
        Kind.NUMBER, function(*(each.numbers() for each in operands)), token
    )


def _truth(token: Token, holds: Array, blank: Array) -> Operand:
    return Operand(Kind.TRUTH, np.where(blank, np.nan, holds), token)


def _plus(token: Token, operands: Operands) -> Operand:
    return _shifted(np.add, token, operands)


def _minus(token: Token, operands: Operands) -> Operand:
    left, right = operands
    if right.kind is Kind.DATE or (left.kind is Kind.DATE and right.is_literal):
        return Operand(Kind.NUMBER, left.days() - right.days(), token)
    return _shifted(np.subtract, token, operands)


def _shifted(by: np.ufunc, token: Token, operands: Operands) -> Operand:
    left, right = operands
    if left.kind is Kind.DATE:
        return Operand(Kind.DATE, by(left.array, right.numbers()), token)
    return Operand(Kind.NUMBER, by(left.numbers(), right.numbers()), token)


def _raise(base: Floats, power: Floats) -> Floats:
    return np.where(np.isnan(base) | np.isnan(power), np.nan, base**power)


def _round(numbers: Floats, digits: Floats | int = 0) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0 ** np.trunc(digits)
    size = np.floor(np.abs(numbers) * scale * NUDGE + 0.5)
    return np.asarray(np.copysign(size, numbers) / scale + 0.0)


def _compare(holds: np.ufunc, token: Token, operands: Operands) -> Operand:
    left, right = operands
    is_equality = holds in (np.equal, np.not_equal)
    if is_equality and (left.is_empty or right.is_empty):
        return Operand(Kind.TRUTH, holds(left.blank(), right.blank()).astype(float), token)
    if left.levels is not None and right.is_long_number and right.token.text.isdecimal():
        right = Operand(Kind.TEXT, np.zeros(1, np.int32), right.token, pa.array([right.token.text]))
    first, second = _comparable(left, right, is_equality)
    if "call" in (left.token.kind, right.token.kind):
        is_rounding = np.abs(first / 2 - second / 2) <= ROUNDING * np.abs(second)
        first = np.where(is_rounding, second, first)
    return _truth(token, holds(first, second), np.isnan(first) | np.isnan(second))


def _comparable(left: Operand, right: Operand, is_equality: bool) -> list[Floats]:
    """Both sides as numbers on one scale."""
    sides, kinds = (left, right), {left.kind, right.kind}
    if kinds == {Kind.DATE, Kind.TEXT}:  # a date that is written out is a whole day
        return [np.floor(each.days()) for each in sides]
    if Kind.DATE in kinds:
        return [each.days() for each in sides]
    if kinds == {Kind.TEXT} and is_equality:
        return on_shared_levels(sides, any_case=True)[0]
    order = left.order or right.order
    if kinds == {Kind.TEXT} and order:
        return [each.ranks(order) for each in sides]
    return [each.numbers() for each in sides]


def _logic(decisive: int, token: Token, operands: Operands) -> Operand:
    """One false side settles `and`, and one true side `or`, even beside a blank."""
    left, right = (each.truths() for each in operands)
    settled = (left == decisive) | (right == decisive)
    return _truth(token, settled == decisive, np.isnan(left + right) & ~settled)


_and, _or = partial(_logic, 0), partial(_logic, 1)


def _not(token: Token, operands: Operands) -> Operand:
    return Operand(Kind.TRUTH, 1 - operands[0].truths(), token)


def _is_blank(token: Token, operands: Operands) -> Operand:
    return Operand(Kind.TRUTH, operands[0].blank().astype(float), token)


def _among(token: Token, operands: Operands) -> Operand:
    """A list of plain words or numbers is looked up at once, and any other one by one."""
    value, *listed = operands
    if value.levels is not None and all(each.is_literal and not each.is_empty for each in listed):
        wanted = pc.utf8_lower(pa.concat_arrays([each.levels for each in listed]))
        found = pc.is_in(value.lowered(), wanted).to_numpy(zero_copy_only=False)
        return Operand(Kind.TRUTH, value.by_level(found), token)
    are_numbers = all(each.token.kind == "number" and not each.is_long_number for each in listed)
    if are_numbers and value.token.kind == "column" and value.kind is not Kind.DATE:
        numbers = value.numbers()
        return _truth(token, np.isin(numbers, [each.array for each in listed]), np.isnan(numbers))
    tests = (_compare(np.equal, token, (value, each)) for each in listed)
    return reduce(lambda *pair: _or(token, pair), tests)


def _choose(token: Token, choices: Operands, pick: Callable[..., Array]) -> Operand:
    kinds = {each.kind for each in choices if not each.is_empty}
    if Kind.DATE in kinds:
        return Operand(Kind.DATE, pick(*(each.days() for each in choices)), token)
    if kinds == {Kind.TEXT}:
        places, levels = on_shared_levels(choices, any_case=False)
        return Operand(
            Kind.TEXT, np.nan_to_num(pick(*places), nan=-1).astype(np.int32), token, levels
        )
    kind = Kind.TRUTH if kinds == {Kind.TRUTH} else Kind.NUMBER
    return Operand(kind, pick(*(each.numbers() for each in choices)), token)


def _if(token: Token, operands: Operands) -> Operand:
    test = operands[0].truths()

    def pick(yes: Floats, no: Floats | float = np.nan) -> Floats:
        return np.where(np.isnan(test), np.nan, np.where(test == 1, yes, no))

    return _choose(token, operands[1:], pick)


def _first_filled(*values: Floats) -> Floats:
    return reduce(lambda first, second: np.where(np.isnan(first), second, first), values)


def _extreme(of: np.ufunc, token: Token, operands: Operands) -> Operand:
    if any(each.kind is Kind.DATE for each in operands):
        return Operand(Kind.DATE, reduce(of, (each.days() for each in operands)), token)
    return Operand(Kind.NUMBER, reduce(of, (each.numbers() for each in operands)), token)


def _part_of_date(part: str, first: int = 0) -> Work:
    """`first` is added to a part that pandas counts from 0."""

    def work(token: Token, operands: Operands) -> Operand:
        moments = pd.DatetimeIndex(as_dates(operands[0].days()))
        return Operand(Kind.NUMBER, np.asarray(getattr(moments, part), float) + first, token)

    return work


def _search(
    finds: Callable[[pa.Array, str], pa.Array], token: Token, operands: Operands
) -> Operand:
    text, wanted = operands
    if not wanted.is_literal:
        wanted.token.fail("the text to look for goes in quotes.")
    found = finds(text.lowered(), wanted.lowered()[0].as_py()).to_numpy(zero_copy_only=False)
    return Operand(Kind.TRUTH, text.by_level(found), token)


def _between(token: Token, operands: Operands) -> Operand:
    value, low, high = operands
    tests = (
        _compare(np.greater_equal, token, (value, low)),
        _compare(np.less_equal, token, (value, high)),
    )
    return _and(token, tests)


def _rank(token: Token, operands: Operands) -> Operand:
    (value,) = operands
    if not value.order:
        value.token.fail(f"{value.name} is no category with an order, and has no bins.")
    return Operand(Kind.NUMBER, value.ranks(value.order), token)


def _total(*numbers: Floats) -> Floats:
    return reduce(np.add, numbers)


def _mean(*numbers: Floats) -> Floats:
    return _total(*numbers) / len(numbers)


def as_dates(days: Floats) -> Array:
    """Blank outside the years 1 to 9999."""
    possible = (days >= _FIRST_DAY) & (days < _LAST_DAY + 1)
    moments = np.rint(np.where(possible, days, 0) * (MICROSECONDS_A_DAY / 1000)) * 1000
    return np.where(possible, moments.astype(np.int64).view("datetime64[us]"), np.datetime64("NaT"))


def _named(form: str, work: Work, help: str, optional: int = 0) -> Function:
    """It takes the values that its form shows, of which the last may be `optional`."""
    shown = form.count(",") + 1
    if form.endswith("…)"):
        return Function(work, shown - 1, _ANY, form, help)
    return Function(work, shown - optional, shown, form, help)


_COMPARISONS = {
    "=": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
OPERATORS = {
    "+": Function(_plus, 2, 2),
    "-": Function(_minus, 2, 2),
    "*": Function(_on_numbers(np.multiply), 2, 2),
    "/": Function(_on_numbers(np.divide), 2, 2),
    "^": Function(_on_numbers(_raise), 2, 2),
    "negative": Function(_on_numbers(partial(np.subtract, 0))),
    "positive": Function(_on_numbers(np.positive)),
    **{mark: Function(partial(_compare, holds), 2, 2) for mark, holds in _COMPARISONS.items()},
    "and": Function(_and, 2, 2),
    "or": Function(_or, 2, 2),
    "not": Function(_not),
    "in": Function(_among, 2, _ANY),
    "true": Function(lambda token, _: Operand(Kind.TRUTH, np.ones(1), token), 0, 0),
    "false": Function(lambda token, _: Operand(Kind.TRUTH, np.zeros(1), token), 0, 0),
}
_NAMED = (
    _named(
        "if(condition, yes, no)", _if, "One value or the other; with no third, a blank.", optional=1
    ),
    _named("blank(x)", _is_blank, "Whether x is blank."),
    _named(
        "coalesce(x, y, …)", partial(_choose, pick=_first_filled), "The first that isn't blank."
    ),
    _named("min(x, y, …)", partial(_extreme, np.minimum), "The least, within the row."),
    _named("max(x, y, …)", partial(_extreme, np.maximum), "The greatest, within the row."),
    _named("between(x, low, high)", _between, "Whether x is from low to high."),
    _named("sum(x, y, …)", _on_numbers(_total), "The sum, within the row."),
    _named("mean(x, y, …)", _on_numbers(_mean), "The average, within the row."),
    _named("rank(x)", _rank, "The place of an ordered value or a bin, from 1."),
    _named("abs(x)", _on_numbers(np.abs), "The size, without the sign."),
    _named("sqrt(x)", _on_numbers(np.sqrt), "The square root."),
    _named("log(x)", _on_numbers(np.log), "The natural logarithm."),
    _named("log10(x)", _on_numbers(np.log10), "The logarithm to the base 10."),
    _named("exp(x)", _on_numbers(np.exp), "e to the power of x."),
    _named(
        "round(x, decimals)",
        _on_numbers(_round),
        "Rounded, with halves away from zero.",
        optional=1,
    ),
    _named("floor(x)", _on_numbers(np.floor), "Rounded down."),
    _named("ceil(x)", _on_numbers(np.ceil), "Rounded up."),
    _named("mod(x, y)", _on_numbers(np.mod), "The remainder of x over y, with the sign of y."),
    _named("year(date)", _part_of_date("year"), "The year."),
    _named("month(date)", _part_of_date("month"), "The month, from 1 to 12."),
    _named("day(date)", _part_of_date("day"), "The day of the month."),
    _named("weekday(date)", _part_of_date("day_of_week", 1), "From 1 for Monday to 7 for Sunday."),
    _named("hour(date)", _part_of_date("hour"), "The hour, from 0 to 23."),
    _named(
        'contains(x, "text")', partial(_search, pc.match_substring), "Whether x holds the text."
    ),
    _named(
        'starts(x, "text")', partial(_search, pc.starts_with), "Whether x starts with the text."
    ),
    _named('ends(x, "text")', partial(_search, pc.ends_with), "Whether x ends with the text."),
)
FUNCTIONS = {each.form.partition("(")[0]: each for each in _NAMED}
