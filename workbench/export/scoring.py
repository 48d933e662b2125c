"""A model's whole way from a raw row to its cluster, as terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import singledispatchmethod

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.notes import Note
from workbench.core.words import listed, percent
from workbench.data.columns import Type
from workbench.data.inputs import Input, Kind
from workbench.data.staging import Operation
from workbench.evaluation import metrics
from workbench.evaluation.distances import TIE
from workbench.export.cells import Cell, Inexpressible, day_number, flag, places, read, respelled
from workbench.export.formulas import formula_cell, truth
from workbench.export.terms import Program, Term, call, case, chained, constant, only_if, total
from workbench.results.centers import NearestCenter
from workbench.results.labeling import Labeled
from workbench.results.model import Model
from workbench.results.soft import Gaussians
from workbench.results.weighted import WeightedCenters
from workbench.steps.filling import Filled
from workbench.steps.formulas import Computed, Filtered
from workbench.steps.recoding import Aged, Binned, Indicated, Merged
from workbench.steps.reducing import Projected
from workbench.steps.shaping import Raised, Ranked, Scaled
from workbench.steps.tails import Clipped


@dataclass(frozen=True)
class Placing:
    rule: NearestCenter
    point: list[Term]  # as the distance takes it
    conditions: list[Term]  # for a row to get a cluster, beside having no blank in `point`

    @classmethod
    def of(cls, program: Program, model: Model) -> "Placing":
        if not isinstance(rule := model.rule, NearestCenter):
            raise Inexpressible(f"{model.method}, which labels only the rows of its fit,")
        row, preparation = _Row(program, model), model.preparation
        point = []
        for index, origin in enumerate(preparation.origins):
            value = row.input(origin)
            if preparation.fills is not None:
                value = call("coalesce", value, float(preparation.fills[index]))
            offset, scale = preparation.offsets[index], preparation.scales[index]
            point.append(program.let((value - float(offset)) / float(scale), "scaled"))
        return cls(rule, _placed(program, rule.metric, point, row.conditions), row.conditions)

    def number(self, program: Program) -> Term:
        """Of the row's cluster. On a tie the first center wins, as it does in the workbench."""
        costs = [program.let(each, "distance") for each in self._costs(program)]
        least = program.let(_extreme("min", costs), "least")
        tied = program.let(least + call("abs", least) * TIE, "least")
        pairs = zip(costs, self.rule.codes.tolist(), strict=True)
        number = case((cost <= tied, float(code + 1)) for cost, code in pairs)
        # The other distances are blank by themselves where an input is.
        needed = self.point * (self.rule.metric.formula.kind > metrics.SQUARED)
        tests = [*self.conditions, *(call("filled", each) for each in needed)]
        return only_if(chained("and", tests), number) if tests else number

    def _costs(self, program: Program) -> Iterable[Term]:
        rule = self.rule
        for place, center in enumerate(rule.centers):
            apart = [x - middle for x, middle in zip(self.point, center.tolist(), strict=True)]
            if isinstance(rule, Gaussians):
                axes = (program.let(_weighted(apart, axis)) for axis in rule.whitening[place])
                yield total(each * each for each in axes) / 2.0 - float(rule.peaks[place])
            elif isinstance(rule, WeightedCenters):
                yield _weighted([each * each for each in apart], rule.weights[place])
            else:
                yield _distance(program, rule.metric.formula, self.point, center.tolist(), apart)


def caveats(model: Model) -> list[Note]:
    notes = list(model.steps.unsaved_notes())
    if earlier := model.steps.earlier:
        text = (
            f"The step {earlier.steps[-1].title} and those before it are not exported. Score rows "
            f"that are already grouped, with {listed(model.example_row(), 12)}."
        )
        notes.append(Note("grouped", text))
    if model.rule.agreement not in (None, 1):
        text = (
            "Each row goes to the nearest center, which agrees with the tree on "
            f"{percent(model.rule.agreement or 0)} of its rows."
        )
        notes.append(Note("nearest-center", text))
    return notes


