"""Running a formula's program on the rows of a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Mask
from workbench.core.progress import Progress
from workbench.data.table import Table
from workbench.steps.functions import FUNCTIONS, OPERATORS
from workbench.steps.language import Token, as_typed
from workbench.steps.operands import Kind, Operand


def evaluated(
    program: Sequence[Token], table: Table, progress: Progress, checks: bool = False
) -> tuple[Operand, dict[str, Mask]]:
    """The result, and by their reason the rows in which a part of it had no answer.

    With `checks` it takes just the first row, and refuses whatever doesn't fit the columns.
    """
    stack: list[Operand] = []
    faults: dict[str, Mask] = {}
    for place, token in enumerate(program):
        progress(place / len(program))
        if token.kind != "call":
            stack.append(_operand(token, table, checks))
            continue
        operands = token.popped_from(stack)
        if checks:
            _refuse_quoted_names(token, operands, table)
        result, lost = _called(token, operands)
        if lost is not None:
            divides = token.text in ("/", "mod")
            why = "a division by zero" if divides else f"no answer for {token.text}"
            faults[why] = faults.get(why, False) | lost
        stack.append(result)
    (result,) = stack
    if not checks:
        every_row = np.broadcast_to(result.array, len(table))
        result = replace(result, array=np.ascontiguousarray(every_row))
    return result, {why: rows & result.blank() for why, rows in faults.items()}


def _called(call: Token, operands: Sequence[Operand]) -> tuple[Operand, Mask | None]:
    """The result, and any rows that had no answer though none of their operands was blank."""
    function = OPERATORS.get(call.text) or FUNCTIONS[call.text]
    if not function.least <= call.arguments <= function.most:
        call.fail(f"write it as {function.form}.")
    signals: list[object] = []  # from the processor, which saves looking through every result
    with np.errstate(all="call", under="ignore", call=lambda *signal: signals.append(signal)):
        result = function.work(call, operands)
    if not signals or result.kind is not Kind.NUMBER:
        return result, None
    lost = ~np.isfinite(result.array)
    result = replace(result, array=np.where(lost, np.nan, result.array))
    for each in operands:
        lost = lost & ~each.blank()
    return result, lost


def _refuse_quoted_names(call: Token, operands: Sequence[Operand], table: Table) -> None:
    reads_text = any(each.levels is not None and not each.is_literal for each in operands)
    if reads_text or call.text in ("if", "coalesce"):
        return
    for each in operands:
        if each.is_literal and table.has([each.token.text]):
            each.token.fail(
                f"in quotes this is text. For the column, write {as_typed(each.token.text)}."
            )


def _operand(token: Token, table: Table, checks: bool) -> Operand:
    if token.kind == "column":
        column = table.by_name[token.text]
        # Kinds and levels are all that a check needs.
        values = replace(column.seen, array=column.seen.array[:1]) if checks else column.seen
        operand = Operand.of(values, token, table.source.spelling.decimal, checks)
        return replace(operand, is_binned=column.is_binned)
    if token.kind == "text":
        text = token.as_cell
        return Operand(Kind.TEXT, np.array([0 if text else -1], np.int32), token, pa.array([text]))
    number = float(token.text)
    if not np.isfinite(number):
        token.fail("this number is too large.")
    return Operand(Kind.NUMBER, np.array([number]), token)
