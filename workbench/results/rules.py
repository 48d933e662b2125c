"""Association rules as a result."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Array, Codes, Mask, Rows
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.files import PathLike
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import agree, count, figure, listed, percent, precise
from workbench.data.addresses import is_address
from workbench.data.basket_recipes import Recipe, TableBaskets
from workbench.data.baskets import grouped, text_column
from workbench.data.columns import Column, Role, computed_column
from workbench.data.partition import Part
from workbench.data.pipeline import Pipeline
from workbench.data.reading import Reading
from workbench.data.sheet import Sheet
from workbench.data.source import Source
from workbench.data.table import Table
from workbench.data.writing import write_sheet
from workbench.evaluation.rule_measures import MEASURES, USUAL, Counts
from workbench.results.basket_scores import (
    TYPED_ITEMS,
    Recommending,
    recommendations,
    score_baskets,
    shape_for,
)
from workbench.results.itemsets import Itemsets
from workbench.results.rule_groups import LEFT, RIGHT, WHOLE, redundant
from workbench.results.scorer import Scorer
from workbench.results.scores import Scores

_ITEMSET_KINDS = ("frequent", "closed", "maximal")
_MOST_NAMED = 12  # items on a side of a rule in words


@dataclass(frozen=True, eq=False, repr=False)
class Rules(Scorer):
    """The rules stand by lift, with those that may be chance last."""

    method = "Associate"
    scoring: ClassVar[type[Recommending]] = Recommending

    settings: Mapping[str, Any]
    support: float  # as it was asked for or chosen
    recipe: Recipe
    sets: Itemsets
    nodes: Codes  # for each rule, the whole set, the left side and the right side
    tests: int  # the rules that were found, of which these may be some
    notes: tuple[Note, ...]
    read: TableBaskets | None = None  # None for rules from a file
    pipeline: Pipeline = field(default_factory=Pipeline)
    opened_from: Path | None = None
    _cache: dict[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.nodes)

    def __bool__(self) -> bool:
        """A result with no rules is still a result."""
        return True

    @property
    def title(self) -> str:
        return count(len(self), "rule")

    @property
    def steps(self) -> Pipeline:
        return self.pipeline

    @property
    def fitted_table(self) -> Table | None:
        return self.read.table if self.read else None

    def fingerprint(self, table: Table) -> Hashable:
        roles = tuple((each.name, each.role) for each in table.columns if each.role is Role.TARGET)
        if self.recipe.layout in ("wide", "off"):
            return table.fingerprint, roles
        merged = tuple(each.name for each in table.columns if each.values.merged)
        steps = table.pipeline.key(self.recipe.names)
        return table.source, merged, steps, table.partition if table.partition.partition else None

    @property
    def table(self) -> pd.DataFrame:
        return self.with_measures()

    def with_measures(self, *extra: str) -> pd.DataFrame:
        """The table, with more measures by name."""
        sides = {"antecedent": LEFT, "consequent": RIGHT}
        lists = {name: self._lists(self.nodes[:, side]) for name, side in sides.items()}
        measures = {name: self.measure(name).copy() for name in (*USUAL, *extra)}
        return pd.DataFrame(lists | measures, copy=False)

    def measure(self, name: str, progress: Progress = silent) -> Array:
        if name not in MEASURES:
            raise SettingError(f"There is no measure {name!r}. Choose from: {', '.join(MEASURES)}.")
        if name not in self._cache:
            progress(0)
            self._cache[name] = MEASURES[name].of(replace(self.counts, progress=progress))
        return self._cache[name]

    @cached_property
    def counts(self) -> Counts:
        both, left, right = (self.sets.counts[self.nodes[:, side]] for side in (WHOLE, LEFT, RIGHT))
        return Counts(both, left, right, self.sets.baskets, self.tests)

    def by_chance(self, progress: Progress = silent) -> Mask:
        """For each rule, whether it rests on too few baskets to be told from chance."""
        if "chance" not in self._cache:
            self._cache["chance"] = replace(self.counts, progress=progress).by_chance()
        return self._cache["chance"]

    def redundant(self, progress: Progress = silent) -> Mask:
        if "redundant" not in self._cache:
            shortest = self.settings["min_length"]
            self._cache["redundant"] = redundant(
                self.sets, self.nodes, self._allowed("left"), shortest, progress
            )
        return self._cache["redundant"]

    def without_redundant(self) -> "Rules":
        return self.taken(np.flatnonzero(~self.redundant()))

    def taken(self, places: Rows) -> "Rules":
        cache = {name: values[places] for name, values in self._cache.items()}
        return replace(self, nodes=self.nodes.take(places, axis=0), _cache=cache)

    def itemsets(self, kind: str = "frequent") -> pd.DataFrame:
        """The frequent, closed or maximal itemsets, commonest first."""
        nodes = self._itemset_nodes(kind, silent)
        counts = self.sets.counts[nodes]
        return pd.DataFrame(
            {"items": self._lists(nodes), "count": counts, "support": counts / self.sets.baskets}
        )

    def itemsets_sheet(self, kind: str, progress: Progress = silent) -> Sheet:
        nodes = self._itemset_nodes(kind, progress)
        counts = self.sets.counts[nodes]
        columns = [
            self.text_column("Items", nodes, "items", progress),
            computed_column("Length", self.sets.lengths[nodes], heading="length"),
            computed_column("Baskets", counts, heading="count"),
            computed_column("Support", counts / self.sets.baskets, heading="support"),
        ]
        return Sheet(columns, source=self.style).made_by("itemsets", self, kind)

    def sheet(self, measures: Iterable[str] = USUAL, progress: Progress = silent) -> Sheet:
        sides = [
            self.text_column("If", self.nodes[:, LEFT], "antecedent", progress),
            self.text_column("Then", self.nodes[:, RIGHT], "consequent", progress),
        ]
        return Sheet(
            [*sides, *(self.measure_column(name, progress) for name in measures)], source=self.style
        )

    def measure_column(self, name: str, progress: Progress = silent) -> Column:
        values = self.measure(name, progress)
        return computed_column(MEASURES[name].label, values, heading=name)

    def text_column(
        self, name: str, nodes: Codes, heading: str | None, progress: Progress
    ) -> Column:
        """Each itemset is spelled once, however many rules have it. A node of -1 is a blank."""
        used = np.zeros(len(self.sets) + 1, bool)
        used[nodes] = True
        places = np.append(np.cumsum(used[:-1]) - 1, -1).astype(np.int32)
        lists = self.sets.lists(np.flatnonzero(used[:-1]).astype(np.int32), progress)
        return text_column(name, places[nodes], lists.joined(self.sets.names), heading)

    @property
    def style(self) -> Source | None:
        """The source's way of writing, under an identity of its own since the rows are others."""
        return replace(self.read.table.source) if self.read else None

    def write(
        self, path: PathLike, measures: Sequence[str] = (), exact_text: bool = False
    ) -> list[Note]:
        """Write the rules as CSV, xlsx or Parquet, with more measures. Returns the notes."""
        return write_sheet(self.sheet(dict.fromkeys([*USUAL, *measures])), path, exact_text)

    def sentence(self, rule: int) -> str:
        counts = self.counts
        both, left, right = (int(each[rule]) for each in (counts.both, counts.left, counts.right))
        given, then = self._sides_in_words(rule)
        lift = both * counts.baskets / (left * right)
        text = (
            f"Of the {count(left, 'basket')} with {given}, {both:,} also "
            f"{agree(both, 'holds', 'hold')} {then}: {percent(both / left)}, against "
            f"{percent(right / counts.baskets)} of all baskets. That is "
            f"{figure(lift, decimals=2 if lift < 2 else 1)} times as often."
        )
        return f"{text} It could be chance." if self.by_chance()[rule] else text

    def arrow_form(self, rule: int) -> str:
        left, right = self._sides_in_words(rule)
        both, confidence, lift = (
            self.measure(name)[rule] for name in ("count", "confidence", "lift")
        )
        return (
            f"{left}\n→ {right}\n{count(both, 'basket')}, confidence {percent(confidence)}, lift "
            f"{precise(lift)}"
        )

    def left_items(self) -> list[str]:
        """The items that stand on some rule's left side, commonest first."""
        lefts = np.flatnonzero(np.bincount(self.nodes[:, LEFT])).astype(np.int32)
        items = np.flatnonzero(np.bincount(self.sets.lists(lefts).members))
        return list(self.sets.names.take(items[::-1]).to_pylist())

    def baskets_of(self, rule: int) -> Mask:
        """The mined baskets that hold all of a rule's items."""
        if self.read is None:
            raise WorkbenchError("Rules from a file hold no baskets.")
        items = [
            self.read.baskets.codes[name] for name in self.sets.names_of(self.nodes[rule, WHOLE])
        ]
        return np.asarray(
            (self.read.baskets.holding(items) == len(items)) & (self.read.parts == Part.TRAIN)
        )

    def recommend(
        self, items: str | Iterable[str], top: int = 10, rank_by: str = "confidence"
    ) -> pd.DataFrame:
        """What goes with these items, and by which rule."""
        names = [items] if isinstance(items, str) else list(items)
        sheet = recommendations(self, names, Recommending(top=top, rank_by=rank_by))
        return pd.DataFrame({each.heading: each.values.series() for each in sheet.columns})

    def example_row(self) -> dict[str, str]:
        return {
            TYPED_ITEMS: "; ".join(self.sets.names_of(self.nodes[0, LEFT]) if len(self) else ())
        }

    def load_to_score(self, path: PathLike, progress: Progress = silent, **keywords: Any) -> Table:
        reading = Reading(**{name: keywords[name] for name in keywords.keys() & Reading.options()})
        shape = reading.shape
        if not shape and not is_address(path):
            shape = shape_for(self, Path(path).expanduser(), reading, still(progress, 0))
        return super().load_to_score(path, progress, **keywords | {"shape": shape})

    def scores_of(self, table: Table, scoring: Recommending, progress: Progress) -> Scores:
        return score_baskets(self, table, scoring, progress)

    def _sides_in_words(self, rule: int) -> list[str]:
        nodes = self.nodes[rule, [LEFT, RIGHT]].tolist()
        return [listed(self.sets.names_of(node), _MOST_NAMED) for node in nodes]

    def _lists(self, nodes: Codes) -> Any:
        return pd.arrays.ArrowExtensionArray(self.sets.lists(nodes).arrow(self.sets.names))

    def _allowed(self, side: str) -> Mask:
        """The itemsets that have one of the items demanded on a side."""
        if not (names := self.settings[side]):
            return np.ones(len(self.sets), bool)
        return self.sets.holding_any(np.asarray(pc.is_in(self.sets.names, pa.array(names))))

    def _itemset_nodes(self, kind: str, progress: Progress) -> Codes:
        if kind not in _ITEMSET_KINDS:
            raise SettingError(f"Choose the itemsets from: {', '.join(_ITEMSET_KINDS)}.")
        kept = self._allowed("left") & self._allowed("right")
        if kind != "frequent":
            closed, maximal = self.sets.closed_and_maximal(progress)
            kept &= closed if kind == "closed" else maximal
        nodes = np.flatnonzero(kept)
        return nodes[_descending(self.sets.counts[nodes])].astype(np.int32)


