"""Frequent itemsets, by Zaki's Eclat (2000).

Items are taken from the rarest up. For each, its pairs are counted by going through its baskets,
and longer sets are found depth first on bitsets over just those baskets. The bitsets of one depth
then need no more bits than the table has lines.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arrays import Array, Codes, Mask, Rows
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, still
from workbench.data.baskets import Baskets, Lists, grouped
from workbench.results.itemsets import COUNT, ITEM, PARENT, Itemsets

_MOST_TASKS, _LINES_A_TASK = 24, 2000
# What a search remembers between calls, and what it remembers for each depth.
_NEXT_ITEM, _DEPTH, _FOUND, _WORDS, _RELEVANT_WORDS, _CAPPED = range(6)
_FIRST, _SIZE, _DONE = range(3)


class TooMany(Exception):
    """A search went past its budget. Its text is that budget, such as "1,000 rules"."""


@dataclass(frozen=True, eq=False)
class Found:
    itemsets: Itemsets
    codes: Rows  # each item's code in the baskets
    capped: bool  # whether longer sets are frequent too


def frequent_itemsets(
    baskets: Baskets,
    relevant: Mask | None,
    least: int,
    longest: int,
    budget: int,
    progress: Progress,
) -> Found:
    """The sets that are in `least` of the relevant baskets, with their counts in all of them.

    Where rules must hold certain items, only baskets with those items are relevant. That prunes
    the search, and still yields every subset that such a rule's measures need.
    """
    progress(0)
    counts, holders = baskets.counts, baskets.holders
    owners = holders.owners()
    if relevant is None:
        relevant, within = np.ones(len(baskets), bool), counts
    else:
        within = np.bincount(owners[relevant[holders.members]], minlength=len(counts))
    codes = np.flatnonzero(within >= least)
    codes = codes[np.argsort(counts[codes], kind="stable")]
    ranks = np.full(len(counts), -1, np.int32)
    ranks[codes] = np.arange(len(codes))
    progress(0)
    holders = grouped(ranks[owners], holders.members, len(codes))
    progress(0)
    contents = holders.turned(len(baskets))
    search = _Search(contents, holders, relevant, least, longest, budget)
    tasks = min(_MOST_TASKS, 1 + len(holders.members) // _LINES_A_TASK)
    pieces = in_parallel(
        lambda task: search.run(task, tasks, still(progress, task / tasks)), range(tasks)
    )
    roots = np.column_stack([np.full(len(codes), -1), np.arange(len(codes)), counts[codes]])
    before = 0
    for found, _ in pieces:
        found[found[:, PARENT] >= len(codes), PARENT] += before
        before += len(found)
    nodes = np.concatenate([roots, *(found for found, _ in pieces)], dtype=np.int32)
    itemsets = Itemsets.of(baskets.names.take(codes), nodes, len(baskets))
    return Found(itemsets, codes, any(capped for _, capped in pieces))


class _Search:
    def __init__(
        self, contents: Lists, holders: Lists, relevant: Mask, least: int, longest: int, budget: int
    ) -> None:
        self.lists = (contents.starts, contents.members, holders.starts, holders.members, relevant)
        self.least, self.longest, self.budget = least, longest, budget
        self.items = len(holders)
        widest = np.arange(self.items, 0, -1) * (holders.sizes // 64 + 2)
        self.bits_shape = (
            min(longest, int(contents.sizes.max(initial=0))) + 1,
            int(widest.max(initial=0)),
        )
        self.totals: dict[int, int] = {}

    def run(self, task: int, tasks: int, progress: Progress) -> tuple[Codes, bool]:
        """Search every `tasks`th item, which shares the rare and the common ones out evenly."""
        state = np.zeros(_CAPPED + 1, np.int64)
        frames = np.zeros((self.longest + 2, _DONE + 1), np.int64)
        bits, slots = np.empty(self.bits_shape, np.uint64), np.zeros(self.items, np.int32)
        found = np.empty((4 * self.items + 4096, 3), np.int32)
        state[_NEXT_ITEM] = task
        while state[_DEPTH] or state[_NEXT_ITEM] < self.items:
            progress(0)
            if state[_FOUND] + self.items > len(found):
                found = np.concatenate([found, np.empty_like(found)])
            _search(*self.lists, self.least, self.longest, tasks, state, frames, bits, slots, found)
            self.totals[task] = int(state[_FOUND])
            if sum(self.totals.copy().values()) > self.budget:  # other threads add to it
                raise TooMany(f"{self.budget:,} itemsets")
        return found[: state[_FOUND]], bool(state[_CAPPED])


@subkernel
def _ones(word: Any) -> Any:
    """How many bits are set. LLVM knows this way of counting, and puts one instruction for it."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    twos = np.uint64(0x3333333333333333)
    word = (word & twos) + ((word >> np.uint64(2)) & twos)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def _search(
    basket_starts: Rows,
    items: Codes,
    item_starts: Rows,
    holders: Codes,
    relevant: Mask,
    least: int,
    longest: int,
    stride: int,
    state: Rows,
    frames: Rows,
    bits: Array,
    slots: Codes,
    found: Codes,
) -> None:
    """Go on from `state` until the work of one call is done or `found` may overflow."""
    work = 0
    while work < WORK_A_CALL and state[_FOUND] + len(slots) <= len(found):
        depth = state[_DEPTH]
        if depth == 0:
            item = state[_NEXT_ITEM]
            if item >= len(slots):
                return
            own = holders[item_starts[item] : item_starts[item + 1]]
            work += _pairs(
                basket_starts,
                items,
                own,
                relevant,
                item,
                least,
                state,
                bits[0],
                slots,
                found,
                frames[1],
            )
            state[_NEXT_ITEM] += stride
            state[_DEPTH] = 1
        elif frames[depth, _DONE] + 1 >= frames[depth, _SIZE] or (
            depth + 1 == longest and state[_CAPPED]
        ):
            state[_DEPTH] -= 1
        else:
            work += 8 + frames[depth, _SIZE] * state[_WORDS]
            _extend(
                bits[depth - 1],
                bits[depth],
                least,
                len(slots),
                state,
                found,
                frames[depth],
                frames[depth + 1],
            )
            frames[depth, _DONE] += 1
            if depth + 1 < longest:
                state[_DEPTH] += 1
            elif frames[depth + 1, _SIZE]:
                state[_CAPPED], state[_FOUND] = 1, frames[depth + 1, _FIRST]


