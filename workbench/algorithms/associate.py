"""Association rules."""

from dataclasses import dataclass
from types import MappingProxyType

import pandas as pd

from workbench.algorithms.mining import BUDGET, Miner
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import names_option, number_option, option
from workbench.core.progress import Progress, part, silent
from workbench.data.basket_recipes import TableBaskets
from workbench.data.basketing import Basketing
from workbench.data.loading import as_table
from workbench.data.partition import Part
from workbench.data.table import Table
from workbench.results.itemsets import LONGEST
from workbench.results.rules import Rules, ranked_rules


@dataclass(frozen=True)
class Associate(Basketing):
    """Rules of the form "baskets with these items also hold those" (Agrawal and Srikant, 1994).

    Time and memory follow the lines, the frequent itemsets and the rules.
    """

    support: float | None = number_option(
        None,
        "Min support",
        "The least share of baskets, up to 1, that must hold all of a rule's items.",
        1,
    )
    confidence: float = number_option(
        0.1,
        "Min confidence",
        "The least share, up to 1, of the left side's baskets that must hold the right side.",
        1,
    )
    min_length: int = option(2, "Min length", "The fewest items in a rule.", range=(2, LONGEST))
    max_length: int = option(10, "Max length", "The most items in a rule.", range=(2, LONGEST))
    min_lift: float = number_option(
        0.0,
        "Min lift",
        "The least lift; above 1, the items come together more than by chance.",
        advanced=True,
    )
    left: tuple[str, ...] = names_option(
        "Left has", "Finds only rules with one of these items on the left.", advanced=True
    )
    right: tuple[str, ...] = names_option(
        "Right has", "Finds only rules with one of these items on the right.", advanced=True
    )
    several_right: bool = option(
        False,
        "Several items on the right",
        "Also finds rules such as: tea, so milk and sugar.",
        advanced=True,
    )
    about: int = option(
        0,
        "Find about",
        "A number of rules to aim for, by choosing the support.",
        range=(0, BUDGET),
        zero="Off",
        advanced=True,
    )
    max_rules: int = option(
        BUDGET,
        "Max rules",
        "The search is refused past this many rules, to guard memory.",
        range=(1, 10 * BUDGET),
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_length > self.max_length:
            raise SettingError("Min length is above Max length, so no rule could be found.")

    def fit(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Rules:
        return self.mine(self.read_baskets(as_table(data), part(progress, 0, 0.15)), progress)

    def mine(self, read: TableBaskets, progress: Progress) -> Rules:
        """From baskets that were read with these settings."""
        baskets = read.baskets
        if read.table.partition.partition:
            baskets = baskets.only(read.parts == Part.TRAIN)
        if not len(baskets.names):
            raise WorkbenchError("The baskets hold no items. Check the layout and its columns.")
        miner = Miner(self, baskets, part(progress, 0.15, 0.6))
        support, mined, notes = miner.mine_as_asked()
        if not len(mined.rules):
            notes = [miner.why_none(mined)]
        elif mined.found.capped:
            notes.append(self._capped_note())
        rules = Rules(
            settings=MappingProxyType(self.values() | miner.named_sides()),
            support=support,
            recipe=read.recipe,
            sets=mined.found.itemsets,
            nodes=mined.rules,
            tests=len(mined.rules),
            notes=(*notes, *read.notes),
            read=read,
            pipeline=read.table.pipeline.for_a_model(read.recipe.names),
        )
        return ranked_rules(rules, part(progress, 0.6, 1))

    def _capped_note(self) -> Note:
        text = f"Max length was met: sets of more than {self.max_length} items are frequent too."
        if self.max_length == LONGEST:
            return Note("capped", text)
        longer = min(self.max_length + 2, LONGEST)
        return Note("capped", text, Remedy(f"Allow {longer}", "settings", {"max_length": longer}))
