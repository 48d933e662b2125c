"""From frequent itemsets to the rules that pass the thresholds."""

from dataclasses import dataclass

import numpy as np

from workbench.algorithms.eclat import TooMany
from workbench.core.arrays import Codes, Floats, Mask
from workbench.core.kernels import WORK_A_CALL, kernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress
from workbench.results.itemsets import COUNT, LONGEST, NODES_A_CHUNK, Itemsets, find, items_of
from workbench.results.rule_groups import LEFT, RIGHT, WHOLE

# A rule that sits on a threshold is kept, though 0.07 * 100 is not 7 in floating point.
JUST_UNDER = 1 - 1e-12
# The places in `floors` and `best`. Their lifts are divided by the number of baskets.
_CONFIDENCE, _LIFT = range(2)


@dataclass(frozen=True, eq=False)
class Demands:
    confidence: float
    lift: float
    shortest: int
    several_right: bool
    left: Mask  # for each itemset, whether it may be a left side
    right: Mask


@dataclass(frozen=True, eq=False)
class Made:
    rules: Codes  # rows of nodes: the whole set, the left side and the right side
    best_confidence: float  # of any candidate, or 0
    best_lift: float  # of any candidate that is confident enough, or 0


def make_rules(itemsets: Itemsets, demands: Demands, budget: int, progress: Progress) -> Made:
    most_each = 2**itemsets.longest if demands.several_right else itemsets.longest
    size = min(NODES_A_CHUNK, max(1, WORK_A_CALL // (10 * most_each * itemsets.longest)))
    floors = np.array([demands.confidence, demands.lift / itemsets.baskets]) * JUST_UNDER
    totals: list[int] = []

    def make(span: slice) -> tuple[Codes, Floats]:
        room = min((span.stop - span.start) * most_each, budget + 1)
        rules, best = np.empty((room, 3), np.int32), np.zeros(2)
        sides = (demands.shortest, demands.several_right, demands.left, demands.right)
        made = _make(itemsets.nodes, span.start, span.stop, floors, *sides, rules, best)
        totals.append(made)
        if sum(totals) > budget:
            raise TooMany(f"{budget:,} rules")
        return rules[:made].copy(), best

    pieces = [
        (np.empty((0, 3), np.int32), np.zeros(2)),
        *over_chunks(make, len(itemsets), size, progress),
    ]
    confidence, lift = np.max([best for _, best in pieces], axis=0)
    return Made(np.concatenate([rules for rules, _ in pieces]), confidence, lift * itemsets.baskets)


@kernel
def _make(
    nodes: Codes,
    start: int,
    stop: int,
    floors: Floats,
    shortest: int,
    several_right: bool,
    may_be_left: Mask,
    may_be_right: Mask,
    rules: Codes,
    best: Floats,
) -> int:
    items, made = np.empty(LONGEST, np.int32), 0
    for node in range(start, stop):
        length = items_of(nodes, node, items)
        everything, chosen = (1 << length) - 1, 1
        while length >= shortest and chosen < everything and made < len(rules):
            right = find(nodes, items, chosen)
            left = find(nodes, items, everything - chosen) if may_be_right[right] else -1
            if left >= 0 and may_be_left[left]:
                confidence = nodes[node, COUNT] / nodes[left, COUNT]
                best[_CONFIDENCE] = max(best[_CONFIDENCE], confidence)
                if confidence >= floors[_CONFIDENCE]:
                    lift_a_basket = confidence / nodes[right, COUNT]
                    best[_LIFT] = max(best[_LIFT], lift_a_basket)
                    if lift_a_basket >= floors[_LIFT]:
                        rules[made, WHOLE], rules[made, LEFT] = node, left
                        rules[made, RIGHT] = right
                        made += 1
            chosen = chosen + 1 if several_right else chosen << 1
    return made
