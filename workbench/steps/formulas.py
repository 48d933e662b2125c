"""A new column from a formula, and a filter of rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Mask
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import filled_in, option
from workbench.core.progress import Progress
from workbench.core.words import count, listed, quoted, shorten
from workbench.data.columns import Column, Type, Values
from workbench.data.staging import Effect, Operation, Step, adding
from workbench.data.table import Table
from workbench.steps.columnwise import Reshaping
from workbench.steps.functions import FUNCTIONS, OPERATORS, as_dates
from workbench.steps.language import Token, as_typed, in_full, program_of
from workbench.steps.operands import Kind, Operand

_ROWS_TO_CHECK = 1


def evaluated(
    program: Sequence[Token], table: Table, progress: Progress, checks: bool = False
) -> tuple[Operand, dict[str, Mask]]:
    """The result, and by their reason the rows in which a part of it had no answer."""
    stack: list[Operand] = []
    faults: dict[str, Mask] = {}
    signals: list[object] = []  # from the processor, that some row had no answer
    for place, token in enumerate(program):
        progress(place / len(program))
        if token.kind != "call":
            stack.append(_operand(token, table, checks))
            continue
        function = OPERATORS.get(token.text) or FUNCTIONS[token.text]
        if not function.least <= token.arguments <= function.most:
            token.fail(f"write it as {function.form}.")
        operands = [stack.pop() for _ in range(token.arguments)][::-1]
        if checks:
            _refuse_quoted_names(token, operands, table)
        signals.clear()
        with np.errstate(all="call", under="ignore", call=lambda *signal: signals.append(signal)):
            result = function.work(token, operands)
        if signals and result.kind is Kind.NUMBER:
            lost = ~np.isfinite(result.array)
            result = replace(result, array=np.where(lost, np.nan, result.array))
            for each in operands:
                lost = lost & ~each.blank()
            why = (
                "a division by zero"
                if token.text in ("/", "mod")
                else f"no answer for {token.text}"
            )
            faults[why] = faults.get(why, False) | lost
        stack.append(result)
    (result,) = stack
    if not checks:
        result = replace(
            result, array=np.ascontiguousarray(np.broadcast_to(result.array, len(table)))
        )
    return result, {why: rows & result.blank() for why, rows in faults.items()}


def _refuse_quoted_names(call: Token, operands: Sequence[Operand], table: Table) -> None:
    if call.text in ("if", "coalesce") or any(
        each.levels is not None and not each.is_literal for each in operands
    ):
        return
    for each in operands:
        if each.is_literal and table.has([each.token.text]):
            each.token.fail(
                f"in quotes this is text. For the column, write {as_typed(each.token.text)}."
            )


def _operand(token: Token, table: Table, checks: bool) -> Operand:
    if token.kind == "column":
        values = table.by_name[token.text].seen
        # Kinds and levels are all that a check needs.
        values = replace(values, array=values.array[:_ROWS_TO_CHECK]) if checks else values
        operand = Operand.of(values, token, table.source.spelling.decimal, checks)
        return replace(operand, is_binned=table.by_name[token.text].is_binned)
    if token.kind == "text":
        text = normalize("NFC", token.text.strip())
        return Operand(Kind.TEXT, np.array([0 if text else -1], np.int32), token, pa.array([text]))
    if not np.isfinite(number := float(token.text)):
        token.fail("this number is too large.")
    return Operand(Kind.NUMBER, np.array([number]), token)


@dataclass(frozen=True)
class _Calculation(Operation):
    formula: str
    columns: tuple[str, ...]

    def __post_init__(self) -> None:
        self.program()

    @property
    def reads(self) -> tuple[str, ...]:
        return self.columns

    def program(self) -> list[Token]:
        return program_of(self.formula, set(self.columns), FUNCTIONS)


@dataclass(frozen=True)
class Computed(_Calculation):
    name: str

    @property
    def writes(self) -> tuple[str, ...]:
        return (self.name,)

    def run(self, table: Table, progress: Progress) -> Effect:
        result, faults = evaluated(self.program(), table, progress)
        notes = [
            Note(
                "no-answer", f"{listed([self.name])} is blank in {count(number, 'row')} with {why}."
            )
            for why, rows in faults.items()
            if (number := int(np.count_nonzero(rows[table.kept])))
        ]
        return Effect([Column.of(self.name, _values(result))], notes=notes)


@dataclass(frozen=True)
class Filtered(_Calculation):
    chooses_rows: ClassVar[bool] = True

    def run(self, table: Table, progress: Progress) -> Effect:
        truths = evaluated(self.program(), table, progress)[0].truths()
        among = truths if table.filtered is None else truths[~table.filtered]
        out, blank = int(np.count_nonzero(among != 1)), int(np.count_nonzero(np.isnan(among)))
        text = f"The filter leaves out {out:,} of {count(len(among), 'row')}"
        text += f", {blank:,} of them since it comes to a blank." if blank else "."
        return Effect(filtered=truths != 1, notes=[Note("filtered", text)] * bool(out))


@dataclass(frozen=True)
class _Written(Step):
    def compiled(
        self, formula: str, table: Table, progress: Progress
    ) -> tuple[str, tuple[str, ...], Operand]:
        program = program_of(formula, table.by_name, FUNCTIONS)
        result = evaluated(program, table, progress, checks=True)[0]
        columns = tuple(dict.fromkeys(each.text for each in program if each.kind == "column"))
        return in_full(formula, program), columns, result

    def remarks(self, table: Table, operations: Sequence[Operation]) -> Iterable[Note]:
        assert isinstance(operations[0], _Calculation)
        yield from _unit_notes(self, table, operations[0].reads)
        yield from _absent_word_notes(operations[0].program(), table)


def _formula_option(label: str, help: str, example: str) -> str:
    return option(
        "",
        label,
        help,
        parse=_as_written,
        example=example,
        legal=f"Write a formula, such as {example}.",
    )


def _as_written(value: str) -> str:
    filled_in(value)
    return normalize("NFC", value)


@dataclass(frozen=True)
class Formula(_Written):
    title: ClassVar[str] = "Formula"
    purpose: ClassVar[str] = "Makes a new column, such as a sum, a ratio or a yes and no."

    name: str = option(
        "",
        "Name",
        "What to call the new column.",
        parse=filled_in,
        legal="Give the new column a name.",
    )
    formula: str = _formula_option(
        "Formula", "How each row's value follows from its other columns.", "Fresh + Milk"
    )

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        if table.has([self.name]):
            raise WorkbenchError(
                f"There is a column {quoted(self.name)} already. Give another name."
            )
        formula, columns, _ = self.compiled(self.formula, table, progress)
        return [Computed(formula, columns, normalize("NFC", self.name))]

    def summary(self, operations: Sequence[Operation]) -> str:
        return shorten(f"{self.name} = {self.formula}", 200)


@dataclass(frozen=True)
class Filter(_Written):
    title: ClassVar[str] = "Filter rows"
    purpose: ClassVar[str] = "Keeps the rows that meet a condition. The others get no score."

    formula: str = _formula_option("Keep if", "The condition that a row must meet.", "Fresh > 0")

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        formula, columns, result = self.compiled(self.formula, table, progress)
        if result.kind is not Kind.TRUTH:
            result.truths()
            if (
                result.token.kind != "column"
                or table.by_name[result.token.text].seen.summary.few > 2
            ):
                result.token.fail("a filter needs a comparison, such as x > 0.")
        return [Filtered(formula, columns)]

    def summary(self, operations: Sequence[Operation]) -> str:
        return shorten(self.formula, 200)


def _unit_notes(step: Step, table: Table, names: Iterable[str]) -> Iterable[Note]:
    """For a step that reads numbers which earlier steps have taken out of their units."""
    changed = [
        each for each in table.named(names) if each.label != each.name and each.seen.levels is None
    ]
    reshaped = {each.name for each in changed}
    for stage in table.stages:
        reshapes = any(
            isinstance(each, Reshaping) and each.column in reshaped for each in stage.operations
        )
        if reshapes and stage.before.source is table.source:
            text = (
                f"{step.title} reads {listed(each.label for each in changed)}, and not the "
                "original units."
            )
            return [
                Note(
                    "changed-units",
                    text,
                    adding(f"Move it before {stage.step.title}", step, stage.step),
                )
            ]
    return []


def _absent_word_notes(program: Sequence[Token], table: Table) -> Iterable[Note]:
    name, words = "", list[str]()
    for token in program:
        if token.kind == "column":
            name, words = token.text, []
        elif token.kind == "text" and token.text.strip():
            words.append(token.text.strip())
        elif token.kind == "call":
            levels = table.by_name[name].seen.levels if name else None
            if words and levels is not None and token.text in ("=", "!=", "in"):
                known = pc.is_in(pc.utf8_lower(pa.array(words)), pc.utf8_lower(levels))
                if absent := pa.array(words).filter(pc.invert(known)).to_pylist():
                    yield Note(
                        "absent-value",
                        f"No row has {listed(map(quoted, absent))} in {listed([name])}.",
                    )
            name, words = "", []


def _values(result: Operand) -> Values:
    if result.kind is Kind.DATE:
        return Values(Type.DATE, as_dates(result.array))
    if result.levels is None:
        return Values(Type.NUMERIC, result.array + 0.0)
    used = np.bincount(result.array + 1, minlength=len(result.levels) + 1)[1:] > 0
    codes = np.append(used.cumsum() - 1, -1).astype(np.int32)[result.array]
    return Values(Type.CATEGORICAL, codes, result.levels.filter(used), order=result.order)
