"""The largest table that is read, and the memory that it takes."""

from workbench.core.errors import WorkbenchError
from workbench.core.memory import free_memory
from workbench.core.words import figure

MOST_ROWS, MOST_COLUMNS = 50_000_000, 20_000
# Beside its text, a cell has an offset and a value, and some more while it is being typed.
_BYTES_A_CELL = 16


def check_size(name: str, rows: float = 0, columns: int = 0, text_bytes: float = 0) -> None:
    for number, most, noun in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if number > most:
            raise WorkbenchError(
                f"{name} has more than {most:,} {noun}, the limit. Save a part of it, and "
                "open that."
            )
    check_memory(name, text_bytes + _BYTES_A_CELL * rows * columns)


def check_memory(name: str, needed: float) -> None:
    if needed > (free := free_memory()):
        raise WorkbenchError(
            f"{name} needs about {figure(needed / 1e9, 1)} GB of memory to open, and "
            f"{figure(free / 1e9, 1)} GB are free. Close other programs, or open a part of it."
        )
