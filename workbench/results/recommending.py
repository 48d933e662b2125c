"""For each basket, the best items that it doesn't hold yet, and the rules that say so."""

import numpy as np

from workbench.core.arrays import Codes, Rows
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress
from workbench.data.baskets import Lists, grouped
from workbench.results.itemsets import ITEM, LONGEST, PARENT, Itemsets, child
from workbench.results.rule_groups import LEFT, RIGHT


def best_items(
    itemsets: Itemsets, rules: Codes, baskets: Lists, top: int, progress: Progress
) -> tuple[Codes, Codes]:
    """Items and the places of their rules, a row a basket, with -1 where there are no more.

    `rules` come best first, and `baskets` hold the itemsets' items in order.
    """
    by_left = grouped(rules[:, LEFT].copy(), np.arange(len(rules), dtype=np.int32), len(itemsets))
    rights = rules[by_left.members, RIGHT]  # in the order in which they are read, for the cache
    promise = np.full(len(itemsets), len(rules), np.int32)
    _best_below(itemsets.nodes, by_left.starts, by_left.members, promise)
    items, reasons = (np.full((len(baskets), top), -1, np.int32) for _ in range(2))
    nodes, roots = itemsets.nodes, len(itemsets.names)
    rule_lists = (by_left.starts, by_left.members, rights, promise)

    def recommend(span: slice) -> None:
        starts = baskets.starts[span.start : span.stop + 1]
        _recommend(nodes, roots, *rule_lists, starts, baskets.members, items[span], reasons[span])

    size = min(2000, max(1, WORK_A_CALL // (len(itemsets) + len(rules) + 1)))
    over_chunks(recommend, len(baskets), size, progress)
    return items, reasons


@kernel
def _best_below(nodes: Codes, rule_starts: Rows, rules: Codes, promise: Codes) -> None:
    """The best rule whose left side is each node or one of its descendants."""
    for node in range(len(nodes) - 1, -1, -1):
        if rule_starts[node] < rule_starts[node + 1]:
            promise[node] = min(promise[node], rules[rule_starts[node]])
        parent = nodes[node, PARENT]
        if parent >= 0:
            promise[parent] = min(promise[parent], promise[node])


@kernel
def _recommend(
    nodes: Codes,
    roots: int,
    rule_starts: Rows,
    rules: Codes,
    rights: Codes,
    promise: Codes,
    starts: Rows,
    members: Codes,
    items: Codes,
    reasons: Codes,
) -> None:
    held = np.zeros(roots, np.int64)
    path, places = np.empty(LONGEST + 1, np.int64), np.empty(LONGEST + 1, np.int64)
    for basket in range(len(items)):
        for place in range(starts[basket], starts[basket + 1]):
            held[members[place]] = basket + 1
        # Depth first through the basket's frequent subsets, which are the left sides that apply.
        depth, places[0] = 0, starts[basket]
        while depth >= 0:
            if places[depth] == starts[basket + 1]:
                depth -= 1
                continue
            item = members[places[depth]]
            places[depth] += 1
            node = int(item) if depth == 0 else child(nodes, path[depth], item)
            if node < 0 or promise[node] == len(rights) or 0 <= reasons[basket, -1] < promise[node]:
                continue
            for place in range(rule_starts[node], rule_starts[node + 1]):
                rule, right = rules[place], rights[place]
                if 0 <= reasons[basket, -1] < rule:
                    break
                while right >= 0:
                    if held[nodes[right, ITEM]] != basket + 1:
                        _offer(items[basket], reasons[basket], nodes[right, ITEM], rule)
                    right = nodes[right, PARENT]
            depth += 1
            path[depth], places[depth] = node, places[depth - 1]


@subkernel
def _offer(items: Codes, reasons: Codes, item: int, rule: int) -> None:
    """Keep the items in order of their best rules."""
    place = 0
    while place < len(items) - 1 and items[place] >= 0 and items[place] != item:
        place += 1
    if items[place] >= 0 and reasons[place] <= rule:
        return
    while place and reasons[place - 1] > rule:
        items[place], reasons[place] = items[place - 1], reasons[place - 1]
        place -= 1
    items[place], reasons[place] = item, rule
