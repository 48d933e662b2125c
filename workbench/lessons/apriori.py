"""Apriori level by level, and then a rule's measures as fractions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.algorithms.associate import Associate
from workbench.algorithms.mining import least_count
from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.words import agree, count, figure, listed, percent
from workbench.data.basketing import Basketing
from workbench.data.baskets import Baskets
from workbench.data.loading import load
from workbench.data.table import Table
from workbench.results.rule_groups import LEFT, RIGHT
from workbench.results.rules import Rules

MOST_BASKETS, MOST_ITEMS, _SAMPLED_BASKETS, _SAMPLED_ITEMS = 14, 9, 10, 6
EXAMPLE = """\
Chicken, Potatoes, Clothes, Milk
Beef, Chicken, Milk
Beef, Cheese, Milk
Chicken, Potatoes, Clothes
Cheese, Milk
Chicken, Potatoes, Clothes, Milk
Beef, Boots, Milk"""

Items = tuple[str, ...]


@dataclass(frozen=True)
class Line:
    subject: str
    figure: str = ""
    remark: str = ""
    stays: bool = True


@dataclass(frozen=True, eq=False)
class Frame:
    title: str
    text: str
    lines: Sequence[Line] = ()
    items: Items = ()  # those that are being counted
    counted: Mask | None = None  # the baskets above the line of a fraction
    among: Mask | None = None  # and those below it


@dataclass(frozen=True, eq=False)
class Shop:
    contents: list[Items]
    rules: Rules
    baskets: Baskets

    @classmethod
    def of(cls, text: str, support: float, confidence: float) -> "Shop":
        """One basket a line, with commas between its items."""
        spelled: dict[str, str] = {}
        contents = []
        for line in text.splitlines():
            typed = filter(None, map(str.strip, line.split(",")))
            if items := dict.fromkeys(spelled.setdefault(each.casefold(), each) for each in typed):
                contents.append(items)
        if not 0 < len(contents) <= MOST_BASKETS or len(spelled) > MOST_ITEMS:
            raise WorkbenchError(
                f"Write 1 to {MOST_BASKETS} baskets, one a line, with up to {MOST_ITEMS} different "
                "items between commas. For more, use Associate."
            )
        rows = [(number, item) for number, items in enumerate(contents) for item in items]
        table = load(pd.DataFrame(rows, columns=["basket", "item"]), categorical="item")
        rules = Associate(
            support=support,
            confidence=confidence,
            baskets="long",
            basket=("basket",),
            item="item",
            quantity="",
        ).fit(table)
        assert rules.read
        held = rules.read.baskets
        return cls(
            [tuple(each) for each in held.contents.arrow(held.names).to_pylist()], rules, held
        )

    @property
    def items(self) -> list[str]:
        return sorted(self.baskets.codes, key=str.casefold)

    def holding(self, items: Items) -> Mask:
        codes = [self.baskets.codes[item] for item in items]
        return np.asarray(self.baskets.holding(codes) == len(items))

    def sides(self, rule: int) -> tuple[Items, Items]:
        left, right = (
            self.rules.sets.names_of(self.rules.nodes[rule, side]) for side in (LEFT, RIGHT)
        )
        return tuple(sorted(left, key=str.casefold)), tuple(right)

    def caption(self, rule: int) -> str:
        return " → ".join(map(", ".join, self.sides(rule)))

    @property
    def first_rule(self) -> int:
        """The longest of the most confident, since it shows the most."""
        confidences, lifts = self.rules.measure("confidence"), self.rules.measure("lift")

        def merit(rule: int) -> tuple[float, int, float, str]:
            return confidences[rule], len(self.sides(rule)[0]), lifts[rule], self.caption(rule)

        return max(range(len(self.rules)), key=merit, default=-1)

    def frames(self, rule: int) -> list[Frame]:
        frames = list(self._levels())
        lifts, confidences = self.rules.measure("lift"), self.rules.measure("confidence")
        lines = [
            Line(self.caption(each), percent(confidences[each]), f"lift {figure(lifts[each], 2)}")
            for each in range(len(self.rules))
        ]
        text = (
            "Each frequent set is split into a left side and one item on the right. "
            f"{count(len(lines), 'rule')} {agree(len(lines), 'reaches', 'reach')} a confidence of "
            f"{percent(self.rules.settings['confidence'])}."
        )
        frames.append(Frame("Rules", text, lines))
        weak = max(np.flatnonzero(lifts < 1).tolist(), key=confidences.__getitem__, default=-1)
        for each in dict.fromkeys([rule, weak]):
            if 0 <= each < len(self.rules):
                frames += self._measures(each)
        return frames

    def _levels(self) -> Iterator[Frame]:
        total, least = len(self.contents), least_count(self.rules.support, len(self.contents))
        text = (
            f"There {agree(total, 'is', 'are')} {count(total, 'basket')}. At a support of "
            f"{percent(self.rules.support)}, a set of items is frequent if at least {least} "
            f"of them {agree(least, 'holds', 'hold')} it."
        )
        yield Frame("Start", text)
        candidates: list[Items] = [(item,) for item in self.items]
        while candidates:
            size = len(candidates[0])
            counts = {each: int(self.holding(each).sum()) for each in candidates}
            kept = [each for each in candidates if counts[each] >= least]
            yield _counting(counts, kept, total, least)
            joined = [(*a, b[-1]) for a, b in combinations(kept, 2) if a[:-1] == b[:-1]]
            rare = {
                each: [part for part in combinations(each, size) if part not in kept]
                for each in joined
            }
            if joined:
                yield _candidates(size + 1, rare)
            candidates = [each for each in joined if not rare[each]]

    def _measures(self, rule: int) -> Iterator[Frame]:
        left, right = self.sides(rule)
        counts, everyone = self.rules.counts, np.ones(len(self.contents), bool)
        both, lefts, rights = (int(each[rule]) for each in (counts.both, counts.left, counts.right))
        support, confidence, lift = (
            self.rules.measure(each)[rule] for each in ("support", "confidence", "lift")
        )
        total, with_both = counts.baskets, self.holding(left + right)
        lines = [
            Line(self.caption(rule)),
            Line("Support", f"{both}/{total}", f"= {percent(support)}"),
            Line("Confidence", f"{both}/{lefts}", f"= {percent(confidence)}"),
            Line("Lift", f"{both}/{lefts} ÷ {rights}/{total}", f"= {figure(lift, 2)}"),
        ]
        text = (
            f"{both} of the {count(total, 'basket')} {agree(both, 'holds', 'hold')} "
            f"{listed(left + right, MOST_ITEMS)}, so the support is {both}/{total}."
        )
        yield Frame("Support", text, lines[:2], left + right, with_both, everyone)
        text = (
            f"Of the {count(lefts, 'basket')} with {listed(left, MOST_ITEMS)}, {both} also "
            f"{agree(both, 'holds', 'hold')} {right[0]}, so the confidence is {both}/{lefts}."
        )
        yield Frame("Confidence", text, lines[:3], left + right, with_both, self.holding(left))
        verdict = _lift_in_words(lift, right[0])
        text = (
            f"{rights}/{total} of all the baskets hold {right[0]}. The lift is the confidence "
            f"over that: {figure(lift, 2)}. {verdict}"
        )
        yield Frame("Lift", text, lines, right, self.holding(right), everyone)


def _lift_in_words(lift: float, item: str) -> str:
    if lift < 1:
        return (
            f"Below 1, {item} is rarer with the left side than without it, however confident the "
            "rule looks."
        )
    if lift > 1:
        return f"The left side makes {item} {figure(lift, 2)} times as likely."
    return "At 1, the left side makes no difference."


def _counting(counts: dict[Items, int], kept: list[Items], total: int, least: int) -> Frame:
    lines = []
    for items, number in counts.items():
        remark = "frequent" if items in kept else "too rare"
        lines.append(Line(", ".join(items), f"{number}/{total}", remark, stays=items in kept))
    found = f"{len(kept)} {agree(len(kept), 'is', 'are')}" if kept else "None is"
    text = (
        f"The baskets are counted for {count(len(counts), 'candidate')}. {found} in at least "
        f"{least}, and so frequent."
    )
    if len(kept) < len(counts):
        text += " No larger set that holds a rare one can be frequent."
    return Frame(f"Level {len(next(iter(counts)))}: count", text, lines)


def _candidates(size: int, rare: dict[Items, list[Items]]) -> Frame:
    lines = []
    for items, parts in rare.items():
        remark = f"pruned: {', '.join(parts[0])} is rare" if parts else "to count"
        lines.append(Line(", ".join(items), remark=remark, stays=not parts))
    joined = "items" if size == 2 else "sets that differ only in their last item"
    text = f"The frequent {joined} are joined into {count(len(rare), 'candidate')}."
    if pruned := sum(map(bool, rare.values())):
        fate = agree(pruned, "holds a rare part, and is", "hold a rare part, and are")
        text += f" {pruned} {fate} pruned without counting."
    return Frame(f"Level {size}: candidates", text, lines)


def baskets_from(table: Table, how: Basketing, progress: Progress) -> tuple[str, str]:
    """A handful of a table's baskets as text, and what was left out."""
    held = how.read_baskets(table, progress).baskets
    items = np.argsort(-held.counts, kind="stable")[:_SAMPLED_ITEMS].tolist()
    has = np.column_stack(
        [held.holding([item]) > 0 for item in items] or [np.zeros(len(held), bool)]
    )
    with_several = np.count_nonzero(has.sum(axis=1) > 1)
    least = 2 if with_several >= _SAMPLED_BASKETS and len(held) > _SAMPLED_BASKETS else 1
    rows = np.random.default_rng(42).permutation(np.flatnonzero(has.sum(axis=1) >= least))
    names = np.array([name.replace(",", ";") for name in held.names.take(items).to_pylist()])
    lines = [
        ", ".join(" ".join(name.split()) for name in names[has[row]])
        for row in np.sort(rows[:_SAMPLED_BASKETS])
    ]
    about = (
        f"{len(lines)} of the {count(len(held), 'basket')} of {table.source.name}, cut down "
        f"to those of the {count(len(items), 'commonest item')} that they hold"
    )
    return "\n".join(lines), about + (" (two or more each)." if least > 1 else ".")
