"""Mining at a support: the one asked for, or one found by trial runs."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from workbench.algorithms.eclat import Found, TooMany, frequent_itemsets
from workbench.algorithms.rule_making import JUST_UNDER, Demands, Made, make_rules
from workbench.core.arrays import Codes, Mask
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.progress import Progress, part, still
from workbench.core.words import count, decimals_for, listed, quoted
from workbench.data.baskets import Baskets
from workbench.results.rule_groups import WHOLE

if TYPE_CHECKING:
    from workbench.algorithms.associate import Associate

BUDGET = 10_000_000  # rules, or itemsets
_TRIAL_BUDGET = BUDGET // 10
_RATTLE_SUPPORT = 0.1
_AUTO_RULES = 200
_STEP_DOWN = 0.6
_CLOSE_ENOUGH = 0.03  # between a count that fits the budget and one that doesn't


def least_count(support: float, baskets: int) -> int:
    return max(1, math.ceil(support * baskets * JUST_UNDER))


def _support_for(least: int, baskets: int) -> float:
    """The shortest decimal that asks for just this many baskets."""
    for decimals in range(1, 16):
        support = math.floor(least / baskets * 10**decimals / JUST_UNDER) / 10**decimals
        if support and least_count(support, baskets) == least:
            break
    return float(support)


@dataclass(frozen=True, eq=False)
class Mined:
    least: int  # the baskets that an itemset had to be in
    found: Found
    made: Made

    @property
    def rules(self) -> Codes:
        return self.made.rules


class Miner:
    def __init__(self, settings: "Associate", baskets: Baskets, progress: Progress) -> None:
        self.settings, self.baskets, self.progress = settings, baskets, progress
        self.sides = [self._codes(names) for names in (settings.left, settings.right)]
        needed = [baskets.holding(side) > 0 for side in self.sides if side]
        self.relevant: Mask | None = np.all(needed, axis=0) if needed else None
        self.most_itemsets = max(settings.max_rules, BUDGET)

    def named_sides(self) -> dict[str, tuple[str, ...]]:
        """The demanded items as the baskets spell them."""
        names = (tuple(self.baskets.names[code].as_py() for code in side) for side in self.sides)
        return dict(zip(("left", "right"), names, strict=True))

    def mine_as_asked(self) -> tuple[float, Mined, list[Note]]:
        """The support that was used, what it gave, and a note if it had to be sought."""
        asked, total = self.settings, len(self.baskets)
        support = _RATTLE_SUPPORT if asked.support is None else asked.support
        least = least_count(support, total)
        if asked.about:
            why = f"To find about {count(asked.about, 'rule')},"
        else:
            mined = self._mine_or_refuse(least)
            if len(mined.rules) or asked.support is not None:
                return support, mined, []
            why = f"No rule has a support of {_RATTLE_SUPPORT}, so"
        mined = self._mine_or_refuse(self._least_for(asked.about or _AUTO_RULES) or least)
        if asked.about or mined.least != least:
            support = _support_for(mined.least, total)
        text = f"{why} Min support was set to {support:.10g} ({count(mined.least, 'basket')})."
        return support, mined, [Note("auto-support", text)]

    def why_none(self, mined: Mined) -> Note:
        asked, made = self.settings, mined.made
        for name, best in (("min_lift", made.best_lift), ("confidence", made.best_confidence)):
            if best:
                label, scale = asked.options()[name].label, 10 ** decimals_for(best, 2)
                lower = math.floor(best * scale / JUST_UNDER) / scale
                text = (
                    f"No rule was found. At this support the highest {label.removeprefix('Min ')} "
                    f"is {best:.3g}, so lower {label}."
                )
                remedy = Remedy(f"Lower it to {lower:g}", "settings", {name: lower})
                return Note("no-rules", text, remedy)
        if mined.least > 1 and (lower_count := self._least_for(_AUTO_RULES)):
            support = _support_for(lower_count, len(self.baskets))
            text = (
                f"No rule was found: no {asked.min_length} items are together in "
                f"{count(mined.least, 'basket')}, so lower Min support."
            )
            remedy = Remedy(f"Lower it to {support:.10g}", "settings", {"support": support})
            return Note("no-rules", text, remedy)
        text = (
            "No rule was found at any support. Check the layout of the baskets, and the "
            "other thresholds."
        )
        return Note("no-rules", text)

    def _mine(self, least: int, budget: int, progress: Progress) -> Mined:
        asked, searching = self.settings, part(progress, 0, 0.6)
        found = frequent_itemsets(
            self.baskets, self.relevant, least, asked.max_length, budget, searching
        )

        def allowed(side: list[int]) -> Mask:
            if not side:
                return np.ones(len(found.itemsets), bool)
            return found.itemsets.holding_any(np.isin(found.codes, side))

        left, right = map(allowed, self.sides)
        demands = Demands(
            asked.confidence, asked.min_lift, asked.min_length, asked.several_right, left, right
        )
        most_rules = min(budget, asked.max_rules)
        made = make_rules(found.itemsets, demands, most_rules, part(progress, 0.6, 1))
        return Mined(least, found, made)

    def _mine_or_refuse(self, least: int) -> Mined:
        try:
            return self._mine(least, self.most_itemsets, self.progress)
        except TooMany as excess:
            text = f"These thresholds give more than {excess}, so the search was stopped."
        fitting = self._step_down(BUDGET, _TRIAL_BUDGET, above=least)
        if fitting is None:
            remedy = Remedy("Set Max length to 3", "settings", {"max_length": 3, "min_length": 2})
            raise WorkbenchError(f"{text} No support would fit, so lower Max length.", remedy)
        support = _support_for(fitting.least, len(self.baskets))
        raise WorkbenchError(
            f"{text} A support of {support:.10g} ({count(fitting.least, 'basket')}) would fit.",
            Remedy(
                f"Raise Min support to {support:.10g}", "settings", {"support": support, "about": 0}
            ),
        )

    def _least_for(self, wanted: int) -> int | None:
        """The count that gives nearest to `wanted` rules, or None if no count gives any."""
        mined = self._step_down(wanted, max(20 * wanted, _TRIAL_BUDGET))
        if mined is None or not len(mined.rules):
            return None
        of_rules = mined.found.itemsets.counts[mined.rules[:, WHOLE]]
        counts, each = np.unique(of_rules, return_counts=True)
        at_least = np.cumsum(each[::-1])[::-1]
        return int(counts[np.abs(np.log(at_least / wanted)).argmin()])

    def _step_down(self, wanted: int, budget: int, above: int = 0) -> Mined | None:
        """Lower the count until it gives `wanted` rules, within the budget and over `above`."""
        mined, fits = None, len(self.baskets) + 1
        least = int(self.baskets.counts.max())
        while above < least < fits and (mined is None or len(mined.rules) < wanted):
            try:
                mined = self._mine(least, budget, still(self.progress, 0))
                fits = least
            except TooMany:
                above = least
            if fits - above <= _CLOSE_ENOUGH * fits:
                break
            least = max(int(fits * _STEP_DOWN), (fits + above) // 2)
        return mined

    def _codes(self, names: tuple[str, ...]) -> list[int]:
        known = self.baskets.codes if names else {}
        folded = {name.casefold(): code for name, code in known.items()}
        codes = [known.get(name, folded.get(name.strip().casefold())) for name in names]
        if unknown := [name for name, code in zip(names, codes, strict=True) if code is None]:
            raise WorkbenchError(f"The baskets have no item {listed(map(quoted, unknown))}.")
        return [code for code in codes if code is not None]