def _weighted(terms: Sequence[Term], weights: Floats) -> Term:
    pairs = zip(terms, weights.tolist(), strict=True)
    # A term with a weight of 0 stays, since a blank in it makes the sum blank.
    return total(term * weight for term, weight in pairs)


def _extreme(op: str, terms: Sequence[Term]) -> Term:
    if len(terms) > 100:  # SQLite takes at most 127 arguments
        terms = [_extreme(op, terms[start : start + 100]) for start in range(0, len(terms), 100)]
    return call(op, *terms) if terms[1:] else terms[0]


def _placed(
    program: Program, metric: metrics.Metric, point: list[Term], conditions: list[Term]
) -> list[Term]:
    weights, let = metric.formula.weights, program.let
    if metric.name in ("euclidean", "mixed", "canberra"):
        return point
    if metric.name == "spearman":
        ranks = (total(flag(y < x) + flag(y <= x) for y in point) for x in point)
        point = [let((rank + 1.0) / 2.0) for rank in ranks]
    if metric.name in ("correlation", "spearman"):
        size = _extreme("max", [call("abs", each) for each in point])
        conditions.append(_extreme("max", point) - _extreme("min", point) > size * 1e-12)
        mean = let(_weighted(point, weights) / float(weights.sum()))
        point = [each - mean for each in point]
    if metric.of_angles:
        point = [let(x * root) for x, root in zip(point, np.sqrt(weights).tolist(), strict=True)]
        length = let(call("sqrt", total(each * each for each in point) * 2.0))
        return [let(each / only_if(length > 0.0, length)) for each in point]
    point = [flag(call("!=", x, 0.0)) for x in point] if metric.name == "binary" else point
    divisor = float(metric.variables if metric.name == "gower" else 1)
    return [let(x * weight / divisor) for x, weight in zip(point, weights.tolist(), strict=True)]


def _distance(
    program: Program,
    formula: metrics.Formula,
    point: list[Term],
    center: list[float],
    apart: list[Term],
) -> Term:
    kind, weights, sizes = formula.kind, formula.weights.tolist(), [call("abs", e) for e in apart]
    if kind <= metrics.SQUARED:
        return total(each * each for each in apart)
    if kind <= metrics.MIXED_SQUARED:
        return total(
            case([(call("=", x, middle), 0.0)], weight) if weight else each * each
            for x, middle, weight, each in zip(point, center, weights, apart, strict=True)
        )
    if kind in (metrics.MANHATTAN, metrics.MAXIMUM):
        return total(sizes) if kind == metrics.MANHATTAN else _extreme("max", sizes)
    if kind == metrics.JACCARD:
        above, below = total(sizes), total(map(lambda *pair: call("max", *pair), point, center))
    else:
        both = [call("abs", x) + abs(middle) for x, middle in zip(point, center, strict=True)]
        shares = zip(sizes, both, strict=True)
        above = _weighted([case([(b > 0.0, a / b)], 0.0) for a, b in shares], formula.weights)
        below = _weighted([flag(each > 0.0) for each in both], formula.weights / sum(weights))
    below = program.let(below)
    return case([(below > 0.0, above / below)], 0.0)


