"""Every operator and function that a formula has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Array, Floats
from workbench.data.dates import MICROSECONDS_A_DAY
from workbench.steps.language import Token
from workbench.steps.operands import Kind, Operand, on_shared_levels

Operands = Sequence[Operand]
Work = Callable[[Token, Operands], Operand]
_ANY, _EXACT_DIGITS = 50_000, 15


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


def _add(sign: int, token: Token, operands: Operands) -> Operand:
    left, right = operands
    combine = np.add if sign > 0 else np.subtract
    if sign < 0 and (right.kind is Kind.DATE or (left.kind is Kind.DATE and right.is_literal)):
        return Operand(Kind.NUMBER, left.days() - right.days(), token)
    if left.kind is Kind.DATE:
        return Operand(Kind.DATE, combine(left.array, right.numbers()), token)
    return Operand(Kind.NUMBER, combine(left.numbers(), right.numbers()), token)


def _raise(base: Floats, power: Floats) -> Floats:
    return np.where(np.isnan(base) | np.isnan(power), np.nan, base**power)


def _round(numbers: Floats, digits: Floats | int = 0) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0 ** np.trunc(digits)
    return np.asarray(
        np.copysign(np.floor(np.abs(numbers) * scale * (1 + 2**-52) + 0.5), numbers) / scale + 0.0
    )


def _compare(holds: Callable[[Array, Array], Array], token: Token, operands: Operands) -> Operand:
    left, right = operands
    if (left.is_empty or right.is_empty) and holds in (np.equal, np.not_equal):
        return Operand(Kind.TRUTH, holds(left.blank(), right.blank()).astype(float), token)
    if (
        left.levels is not None
        and right.token.kind == "number"
        and len(right.token.text) > _EXACT_DIGITS
        and right.token.text.isdecimal()
    ):
        right = Operand(Kind.TEXT, np.zeros(1, np.int32), right.token, pa.array([right.token.text]))
    operands, kinds = (left, right), {left.kind, right.kind}
    if Kind.DATE in kinds:
        sides = [each.days() for each in operands]
        # A date that is written out is a whole day.
        sides = list(map(np.floor, sides)) if Kind.TEXT in kinds else sides
    elif kinds != {Kind.TEXT}:
        sides = [each.numbers() for each in operands]
    elif holds in (np.equal, np.not_equal):
        sides = on_shared_levels(operands, any_case=True)[0]
    elif order := left.order or right.order:
        sides = [each.ranks(order) for each in operands]
    else:
        sides = [each.numbers() for each in operands]
    if "call" in (left.token.kind, right.token.kind):
        # As in a spreadsheet, 1.1 + 2.2 is 3.3: the last digit of a calculation is only rounding.
        sides[0] = np.where(
            np.abs(sides[0] / 2 - sides[1] / 2) <= 5e-16 * np.abs(sides[1]), sides[1], sides[0]
        )
    return _truth(token, holds(*sides), np.isnan(sides[0]) | np.isnan(sides[1]))


def _logic(decisive: int, token: Token, operands: Operands) -> Operand:
    """One false side settles `and`, and one true side `or`, even beside a blank."""
    left, right = (each.truths() for each in operands)
    settled = (left == decisive) | (right == decisive)
    return _truth(token, settled == decisive, np.isnan(left + right) & ~settled)


def _among(token: Token, operands: Operands) -> Operand:
    value, *listed = operands
    if value.levels is not None and all(each.is_literal and not each.is_empty for each in listed):
        wanted = pc.utf8_lower(pa.concat_arrays([each.levels for each in listed]))
        found = pc.is_in(value.lowered(), wanted).to_numpy(zero_copy_only=False)
        return Operand(Kind.TRUTH, value.by_level(found), token)
    if (
        value.token.kind == "column"
        and value.kind is not Kind.DATE
        and all(
            each.token.kind == "number" and len(each.token.text) <= _EXACT_DIGITS for each in listed
        )
    ):
        numbers = value.numbers()
        return _truth(token, np.isin(numbers, [each.array for each in listed]), np.isnan(numbers))
    tests = (_compare(np.equal, token, (operands[0], each)) for each in operands[1:])
    return reduce(lambda *pair: _logic(1, token, pair), tests)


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


def _part_of_date(part: str, shift: int, token: Token, operands: Operands) -> Operand:
    moments = pd.DatetimeIndex(as_dates(operands[0].days()))
    return Operand(Kind.NUMBER, np.asarray(getattr(moments, part), float) + shift, token)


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
    return _logic(0, token, tests)


def _rank(token: Token, operands: Operands) -> Operand:
    (value,) = operands
    if not value.order:
        value.token.fail(f"{value.name} is no category with an order, and has no bins.")
    return Operand(Kind.NUMBER, value.ranks(value.order), token)


def _total(*numbers: Floats) -> Floats:
    return reduce(np.add, numbers)


def as_dates(days: Floats) -> Array:
    """Blank outside the years 1 to 9999."""
    possible = (days >= -719_162) & (days < 2_932_897)
    moments = np.rint(np.where(possible, days, 0) * (MICROSECONDS_A_DAY / 1000)) * 1000
    return np.where(possible, moments.astype(np.int64).view("datetime64[us]"), np.datetime64("NaT"))


_COMPARISONS = {"=": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal}
_COMPARISONS |= {">": np.greater, ">=": np.greater_equal}

OPERATORS = {
    "+": Function(partial(_add, 1), 2, 2),
    "-": Function(partial(_add, -1), 2, 2),
    "*": Function(_on_numbers(np.multiply), 2, 2),
    "/": Function(_on_numbers(np.divide), 2, 2),
    "^": Function(_on_numbers(_raise), 2, 2),
    "negative": Function(_on_numbers(partial(np.subtract, 0))),
    "positive": Function(_on_numbers(np.positive)),
    **{mark: Function(partial(_compare, holds), 2, 2) for mark, holds in _COMPARISONS.items()},
    "and": Function(partial(_logic, 0), 2, 2),
    "or": Function(partial(_logic, 1), 2, 2),
    "not": Function(lambda token, each: Operand(Kind.TRUTH, 1 - each[0].truths(), token)),
    "in": Function(_among, 2, _ANY),
    "true": Function(lambda token, _: Operand(Kind.TRUTH, np.ones(1), token), 0, 0),
    "false": Function(lambda token, _: Operand(Kind.TRUTH, np.zeros(1), token), 0, 0),
}
FUNCTIONS = {
    each.form.partition("(")[0]: each
    for each in (
        Function(
            _if, 2, 3, "if(condition, yes, no)", "One value or the other; with no third, a blank."
        ),
        Function(
            lambda token, each: Operand(Kind.TRUTH, each[0].blank().astype(float), token),
            1,
            1,
            "blank(x)",
            "Whether x is blank.",
        ),
        Function(
            partial(_choose, pick=_first_filled),
            2,
            _ANY,
            "coalesce(x, y, …)",
            "The first that isn't blank.",
        ),
        Function(
            partial(_extreme, np.minimum), 2, _ANY, "min(x, y, …)", "The least, within the row."
        ),
        Function(
            partial(_extreme, np.maximum), 2, _ANY, "max(x, y, …)", "The greatest, within the row."
        ),
        Function(_between, 3, 3, "between(x, low, high)", "Whether x is from low to high."),
        Function(_on_numbers(_total), 2, _ANY, "sum(x, y, …)", "The sum, within the row."),
        Function(
            _on_numbers(lambda *each: _total(*each) / len(each)),
            2,
            _ANY,
            "mean(x, y, …)",
            "The average, within the row.",
        ),
        Function(_rank, 1, 1, "rank(x)", "The place of an ordered value or a bin, from 1."),
        Function(_on_numbers(np.abs), 1, 1, "abs(x)", "The size, without the sign."),
        Function(_on_numbers(np.sqrt), 1, 1, "sqrt(x)", "The square root."),
        Function(_on_numbers(np.log), 1, 1, "log(x)", "The natural logarithm."),
        Function(_on_numbers(np.log10), 1, 1, "log10(x)", "The logarithm to the base 10."),
        Function(_on_numbers(np.exp), 1, 1, "exp(x)", "e to the power of x."),
        Function(
            _on_numbers(_round), 1, 2, "round(x, decimals)", "Rounded, with halves away from zero."
        ),
        Function(_on_numbers(np.floor), 1, 1, "floor(x)", "Rounded down."),
        Function(_on_numbers(np.ceil), 1, 1, "ceil(x)", "Rounded up."),
        Function(
            _on_numbers(np.mod), 2, 2, "mod(x, y)", "The remainder of x over y, with the sign of y."
        ),
        Function(partial(_part_of_date, "year", 0), 1, 1, "year(date)", "The year."),
        Function(
            partial(_part_of_date, "month", 0), 1, 1, "month(date)", "The month, from 1 to 12."
        ),
        Function(partial(_part_of_date, "day", 0), 1, 1, "day(date)", "The day of the month."),
        Function(
            partial(_part_of_date, "day_of_week", 1),
            1,
            1,
            "weekday(date)",
            "From 1 for Monday to 7 for Sunday.",
        ),
        Function(partial(_part_of_date, "hour", 0), 1, 1, "hour(date)", "The hour, from 0 to 23."),
        Function(
            partial(_search, pc.match_substring),
            2,
            2,
            'contains(x, "text")',
            "Whether x holds the text.",
        ),
        Function(
            partial(_search, pc.starts_with),
            2,
            2,
            'starts(x, "text")',
            "Whether x starts with the text.",
        ),
        Function(
            partial(_search, pc.ends_with), 2, 2, 'ends(x, "text")', "Whether x ends with the text."
        ),
    )
}
