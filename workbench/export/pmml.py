"""A model as PMML 4.4: centers with their preparation, or rules."""

import re
from importlib.metadata import version
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, write_whole
from workbench.core.notes import Note
from workbench.core.words import agree, count, listed, quoted
from workbench.evaluation import metrics
from workbench.export.cells import Inexpressible
from workbench.export.scoring import Placing, caveats
from workbench.export.terms import Part, Program, Term, call, chained, is_text, only_if
from workbench.results.basket_scores import recommending_rules
from workbench.results.model import Model
from workbench.results.rule_groups import LEFT, RIGHT
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer
from workbench.results.soft import Gaussians
from workbench.results.weighted import WeightedCenters

_MOST_RULES = 1_000_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MEASURES = {metrics.MANHATTAN: "cityBlock", metrics.MAXIMUM: "chebychev"}
_COMPARISONS = {"=": "equal", "!=": "notEqual", "<": "lessThan", "<=": "lessOrEqual"}
_COMPARISONS |= {">": "greaterThan", ">=": "greaterOrEqual", "in": "isIn"}
_FUNCTIONS = {"blank": "isMissing", "filled": "isNotMissing", "power": "pow"}
_SEARCHES = {"contains": "(?s).*{}.*", "starts": "(?s)^{}.*", "ends": "(?s).*{}$"}
_TYPES = {"number": "double", "text": "string", "days": "dateTimeSecondsSince[1970]"}
_NUMBER = r"^-?\d*\.?\d+$"


def to_pmml(model: Scorer) -> str:
    root = Element("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4")
    header = _add(root, "Header", description=model.title)
    _add(header, "Application", name="Mining Workbench", version=version("mining-workbench"))
    try:
        if isinstance(model, Model):
            _add_centers(root, model)
        else:
            assert isinstance(model, Rules)
            _add_rules(root, model)
        indent(root)
        return tostring(root, "unicode", xml_declaration=True) + "\n"
    except RecursionError:
        raise WorkbenchError("A formula or a category is too large for PMML. Use SQL.") from None
    except Inexpressible as error:
        raise WorkbenchError(f"{error} can't be written as PMML. Use the model's file.") from None


def write_pmml(model: Scorer, path: PathLike) -> list[Note]:
    model.protect_inputs(path)
    write_whole(path, to_pmml(model).encode())
    if isinstance(model, Model):
        return caveats(model)
    assert isinstance(model, Rules)
    return _rule_caveats(model)


def _add(parent: Element, tag: str, text: object = None, **attributes: object) -> Element:
    made = SubElement(parent, tag, {name: _checked(value) for name, value in attributes.items()})
    made.text = None if text is None else _checked(text)
    return made


def _checked(value: object) -> str:
    text = str(value)
    if _NOT_XML.search(text):
        raise Inexpressible(f"The control character in {quoted(text)}")
    return text


