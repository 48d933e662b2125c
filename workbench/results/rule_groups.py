"""Rules that say much the same: redundant rules, and families."""

import numpy as np

from workbench.core.arrays import Codes, Mask, Rows
from workbench.core.kernels import WORK_A_CALL, kernel
from workbench.core.parallel import chunks, over_chunks
from workbench.core.progress import Progress
from workbench.results.itemsets import COUNT, LENGTH, LONGEST, Itemsets, find, items_of

WHOLE, LEFT, RIGHT = range(3)


def redundant(
    itemsets: Itemsets, rules: Codes, may_be_left: Mask, shortest: int, progress: Progress
) -> Mask:
    """Rules for which one with the same right side and part of the left is at least as confident.

    That one counts only if the search could have found it, so nothing is hidden without a stand-in.
    """
    found = np.empty(len(rules), bool)
    size = max(1, WORK_A_CALL // (2**itemsets.longest * itemsets.longest))
    over_chunks(
        lambda span: _find_redundant(
            itemsets.nodes, rules[span], may_be_left, shortest, found[span]
        ),
        len(rules),
        min(size, 50_000),
        progress,
    )
    return found


def family_heads(itemsets: Itemsets, wholes: Codes, progress: Progress) -> Rows:
    """For each rule, the place of an earlier head that has most of its items, or its own."""
    heads, claims = np.empty(len(wholes), np.int64), np.full(len(itemsets), -1)
    for span in chunks(len(wholes), 20_000):
        progress(span.start / len(wholes))
        _join_families(itemsets.nodes, wholes, span.start, span.stop, claims, heads)
    while (heads[heads] != heads).any():
        heads = heads[heads]
    return heads


@kernel
def _places_in(items: Codes, length: int, others: Codes, others_length: int) -> int:
    """Bits for those of `items` that are among `others`."""
    bits = 0
    for place in range(length):
        for other in range(others_length):
            bits |= int(items[place] == others[other]) << place
    return bits


@kernel
def _find_redundant(
    nodes: Codes, rules: Codes, may_be_left: Mask, shortest: int, found: Mask
) -> None:
    items, others = np.empty(LONGEST, np.int32), np.empty(LONGEST, np.int32)
    for rule in range(len(rules)):
        whole, left = int(rules[rule, WHOLE]), rules[rule, LEFT]
        length = items_of(nodes, whole, items)
        right_bits = _places_in(
            items, length, others, items_of(nodes, int(rules[rule, RIGHT]), others)
        )
        left_bits = (1 << length) - 1 - right_bits
        found[rule] = False
        # Dropping one item settles most rules, so those parts are tried before all the others.
        part, singles = left_bits, length
        while not found[rule] and part:
            if singles:
                singles -= 1
                tried = left_bits & ~(1 << singles)
            else:
                tried = part = (part - 1) & left_bits
            if tried and tried != left_bits:
                smaller, joined = find(nodes, items, tried), find(nodes, items, tried | right_bits)
                as_confident = int(nodes[joined, COUNT]) * int(nodes[left, COUNT]) >= int(
                    nodes[whole, COUNT]
                ) * int(nodes[smaller, COUNT])
                found[rule] = (
                    as_confident and may_be_left[smaller] and nodes[joined, LENGTH] >= shortest
                )


@kernel
def _join_families(
    nodes: Codes, wholes: Codes, start: int, stop: int, claims: Rows, heads: Rows
) -> None:
    """A rule claims its free pairs of items, through which later rules find it."""
    items, others = np.empty(LONGEST, np.int32), np.empty(LONGEST, np.int32)
    pairs = np.empty(LONGEST * LONGEST, np.int64)
    for rule in range(start, stop):
        length, paired, extends = items_of(nodes, wholes[rule], items), 0, False
        heads[rule] = rule if claims[wholes[rule]] < 0 else claims[wholes[rule]]
        if heads[rule] != rule:
            continue
        for first in range(length):
            for second in range(first):
                pairs[paired] = find(nodes, items, (1 << first) | (1 << second))
                claimant = claims[pairs[paired]]
                paired += 1
                if claimant < 0:
                    continue
                size = items_of(nodes, wholes[claimant], others)
                bits, shared = _places_in(items, length, others, size), 0
                for place in range(length):
                    shared += bits >> place & 1
                is_head = heads[claimant] == claimant
                if shared == length or (is_head and 2 * shared > length):
                    if shared == size and heads[rule] != rule and extends:
                        # It holds two heads whole, which makes their families one.
                        heads[max(claimant, heads[rule])] = min(claimant, heads[rule])
                    if claimant < heads[rule]:
                        heads[rule], extends = claimant, shared == size
        claims[wholes[rule]] = rule
        for pair in range(paired if extends or heads[rule] == rule else 0):
            if claims[pairs[pair]] < 0:
                claims[pairs[pair]] = rule
