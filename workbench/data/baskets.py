"""Baskets: the items in each, stored once and end to end."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Codes, Mask, Rows
from workbench.core.kernels import kernel
from workbench.core.progress import Progress, silent
from workbench.data.columns import Column, Type, Values


@dataclass(frozen=True, eq=False)
class Lists:
    """List `i` is `members[starts[i]:starts[i + 1]]`."""

    starts: Rows
    members: Codes

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Rows:
        return np.diff(self.starts)

    def members_of(self, place: int) -> Codes:
        return self.members[self.starts[place] : self.starts[place + 1]]

    def owners(self) -> Codes:
        """Each member's list. numpy's `repeat` would hold the GIL."""
        lists = pa.LargeListArray.from_arrays(self.starts, self.members)
        return np.array(pc.list_parent_indices(lists), np.int32)

    def turned(self, lists: int) -> "Lists":
        """For each member, the lists that hold it, in order and once each."""
        return grouped(self.members, self.owners(), lists)

    def arrow(self, names: pa.Array) -> pa.Array:
        return pa.LargeListArray.from_arrays(
            self.starts, pa.DictionaryArray.from_arrays(self.members, names, safe=False)
        )

    def joined(self, names: pa.Array) -> pa.Array:
        """Each list as text, parted by a mark that stands in no name."""
        marks = (
            mark for mark in (", ", "; ") if not pc.any(pc.match_substring(names, mark[0])).as_py()
        )
        texts = names.cast(pa.large_string()).take(self.members)
        mark = pa.scalar(next(marks, " | "), pa.large_string())
        return pc.binary_join(pa.LargeListArray.from_arrays(self.starts, texts), mark)


def grouped(owners: Codes, members: Codes, lists: int) -> Lists:
    """Members by owner, in their own order, less repeats in a row and pairs with a -1."""
    starts, placed = np.zeros(lists + 1, np.int64), np.empty(len(members), np.int32)
    _group(
        np.require(owners, np.int32, ["C", "W"]),
        np.require(members, np.int32, ["C", "W"]),
        starts,
        placed,
    )
    return Lists(starts, placed[: starts[-1]])


@dataclass(frozen=True, eq=False)
class Baskets:
    names: pa.Array  # of the items, in alphabetical order
    holders: Lists  # each item's baskets
    total: int

    @classmethod
    def of(
        cls, baskets: Codes, items: Codes, names: pa.Array, total: int, progress: Progress = silent
    ) -> "Baskets":
        """From lines. Either code may be -1, and items that no line has are dropped."""
        lines = grouped(baskets, items, total)
        progress(0.3)
        used = np.flatnonzero(np.bincount(lines.members, minlength=len(names)))
        spelled = pa.table({"folded": pc.utf8_lower(names.take(used)), "exact": names.take(used)})
        order = pc.sort_indices(spelled, [("folded", "ascending"), ("exact", "ascending")])
        used = used[order.to_numpy()]
        places = np.full(len(names), -1, np.int32)
        places[used] = np.arange(len(used))
        progress(0.5)
        owners = lines.owners()
        progress(0.7)
        holders = grouped(places[lines.members], owners, len(used))
        return cls(names.take(used), holders, total)

    def __len__(self) -> int:
        return self.total

    @cached_property
    def contents(self) -> Lists:
        """Each basket's items."""
        return self.holders.turned(self.total)

    @property
    def counts(self) -> Rows:
        return self.holders.sizes

    @cached_property
    def codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.names.to_pylist())}

    def holding(self, items: list[int]) -> Rows:
        """How many of `items` each basket holds."""
        held = np.zeros(len(self), np.int64)
        for item in items:
            held[self.holders.members_of(item)] += 1
        return held

    def only(self, kept: Mask) -> "Baskets":
        places = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
        return Baskets.of(
            places[self.contents.owners()], self.contents.members, self.names, int(kept.sum())
        )

    def text_column(self, name: str) -> Column:
        return text_column(
            name, np.arange(len(self), dtype=np.int32), self.contents.joined(self.names)
        )


def text_column(name: str, codes: Codes, texts: pa.Array, heading: str | None = None) -> Column:
    """A column that shares its texts among its rows. A code of -1 is a blank."""
    cells = pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), texts, safe=False)
    return Column(name, pa.chunked_array([cells]), Values(Type.TEXT, codes, texts), heading=heading)


@kernel
def _group(owners: Codes, members: Codes, starts: Rows, placed: Codes) -> None:
    last = np.empty(len(starts), np.int32)
    for placing in range(2):
        for owner in range(len(last)):
            last[owner] = -1
        for line in range(len(owners)):
            owner, member = owners[line], members[line]
            at, after = np.uint64(owner), np.uint64(owner + 1)
            if owner >= 0 and member >= 0 and member != last[at]:
                last[at] = member
                if placing:
                    placed[np.uint64(starts[after])] = member
                starts[after] += 1
        if not placing:
            # Each entry becomes its list's start, and placing then moves it on to the list's end.
            total = 0
            for owner in range(1, len(starts)):
                total, starts[owner] = total + starts[owner], total
