"""The settings that turn a table into baskets, and the guesses for those that are left open."""

import re
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import Settings, names_option, option
from workbench.core.progress import Progress, silent
from workbench.core.words import agree, listed
from workbench.data.basket_recipes import Recipe, TableBaskets, numbers_of
from workbench.data.binning import equal_count_bins
from workbench.data.columns import Column, Role, Type
from workbench.data.numbers import is_number
from workbench.data.restating import restating_notes
from workbench.data.table import Table
from workbench.data.ticks import are_ticks

LAYOUTS = {"long": "One row an item", "wide": "One column an item", "list": "Items in one cell"}
_BASKET_NAME = re.compile(
    r"basket|invoice|order|transaction|receipt|ticket|cart|bill|^tid$", re.IGNORECASE
)
# From the most readable name for an item to the least.
_ITEM_NAMES = ("^item$|^product$|description|(item|product).?name", "item|product|article|sku")
_QUANTITY_NAME = re.compile(r"quantity|qty|^units$", re.IGNORECASE)


def _separator(value: str) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError(value)
    return value


@dataclass(frozen=True)
class Basketing(Settings):
    baskets: str = option(
        "auto",
        "Baskets",
        "How the table holds its baskets; when off, each row is a basket of column=value items.",
        choices={"auto": "Auto", **LAYOUTS, "off": "Off"},
    )
    basket: tuple[str, ...] = names_option(
        "Basket", "The column, or columns, that say which basket a line is in."
    )
    item: str | None = option(None, "Item", "The column that holds the items.", parse=str)
    quantity: str | None = option(
        None, "Quantity", "A column in which 0 or less marks a return, to be left out.", parse=str
    )
    item_separator: str | None = option(
        None, "Separator", "The mark between the items in a cell.", parse=_separator
    )
    bins: int = option(
        3,
        "Bins",
        "How many ranges of about equal count a numeric column is cut into.",
        range=(2, 20),
    )
    leave_out: tuple[str, ...] = names_option(
        "Leave out", "Items to ignore, such as postage or carrier bags."
    )
    merge_case: bool = option(False, "Ignore letter case", "Counts Milk and MILK as one item.")

    def read_baskets(self, table: Table, progress: Progress = silent) -> TableBaskets:
        layout = self._layout(table) if self.baskets == "auto" else self.baskets
        plan = {"long": self._long, "wide": self._wide, "list": self._list, "off": self._off}
        recipe, notes = plan[layout](table)
        recipe = replace(recipe, merge_case=self.merge_case, leave_out=self.leave_out)
        read = recipe.read(table, progress)
        if unknown := set(self.leave_out) - set(
            read.all_names.to_pylist() if self.leave_out else ()
        ):
            text = f"There is no item {listed(sorted(unknown))} to leave out."
            notes.append(Note("unknown-item", text))
        return replace(read, notes=(*notes, *read.notes))

    def _layout(self, table: Table) -> str:
        if self.item_separator:
            return "list"
        chosen = table.having(Role.IDENT) and table.having(Role.TARGET)
        keys = _keys(table)
        repeats = any(
            key.values.summary.distinct < len(table) - key.values.summary.missing for key in keys
        )
        if self.basket or table.source.is_lines or (chosen and repeats):
            return "long"
        if self.item or any(map(_list_separator, _usable(table))):
            return "long" if self.item and repeats else "list"
        inputs = table.having(Role.INPUT)
        marks = [column for column in inputs if _is_item_column(column, table, strictly=True)]
        if len(marks) > max(1, 0.7 * len(inputs)):
            return "wide"
        return "long" if repeats and _item(table, keys, by_name=len(table.columns) > 3) else "off"

    def _long(self, table: Table) -> tuple[Recipe, list[Note]]:
        keys = table.named(self.basket) or _keys(table) or [table.columns[0]]
        item = table.named([self.item])[0] if self.item else _item(table, keys, by_name=False)
        if item is None or item in keys:
            raise WorkbenchError("One row an item needs a basket column and another for the item.")
        quantity = table.named([self.quantity])[0] if self.quantity else None
        if self.quantity is None:
            named = (each for each in table.having(Role.INPUT) if _QUANTITY_NAME.search(each.name))
            quantity = next(
                (each for each in named if each.type is Type.NUMERIC or each.looks_like_code), None
            )
        recipe = Recipe(
            "long",
            (item.name,),
            tuple(key.name for key in keys),
            quantity.name if quantity else None,
        )
        told = (self.basket or keys[0].role_is_set or table.source.is_lines) and (
            self.item or item.role is Role.TARGET
        )
        if told or len(table.columns) == 2:
            return recipe, []
        text = (
            f"The baskets were taken from {listed(recipe.basket)}, and the items from "
            f"{listed([item.name])}."
        )
        return recipe, [Note("guessed-baskets", text)]

    def _wide(self, table: Table) -> tuple[Recipe, list[Note]]:
        inputs = table.having(Role.INPUT)
        items = [column for column in inputs if _is_item_column(column, table, strictly=False)]
        if not items:
            raise WorkbenchError(
                "No input says what was bought with 1 and 0, a count, or yes and no. "
                "Choose another layout, or untick Baskets."
            )
        notes = []
        for numeric, one, many in (
            (
                True,
                "is never zero, so it is a measurement",
                "are never zero, so they are measurements",
            ),
            (
                False,
                "doesn't say yes or no, so it is a label",
                "don't say yes or no, so they are labels",
            ),
        ):
            others = set(inputs) - set(items)
            if names := [
                each.name for each in inputs if each in others and _is_counted(each) == numeric
            ]:
                text = (
                    f"{listed(names)} {agree(len(names), one, many)} and not "
                    f"{agree(len(names), 'an item', 'items')}."
                )
                notes.append(Note("not-items", text))
        return Recipe("wide", tuple(column.name for column in items)), notes

    def _list(self, table: Table) -> tuple[Recipe, list[Note]]:
        def splits(column: Column) -> bool:
            levels = column.values.levels
            sample = [] if levels is None else levels[:200].to_pylist()
            return (
                any(self.item_separator in cell for cell in sample)
                if self.item_separator
                else bool(_list_separator(column))
            )

        usable = table.named([self.item]) if self.item else _usable(table)
        column = next(filter(splits, usable), usable[-1] if usable else table.columns[-1])
        separator = self.item_separator or _list_separator(column, least_share=0) or ","
        return Recipe("list", (column.name,), separator=separator), []

    def _off(self, table: Table) -> tuple[Recipe, list[Note]]:
        inputs = [each for each in table.columns if each.role in (Role.INPUT, Role.TARGET)]
        columns = [each for each in inputs if each.type in (Type.NUMERIC, Type.CATEGORICAL)]
        if not columns:
            raise WorkbenchError("There are no numeric or categorical inputs to make items of.")
        bins = {
            column.name: equal_count_bins(column.values.array, self.bins)
            for column in columns
            if column.type is Type.NUMERIC
        }
        recipe, notes = Recipe("off", tuple(column.name for column in columns), bins=bins), []
        if skipped := [column.name for column in inputs if column not in columns]:
            verbs = agree(
                len(skipped),
                "holds dates or free text, and was",
                "hold dates or free text, and were",
            )
            notes.append(Note("skipped", f"{listed(skipped)} {verbs} skipped."))
        return recipe, [*notes, *restating_notes(columns)]


