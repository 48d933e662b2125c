"""The four ways in which a table holds baskets. A recipe reads a new table as it read the first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Array, Codes, Mask, first_rows
from workbench.core.notes import Note, Remedy
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, part
from workbench.core.words import agree, count, listed
from workbench.data.baskets import Baskets, text_column
from workbench.data.binning import Bins
from workbench.data.columns import Column, Role, Type, computed_column
from workbench.data.keys import key_of, labels_of, numbered_by, numbers_of
from workbench.data.preparation import left_out_notes
from workbench.data.sheet import Sheet
from workbench.data.spellings import look_alikes, look_alikes_in_words
from workbench.data.table import Table
from workbench.data.ticks import BOUGHT
from workbench.data.values import read_values


@dataclass(frozen=True, eq=False)
class Lines:
    """A basket and an item for each line, with -1 where it has none."""

    baskets: Codes
    items: Codes
    names: pa.Array
    basket_of_row: Codes
    total: int
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class TableBaskets:
    table: Table
    recipe: "Recipe"
    baskets: Baskets
    basket_of_row: Codes  # -1 for a row that is in none
    all_names: pa.Array  # with the items that were left out
    notes: tuple[Note, ...]
    asked: Mapping[str, object] = field(default_factory=dict)  # the options that led to the recipe

    @cached_property
    def parts(self) -> Array:
        """The partition falls on whole baskets."""
        return self.table.partition.parts(len(self.baskets))

    def keys(self, with_facts: bool = False) -> list[Column]:
        """Columns with a row a basket, that say which it is.

        `with_facts` adds those that never change within a basket, such as its customer.
        """
        table = self.table
        if self.recipe.layout != "long":
            idents = table.having(Role.IDENT)
            return idents if table.left_out is None else [each.taken(table.kept) for each in idents]
        rows = np.flatnonzero(self.basket_of_row >= 0)
        basket_of = self.basket_of_row[rows]
        first = rows[first_rows(basket_of, len(self.baskets))]
        columns = table.named(self.recipe.basket)
        if with_facts:
            used, first_of_row = set(table.named(self.recipe.names)), first[basket_of]
            for column in table.columns:
                values = column.values.array
                if column not in used and np.array_equal(
                    values[rows], values[first_of_row], equal_nan=True
                ):
                    columns.append(column)
        return [column.taken(first) for column in columns]

    def sheet(self) -> Sheet:
        """A row for each basket."""
        keys = self.keys() or [computed_column("Row", self.table.kept + 1)]
        sizes = computed_column("Size", self.baskets.contents.sizes)
        return self._sheet_of("baskets", [*keys, sizes, self.baskets.text_column("Items")])

    def items_sheet(self) -> Sheet:
        """A row for each item, commonest first."""
        order = np.argsort(-self.baskets.counts, kind="stable")
        counts = self.baskets.counts[order]
        columns = [
            text_column("Item", order.astype(np.int32), self.baskets.names),
            computed_column("Baskets", counts),
            computed_column("Support", counts / max(len(self.baskets), 1)),
        ]
        return self._sheet_of("items", columns)

    def _sheet_of(self, function: str, columns: list[Column]) -> Sheet:
        source = replace(self.table.source)  # a copy, since these are not the table's rows
        return Sheet(columns, source=source).made_by(function, self.table, **self.asked)

    def names_by_frequency(self) -> list[str]:
        """All items, with those that were left out first."""
        order = np.argsort(-self.baskets.counts, kind="stable")
        return [*self.recipe.leave_out, *self.baskets.names.take(order).to_pylist()]

    def baskets_with(self, rows: Mask) -> Mask:
        found = np.zeros(len(self.baskets) + 1, bool)
        found[self.basket_of_row[rows]] = True
        return found[:-1]

    def rows_of(self, baskets: Mask) -> Mask:
        return np.append(baskets, False)[self.basket_of_row]


@dataclass(frozen=True)
class Recipe:
    layout: str  # long, wide, list or off
    columns: tuple[str, ...]  # those that hold the items
    basket: tuple[str, ...] = ()
    quantity: str | None = None
    separator: str = ","
    bins: dict[str, Bins] = field(default_factory=dict)
    merge_case: bool = False
    leave_out: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        """The columns that it reads."""
        return [*self.basket, *self.columns, *filter(None, [self.quantity])]

    def read(self, table: Table, progress: Progress) -> TableBaskets:
        read = {"long": _long, "wide": _wide, "list": _listed, "off": _rows}[self.layout]
        lines = read(self, as_items(table), progress)
        progress(0.5)
        places = np.arange(len(lines.names), dtype=np.int32)
        notes = [*left_out_notes(table), *lines.notes]
        if alike := look_alikes(lines.names):
            if self.merge_case:
                places = _merged(lines, alike)
            else:
                notes.append(_case_note(alike))
        all_names = lines.names.take(np.unique(places))
        if self.leave_out:
            dropped = np.asarray(pc.is_in(lines.names, pa.array(self.leave_out)))
            places = np.where(np.isin(places, places[dropped]), -1, places).astype(np.int32)
        items = np.append(places, np.int32(-1))[lines.items]
        progress(0.6)
        baskets = Baskets.of(lines.baskets, items, lines.names, lines.total, part(progress, 0.6, 1))
        return TableBaskets(table, self, baskets, lines.basket_of_row, all_names, tuple(notes))


def as_items(table: Table) -> Table:
    """Categories as steps left them, and numbers in the file's units, by which rules name them."""
    if not any(column.change for column in table.columns):
        return table
    columns = (
        replace(each.holding(each.natural if each.seen.levels is None else each.seen), change=None)
        for each in table.columns
    )
    return replace(table, columns=tuple(columns))


