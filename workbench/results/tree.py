"""A tree of merges, and the order of its leaves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Codes, Floats, Mask, Rows
from workbench.core.kernels import kernel


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are the leaves and then the merges. Each covers a run of places in the leaf order."""

    children: Rows  # two nodes for each merge
    heights: Floats
    starts: Rows  # each node's first place
    widths: Rows  # and its number of leaves
    middles: Floats  # where it is drawn, with the leaf in place i at i + 0.5
    places: Rows  # each fitted row's place. In a two-stage tree, many share one

    @classmethod
    def of(cls, pairs: Rows, heights: Floats, leaf_of_point: Rows) -> "Tree":
        """From one leaf of each side of each merge."""
        nodes = 2 * len(heights) + 1
        children, middles = np.empty_like(pairs), np.empty(nodes)
        starts, widths = np.zeros(nodes, np.int64), np.ones(nodes, np.int64)
        _arrange(pairs, children, starts, widths, middles)
        heights.flags.writeable = False
        return cls(children, heights, starts, widths, middles, starts[leaf_of_point])

    @property
    def leaves(self) -> int:
        return len(self.heights) + 1

    @cached_property
    def levels(self) -> Floats:
        """The heights with their inversions evened out, so that a line across has one meaning."""
        return np.maximum.accumulate(self.heights)

    @cached_property
    def rows_before(self) -> Rows:
        return np.concatenate([[0], np.cumsum(np.bincount(self.places))])

    def rows_under(self, nodes: Rows | int) -> Rows:
        return np.asarray(
            self.rows_before[self.starts[nodes] + self.widths[nodes]]
            - self.rows_before[self.starts[nodes]]
        )

    def points_under(self, node: int) -> Mask:
        return np.asarray(
            (self.places >= self.starts[node])
            & (self.places < self.starts[node] + self.widths[node])
        )

    def branches(self, k: int) -> Rows:
        """The k nodes that are left when the last k - 1 merges are undone, in leaf order."""
        first_undone = 2 * self.leaves - k
        nodes = np.append(self.children[self.leaves - k :].ravel(), 2 * self.leaves - 2)
        nodes = nodes[nodes < first_undone]
        return nodes[np.argsort(self.starts[nodes])]

    def branch_of_place(self, k: int) -> Codes:
        return np.repeat(np.arange(k, dtype=np.int32), self.widths[self.branches(k)])

    def clusters_at(self, height: float) -> int:
        return self.leaves - int(np.searchsorted(self.levels, max(height, 0), side="right"))

    def cut_height(self, k: int) -> float:
        """Halfway between the last merge that stands and the first that is undone."""
        below = self.levels[self.leaves - k - 1] if k < self.leaves else 0
        if k == 1:
            return 1.03 * float(below)  # just above the root
        return float(below + self.levels[self.leaves - k]) / 2

    def joining_heights(self, places: Rows) -> Floats:
        """The height at which each of some places, given in order, joins each later one."""
        # The merge that joins two places is the last one made in the gaps between them.
        gaps = np.full(self.leaves + 1, -1)
        gaps[self.starts[self.children[:, 1]]] = np.arange(self.leaves - 1)
        between = np.where(np.diff(places) > 0, np.maximum.reduceat(gaps, places + 1)[:-1], -1)
        merges = [np.maximum.accumulate(between[first:]) for first in range(len(between))]
        return np.asarray(np.append(self.heights, 0)[np.concatenate(merges)])


@kernel
def _arrange(pairs: Rows, children: Rows, starts: Rows, widths: Rows, middles: Floats) -> None:
    leaves = len(pairs) + 1
    above = np.empty(len(starts), np.int64)
    for node in range(len(above)):
        above[node] = node
    for merge in range(len(pairs)):
        for side in range(2):
            node = pairs[merge, side]
            while above[node] != node:
                above[node] = above[above[node]]
                node = above[node]
            children[merge, side], above[node] = node, leaves + merge
        widths[leaves + merge] = widths[children[merge, 0]] + widths[children[merge, 1]]
    for merge in range(len(pairs) - 1, -1, -1):
        starts[children[merge, 0]] = starts[leaves + merge]
        starts[children[merge, 1]] = starts[leaves + merge] + widths[children[merge, 0]]
    for leaf in range(leaves):
        middles[leaf] = starts[leaf] + 0.5
    for merge in range(len(pairs)):
        middles[leaves + merge] = (middles[children[merge, 0]] + middles[children[merge, 1]]) / 2
