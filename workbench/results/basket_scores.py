"""Scoring with rules: what to recommend for one basket, or for every basket of a table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Codes, Rows
from workbench.core.errors import WorkbenchError
from workbench.core.files import reading_errors
from workbench.core.notes import Note
from workbench.core.options import option
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import agree, count, listed, quoted
from workbench.data.basket_guessing import guess_quantity, list_separator
from workbench.data.basket_lines import LineStyle
from workbench.data.basket_recipes import Recipe, TableBaskets
from workbench.data.basketing import Basketing
from workbench.data.baskets import Baskets, grouped, text_column
from workbench.data.columns import Column, computed_column, unused_name
from workbench.data.formats import TEXT, checked_format, format_named
from workbench.data.layout import read_opening
from workbench.data.reading import Reading
from workbench.data.sheet import Sheet
from workbench.data.stored import Stored
from workbench.data.table import Table
from workbench.data.ticks import are_ticks
from workbench.results.recommending import best_items
from workbench.results.rule_groups import LEFT
from workbench.results.scores import Output, Scores, identifiers, with_new_columns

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
    if names and (_known(rules, picked) < 0).all():
        raise WorkbenchError(f"No rule has {listed(map(quoted, names))}.")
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
    return Sheet(columns, source=rules.style).made_by(
        "recommendations", rules, names, top=how.top, rank_by=how.rank_by
    )


def score_baskets(rules: "Rules", table: Table, how: Recommending, progress: Progress) -> Scores:
    steps, names = rules.steps, rules.recipe.names
    table, notes = steps.with_its_rows(table, names, still(progress, 0))
    staged = table
    if table.has(steps.needs([*rules.recipe.basket, *rules.recipe.columns])):
        names = [name for name in names if table.has(steps.needs([name]))]
        staged, more = steps.repeated(table, names, part(progress, 0, 0.1))
        notes += [note for note in more if note.kind != "filtered"]
    if staged.trimmed is not None:
        staged = replace(staged, trimmed=None)
    read = _read_as_mined(rules, staged, part(progress, 0.1, 0.2))
    items, reasons = _best(rules, read.baskets, how, part(progress, 0.2, 0.9))
    chosen = how.chosen(table, read.parts)
    idle = _idle_notes(rules, read.baskets, items[:, 0] if chosen is None else items[chosen, 0])
    with_all, by_row = how.include == "all", read.recipe.layout != "long"
    if by_row:
        chosen = None if chosen is None else staged.kept[chosen]
        none = np.full((1, how.top), -1, np.int32)
        items, reasons = (np.vstack([each, none])[read.basket_of_row] for each in (items, reasons))
        carried = identifiers(table)
        if with_all:
            carried, more = with_new_columns(table, staged, steps)
            notes += more
    else:
        carried = read.keys(with_all)
    taken = {column.name.casefold() for column in carried}
    if with_all and not by_row:
        carried.append(read.baskets.text_column(unused_name("items", taken)))
    added = _score_columns(rules, items, reasons, how.rank_by, taken, still(progress, 0.9))
    notes += [*(replace(note, remedy=None) for note in read.notes), *idle]
    # A source of its own says that the sheet's rows are not the table's.
    sheet = Sheet([*carried, *added], chosen, table.source if by_row else replace(table.source))
    return Scores(table, how, sheet, len(added), tuple(notes), table.index if by_row else None)


def _score_columns(
    rules: "Rules", items: Codes, reasons: Codes, rank_by: str, taken: set[str], progress: Progress
) -> list[Column]:
    """For each place, the item and its rule's left side and measure. A reason of -1 is a blank."""
    lefts = np.append(rules.nodes[:, LEFT], -1)
    measures = np.append(rules.measure(rank_by), np.nan)
    columns = []
    for place, (item, reason) in enumerate(zip(items.T, reasons.T, strict=True), 1):
        name = unused_name(f"recommend_{place}", taken)
        columns += [
            text_column(name, item.copy(), rules.sets.names),
            rules.text_column(f"{name}_because", lefts[reason], None, progress),
            computed_column(f"{name}_{rank_by}", measures[reason]),
        ]
    return columns


