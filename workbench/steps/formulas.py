"""A new column from a formula, and a filter of rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note
from workbench.core.options import filled_in, option
from workbench.core.progress import Progress
from workbench.core.words import count, listed, quoted, shorten
from workbench.data.columns import Column, Type, Values
from workbench.data.staging import Effect, Operation, Step, adding
from workbench.data.table import Table
from workbench.evaluation.descriptive import code_counts
from workbench.steps.columnwise import Reshaping
from workbench.steps.evaluating import evaluated
from workbench.steps.functions import FUNCTIONS, as_dates
from workbench.steps.language import Token, columns_in, in_full, program_of
from workbench.steps.operands import Kind, Operand

_LONGEST_SUMMARY = 200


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
        notes = []
        for why, rows in faults.items():
            if number := int(np.count_nonzero(rows[table.kept])):
                text = f"{listed([self.name])} is blank in {count(number, 'row')} with {why}."
                notes.append(Note("no-answer", text))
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
        return Effect(filtered=truths != 1, notes=[Note("filtered", text)] if out else [])


@dataclass(frozen=True)
class _Written(Step):
    def compiled(
        self, formula: str, table: Table, progress: Progress
    ) -> tuple[str, tuple[str, ...], Operand]:
        program = program_of(formula, table.by_name, FUNCTIONS)
        result = evaluated(program, table, progress, checks=True)[0]
        return in_full(formula, program), columns_in(program), result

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
        return shorten(f"{self.name} = {self.formula}", _LONGEST_SUMMARY)


@dataclass(frozen=True)
class Filter(_Written):
    title: ClassVar[str] = "Filter rows"
    purpose: ClassVar[str] = "Keeps the rows that meet a condition. The others get no score."

    formula: str = _formula_option("Keep if", "The condition that a row must meet.", "Fresh > 0")

    def learn(self, table: Table, progress: Progress) -> Sequence[Operation]:
        formula, columns, result = self.compiled(self.formula, table, progress)
        if result.kind is not Kind.TRUTH:
            result.truths()  # refuses what can't be a condition at all, in its own words
            token = result.token
            is_flag = token.kind == "column" and table.by_name[token.text].seen.summary.few <= 2
            if not is_flag:
                token.fail("a filter needs a comparison, such as x > 0.")
        return [Filtered(formula, columns)]

    def summary(self, operations: Sequence[Operation]) -> str:
        return shorten(self.formula, _LONGEST_SUMMARY)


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
            labels = listed(each.label for each in changed)
            text = f"{step.title} reads {labels}, and not the original units."
            remedy = adding(f"Move it before {stage.step.title}", step, stage.step)
            return [Note("changed-units", text, remedy)]
    return []


def _absent_word_notes(program: Sequence[Token], table: Table) -> Iterable[Note]:
    """For a comparison of a column with words that none of its rows has."""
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
    used = code_counts(result.array, len(result.levels)) > 0
    codes = np.append(used.cumsum() - 1, -1).astype(np.int32)[result.array]
    return Values(Type.CATEGORICAL, codes, result.levels.filter(used), order=result.order)
