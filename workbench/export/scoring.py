"""A model's whole way from a raw row to its cluster, as terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.notes import Note
from workbench.core.parallel import chunks
from workbench.core.words import listed, percent
from workbench.evaluation import metrics
from workbench.evaluation.distances import TIE
from workbench.export.cells import Inexpressible, flag
from workbench.export.row import Row
from workbench.export.terms import (
    Program,
    Term,
    call,
    case,
    chained,
    only_if,
    total,
    weighted,
)
from workbench.results.centers import NearestCenter
from workbench.results.model import Model
from workbench.results.soft import Gaussians
from workbench.results.weighted import WeightedCenters

_MOST_ARGUMENTS = 100  # SQLite takes 127


@dataclass(frozen=True)
class Placing:
    rule: NearestCenter
    point: list[Term]  # as the distance takes it
    conditions: list[Term]  # for a row to get a cluster, beside having no blank in `point`

    @classmethod
    def of(cls, program: Program, model: Model) -> "Placing":
        rule = model.rule
        if not isinstance(rule, NearestCenter):
            raise Inexpressible(f"{model.method}, which labels only the rows of its fit,")
        row, preparation = Row(program, model, _cluster_number), model.preparation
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
        needed = self.point if self.rule.metric.formula.kind > metrics.SQUARED else []
        tests = [*self.conditions, *(call("filled", each) for each in needed)]
        return only_if(chained("and", tests), number) if tests else number

    def _costs(self, program: Program) -> Iterable[Term]:
        rule = self.rule
        for place, center in enumerate(rule.centers):
            apart = [x - middle for x, middle in zip(self.point, center.tolist(), strict=True)]
            if isinstance(rule, Gaussians):
                axes = (program.let(weighted(apart, axis)) for axis in rule.whitening[place])
                yield total(each * each for each in axes) / 2.0 - float(rule.peaks[place])
            elif isinstance(rule, WeightedCenters):
                yield weighted([each * each for each in apart], rule.weights[place])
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


def _cluster_number(program: Program, model: Model) -> Term:
    return Placing.of(program, model).number(program)


def _extreme(op: str, terms: Sequence[Term]) -> Term:
    if len(terms) > _MOST_ARGUMENTS:
        terms = [_extreme(op, terms[span]) for span in chunks(len(terms), _MOST_ARGUMENTS)]
    return call(op, *terms) if len(terms) > 1 else terms[0]


def _placed(
    program: Program, metric: metrics.Metric, point: list[Term], conditions: list[Term]
) -> list[Term]:
    """As `Metric.placed`. It adds to `conditions` where some rows have no place."""
    weights, let = metric.formula.weights, program.let
    if metric.name in ("euclidean", "mixed", "canberra"):
        return point
    if metric.name == "spearman":
        ranks = (total(flag(y < x) + flag(y <= x) for y in point) for x in point)
        point = [let((rank + 1.0) / 2.0) for rank in ranks]
    if metric.name in ("correlation", "spearman"):
        size = _extreme("max", [call("abs", each) for each in point])
        conditions.append(
            _extreme("max", point) - _extreme("min", point) > size * metrics.LEAST_SPREAD
        )
        mean = let(weighted(point, weights) / float(weights.sum()))
        point = [each - mean for each in point]
    if metric.of_angles:
        point = [let(x * root) for x, root in zip(point, np.sqrt(weights).tolist(), strict=True)]
        length = let(call("sqrt", total(each * each for each in point) * 2.0))
        return [let(each / only_if(length > 0.0, length)) for each in point]
    if metric.name == "binary":
        point = [flag(call("!=", x, 0.0)) for x in point]
    divisor = float(metric.variables if metric.name == "gower" else 1)
    return [let(x * weight / divisor) for x, weight in zip(point, weights.tolist(), strict=True)]


def _distance(
    program: Program,
    formula: metrics.Formula,
    point: list[Term],
    center: list[float],
    apart: list[Term],
) -> Term:
    kind, weights = formula.kind, formula.weights.tolist()
    sizes = [call("abs", each) for each in apart]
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
        above = total(sizes)
        below = total(call("max", x, middle) for x, middle in zip(point, center, strict=True))
    else:
        both = [call("abs", x) + abs(middle) for x, middle in zip(point, center, strict=True)]
        shares = zip(sizes, both, strict=True)
        above = weighted([case([(b > 0.0, a / b)], 0.0) for a, b in shares], formula.weights)
        below = weighted([flag(each > 0.0) for each in both], formula.weights / sum(weights))
    below = program.let(below)
    return case([(below > 0.0, above / below)], 0.0)