class _Row:
    """The columns' values after a model's steps."""

    def __init__(self, program: Program, model: Model) -> None:
        self.program, self.model, steps = program, model, model.steps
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
        known = [level for e in preparation.origins if e.column == name for level in e.levels]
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
        is_code = origin.kind is Kind.CODE
        return places(term, origin.levels, int(not is_code), -1.0 if is_code else None)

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
    def _(self, operation: Raised) -> dict[str, Cell]:
        x, power, let = self._number(operation.column), operation.power.power, self.program.let
        size = call("abs", x)
        if power > 0:
            size = call("sqrt", size) if power == 0.5 else call("power", size, float(power))
        else:
            more = size / float(operation.power.unit) + 1.0
            size = constant(1.0) - call("power", more, float(power)) if power else call("ln", more)
        return {operation.column: Cell(Type.NUMERIC, let(size * case([(x < 0.0, -1.0)], 1.0)))}

    @after.register
    def _(self, operation: Ranked) -> dict[str, Cell]:
        x, starts, shares = self._number(operation.column), operation.quantiles, operation.shares
        slopes = (np.diff(shares) / np.diff(starts)).tolist()
        lines = (
            (x < end, (x - start) * slope + share)
            for start, end, slope, share in zip(starts, starts[1:], slopes, shares, strict=False)
        )
        ranks = case([(x <= starts[0], shares[0]), *lines, (x >= starts[-1], shares[-1])])
        return {operation.column: Cell(Type.NUMERIC, ranks)}

    @after.register
    def _(self, operation: Scaled) -> dict[str, Cell]:
        scaled = (self._number(operation.column) - operation.offset) / float(operation.scale)
        return {operation.column: Cell(Type.NUMERIC, scaled)}

    @after.register
    def _(self, operation: Clipped) -> dict[str, Cell]:
        x, low, high = self._number(operation.column), operation.low, operation.high
        ends = [(x < low, low)] * (low > -1e308) + [(x > high, high)] * (high < 1e308)
        return {operation.column: Cell(Type.NUMERIC, case(ends, x))}

    @after.register
    def _(self, operation: Filled) -> dict[str, Cell]:
        cell = self.cells[operation.column]
        term = self.program.let(cell.term)
        absent = call("blank", cell.ranks if cell.order else term)
        return {operation.column: replace(cell, term=case([(absent, operation.value)], term))}

    @after.register
    def _(self, operation: Binned) -> dict[str, Cell]:
        x, starts, names = self._number(operation.column), *vars(operation.bins).values()
        tests = [*(x < start for start in starts), call("filled", x)]
        binned = case(zip(tests, names, strict=True))
        return {operation.column: Cell(Type.CATEGORICAL, binned, names)}

    @after.register
    def _(self, operation: Merged) -> dict[str, Cell]:
        text = self._as(operation.column, Type.CATEGORICAL, operation.common).term
        common = [(call("in", text, *operation.common), text)] if operation.common else []
        merged = case([*common, (call("filled", text), operation.other)])
        return {operation.column: Cell(Type.CATEGORICAL, merged)}

    @after.register
    def _(self, operation: Indicated) -> dict[str, Cell]:
        text = self.cells[operation.column].term
        pairs = zip(operation.names[::-1], operation.levels[::-1], strict=False)
        return {name: Cell(Type.NUMERIC, flag(call("=", text, level))) for name, level in pairs}

    @after.register
    def _(self, operation: Aged) -> dict[str, Cell]:
        day = call("floor", self.cells[operation.column].term)
        return {operation.names[0]: Cell(Type.NUMERIC, constant(day_number(operation.as_of)) - day)}

    @after.register
    def _(self, operation: Projected) -> dict[str, Cell]:
        pairs = zip(operation.columns, operation.offsets, strict=True)
        apart = [self._number(name) - offset for name, offset in pairs]
        weights = np.array(operation.loadings) / operation.scales
        made = (Cell(Type.NUMERIC, _weighted(apart, each)) for each in weights)
        return dict(zip(operation.names, made, strict=True))

    @after.register
    def _(self, operation: Computed) -> dict[str, Cell]:
        return {operation.name: formula_cell(self.program, operation.program(), self.cells)}

    @after.register
    def _(self, operation: Filtered) -> dict[str, Cell]:
        cell = formula_cell(self.program, operation.program(), self.cells)
        self.conditions.append(truth(self.program, cell))
        return {}

    @after.register
    def _(self, operation: Labeled) -> dict[str, Cell]:
        number = self.program.let(Placing.of(self.program, operation.model).number(self.program))
        numbers = range(1, operation.model.k + 1)
        text = case((call("=", number, float(each)), str(each)) for each in numbers)
        return {operation.name: Cell(Type.CATEGORICAL, text)}
