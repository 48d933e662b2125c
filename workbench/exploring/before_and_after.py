"""The columns to compare, to see what a step did."""

import numpy as np

from workbench.core.arrays import in_rows
from workbench.data.columns import Column, Role, Type
from workbench.data.table import Table
from workbench.evaluation.descriptive import moments, without_blanks


def affected(after: Table) -> tuple[list[Column], list[Column]]:
    """The columns that a table's last step read, and those that it left."""
    assert after.stage
    before, operations = after.stage.before, after.stage.operations
    reads = before.named(dict.fromkeys(name for each in operations for name in each.reads))
    if after.source is not before.source:
        return [each for each in reads if each.role is not Role.IDENT], after.having(Role.INPUT)
    if any(each.chooses_rows for each in operations):
        names = dict.fromkeys(each.name for each in (*reads, *before.having(Role.INPUT)))
        return before.named(names), after.named(names)
    left = after.named(name for each in operations for name in each.writes)
    if [each.name for each in reads] != [each.name for each in left]:
        return reads, left
    changed_first = sorted(zip(reads, left, strict=True), key=lambda pair: pair[0] is pair[1])
    return [old for old, _ in changed_first], [new for _, new in changed_first]


def skew_in(column: Column, table: Table) -> float:
    if column.seen.type is not Type.NUMERIC:
        return np.nan
    numbers = without_blanks(in_rows(column.seen.array, table.kept))
    return moments(numbers).skew if len(numbers) else np.nan
