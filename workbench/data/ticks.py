"""The words with which a wide table says bought and not bought."""

BOUGHT = frozenset({"1", "1.0", "true", "t", "yes", "y", "x"})
NOT_BOUGHT = frozenset({"", "0", "0.0", "false", "f", "no", "n", "?", "-", "na", "nan"})


def are_ticks(cells: list[str]) -> bool:
    return all(cell.strip().lower() in BOUGHT | NOT_BOUGHT for cell in cells)