def _long(recipe: Recipe, table: Table, progress: Progress) -> Lines:
    (item,) = table.named(recipe.columns)
    items, key_columns = labels_of(item, table), table.named(recipe.basket)
    keys = [key_of(column, table) for column in key_columns]
    unkeyed = np.any([key.missing() for key in keys], axis=0)
    returned = np.zeros(len(table), bool)
    if recipe.quantity:
        returned = (numbers_of(table.named([recipe.quantity])[0], table).array <= 0) & ~unkeyed
    kept = ~(unkeyed | returned)
    if table.left_out is not None:
        unkeyed, returned, kept = (rows & ~table.left_out for rows in (unkeyed, returned, kept))
    baskets, total = numbered_by(keys, kept)
    reasons = (
        ("returns", returned, f"left out as returns, with {recipe.quantity} of 0 or less"),
        ("no-key", unkeyed, f"left out for a blank {listed(recipe.basket)}"),
        (
            "no-item",
            items.missing() & kept,
            f"blank in {item.name}. That gives no item, but the basket still counts",
        ),
    )
    notes = [
        Note(kind, f"{count(number, 'row')} {agree(number, 'was', 'were')} {why}.")
        for kind, rows, why in reasons
        if (number := int(np.count_nonzero(rows)))
    ]
    return Lines(baskets, items.array, items.levels, baskets, total, notes)


def _bought(column: Column, table: Table) -> Mask:
    values = column.values
    if values.levels is None:
        return np.asarray(numbers_of(column, table).array > 0)
    numbers = read_values(pa.chunked_array([values.levels]), Type.NUMERIC, table.source.spelling)
    ticked = np.asarray(
        pc.is_in(pc.utf8_lower(values.levels), pa.array([*BOUGHT, column.name.lower()]))
    )
    return np.asarray(np.append(ticked | (numbers.array > 0), False)[values.array])


def _wide(recipe: Recipe, table: Table, progress: Progress) -> Lines:
    rows = in_parallel(
        lambda column: np.flatnonzero(_bought(column, table)), table.named(recipe.columns), progress
    )
    items = np.concatenate([np.full(len(each), item, np.int32) for item, each in enumerate(rows)])
    return _by_row(table, np.concatenate(rows, dtype=np.int32), items, pa.array(recipe.columns))


def _listed(recipe: Recipe, table: Table, progress: Progress) -> Lines:
    cells = labels_of(table.named(recipe.columns)[0], table)
    # Lists that a program wrote, such as ['a', 'b'] or {a,b}, lose their brackets and quotes.
    bare = pc.replace_substring_regex(cells.levels, r"(?s)^\[(.*)\]$|^\{(.*)\}$", r"\1\2")
    pieces = pc.split_pattern(bare, recipe.separator)
    spelled = pc.replace_substring_regex(
        pieces.flatten(), r"""^\s*(?:'(.*)'|"(.*)")\s*$""", r"\1\2"
    )
    words = read_values(pa.chunked_array([spelled]), Type.CATEGORICAL, table.source.spelling)
    lists = pa.LargeListArray.from_arrays(pieces.offsets.cast(pa.int64()), words.array)
    by_row = lists.take(pa.array(cells.array, mask=cells.missing()))
    rows = pc.list_parent_indices(by_row).to_numpy().astype(np.int32)
    return _by_row(table, rows, by_row.flatten().to_numpy(), words.levels)


def _rows(recipe: Recipe, table: Table, progress: Progress) -> Lines:
    names: dict[str, int] = {}
    items = []
    for place, (codes, values) in enumerate(_row_codes(recipe, table)):
        progress(0.5 * place / len(recipe.columns))
        found = [names.setdefault(f"{recipe.columns[place]}={each}", len(names)) for each in values]
        items.append(np.array([*found, -1], np.int32)[codes])
    rows = np.concatenate([np.arange(len(table), dtype=np.int32)] * len(items))
    return _by_row(table, rows, np.concatenate(items), pa.array(names, pa.string()))


def _row_codes(recipe: Recipe, table: Table) -> Iterator[tuple[Codes, list[str]]]:
    """For each column, every row's bin or category, and their names."""
    for name, column in zip(recipe.columns, table.named(recipe.columns), strict=True):
        if bins := recipe.bins.get(name):
            yield bins.codes(numbers_of(column, table).array), list(bins.names)
        else:
            labels = labels_of(column, table)
            assert labels.levels is not None
            yield labels.array, labels.levels.to_pylist()


def _by_row(table: Table, rows: Codes, items: Codes, names: pa.Array) -> Lines:
    baskets = np.full(len(table), -1, np.int32)
    baskets[table.kept] = np.arange(len(table.kept))
    return Lines(
        rows if table.left_out is None else baskets[rows], items, names, baskets, len(table.kept)
    )


def _merged(lines: Lines, alike: list[list[str]]) -> Codes:
    """Each item's place once a group of spellings goes by its commonest."""
    counts = np.bincount(lines.items[lines.items >= 0], minlength=len(lines.names))
    codes = {name: code for code, name in enumerate(lines.names.to_pylist())}
    places = np.arange(len(lines.names), dtype=np.int32)
    for group in alike:
        members = [codes[name] for name in sorted(group)]
        places[members] = members[counts[members].argmax()]
    return places


def _case_note(alike: list[list[str]]) -> Note:
    text = f"Items that differ only in case or spacing count apart: {look_alikes_in_words(alike)}."
    return Note("item-case", text, Remedy("Merge them", "settings", {"merge_case": True}))
