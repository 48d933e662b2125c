"""The words with which a wide table says bought and not bought."""

import pyarrow as pa

BOUGHT = frozenset({"1", "1.0", "true", "t", "yes", "y", "x"})
NOT_BOUGHT = frozenset({"", "0", "0.0", "false", "f", "no", "n", "?", "-", "na", "nan"})


def are_ticks(cells: list[str]) -> bool:
    return all(cell.strip().lower() in BOUGHT | NOT_BOUGHT for cell in cells)


def are_tick_levels(levels: pa.Array, heading: str) -> bool:
    """A column may also mark a purchase with its own heading."""
    return are_ticks([each for each in levels[:20].to_pylist() if each != heading])
