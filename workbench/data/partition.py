"""Rattle's split of the rows into training, validation and testing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from workbench.core.arrays import Array
from workbench.core.options import Settings, option, seed_option

DEFAULT_SHARES = (70, 15, 15)


class Part(IntEnum):
    TRAIN = 0
    VALIDATE = 1
    TEST = 2


def _shares(value: str | Iterable[int]) -> tuple[int, ...]:
    given = re.split(r"[/,\s]+", value.strip()) if isinstance(value, str) else value
    shares = tuple(int(str(share)) for share in given)
    shares = (shares[0], 0, shares[1]) if len(shares) == 2 else shares
    if len(shares) != 3 or sum(shares) != 100 or min(shares) < 0 or not shares[0]:
        raise ValueError(value)
    return shares


@dataclass(frozen=True)
class Partition(Settings):
    partition: tuple[int, ...] | None = option(
        None,
        "Partition",
        "Percentages of rows for training, validation and testing that add to 100, as 70/15/15.",
        parse=_shares,
    )
    partition_seed: int = seed_option("Seed", "The same seed splits the rows the same way.")

    def parts(self, rows: int) -> Array:
        """The `Part` of each row."""
        if self.partition is None:
            return np.zeros(rows, np.int8)
        ends = np.cumsum(self.partition) * rows // 100
        ends[0] = max(ends[0], 1)
        in_order = np.repeat(
            np.arange(3, dtype=np.int8), np.diff(np.maximum.accumulate([0, *ends]))
        )
        return np.random.default_rng(self.partition_seed).permutation(in_order)
