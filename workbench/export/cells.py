"""A row's values as terms: how each kind is read from a column, and counts as another."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa

from workbench.core.errors import WorkbenchError
from workbench.data.columns import Type
from workbench.data.habits import Habits
from workbench.data.spellings import places_among
from workbench.export.terms import Program, Term, call, case, only_if

_LARGEST = 1.7e308  # not every engine has an infinity to compare with


class Inexpressible(WorkbenchError):
    """Its sentence is the name of what can't be written."""


@dataclass(frozen=True)
class Cell:
    """A date is its days from 1970, and a condition is 1 or 0."""

    type: Type
    term: Term
    order: tuple[str, ...] = ()
    literal: str | None = None  # text, as a formula spells it out
    is_worked_out: bool = False

    @property
    def is_text(self) -> bool:
        return self.type in (Type.CATEGORICAL, Type.TEXT)

    @property
    def ranks(self) -> Term:
        """For a category with an order, and otherwise its own number."""
        return places(self.term, self.order, 1) if self.is_text else self.term


def places(text: Term, levels: Sequence[str], first: int, otherwise: float | None = None) -> Term:
    found = [(call("=", text, level), float(place)) for place, level in enumerate(levels, first)]
    if otherwise is not None:
        found.append((call("filled", text), otherwise))
    return case(found)


def read(
    program: Program, column: str, wanted: Type, habits: Habits, known: Sequence[str] = ()
) -> Cell:
    if wanted is Type.DATE:
        return Cell(wanted, program.let(call("days", column), "read"))
    if wanted is Type.NUMERIC:
        number, codes = program.let(call("number", column), "read"), _as_numbers(habits)
        blanked = case([(call("in", number, *codes), None)], number) if codes else number
        return Cell(wanted, program.let(blanked, "read"))
    text = program.let(call("text", column), "read")
    words = [word for word in habits.missing_words if word not in known]
    blanks = dict.fromkeys(
        ["", *words, *(each for code in habits.missing_codes for each in spellings(code))]
    )
    text = program.let(case([(call("in", text, *blanks), None)], text), "read")
    return Cell(wanted, respelled(program, text, known))


def spellings(text: str) -> list[str]:
    """An engine may write a whole number as 1.0, and true as 1."""
    if text in ("true", "false"):
        return [text, "1" if text == "true" else "0"]
    return [text, f"{text}.0"] if text.lstrip("-").isdecimal() else [text]


def respelled(program: Program, text: Term, known: Sequence[str]) -> Term:
    """In the known spelling, where it differs in case or spacing, or as 1.0 does from 1."""
    if not known:
        return text
    plains = (level.lower().replace(" ", "").removesuffix(".") for level in known)
    variants = (
        variant
        for plain in plains
        for variant in (plain, f"{plain}.", f"{plain}.0", plain.removesuffix(".0"))
    )
    guesses = list(dict.fromkeys([*variants, "true", "false", "1", "0"]))
    alike: dict[str, list[str]] = {}
    for guess, place in zip(guesses, places_among(pa.array(guesses), known), strict=True):
        if place.is_valid:
            alike.setdefault(known[place.as_py()], []).append(guess)
    key = program.let(call("unspaced", call("lower", text)), "read")
    branches = [(call("in", key, *own), level) for level, own in alike.items()]
    return program.let(case([(call("in", text, *known), text), *branches], text), "read")


def flag(condition: Term) -> Term:
    return case([(condition, 1.0), (call("not", condition), 0.0)])


def finite(program: Program, term: Term) -> Term:
    named = program.let(term)
    return only_if(call("abs", named) < _LARGEST, named)


def _as_numbers(habits: Habits) -> list[float]:
    numbers = []
    for code in habits.missing_codes:
        with suppress(ValueError):
            numbers.append(float(code.replace(habits.decimal, ".")))
    return [number for number in numbers if math.isfinite(number)]