def ranked_rules(rules: Rules, progress: Progress) -> Rules:
    """By lift and then by count, with those that may be chance last."""
    chance = rules.by_chance(part(progress, 0, 0.3))
    codes, lifts = pd.factorize(rules.measure("lift"))
    progress(0.45)
    ranks = _ranks(lifts)[codes] + np.where(chance, 0, len(lifts))
    progress(0.55)
    by_count = _descending(rules.counts.both)
    progress(0.65)
    order = by_count[_descending(ranks[by_count])]
    progress(0.8)
    ranked = rules.taken(order.astype(np.int64))
    if not len(rules) or not chance.all():
        return ranked
    text = (
        f"With {count(rules.sets.baskets, 'basket')}, none of these rules can be told from chance."
    )
    return replace(ranked, notes=(*ranked.notes, Note("chance", text)))


def _ranks(distinct: Array) -> Rows:
    ranks = np.empty(len(distinct), np.int64)
    ranks[distinct.argsort()] = np.arange(len(distinct))
    return ranks


def _descending(numbers: Rows) -> Codes:
    """A stable order for whole numbers from 0 up, by counting."""
    highest = int(numbers.max(initial=0))
    places = np.arange(len(numbers), dtype=np.int32)
    return grouped((highest - numbers).astype(np.int32), places, highest + 1).members