def _idle_notes(rules: "Rules", baskets: Baskets, first_items: Codes) -> list[Note]:
    idle = int(np.count_nonzero(first_items < 0))
    if not idle:
        return []
    text = (
        f"{idle:,} of {count(len(first_items), 'basket')} {agree(idle, 'gets', 'get')} no "
        "recommendation, since no rule applies."
    )
    unknown = baskets.names.filter(_known(rules, baskets.names) < 0)
    if len(unknown):
        text += f" No rule has {listed(map(quoted, unknown[:3].to_pylist()), total=len(unknown))}."
    return [Note("no-rule", text)]


def _read_as_mined(rules: "Rules", table: Table, progress: Progress) -> TableBaskets:
    """By the rules' own recipe or, for a table with other columns, in whatever layout it has."""
    recipe = rules.recipe

    def known_lines(baskets: Baskets) -> int:
        return int(baskets.counts[_known(rules, baskets.names) >= 0].sum())

    if rules.read and table is rules.read.table:
        return rules.read
    if [column.name for column in table.columns] == [TYPED_ITEMS]:
        return Recipe("list", (TYPED_ITEMS,), separator=";").read(table, progress)
    try:
        table.named([*recipe.basket, *recipe.columns])
    except WorkbenchError:
        other = Basketing(merge_case=recipe.merge_case).read_baskets(table, progress)
        if other.recipe.layout == "off" or not (_known(rules, other.baskets.names) >= 0).any():
            raise
        return other
    if recipe.layout == "list":
        separator = list_separator(table.named(recipe.columns)[0], surely_a_list=True)
        read = recipe.read(table, progress)
        if separator in (None, recipe.separator):
            return read
        other = replace(recipe, separator=separator).read(table, progress)
        return other if known_lines(other.baskets) > known_lines(read.baskets) else read
    try:
        table.named(filter(None, [recipe.quantity]))
    except WorkbenchError:
        quantity = guess_quantity(table)
        recipe = replace(recipe, quantity=quantity.name if quantity else None)
    return recipe.read(table, progress)


def _known(rules: "Rules", names: pa.Array) -> Codes:
    """Each name's item in the rules, in any letter case, or -1."""
    exact = pc.index_in(names, rules.sets.names)
    folded = pc.index_in(pc.utf8_lower(names), pc.utf8_lower(rules.sets.names))
    return np.asarray(pc.coalesce(exact, folded).fill_null(-1))


def shape_for(rules: "Rules", path: Path, reading: Reading, progress: Progress) -> str | None:
    """A few short baskets look like any small table, unless their items are recognized."""
    stored = Stored.at(path)
    with reading_errors(path):
        if format_named(stored.suffix) is not TEXT or checked_format(stored) is not TEXT:
            return None
        lines = LineStyle.of(read_opening(stored, reading, progress), reading)
    baskets = [pa.array(lines.items(row), pa.string()) for row in lines.rows[:2]]
    if lines.header or not baskets or (_known(rules, baskets[0]) < 0).all():
        return None
    after_the_key = baskets[1].to_pylist()[1:] if len(baskets) > 1 else []
    return None if after_the_key and are_ticks(after_the_key) else "lines"


def recommending_rules(rules: "Rules", rank_by: str, progress: Progress = silent) -> Rows:
    """Only rules with a lift above 1 recommend, and those that may be chance come last."""
    useful = np.flatnonzero(rules.counts.excess > 0)
    return useful[np.lexsort((-rules.measure(rank_by)[useful], rules.by_chance(progress)[useful]))]


def _best(
    rules: "Rules", baskets: Baskets, how: Recommending, progress: Progress
) -> tuple[Codes, Codes]:
    useful = recommending_rules(rules, how.rank_by, progress)
    items = _known(rules, baskets.names)[baskets.contents.members]
    contents = grouped(items, baskets.contents.owners(), len(rules.sets.names)).turned(len(baskets))
    found, places = best_items(rules.sets, rules.nodes[useful], contents, how.top, progress)
    return found, np.append(useful, -1).astype(np.int32)[places]
