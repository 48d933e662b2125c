"""A row on its way through a model's steps, with each operation as terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import singledispatchmethod

import numpy as np

from workbench.core.words import listed
from workbench.data.columns import Type
from workbench.data.inputs import Input, Kind
from workbench.data.staging import Operation
from workbench.export.cells import Cell, Inexpressible, flag, places, read, respelled
from workbench.export.formulas import formula_cell, truth
from workbench.export.terms import Program, Term, call, case, constant, weighted
from workbench.results.labeling import Labeled
from workbench.results.model import Model
from workbench.steps.days import day_number
from workbench.steps.filling import Filled
from workbench.steps.formulas import Computed, Filtered
from workbench.steps.recoding import Aged, Binned, Indicated, Merged
from workbench.steps.reducing import Projected
from workbench.steps.shaping import Raised, Ranked, Scaled
from workbench.steps.tails import NO_LIMIT, Clipped


class Row:
    """The columns' values after a model's steps. `cluster_number` scores a model in a step."""

    def __init__(
        self, program: Program, model: Model, cluster_number: Callable[[Program, Model], Term]
    ) -> None:
        self.program, self.model, self.cluster_number = program, model, cluster_number
        steps = model.steps
        self.cells: dict[str, Cell] = {}
        self.conditions: list[Term] = []
        self._spelled: set[str] = set()
        for step in steps.repeatable.only(model.preparation.sources).steps:
            for raw in step.raws:
                known = list(dict.fromkeys([*raw.levels, *raw.order]))
                if raw.column in self.cells:
                    cell = self._as(raw.column, raw.type, known)
                else:
                    cell = read(program, raw.column, raw.type, steps.habits, known)
                self.cells[raw.column] = replace(cell, order=raw.order)
            for operation in step.operations:
                self.cells |= {
                    name: replace(cell, term=program.let(cell.term))
                    for name, cell in self.after(operation).items()
                }

    def input(self, origin: Input) -> Term:
        name, preparation = origin.column, self.model.preparation
        origins = (each for each in preparation.origins if each.column == name)
        known = [level for each in origins for level in each.levels]
        if name not in self.cells:
            self.cells[name] = read(self.program, name, origin.reads, preparation.habits, known)
        elif name not in self._spelled:
            self.cells[name] = self._as(name, origin.reads, known)
        self._spelled.add(name)
        term = self.cells[name].term
        if origin.kind is Kind.NUMBER:
            return term
        if origin.kind is Kind.INDICATOR:
            return flag(call("=", term, origin.levels[0]))
        if origin.kind is Kind.CODE:
            return places(term, origin.levels, first=0, otherwise=-1.0)
        return places(term, origin.levels, first=1)

    def _as(self, name: str, wanted: Type, known: Sequence[str]) -> Cell:
        """For a column that a step made, and that was then given another type."""
        cell = self.cells[name]
        if wanted in (Type.NUMERIC, Type.DATE):
            return (
                Cell(wanted, self.program.let(call("parsed", cell.term))) if cell.is_text else cell
            )
        if cell.is_text:
            return replace(cell, term=respelled(self.program, cell.term, known))
        try:
            levels = [(call("=", cell.term, float(level)), level) for level in known]
        except ValueError:
            raise Inexpressible(f"Reading {listed([name])} as a category") from None
        return Cell(wanted, self.program.let(case([*levels, (call("filled", cell.term), "?")])))

    def _number(self, name: str) -> Term:
        return self.program.let(self.cells[name].ranks)

    @singledispatchmethod
    def after(self, operation: Operation) -> dict[str, Cell]:
        raise Inexpressible(f"The step that makes {listed(operation.writes)}")

    @after.register
    def _raised(self, operation: Raised) -> dict[str, Cell]:
        x, power, let = self._number(operation.column), operation.power.power, self.program.let
        size = call("abs", x)
        if power > 0:
            size = call("sqrt", size) if power == 0.5 else call("power", size, float(power))
        else:
            more = size / float(operation.power.unit) + 1.0
            size = constant(1.0) - call("power", more, float(power)) if power else call("ln", more)
        return {operation.column: Cell(Type.NUMERIC, let(size * case([(x < 0.0, -1.0)], 1.0)))}

    @after.register
    def _ranked(self, operation: Ranked) -> dict[str, Cell]:
        x, starts, shares = self._number(operation.column), operation.quantiles, operation.shares
        slopes = (np.diff(shares) / np.diff(starts)).tolist()
        lines = (
            (x < end, (x - start) * slope + share)
            for start, end, slope, share in zip(starts, starts[1:], slopes, shares, strict=False)
        )
        ranks = case([(x <= starts[0], shares[0]), *lines, (x >= starts[-1], shares[-1])])
        return {operation.column: Cell(Type.NUMERIC, ranks)}

    @after.register
    def _scaled(self, operation: Scaled) -> dict[str, Cell]:
        scaled = (self._number(operation.column) - operation.offset) / float(operation.scale)
        return {operation.column: Cell(Type.NUMERIC, scaled)}

    @after.register
    def _clipped(self, operation: Clipped) -> dict[str, Cell]:
        x, low, high = self._number(operation.column), operation.low, operation.high
        ends = [
            (test, end) for test, end in ((x < low, low), (x > high, high)) if abs(end) < NO_LIMIT
        ]
        return {operation.column: Cell(Type.NUMERIC, case(ends, x))}

    @after.register
    def _filled(self, operation: Filled) -> dict[str, Cell]:
        cell = self.cells[operation.column]
        term = self.program.let(cell.term)
        absent = call("blank", cell.ranks if cell.order else term)
        return {operation.column: replace(cell, term=case([(absent, operation.value)], term))}

    @after.register
    def _binned(self, operation: Binned) -> dict[str, Cell]:
        x, starts, names = (
            self._number(operation.column),
            operation.bins.starts,
            operation.bins.names,
        )
        tests = [*(x < start for start in starts), call("filled", x)]
        binned = case(zip(tests, names, strict=True))
        return {operation.column: Cell(Type.CATEGORICAL, binned, names)}

    @after.register
    def _merged(self, operation: Merged) -> dict[str, Cell]:
        text = self._as(operation.column, Type.CATEGORICAL, operation.common).term
        common = [(call("in", text, *operation.common), text)] if operation.common else []
        merged = case([*common, (call("filled", text), operation.other)])
        return {operation.column: Cell(Type.CATEGORICAL, merged)}

    @after.register
    def _indicated(self, operation: Indicated) -> dict[str, Cell]:
        text = self.cells[operation.column].term
        pairs = zip(operation.names[::-1], operation.levels[::-1], strict=False)
        return {name: Cell(Type.NUMERIC, flag(call("=", text, level))) for name, level in pairs}

    @after.register
    def _aged(self, operation: Aged) -> dict[str, Cell]:
        day = call("floor", self.cells[operation.column].term)
        return {operation.names[0]: Cell(Type.NUMERIC, constant(day_number(operation.as_of)) - day)}

    @after.register
    def _projected(self, operation: Projected) -> dict[str, Cell]:
        pairs = zip(operation.columns, operation.offsets, strict=True)
        apart = [self._number(name) - offset for name, offset in pairs]
        weights = np.array(operation.loadings) / operation.scales
        made = (Cell(Type.NUMERIC, weighted(apart, each)) for each in weights)
        return dict(zip(operation.names, made, strict=True))

    @after.register
    def _computed(self, operation: Computed) -> dict[str, Cell]:
        return {operation.name: formula_cell(self.program, operation.program(), self.cells)}

    @after.register
    def _filtered(self, operation: Filtered) -> dict[str, Cell]:
        cell = formula_cell(self.program, operation.program(), self.cells)
        self.conditions.append(truth(self.program, cell))
        return {}

    @after.register
    def _labeled(self, operation: Labeled) -> dict[str, Cell]:
        number = self.program.let(self.cluster_number(self.program, operation.model))
        numbers = range(1, operation.model.k + 1)
        text = case((call("=", number, float(each)), str(each)) for each in numbers)
        return {operation.name: Cell(Type.CATEGORICAL, text)}
