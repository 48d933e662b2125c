"""Rules that say much the same: redundant rules, and families."""

import numpy as np

from workbench.core.arrays import Codes, Mask, Rows
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.parallel import chunks, over_chunks
from workbench.core.progress import Progress
from workbench.results.itemsets import (
    COUNT,
    ITEM,
    LENGTH,
    LONGEST,
    NODES_A_CHUNK,
    PARENT,
    Itemsets,
    find,
    items_of,
)

WHOLE, LEFT, RIGHT = range(3)  # a rule is a row of these nodes
# Two items are bought largely together from this share of the commoner one, and this lift.
_CLOSE_SHARE, _CLOSE_LIFT = 0.3, 2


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
    """For each rule, the place of the first rule about the same products, which may be its own."""
    circles = _circles(itemsets)
    heads, claims = np.empty(len(wholes), np.int64), np.full(len(itemsets), -1)
    for span in chunks(len(wholes), NODES_A_CHUNK):
        progress(span.start / len(wholes))
        _join_families(itemsets.nodes, circles, wholes, span.start, span.stop, claims, heads)
    return heads


def _circles(itemsets: Itemsets) -> Codes:
    """A number for each item, shared by those that are linked by being bought largely together."""
    from scipy.sparse import coo_array, csgraph

    pairs = np.flatnonzero(itemsets.lengths == 2)
    counts, items = itemsets.counts, len(itemsets.names)
    first, second, both = itemsets.nodes[pairs, PARENT], itemsets.nodes[pairs, ITEM], counts[pairs]
    close = both >= _CLOSE_SHARE * np.maximum(counts[first], counts[second])
    close &= both * itemsets.baskets >= _CLOSE_LIFT * counts[first] * counts[second]
    links = coo_array((both[close], (first[close], second[close])), shape=(items, items))
    return np.asarray(csgraph.connected_components(links, directed=False)[1], np.int32)


@subkernel
def _shared_bits(nodes: Codes, node: int, items: Codes, length: int) -> int:
    """Bits for those of `items` that a node has too."""
    bits = 0
    while node >= 0:
        for place in range(length):
            bits |= int(items[place] == nodes[node, ITEM]) << place
        node = nodes[node, PARENT]
    return bits


@kernel
def _find_redundant(
    nodes: Codes, rules: Codes, may_be_left: Mask, shortest: int, found: Mask
) -> None:
    items = np.empty(LONGEST, np.int32)
    for rule in range(len(rules)):
        whole, left = int(rules[rule, WHOLE]), rules[rule, LEFT]
        both, of_left = int(nodes[whole, COUNT]), int(nodes[left, COUNT])
        length = items_of(nodes, whole, items)
        right_bits = _shared_bits(nodes, rules[rule, RIGHT], items, length)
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
                as_confident = nodes[joined, COUNT] * of_left >= both * nodes[smaller, COUNT]
                found[rule] = (
                    as_confident and may_be_left[smaller] and nodes[joined, LENGTH] >= shortest
                )


@subkernel
def _main_circle(circles: Codes, items: Codes, length: int) -> int:
    """The circle of more than half of the items, or -1."""
    for first in range(length):
        fellows = 0
        for second in range(length):
            fellows += circles[items[first]] == circles[items[second]]
        if 2 * fellows > length:
            return int(circles[items[first]])
    return -1


@subkernel
def _has_most(nodes: Codes, node: int, items: Codes, length: int) -> bool:
    bits, shared = _shared_bits(nodes, node, items, length), 0
    for place in range(length):
        shared += bits >> place & 1
    return 2 * shared > length


@kernel
def _join_families(
    nodes: Codes, circles: Codes, wholes: Codes, start: int, stop: int, claims: Rows, heads: Rows
) -> None:
    """A head is found by what it claims: its circle (in a single item's place) or its pairs."""
    items = np.empty(LONGEST, np.int32)
    pairs = np.empty(LONGEST * LONGEST, np.int64)
    for rule in range(start, stop):
        length = items_of(nodes, wholes[rule], items)
        circle = _main_circle(circles, items, length)
        claimed = wholes[rule] if circle < 0 else circle
        head, paired = rule, 0
        if circle < 0 and claims[claimed] < 0:
            for first in range(length):
                for second in range(first):
                    pairs[paired] = find(nodes, items, (1 << first) | (1 << second))
                    claimant = claims[pairs[paired]]
                    paired += 1
                    if 0 <= claimant < head and _has_most(nodes, wholes[claimant], items, length):
                        head = claimant
        if claims[claimed] < 0:
            claims[claimed] = head
        heads[rule] = claims[claimed]
        if head == rule:
            for pair in pairs[:paired]:
                if claims[pair] < 0:
                    claims[pair] = rule
