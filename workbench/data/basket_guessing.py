"""Guesses at how a table holds its baskets."""

import re

import numpy as np

from workbench.core.arrays import are_whole, spread_rows
from workbench.data.columns import Column, Role, Type
from workbench.data.keys import numbers_of
from workbench.data.numbers import is_number
from workbench.data.table import Table
from workbench.data.ticks import are_tick_levels


def _named(words: str) -> re.Pattern[str]:
    return re.compile(rf"({words})s?[ _.]?(id|no|nr|num|number|code|key|name|#)?", re.IGNORECASE)


BASKET = _named("basket|invoice|order|transaction|receipt|ticket|cart|bill|session|tid|trans")
SHOPPER = _named("customer|cust|member|user|client|household|student|patient")
# From the most readable name for an item to the least.
_ITEMS = (
    re.compile(r"(item|product)s?([ _]?name)?|.*description", re.IGNORECASE),
    _named("item|product|article|sku|stock"),
)
QUANTITY = re.compile(
    r"((order|item|line|sales?)[ _]?)?(quantity|qty|units)([ _]?(sold|ordered))?", re.IGNORECASE
)


def guess_layout(table: Table) -> str:
    keys = guess_keys(table)
    repeats = any(map(_repeats, keys))
    chosen = table.having(Role.IDENT) and table.having(Role.TARGET)
    if table.source.is_lines or (repeats and (chosen or BASKET.fullmatch(keys[0].name))):
        return "long"
    inputs = table.having(Role.INPUT)
    items = sum(is_item_column(each, table, strictly=True) for each in inputs)
    if items > max(1, 0.7 * len(inputs)):
        return "wide"
    if repeats and guess_item(table, keys, by_name=len(table.columns) > 3):
        return "long"
    return "list" if any(map(list_separator, text_columns(table))) else "off"


def guess_keys(table: Table) -> list[Column]:
    """The Idents that the user set, or else the likeliest column."""
    idents = table.having(Role.IDENT)
    if chosen := [column for column in idents if column.role_is_set]:
        return chosen
    usable = (*idents, *table.having(Role.INPUT))
    repeating = [each for each in usable if _repeats(each) and not _is_ticks(each, table)]
    if baskets := [column for column in repeating if BASKET.fullmatch(column.name)]:
        return [_most_varied(baskets)]
    if shoppers := [column for column in repeating if SHOPPER.fullmatch(column.name)]:
        dates = [column for column in repeating if column.type is Type.DATE]
        return [shoppers[0], *dates[:1]]
    if idents:
        return [next((each for each in repeating if each in idents), idents[0])]
    first = table.columns[0]
    numbered = len(table.columns) == 2 and is_counted(first) and not is_counted(table.columns[1])
    in_runs = numbered and bool((np.diff(numbers_of(first, table).array) >= 0).all())
    return [first] if in_runs else []


def guess_item(table: Table, keys: list[Column], by_name: bool) -> Column | None:
    others = [
        each
        for each in table.columns
        if each not in keys and not (each.role is Role.IGNORE and each.role_is_set)
    ]
    if targets := [column for column in others if column.role is Role.TARGET]:
        return targets[0]
    labels = [each for each in others if each.values.levels is not None or each.role is Role.IDENT]
    for pattern in _ITEMS:
        if named := [column for column in labels if pattern.fullmatch(column.name)]:
            return named[0]
    likely = list(filter(_repeats, labels)) or labels or others
    return None if by_name or not likely else _most_varied(likely)


def guess_quantity(table: Table) -> Column | None:
    unset = (each for each in table.columns if each.role is Role.INPUT or not each.role_is_set)
    named = (each for each in unset if QUANTITY.fullmatch(each.name))
    return next(filter(is_counted, named), None)


def text_columns(table: Table) -> list[Column]:
    """Those in use, and those that were only guessed to be Idents, for differing in each row."""
    return [
        column
        for column in table.columns
        if column.values.levels is not None
        and (column.role in (Role.INPUT, Role.TARGET) or not column.role_is_set)
    ]


def list_separator(column: Column, surely_a_list: bool = False) -> str | None:
    """The mark that splits many of the cells into pieces that come back in other places."""
    levels = column.values.levels
    if levels is None or not len(levels):
        return None
    cells = levels.take(spread_rows(len(levels), 500)).to_pylist()
    marks = ";|, " if surely_a_list else ";|,"
    for mark in marks:
        lists = [[piece.strip(" []{}'\"") for piece in cell.split(mark)] for cell in cells]
        pieces = [piece for each in lists for piece in each]
        splits = sum(len(each) > 1 for each in lists) / len(lists)
        # Addresses and names split too, but always into the same number of pieces.
        varied = len({len(each) for each in lists}) > 1 and len(set(pieces)) < 0.9 * len(pieces)
        if splits and (surely_a_list or (varied and splits > 0.2)):
            return mark
    return None


def is_counted(column: Column) -> bool:
    levels = column.values.levels
    if column.type is Type.CATEGORICAL and levels is not None:
        return all(map(is_number, levels[:50].to_pylist()))
    return column.type is Type.NUMERIC


def is_item_column(column: Column, table: Table, strictly: bool) -> bool:
    """`strictly` asks for the small whole counts that set a wide table apart from measurements."""
    if not is_counted(column):
        levels = column.values.levels
        return levels is not None and are_tick_levels(levels, column.name)
    values = numbers_of(column, table)
    summary = values.summary
    if not summary.distinct or summary.lowest == summary.highest == 1:
        return True
    sample = values.array[spread_rows(len(table), 1000)]
    share_bought = (sample > 0).mean()
    are_counts = summary.lowest >= 0 and are_whole(sample)
    blank_is_zero = are_counts and 0 < summary.lowest < 3 and summary.missing > 0.2 * len(table)
    has_zero = summary.lowest <= 0 and (values.array == 0).any()
    # An hour of the day is zero now and then, but no item is bought nearly always in any amount.
    if not (has_zero or blank_is_zero) or (share_bought > 0.9 and summary.distinct > 10):
        return False
    return not strictly or bool(are_counts and (summary.highest <= 1 or share_bought < 0.7))


def _is_ticks(column: Column, table: Table) -> bool:
    """An item of a wide table may be called Ticket or Basket."""
    few = column.values.summary.distinct <= 2 and len(table.columns) > 3
    return few and is_item_column(column, table, strictly=True)


def _repeats(column: Column) -> bool:
    return column.values.summary.distinct < len(column.cells) - column.values.summary.missing


def _most_varied(columns: list[Column]) -> Column:
    return max(columns, key=lambda column: column.values.summary.distinct)