@subkernel
def _pairs(
    starts: Rows,
    items: Codes,
    holders: Codes,
    relevant: Mask,
    item: int,
    least: int,
    state: Rows,
    bits: Array,
    slots: Codes,
    found: Codes,
    frame: Rows,
) -> int:
    """Find an item's frequent partners and their bitsets, with the relevant baskets first."""
    work, inside, first, met = 0, 0, state[_FOUND], 0
    # With no branch to wait for, this fetches many baskets from memory at once.
    for basket in holders:
        work += items[np.uint64(starts[basket + 1] - 1)] > item
    for basket in holders:
        if relevant[basket]:
            inside += 1
            place = starts[basket + 1] - 1
            while items[np.uint64(place)] != item:
                other = np.uint64(items[np.uint64(place)])
                if not slots[other]:
                    found[first + met, ITEM] = other
                    met += 1
                slots[other] += 1
                place -= 1
            work += 4 * (starts[basket + 1] - place)
    relevant_words = (inside + 63) // 64
    words = relevant_words + (len(holders) - inside + 63) // 64
    size = _keep_frequent(found[first : first + met], slots, least)
    work += min(size * size, len(slots))
    for slot in range(size):
        found[first + slot, PARENT], slots[found[first + slot, ITEM]] = item, slot + 1
    for word in range(size * words):
        bits[word] = 0
    next_inside, next_outside = 0, 64 * relevant_words
    for basket in holders if size else holders[:0]:
        bit = next_inside if relevant[basket] else next_outside
        next_inside += relevant[basket]
        next_outside += not relevant[basket]
        mask, place = np.uint64(1) << np.uint64(bit & 63), starts[basket + 1] - 1
        while items[np.uint64(place)] != item:
            partner = slots[np.uint64(items[np.uint64(place)])]
            # Other items go to a spare bitset, which costs less than an unpredictable branch.
            bits[np.uint64((partner - 1 if partner else size) * words + (bit >> 6))] |= mask
            place -= 1
    for slot in range(size):
        count = 0
        for word in range(slot * words, (slot + 1) * words):
            count += _ones(bits[np.uint64(word)])
        found[first + slot, COUNT], slots[found[first + slot, ITEM]] = count, 0
    frame[_FIRST], frame[_SIZE], frame[_DONE] = first, size, 0
    state[_FOUND], state[_WORDS], state[_RELEVANT_WORDS] = first + size, words, relevant_words
    return work


@subkernel
def _keep_frequent(met: Codes, tallies: Codes, least: int) -> int:
    """Put the frequent items of those met first, in order, and clear the others' tallies."""
    size = 0
    for place in range(len(met)):
        item = met[place, ITEM]
        if tallies[item] >= least:
            met[size, ITEM] = item
            size += 1
        else:
            tallies[item] = 0
    if size * size < len(tallies):
        for place in range(1, size):
            while place and met[place - 1, ITEM] > met[place, ITEM]:
                met[place - 1, ITEM], met[place, ITEM] = met[place, ITEM], met[place - 1, ITEM]
                place -= 1
    else:
        size = 0
        for item in range(len(tallies)):
            if tallies[item]:
                met[size, ITEM] = item
                size += 1
    return size


@subkernel
def _extend(
    bits: Array,
    deeper: Array,
    least: int,
    roots: int,
    state: Rows,
    found: Codes,
    frame: Rows,
    below: Rows,
) -> None:
    """Join the next set of a frame with each of its later siblings."""
    words, relevant_words, done = state[_WORDS], state[_RELEVANT_WORDS], frame[_DONE]
    first, size = state[_FOUND], 0
    own = bits[done * words : (done + 1) * words]
    for sibling in range(done + 1, frame[_SIZE]):
        other, both = bits[sibling * words :], deeper[size * words :]
        count = 0
        for word in range(relevant_words):
            both[word] = own[word] & other[word]
            count += _ones(both[word])
        if count >= least:
            for word in range(relevant_words, words):
                both[word] = own[word] & other[word]
                count += _ones(both[word])
            found[first + size, PARENT] = roots + frame[_FIRST] + done
            found[first + size, ITEM] = found[frame[_FIRST] + sibling, ITEM]
            found[first + size, COUNT] = count
            size += 1
    below[_FIRST], below[_SIZE], below[_DONE] = first, size, 0
    state[_FOUND] = first + size