def _add_centers(root: Element, model: Model) -> None:
    program = Program()
    placing = Placing.of(program, model)
    rule, formula = placing.rule, placing.rule.metric.formula
    if isinstance(rule, Gaussians | WeightedCenters):
        raise Inexpressible(f"{model.method}, whose clusters each have their own distance,")
    if formula.kind >= metrics.CANBERRA:
        raise Inexpressible(f"The {rule.metric.name} distance")
    # PMML would score a row on the inputs that it has, so a row that gets no cluster has none.
    tests = [*placing.conditions, *(call("filled", each) for each in placing.point)]
    scored = program.let(only_if(chained("and", tests), 1.0), "scored")
    point = [program.let(call("*", each, scored), "input") for each in placing.point]
    named = program.needed_for(*point)
    columns = {
        str(each.parts[0]): _TYPES[each.op]
        for term in named.values()
        for each in term.walk()
        if each.op in _TYPES
    }
    dictionary = _add(root, "DataDictionary", numberOfFields=len(columns))
    for name, kind in columns.items():
        _add(dictionary, "DataField", name=name, **_typed(kind))
    made = _add(
        root,
        "ClusteringModel",
        modelName=model.method,
        functionName="clustering",
        algorithmName=model.method,
        modelClass="centerBased",
        numberOfClusters=model.k,
    )
    schema = _add(made, "MiningSchema")
    for name in columns:
        _add(schema, "MiningField", name=name, invalidValueTreatment="asMissing")
    output = _add(made, "Output")
    _add(
        output, "OutputField", name=model.score_column, feature="predictedValue", **_typed("string")
    )
    derived = _add(made, "LocalTransformations")
    for name, term in named.items():
        kind = "string" if is_text(term) else "double"
        _add_term(_add(derived, "DerivedField", name=name, **_typed(kind)), term)
    measure = _add(made, "ComparisonMeasure", kind="distance")
    _add(measure, _MEASURES.get(formula.kind, "squaredEuclidean"))
    mismatches = formula.weights if formula.kind == metrics.MIXED else np.zeros(len(point))
    for each, weight in zip(point, mismatches.tolist(), strict=True):
        how = {"compareFunction": "delta" if weight else "absDiff", "fieldWeight": weight or 1}
        _add(made, "ClusteringField", field=each.parts[0], **how)
    for code, center in zip(rule.codes.tolist(), rule.centers.tolist(), strict=True):
        size = model.clusters.sizes[code]
        cluster = _add(made, "Cluster", id=code + 1, name=model.naming[code], size=size)
        _add(cluster, "Array", " ".join(map(repr, center)), n=len(center), type="real")


def _typed(kind: str) -> dict[str, str]:
    return {"optype": "categorical" if kind == "string" else "continuous", "dataType": kind}


def _add_constant(parent: Element, value: float | str | None) -> None:
    if value is None:
        _add(parent, "Constant", missing="true")
    elif isinstance(value, str) and re.search(r"[]&<>\r\n\t]", value):
        # pypmml cuts an element's text at these marks, but reads an attribute whole.
        _add_constant(_add(parent, "Apply", function="trimBlanks", mapMissingTo=value), None)
    else:
        _add(parent, "Constant", value, dataType="string" if is_text(value) else "double")


def _add_term(parent: Element, part: Part) -> None:
    def apply(function: str, *parts: Part) -> None:
        made = _add(parent, "Apply", function=function)
        for each in parts:
            _add_term(made, each)

    if not isinstance(part, Term):
        _add_constant(parent, part)
        return
    op = part.op
    if op == "constant":
        _add_term(parent, part.parts[0])
    elif op in ("named", "named text", "number"):
        _add(parent, "FieldRef", field=part.parts[0])
    elif op == "text":
        apply("trimBlanks", call("named", part.parts[0]))
    elif op == "days":
        apply("/", call("named", part.parts[0]), 86400.0)
    elif op == "in" and "" in part.parts[1:]:
        # Not every reader takes an empty constant for an empty text.
        value, *others = (each for each in part.parts if each != "")
        empty = call("matches", value, "^$")
        _add_term(parent, call("or", empty, call(op, value, *others)) if others else empty)
    elif op == "case":
        test, value, *rest = part.parts
        assert isinstance(test, Term)
        apply("if", _holds(test), value, Term("case", tuple(rest)) if rest[1:] else rest[0])
    elif op == "coalesce":
        first, *rest = part.parts
        apply("if", call("filled", first), first, call(op, *rest) if rest[1:] else rest[0])
    elif op in _SEARCHES:
        apply("matches", part.parts[0], _SEARCHES[op].format(re.escape(str(part.parts[1]))))
    elif op in ("lower", "unspaced"):
        (text,) = part.parts
        changed = call("lowercase", text) if op == "lower" else call("replace", text, "\\s", "")
        apply("if", call("filled", text), changed, None)
    elif op == "parsed":
        # The type of its field makes the text a number.
        _add_term(parent, only_if(call("matches", part.parts[0], _NUMBER), part.parts[0]))
    elif op == "guarded":
        apply("if", *part.parts, call("false"))
    elif op == "false":
        _add(parent, "Constant", "false", dataType="boolean")
    else:
        apply(_COMPARISONS.get(op) or _FUNCTIONS.get(op, op), *part.parts)


