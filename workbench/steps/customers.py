"""From invoice lines to one row a customer: recency, frequency and money."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import option
from workbench.core.progress import Progress
from workbench.core.words import agree, count
from workbench.data.basket_guessing import BASKET, QUANTITY, SHOPPER
from workbench.data.columns import Type, Values
from workbench.data.staging import Operation, Step
from workbench.data.table import Table
from workbench.steps.aggregating import Aggregation, Lines, Measure, last_day_of, names_of
from workbench.steps.days import as_of_option

_TOTAL = re.compile(
    r"((line|net|gross|order|total|sales?)[ _]?){0,2}(amount|total|revenue|sales|value|spend|money)"
    r"|(line|total|ext(ended)?)[ _]?(price|cost)",
    re.IGNORECASE,
)
_EACH = re.compile(r"unit[ _]?(price|cost|amount)|.*(price|cost)[ _]?(each|per.*)", re.IGNORECASE)
_PRICE = re.compile(r"(?!.*(total|line|ext)).*price.*", re.IGNORECASE)
_DATE = re.compile(r".*(invoice|order|transaction|purchase|sale).*", re.IGNORECASE)
_ANY_NAME = re.compile(".*", re.DOTALL)


@dataclass(frozen=True)
class Summed(Aggregation):
    order: str | None
    amount: str
    quantity: str | None

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.dates) != 1:
            raise ValueError(self)

    @property
    def reads(self) -> tuple[str, ...]:
        named = [*self.by, *self.dates, self.order, self.amount, self.quantity]
        return tuple(dict.fromkeys(filter(None, named)))

    def measures(self, lines: Lines, progress: Progress) -> tuple[list[Measure], list[Note]]:
        columns = lines.table.by_name
        money, dates = columns[self.amount].amounts, columns[self.dates[0]].seen
        returned = money < 0
        if self.quantity:
            quantities = columns[self.quantity].amounts
            money, returned = money * quantities, returned | (quantities < 0)
        bought = lines.only(~returned)
        days = Values(Type.DATE, dates.array.astype("datetime64[D]"))
        orders = columns[self.order].seen if self.order else days
        frequency = bought.distinct(orders)
        progress(0.5)
        notes = lines.blank_notes(self.reads[len(self.by) :])
        if returns := int(np.count_nonzero(returned & (lines.groups >= 0))):
            notes.append(_returns_note(returns, int(np.count_nonzero(bought.sizes == 0))))
        # Rounded, or a sum of prices would end in digits that are only the error of adding.
        spent = np.round(lines.sums(money), 8) + 0.0
        measures = {"Recency": bought.days_since(dates), "Frequency": frequency, "Money": spent}
        return list(measures.items()), notes


def _returns_note(returns: int, without_orders: int) -> Note:
    meaning = agree(
        returns,
        "is a return: it lowers Money, but counts",
        "are returns: they lower Money, but count",
    )
    text = f"{count(returns, 'row')} below zero {meaning} as no order."
    if without_orders:
        verb = agree(without_orders, "has", "have")
        text += f" {count(without_orders, 'customer')} with nothing else {verb} no Recency."
    return Note("returns", text)


def _column_option(label: str, help: str, none: str = "") -> str | None:
    choices = {None: "Auto"} | ({"": none} if none else {})
    return option(None, label, help, choices=choices, parse=str, column=True)


@dataclass(frozen=True)
class Customers(Step):
    """Columns that aren't given are found by their names."""

    title: ClassVar[str] = "Customers from lines"
    purpose: ClassVar[str] = (
        "Turns invoice lines into one row a customer: recency, frequency, money."
    )

    customer: str | None = _column_option("Customer", "The column that says whose line it is.")
    order: str | None = _column_option(
        "Order",
        "The invoice or basket, whose different values make the frequency.",
        "One order a day",
    )
    date: str | None = _column_option("Date", "The date of the line.")
    amount: str | None = _column_option(
        "Amount", "The money for the line, or the price of one unit."
    )
    quantity: str | None = _column_option(
        "Times",
        "The quantity to multiply by, where the amount is the price of one unit.",
        "Nothing",
    )
    as_of: str | None = as_of_option()

    def guessed(self, table: Table) -> dict[str, str | None]:
        """For each option that names a column: the one given, or else the likeliest."""

        def first(kind: Type | None, *patterns: re.Pattern[str]) -> str | None:
            names = [each.name for each in table.columns if kind is None or each.type is kind]
            found = (name for pattern in patterns for name in names if pattern.fullmatch(name))
            return next(found, None)

        amount = self.amount or first(Type.NUMERIC, _TOTAL, _EACH, _PRICE)
        is_price = amount and (_EACH.fullmatch(amount) or _PRICE.fullmatch(amount))
        guesses = {
            "customer": first(None, SHOPPER),
            "order": first(None, BASKET),
            "date": first(Type.DATE, _DATE, _ANY_NAME),
            "amount": amount,
            "quantity": first(None, QUANTITY) if is_price else None,
        }
        given = {name: getattr(self, name) for name in guesses}
        # An empty name asks for no column, where None asks for a guess.
        return guesses | {name: each or None for name, each in given.items() if each is not None}

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        found = self.guessed(table)
        for name in ("customer", "date", "amount"):
            if not found[name]:
                raise WorkbenchError(
                    f"No column looks like the {name}. Choose one as {name.title()}."
                )
        kinds = {"date": Type.DATE, "amount": Type.NUMERIC, "quantity": Type.NUMERIC}
        named = {
            role: names_of(table, [name], kinds.get(role))[0]
            for role, name in found.items()
            if name
        }
        by, dates = (named["customer"],), (named["date"],)
        summed = Summed(
            by=by,
            dates=dates,
            as_of=self.as_of,
            last_day=last_day_of(table, by, dates),
            order=named.get("order"),
            amount=named["amount"],
            quantity=named.get("quantity"),
        )
        return [summed]

    def summary(self, operations: Sequence[Operation]) -> str:
        (made,) = operations
        assert isinstance(made, Summed)
        orders = f"orders by {made.order}" if made.order else "one order a day"
        money = " * ".join(filter(None, [made.amount, made.quantity]))
        return f"by {made.by[0]}; {orders}; {money}"

    def remarks(self, table: Table, operations: Sequence[Operation]) -> Iterable[Note]:
        (made,) = operations
        assert isinstance(made, Summed)
        if None in (self.customer, self.order, self.date, self.amount):
            yield Note(
                "guessed-columns",
                f"Customers were made {self.summary(operations)}; dated by {made.dates[0]}.",
            )