def _keys(table: Table) -> list[Column]:
    """The Idents that the user set, or else the likeliest column."""
    idents = table.having(Role.IDENT)
    if chosen := [column for column in idents if column.role_is_set]:
        return chosen
    named = [
        column
        for column in (*idents, *table.having(Role.INPUT))
        if _BASKET_NAME.search(column.name)
        and (column.role is Role.IDENT or _BASKET_NAME.fullmatch(column.name.rstrip("s")))
    ]
    first = table.columns[0]
    numbered = len(table.columns) == 2 and _is_counted(first) and not _is_counted(table.columns[1])
    in_runs = numbered and bool((np.diff(numbers_of(first, table).array) >= 0).all())
    return (named or idents or [first] * in_runs)[:1]


def _item(table: Table, keys: list[Column], by_name: bool) -> Column | None:
    others = [
        each
        for each in table.columns
        if each not in keys and not (each.role is Role.IGNORE and each.role_is_set)
    ]
    if targets := [column for column in others if column.role is Role.TARGET]:
        return targets[0]
    labels = [column for column in others if column.type in (Type.CATEGORICAL, Type.TEXT)]
    for pattern in _ITEM_NAMES:
        for column in (*labels, *(each for each in others if each.role is Role.IDENT)):
            if re.search(pattern, column.name, re.IGNORECASE):
                return column
    if by_name:
        return None
    return max(labels or others, key=lambda column: column.values.summary.distinct, default=None)


def _usable(table: Table) -> list[Column]:
    """Columns of text, with those that were guessed to be Idents only for differing in each row."""
    return [
        column
        for column in table.columns
        if column.values.levels is not None
        and (column.role in (Role.INPUT, Role.TARGET) or not column.role_is_set)
    ]


def _list_separator(column: Column, least_share: float = 0.2) -> str | None:
    """The mark that splits many of the cells into pieces that come back in other places."""
    levels = column.values.levels
    if levels is None or not len(levels):
        return None
    cells = levels.take(spread_rows(len(levels), 500)).to_pylist()
    for mark in ";|,":
        lists = [[piece.strip(" []{}'\"") for piece in cell.split(mark)] for cell in cells]
        pieces = [piece for each in lists for piece in each]
        splits = sum(len(each) > 1 for each in lists) > least_share * len(lists)
        # Addresses and names split too, but always into the same number of pieces.
        varied = len({len(each) for each in lists}) > 1 and len(set(pieces)) < 0.9 * len(pieces)
        if splits and (varied or not least_share):
            return mark
    return None


def _is_counted(column: Column) -> bool:
    levels = column.values.levels
    if column.type is Type.CATEGORICAL and levels is not None:
        return all(map(is_number, levels[:50].to_pylist()))
    return column.type is Type.NUMERIC


def _is_item_column(column: Column, table: Table, strictly: bool) -> bool:
    """`strictly` asks for the small whole counts that set a wide table apart from measurements."""
    if not _is_counted(column):
        levels = column.values.levels
        return levels is not None and are_ticks(levels[:20].to_pylist())
    values = numbers_of(column, table)
    summary = values.summary
    if not summary.distinct:
        return True
    blank_is_zero = summary.lowest == 1 and summary.missing > 0.2 * len(table)
    has_zero = summary.lowest <= 0 and bool((values.array == 0).any())
    is_item = has_zero or blank_is_zero or summary.lowest == summary.highest == 1
    if not strictly or not is_item:
        return bool(is_item)
    sample = values.array[spread_rows(len(table), 1000)]
    whole = summary.lowest >= 0 and not (sample % 1 > 0).any()
    return bool(whole and (summary.highest <= 1 or (sample > 0).mean() < 0.7))
