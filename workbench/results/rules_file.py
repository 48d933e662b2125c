"""Rules as part of a model file."""

from dataclasses import asdict
from types import MappingProxyType

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Codes
from workbench.core.documents import Document
from workbench.data.basket_recipes import Recipe
from workbench.data.binning import Bins
from workbench.data.pipeline import Pipeline
from workbench.results.file_values import require, with_tuples
from workbench.results.itemsets import COUNT, END, FIRST, ITEM, LONGEST, PARENT, Itemsets
from workbench.results.rules import Rules

_MOST_BASKETS = 2**28
_SET_KEYS = ("parent", "item", "count")
_RULE_KEYS = ("itemset", "antecedent", "consequent")


def rules_document(rules: Rules) -> Document:
    return {
        "layout": asdict(rules.recipe),
        "baskets": rules.sets.baskets,
        "support": rules.support,
        "rules_found": rules.tests,
        "items": rules.sets.names.to_pylist(),
        "itemsets": dict(zip(_SET_KEYS, rules.sets.nodes.T, strict=False)),
        "rules": dict(zip(_RULE_KEYS, rules.nodes.T, strict=True)),
    }


def rules_from(document: Document, steps: Pipeline) -> Rules:
    """Raises ValueError unless every index is in range, since kernels don't check theirs."""
    names, baskets = pa.array(document["items"], pa.string()), document["baskets"]
    found, nodes = _table(document["itemsets"], _SET_KEYS), _table(document["rules"], _RULE_KEYS)
    roots, places = len(names), np.arange(len(found))
    parents, items = found[roots:, PARENT], found[:, ITEM]
    require(isinstance(baskets, int) and 0 < baskets < _MOST_BASKETS and not names.null_count)
    require(len(found) >= roots, found[:roots, PARENT] == -1, items[:roots] == places[:roots])
    require(parents >= 0, parents < places[roots:], items < roots, nodes >= 0, nodes < len(found))
    require(items[roots:] > items[parents], found[:, COUNT] > 0, found[:, COUNT] <= baskets)
    sets = Itemsets.of(names, found, baskets)
    require(
        sets.longest <= LONGEST, (sets.nodes[:, END] - sets.nodes[:, FIRST]).sum() == len(parents)
    )
    both, left, right = sets.counts[nodes.T]
    require(both <= left, both <= right, left + right - both <= baskets)
    settings = with_tuples(document["settings"])
    require(all(isinstance(name, str) for name in (*settings["left"], *settings["right"])))
    require(isinstance(settings["min_length"], int))
    return Rules(
        settings=MappingProxyType(settings),
        support=float(document["support"]),
        recipe=_recipe(document["layout"]),
        sets=sets,
        nodes=nodes,
        tests=int(document["rules_found"]),
        notes=(),
        pipeline=steps,
    )


def _recipe(layout: Document) -> Recipe:
    bins = {
        name: Bins(tuple(map(float, each["starts"])), tuple(map(str, each["names"])))
        for name, each in layout["bins"].items()
    }
    require(layout["layout"] in ("long", "wide", "list", "off"), len(layout["columns"]) > 0)
    names = {key: tuple(map(str, layout[key])) for key in ("columns", "basket", "leave_out")}
    keywords: Document = {**layout, **names, "bins": bins}
    return Recipe(**keywords)


def _table(columns: dict[str, list[int]], keys: tuple[str, ...]) -> Codes:
    table = np.array([columns[key] for key in keys], np.int32)
    require(table.ndim == 2)
    return np.ascontiguousarray(table.T)
