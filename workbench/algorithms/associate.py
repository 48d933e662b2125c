"""Association rules."""

import math
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import pandas as pd

from workbench.algorithms.eclat import Found, TooMany, frequent_itemsets
from workbench.algorithms.rule_making import JUST_UNDER, Demands, Made, make_rules
from workbench.core.arrays import Mask
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import names_option, number_option, option
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import count, decimals_for, listed, quoted
from workbench.data.basket_recipes import TableBaskets
from workbench.data.basketing import Basketing
from workbench.data.baskets import Baskets
from workbench.data.loading import as_table
from workbench.data.partition import Part
from workbench.data.table import Table
from workbench.results.itemsets import LONGEST
from workbench.results.rule_groups import WHOLE
from workbench.results.rules import Rules, ranked_rules

_RATTLE_SUPPORT = 0.1
_AUTO_RULES = 200
_BUDGET = 10_000_000
_STEP_DOWN = 0.6


def least_count(support: float, baskets: int) -> int:
    return max(1, math.ceil(support * baskets * JUST_UNDER))


def support_for(least: int, baskets: int) -> float:
    """The shortest decimal that asks for just this many baskets."""
    for decimals in range(1, 16):
        support = math.floor(least / baskets * 10**decimals / JUST_UNDER) / 10**decimals
        if support and least_count(support, baskets) == least:
            break
    return float(support)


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
        range=(0, _BUDGET),
        zero="Off",
        advanced=True,
    )
    max_rules: int = option(
        _BUDGET,
        "Max rules",
        "The search is refused past this many rules, to guard memory.",
        range=(1, 10 * _BUDGET),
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
        baskets = training_baskets(read)
        if not len(baskets.names):
            raise WorkbenchError("The baskets hold no items. Check the layout and its columns.")
        miner = _Miner(self, baskets, part(progress, 0.15, 0.9))
        least, found, made, notes = miner.mine_as_asked()
        if not len(made.rules):
            notes = [miner.why_none(least, made)]
        elif found.capped:
            longer = {"max_length": min(self.max_length + 2, LONGEST)}
            text = (
                f"Max length was met: sets of more than {self.max_length} items are frequent too."
            )
            remedy = Remedy(f"Allow {longer['max_length']}", "settings", longer)
            notes.append(Note("capped", text, remedy if self.max_length < LONGEST else None))
        asked = self.support is not None and not self.about
        support = self.support if asked else support_for(least, len(baskets))
        if not asked and not self.about and least == least_count(_RATTLE_SUPPORT, len(baskets)):
            support = _RATTLE_SUPPORT
        assert support is not None
        rules = Rules(
            MappingProxyType(self.values() | miner.named_sides()),
            support,
            read.recipe,
            found.itemsets,
            made.rules,
            len(made.rules),
            (*notes, *read.notes),
            read,
            read.table.pipeline.for_a_model(read.recipe.names),
        )
        return ranked_rules(rules, still(progress, 0.9))


def training_baskets(read: TableBaskets) -> Baskets:
    if not read.table.partition.partition:
        return read.baskets
    return read.baskets.only(read.parts == Part.TRAIN)


class _Miner:
    def __init__(self, settings: Associate, baskets: Baskets, progress: Progress) -> None:
        self.settings, self.baskets, self.progress = settings, baskets, progress
        self.sides = [self._codes(names) for names in (settings.left, settings.right)]
        needed = [baskets.holding(side) > 0 for side in self.sides if side]
        self.relevant: Mask | None = np.all(needed, axis=0) if needed else None

    def named_sides(self) -> dict[str, tuple[str, ...]]:
        """The demanded items as the baskets spell them."""
        names = (tuple(self.baskets.names[code].as_py() for code in side) for side in self.sides)
        return dict(zip(("left", "right"), names, strict=True))

    def mine(self, least: int, budget: int | None = None) -> tuple[Found, Made]:
        """A `budget` marks a trial run, which is given up sooner and moves no progress bar."""
        asked, progress = self.settings, still(self.progress, 0) if budget else self.progress
        most_sets = budget or max(asked.max_rules, _BUDGET)
        found = frequent_itemsets(
            self.baskets, self.relevant, least, asked.max_length, most_sets, part(progress, 0, 0.6)
        )
        left, right = (
            found.itemsets.holding_any(np.isin(found.codes, side))
            if side
            else np.ones(len(found.itemsets), bool)
            for side in self.sides
        )
        demands = Demands(
            asked.confidence, asked.min_lift, asked.min_length, asked.several_right, left, right
        )
        return found, make_rules(
            found.itemsets, demands, min(most_sets, asked.max_rules), part(progress, 0.6, 1)
        )

    def mine_as_asked(self) -> tuple[int, Found, Made, list[Note]]:
        asked, total = self.settings, len(self.baskets)
        least = least_count(_RATTLE_SUPPORT if asked.support is None else asked.support, total)
        if not asked.about:
            found, made = self._mine_or_refuse(least)
            if len(made.rules) or asked.support is not None:
                return least, found, made, []
        lowered = self.least_for(asked.about or _AUTO_RULES) or least
        found, made = self._mine_or_refuse(lowered)
        chosen = f"{support_for(lowered, total):.10g} ({count(lowered, 'basket')})"
        why = (
            f"To find about {count(asked.about, 'rule')},"
            if asked.about
            else f"No rule has a support of {_RATTLE_SUPPORT}, so"
        )
        return (
            lowered,
            found,
            made,
            [Note("auto-support", f"{why} Min support was set to {chosen}.")],
        )

    def least_for(self, wanted: int) -> int | None:
        """The count that gives nearest to `wanted` rules, or None if no count gives any."""
        _, made, found = self._step_down(wanted, max(20 * wanted, _BUDGET // 10))
        if found is None or made is None or not len(made.rules):
            return None
        counts, each = np.unique(found.itemsets.counts[made.rules[:, WHOLE]], return_counts=True)
        at_least = np.cumsum(each[::-1])[::-1]
        return int(counts[np.abs(np.log(at_least / wanted)).argmin()])

    def why_none(self, least: int, made: Made) -> Note:
        asked = self.settings
        for name, best in (("min_lift", made.best_lift), ("confidence", made.best_confidence)):
            if best:
                label, scale = asked.options()[name].label, 10 ** decimals_for(best, 2)
                lower = math.floor(best * scale / JUST_UNDER) / scale
                text = (
                    f"No rule was found. At this support the highest {label[4:]} is {best:.3g}, "
                    f"so lower {label}."
                )
                return Note(
                    "no-rules", text, Remedy(f"Lower it to {lower:g}", "settings", {name: lower})
                )
        if least > 1 and (lower_count := self.least_for(_AUTO_RULES)):
            support = support_for(lower_count, len(self.baskets))
            text = (
                f"No rule was found: no {asked.min_length} items are together in "
                f"{count(least, 'basket')}, so lower Min support."
            )
            return Note(
                "no-rules",
                text,
                Remedy(f"Lower it to {support:.10g}", "settings", {"support": support}),
            )
        return Note(
            "no-rules",
            "No rule was found at any support. Check the layout of the baskets, and the "
            "other thresholds.",
        )

    def _mine_or_refuse(self, least: int) -> tuple[Found, Made]:
        try:
            return self.mine(least)
        except TooMany as excess:
            what = excess.args[0]
        budget = (
            self.settings.max_rules if what == "rules" else max(self.settings.max_rules, _BUDGET)
        )
        text = f"These thresholds give more than {budget:,} {what}, so the search was stopped."
        fits = self._step_down(_BUDGET, _BUDGET // 10, above=least)[0]
        if fits > len(self.baskets):
            remedy = Remedy("Set Max length to 3", "settings", {"max_length": 3, "min_length": 2})
            raise WorkbenchError(f"{text} No support would fit, so lower Max length.", remedy)
        support = support_for(fits, len(self.baskets))
        remedy = Remedy(
            f"Raise Min support to {support:.10g}", "settings", {"support": support, "about": 0}
        )
        raise WorkbenchError(
            f"{text} A support of {support:.10g} ({count(fits, 'basket')}) would fit.", remedy
        )

    def _step_down(
        self, wanted: int, budget: int, above: int = 0
    ) -> tuple[int, Made | None, Found | None]:
        """Lower the count until it gives `wanted` rules, within the budget and over `above`."""
        fits, made, found = len(self.baskets) + 1, None, None
        least = int(self.baskets.counts.max())
        while above < least < fits and (made is None or len(made.rules) < wanted):
            try:
                (found, made), fits = self.mine(least, budget), least
            except TooMany:
                above = least
            if fits - above <= 0.03 * fits:
                break
            least = max(int(fits * _STEP_DOWN), (fits + above) // 2)
        return fits, made, found

    def _codes(self, names: tuple[str, ...]) -> list[int]:
        known = self.baskets.codes if names else {}
        folded = {name.casefold(): code for name, code in known.items()}
        codes = [known.get(name, folded.get(name.strip().casefold())) for name in names]
        if unknown := [name for name, code in zip(names, codes, strict=True) if code is None]:
            raise WorkbenchError(f"The baskets have no item {listed(map(quoted, unknown))}.")
        return [code for code in codes if code is not None]
