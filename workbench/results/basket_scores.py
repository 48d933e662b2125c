"""Scoring with rules: what to recommend for one basket, or for every basket of a table."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Codes
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import option
from workbench.core.progress import Progress, part, silent
from workbench.core.words import agree, count
from workbench.data.basket_recipes import Recipe, TableBaskets
from workbench.data.basketing import Basketing
from workbench.data.baskets import Baskets, grouped, text_column
from workbench.data.columns import computed_column, unused_name
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.results.recommending import best_items
from workbench.results.rule_groups import LEFT
from workbench.results.scores import Output, Scores, row_numbers

if TYPE_CHECKING:
    from workbench.results.rules import Rules


TYPED_ITEMS = "Items, parted by semicolons"


@dataclass(frozen=True)
class Recommending(Output):
    top: int = option(
        3, "Top items", "How many items to recommend for each basket.", range=(1, 100)
    )
    rank_by: str = option(
        "confidence",
        "Rank by",
        "Confidence favors what is likeliest, and lift what is most particular to the basket.",
        choices={"confidence": "Confidence", "lift": "Lift"},
    )


def recommendations(
    rules: "Rules", names: list[str], how: Recommending, progress: Progress = silent
) -> Sheet:
    picked = pa.array([name.strip() for name in names], pa.string())
    basket = Baskets.of(
        np.zeros(len(names), np.int32), np.arange(len(names), dtype=np.int32), picked, 1
    )
    items, reasons = (each[0][each[0] >= 0] for each in _best(rules, basket, how, progress))
    chosen = rules.taken(reasons.astype(np.int64))
    columns = [
        text_column("Item", items, rules.sets.names, "item"),
        chosen.text_column("Because of", chosen.nodes[:, LEFT], "antecedent", progress),
        *map(chosen.measure_column, ("count", "confidence", "lift")),
    ]
    return Sheet(columns, source=rules.style)


def score_baskets(rules: "Rules", table: Table, how: Recommending, progress: Progress) -> Scores:
    read = _read_as_mined(rules, table, part(progress, 0, 0.2))
    chosen = how.chosen(table, read.parts)
    items, reasons = _best(rules, read.baskets, how, part(progress, 0.2, 0.9))
    by_row = read.recipe.layout != "long"
    carried = (
        list(table.columns)
        if by_row and how.include == "all"
        else read.keys() or [row_numbers(table)]
    )
    taken = {column.name.casefold() for column in carried}
    if not by_row and how.include == "all":
        carried.append(read.baskets.text_column(unused_name("items", taken)))
    added = []
    for place, (item, reason) in enumerate(zip(items.T, reasons.T, strict=True), 1):
        name = unused_name(f"recommend_{place}", taken)
        added += [
            text_column(name, item.copy(), rules.sets.names),
            rules.text_column(
                f"{name}_because", np.append(rules.nodes[:, LEFT], -1)[reason], None, progress
            ),
            computed_column(
                f"{name}_{how.rank_by}", np.append(rules.measure(how.rank_by), np.nan)[reason]
            ),
        ]
    notes = [replace(note, remedy=None) for note in read.notes]
    firsts = items[:, 0] if chosen is None else items[chosen, 0]
    if idle := int(np.count_nonzero(firsts < 0)):
        text = (
            f"{idle:,} of {count(len(firsts), 'basket')} {agree(idle, 'gets', 'get')} no "
            "recommendation, since no rule applies."
        )
        notes.append(Note("no-rule", text))
    source = table.source if by_row else replace(table.source)
    return Scores(
        table,
        how,
        Sheet([*carried, *added], chosen, source),
        len(added),
        tuple(notes),
        table.index if by_row else None,
    )


def _read_as_mined(rules: "Rules", table: Table, progress: Progress) -> TableBaskets:
    """By the rules' own recipe or, for a table with other columns, in whatever layout it has."""
    recipe = rules.recipe
    if rules.read and table is rules.read.table:
        return rules.read
    if [column.name for column in table.columns] == [TYPED_ITEMS]:
        return Recipe("list", (TYPED_ITEMS,), separator=";").read(table, progress)
    try:
        table.named([*recipe.basket, *recipe.columns])
    except WorkbenchError:
        other = Basketing(merge_case=recipe.merge_case).read_baskets(table, progress)
        if (
            other.recipe.layout == "off"
            or not pc.any(pc.is_in(other.baskets.names, rules.sets.names)).as_py()
        ):
            raise
        return other
    has_quantity = any(column.name == recipe.quantity for column in table.columns)
    return replace(recipe, quantity=recipe.quantity if has_quantity else None).read(table, progress)


def _best(
    rules: "Rules", baskets: Baskets, how: Recommending, progress: Progress
) -> tuple[Codes, Codes]:
    """Only rules with a lift above 1 recommend, and those that may be chance come last."""
    useful = np.flatnonzero(rules.counts.excess > 0)
    useful = useful[
        np.lexsort((-rules.measure(how.rank_by)[useful], rules.by_chance(progress)[useful]))
    ]
    exact = pc.index_in(baskets.names, rules.sets.names)
    known = pc.coalesce(
        exact, pc.index_in(pc.utf8_lower(baskets.names), pc.utf8_lower(rules.sets.names))
    )
    items = known.fill_null(-1).to_numpy()[baskets.contents.members]
    contents = grouped(items, baskets.contents.owners(), len(rules.sets.names)).turned(len(baskets))
    found, places = best_items(rules.sets, rules.nodes[useful], contents, how.top, progress)
    return found, np.append(useful, -1).astype(np.int32)[places]
