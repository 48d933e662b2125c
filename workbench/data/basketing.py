"""The settings that turn a table into baskets, and the guesses for those that are left open."""

from dataclasses import dataclass, replace

from workbench.core.arrays import in_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import Settings, names_option, option
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, silent, still
from workbench.core.words import agree, listed
from workbench.data.basket_guessing import (
    guess_item,
    guess_keys,
    guess_layout,
    guess_quantity,
    is_counted,
    is_item_column,
    list_separator,
    text_columns,
)
from workbench.data.basket_recipes import Recipe, TableBaskets, as_items
from workbench.data.binning import equal_count_bins
from workbench.data.columns import Column, Role, Type
from workbench.data.restating import restating_notes
from workbench.data.table import Table

LAYOUTS = {"long": "One row an item", "wide": "One column an item", "list": "Items in one cell"}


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
        "Basket", "The column, or columns, that say which basket a row is in."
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
    merge_case: bool = option(False, "Ignore case and spacing", "Counts Milk and MILK as one item.")

    def read_baskets(self, table: Table, progress: Progress = silent) -> TableBaskets:
        recipe, notes = self._recipe(as_items(table), still(progress, 0))
        recipe = replace(recipe, merge_case=self.merge_case, leave_out=self.leave_out)
        read = recipe.read(table, progress)
        if self.leave_out and (unknown := set(self.leave_out) - set(read.all_names.to_pylist())):
            text = f"There is no item {listed(sorted(unknown))} to leave out."
            notes.append(Note("unknown-item", text))
        return replace(read, notes=(*notes, *read.notes), asked=Basketing.differing(self.values()))

    def _recipe(self, table: Table, progress: Progress) -> tuple[Recipe, list[Note]]:
        layout = self._layout(table) if self.baskets == "auto" else self.baskets
        if layout == "off":
            return self._off(table, progress)
        return {"long": self._long, "wide": self._wide, "list": self._list}[layout](table)

    def _layout(self, table: Table) -> str:
        if self.item_separator or self.basket:
            return "list" if self.item_separator else "long"
        guessed = guess_layout(table)
        if self.item and guessed != "long":
            return "list" if list_separator(table.named([self.item])[0]) else "long"
        return guessed

    def _long(self, table: Table) -> tuple[Recipe, list[Note]]:
        keys = table.named(self.basket) or guess_keys(table) or [table.columns[0]]
        item = table.named([self.item])[0] if self.item else guess_item(table, keys, by_name=False)
        if item is None or item in keys:
            raise WorkbenchError("One row an item needs a basket column and another for the item.")
        quantity = table.named([self.quantity])[0] if self.quantity else None
        if self.quantity is None:
            quantity = guess_quantity(table)
        recipe = Recipe(
            "long",
            columns=(item.name,),
            basket=tuple(key.name for key in keys),
            quantity=quantity.name if quantity else None,
        )
        basket_is_set = self.basket or keys[0].role_is_set or table.source.is_lines
        item_is_set = self.item or item.role is Role.TARGET
        if (basket_is_set and item_is_set) or len(table.columns) == 2:
            return recipe, []
        text = (
            f"The baskets were taken from {listed(recipe.basket)}, and the items from "
            f"{listed([item.name])}."
        )
        return recipe, [Note("guessed-baskets", text)]

    def _wide(self, table: Table) -> tuple[Recipe, list[Note]]:
        items, measurements, labels = [], [], []
        for column in table.having(Role.INPUT):
            if is_item_column(column, table, strictly=False):
                items.append(column.name)
            elif is_counted(column):
                measurements.append(column.name)
            else:
                labels.append(column.name)
        if not items:
            raise WorkbenchError(
                "No input says what was bought with 1 and 0, a count, or yes and no. "
                "Choose another layout, or untick Baskets."
            )
        notes = []
        if measurements:
            why = agree(
                len(measurements),
                "is never or hardly ever zero, so it is a measurement and not an item",
                "are never or hardly ever zero, so they are measurements and not items",
            )
            notes.append(Note("not-items", f"{listed(measurements)} {why}."))
        if labels:
            why = agree(
                len(labels),
                "doesn't say yes or no, so it is a label and not an item",
                "don't say yes or no, so they are labels and not items",
            )
            notes.append(Note("not-items", f"{listed(labels)} {why}."))
        return Recipe("wide", tuple(items)), notes

    def _list(self, table: Table) -> tuple[Recipe, list[Note]]:
        def splits(column: Column) -> bool:
            levels = column.values.levels
            if levels is None or not self.item_separator:
                return bool(list_separator(column))
            return any(self.item_separator in cell for cell in levels[:200].to_pylist())

        usable = table.named([self.item]) if self.item else text_columns(table)
        column = next(filter(splits, usable), usable[-1] if usable else table.columns[-1])
        separator = self.item_separator or list_separator(column, surely_a_list=True) or ","
        recipe = Recipe("list", (column.name,), separator=separator)
        if len(usable) < 2:
            return recipe, []
        text = f"The items were taken from the lists in {listed([column.name])}."
        return recipe, [Note("guessed-baskets", text)]

    def _off(self, table: Table, progress: Progress) -> tuple[Recipe, list[Note]]:
        inputs = [
            each
            for each in table.columns
            if each.role in (Role.INPUT, Role.TARGET) and not each.stands_aside
        ]
        columns = [each for each in inputs if each.type in (Type.NUMERIC, Type.CATEGORICAL)]
        if not columns:
            raise WorkbenchError(
                "There are no numeric or categorical inputs to make items of. Tick Baskets, "
                "or set some columns to Input."
            )
        numeric = {each.name: each.values.array for each in columns if each.type is Type.NUMERIC}
        cut = in_parallel(
            lambda numbers: equal_count_bins(in_rows(numbers, table.kept), self.bins),
            list(numeric.values()),
            progress,
        )
        bins = dict(zip(numeric, cut, strict=True))
        recipe, notes = Recipe("off", tuple(column.name for column in columns), bins=bins), []
        if skipped := [column.name for column in inputs if column not in columns]:
            verbs = agree(
                len(skipped),
                "holds dates or free text, and was",
                "hold dates or free text, and were",
            )
            notes.append(Note("skipped", f"{listed(skipped)} {verbs} skipped."))
        return recipe, [*notes, *restating_notes(columns)]