def _holds(test: Part, negated: bool = False) -> Term:
    """False where SQL's condition would be blank, which PMML has no place for."""
    assert isinstance(test, Term)
    if test.op == "not":
        return _holds(test.parts[0], not negated)
    if test.op in ("and", "or"):
        op = {"and": "or", "or": "and"}[test.op] if negated else test.op
        return call(op, *(_holds(each, negated) for each in test.parts))
    plain = call("not", test) if negated else test
    if test.op in ("blank", "filled"):
        return plain
    known = [call("filled", each) for each in test.parts if isinstance(each, Term)]
    return call("guarded", chained("and", known), plain)


def _add_rules(root: Element, rules: Rules) -> None:
    """The rules that recommend, best first. They tie on affinity, so that this order decides."""
    top = rules.taken(recommending_rules(rules, "confidence"))
    if len(top) > _MOST_RULES:
        raise Inexpressible(f"A model of over {_MOST_RULES:,} rules")
    nodes, sides = np.unique(top.nodes[:, LEFT : RIGHT + 1], return_inverse=True)
    dictionary = _add(root, "DataDictionary", numberOfFields=2)
    made = _add(
        root,
        "AssociationModel",
        functionName="associationRules",
        numberOfTransactions=rules.sets.baskets,
        minimumSupport=rules.support,
        minimumConfidence=rules.settings["confidence"],
        numberOfItems=len(rules.sets.names),
        numberOfItemsets=len(nodes),
        numberOfRules=len(top),
    )
    schema = _add(made, "MiningSchema")
    for name, usage in (("transaction", "group"), ("item", "active")):
        _add(dictionary, "DataField", name=name, **_typed("string"))
        _add(schema, "MiningField", name=name, usageType=usage)
    how = {"algorithm": "exclusiveRecommendation", "rankBasis": "affinity", "rank": 1}
    output = _add(made, "Output")
    for name, feature, kind in (
        ("recommend_1", "consequent", "string"),
        ("recommend_1_confidence", "confidence", "double"),
    ):
        _add(output, "OutputField", name=name, feature=feature, **how, **_typed(kind))
    ids = {name: number for number, name in enumerate(rules.sets.names.to_pylist(), 1)}
    for name, number in ids.items():
        # Or a reader would take what stands before the = for the name of a field.
        field = {"field": "item", "category": name} if "=" in name else {}
        _add(made, "Item", id=number, value=name, **field)
    for number, node in enumerate(nodes.tolist(), 1):
        names, support = rules.sets.names_of(node), rules.sets.counts[node] / rules.sets.baskets
        itemset = _add(made, "Itemset", id=number, support=support, numberOfItems=len(names))
        for name in names:
            _add(itemset, "ItemRef", itemRef=ids[name])
    measures = {name: top.measure(name).tolist() for name in ("support", "confidence", "lift")}
    for place, (left, right) in enumerate((sides.reshape(-1, 2) + 1).tolist()):
        own = {name: values[place] for name, values in measures.items()}
        own["affinity"] = 1
        _add(made, "AssociationRule", id=place + 1, antecedent=left, consequent=right, **own)


def _rule_caveats(rules: Rules) -> list[Note]:
    notes = []
    if idle := len(rules) - len(recommending_rules(rules, "confidence")):
        text = (
            f"{count(idle, 'rule')} with a lift of 1 or less would recommend nothing, and "
            f"{agree(idle, 'is', 'are')} left out."
        )
        notes.append(Note("left-out", text))
    if rules.recipe.layout == "off" or any(rules.steps.operations):
        text = (
            "PMML takes baskets of items, and not the columns and steps that they were made from. "
            f"Spell the items as the rules do: {listed(rules.sets.names[:3].to_pylist())}."
        )
        notes.append(Note("items", text))
    if (rules.sets.lengths[rules.nodes[:, RIGHT]] > 1).any():
        text = "PMML recommends a rule's whole right side, where the workbench takes single items."
        notes.append(Note("several-right", text))
    return notes
