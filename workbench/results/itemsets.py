"""Frequent itemsets, as a tree in which each node adds one item to its parent's set."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Codes, Mask, Rows
from workbench.core.kernels import kernel, subkernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, silent
from workbench.data.baskets import Lists

# A node is a row of these. Its children stand together, from FIRST up to END, ordered by item.
PARENT, ITEM, COUNT, FIRST, END, LENGTH = range(6)
LONGEST = 30
NODES_A_CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Node `i` of the first `len(names)` is item `i` alone. Parents come before their children."""

    names: pa.Array
    nodes: Codes
    baskets: int

    @classmethod
    def of(cls, names: pa.Array, found: Codes, baskets: int) -> "Itemsets":
        """From rows of parent, item and count."""
        nodes = np.zeros((len(found), LENGTH + 1), np.int32)
        nodes[:, : COUNT + 1] = found
        _link(nodes)
        return cls(names, nodes, baskets)

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def counts(self) -> Rows:
        return self.nodes[:, COUNT].astype(np.int64)

    @property
    def lengths(self) -> Codes:
        return self.nodes[:, LENGTH]

    @cached_property
    def longest(self) -> int:
        return int(self.lengths.max(initial=1))

    @cached_property
    def _alphabet(self) -> Codes:
        return np.argsort(pc.sort_indices(pc.utf8_lower(self.names)).to_numpy()).astype(np.int32)

    def lists(self, nodes: Codes, progress: Progress = silent) -> Lists:
        """The items of each node, in alphabetical order."""
        starts = np.concatenate([[0], np.cumsum(self.lengths[nodes], dtype=np.int64)])
        lists, nodes = Lists(starts, np.empty(starts[-1], np.int32)), np.array(nodes, np.int32)

        def spell(span: slice) -> None:
            _spell(self.nodes, self._alphabet, nodes[span], starts[span], lists.members)

        over_chunks(spell, len(nodes), 5 * NODES_A_CHUNK, progress)
        return lists

    def names_of(self, node: int) -> list[str]:
        return list(self.names.take(self.lists(np.array([node], np.int32)).members).to_pylist())

    def holding_any(self, items: Mask) -> Mask:
        held = np.empty(len(self), bool)
        _inherit(self.nodes, np.array(items), held)
        return held

    def closed_and_maximal(self, progress: Progress = silent) -> tuple[Mask, Mask]:
        """No superset of a closed set is as frequent, and none of a maximal set is frequent."""
        closed, maximal = np.ones(len(self), bool), np.ones(len(self), bool)
        over_chunks(
            lambda span: _strike_subsets(self.nodes, span.start, span.stop, closed, maximal),
            len(self),
            NODES_A_CHUNK,
            progress,
        )
        return closed, maximal


@subkernel
def items_of(nodes: Codes, node: int, items: Codes) -> int:
    """Fill `items` with a node's items in the tree's order, and return their number."""
    length = int(nodes[node, LENGTH])
    for place in range(length - 1, -1, -1):
        items[place] = nodes[node, ITEM]
        node = nodes[node, PARENT]
    return length


@subkernel
def child(nodes: Codes, node: int, item: int) -> int:
    low, high = int(nodes[node, FIRST]), int(nodes[node, END])
    while low < high:
        middle = (low + high) >> 1
        if nodes[middle, ITEM] == item:
            return middle
        if nodes[middle, ITEM] < item:
            low = middle + 1
        else:
            high = middle
    return -1


@subkernel
def find(nodes: Codes, items: Codes, chosen: int) -> int:
    """The node of those `items` whose bits are set in `chosen`. Every subset of a node is one."""
    node, place = -1, 0
    while chosen:
        if chosen & 1:
            node = items[place] if node < 0 else child(nodes, node, items[place])
        chosen >>= 1
        place += 1
    return node


@kernel
def _link(nodes: Codes) -> None:
    for node in range(len(nodes)):
        parent = nodes[node, PARENT]
        nodes[node, LENGTH] = 1 if parent < 0 else nodes[parent, LENGTH] + 1
        if parent >= 0:
            if nodes[parent, END] == 0:
                nodes[parent, FIRST] = node
            nodes[parent, END] = node + 1


@kernel
def _spell(nodes: Codes, alphabet: Codes, chosen: Codes, starts: Rows, members: Codes) -> None:
    for index in range(len(chosen)):
        node, start = chosen[index], starts[index]
        for filled in range(nodes[node, LENGTH]):
            item, place = nodes[node, ITEM], start + filled
            while place > start and alphabet[members[place - 1]] > alphabet[item]:
                members[place] = members[place - 1]
                place -= 1
            members[place] = item
            node = nodes[node, PARENT]


@kernel
def _inherit(nodes: Codes, items: Mask, held: Mask) -> None:
    for node in range(len(nodes)):
        parent = nodes[node, PARENT]
        held[node] = items[nodes[node, ITEM]] or (parent >= 0 and held[parent])


@kernel
def _strike_subsets(nodes: Codes, start: int, stop: int, closed: Mask, maximal: Mask) -> None:
    items = np.empty(LONGEST, np.int32)
    for node in range(start, stop):
        length = items_of(nodes, node, items)
        if length == 1:
            continue
        for dropped in range(length):
            subset = find(nodes, items, (1 << length) - 1 - (1 << dropped))
            maximal[subset] = False
            if nodes[subset, COUNT] == nodes[node, COUNT]:
                closed[subset] = False
