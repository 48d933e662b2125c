"""Rules as part of a model file."""

from dataclasses import asdict
from types import MappingProxyType
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Codes
from workbench.data.basket_recipes import Recipe
from workbench.data.binning import Bins
from workbench.data.pipeline import Pipeline
from workbench.results.itemsets import COUNT, END, FIRST, ITEM, LONGEST, PARENT, Itemsets
from workbench.results.rules import Rules

_SET_KEYS = ("parent", "item", "count")
_RULE_KEYS = ("itemset", "antecedent", "consequent")


def rules_document(rules: Rules) -> dict[str, Any]:
    return {
        "layout": asdict(rules.recipe),
        "baskets": rules.sets.baskets,
        "support": rules.support,
        "rules_found": rules.tests,
        "items": rules.sets.names.to_pylist(),
        "itemsets": dict(zip(_SET_KEYS, rules.sets.nodes.T, strict=False)),
        "rules": dict(zip(_RULE_KEYS, rules.nodes.T, strict=True)),
    }


def rules_from(document: dict[str, Any], steps: Pipeline) -> Rules:
    """Raises ValueError unless every index is in range, since kernels don't check theirs."""
    names, baskets = pa.array(document["items"], pa.string()), document["baskets"]
    found, nodes = _table(document["itemsets"], _SET_KEYS), _table(document["rules"], _RULE_KEYS)
    roots, places = len(names), np.arange(len(found))
    parents, items = found[roots:, PARENT], found[:, ITEM]
    _require(isinstance(baskets, int) and 0 < baskets < 2**28 and not names.null_count)
    _require(len(found) >= roots, found[:roots, PARENT] == -1, items[:roots] == places[:roots])
    _require(parents >= 0, parents < places[roots:], items < roots, nodes >= 0, nodes < len(found))
    _require(items[roots:] > items[parents], found[:, COUNT] > 0, found[:, COUNT] <= baskets)
    sets = Itemsets.of(names, found, baskets)
    _require(
        sets.longest <= LONGEST, (sets.nodes[:, END] - sets.nodes[:, FIRST]).sum() == len(parents)
    )
    both, left, right = sets.counts[nodes.T]
    _require(both <= left, both <= right, left + right - both <= baskets)
    asked = document["settings"]
    settings = {
        name: tuple(each) if isinstance(each, list) else each for name, each in asked.items()
    }
    _require(all(isinstance(name, str) for name in (*settings["left"], *settings["right"])))
    _require(isinstance(settings["min_length"], int))
    support, tests = float(document["support"]), int(document["rules_found"])
    return Rules(
        MappingProxyType(settings),
        support,
        _recipe(document["layout"]),
        sets,
        nodes,
        tests,
        (),
        None,
        steps,
    )


def _recipe(layout: dict[str, Any]) -> Recipe:
    bins = {
        name: Bins(tuple(map(float, each["starts"])), tuple(map(str, each["names"])))
        for name, each in layout["bins"].items()
    }
    _require(layout["layout"] in ("long", "wide", "list", "off"), len(layout["columns"]) > 0)
    names = {key: tuple(map(str, layout[key])) for key in ("columns", "basket", "leave_out")}
    layout.update(names, bins=bins)
    return Recipe(**layout)


def _table(columns: dict[str, list[int]], keys: tuple[str, ...]) -> Codes:
    table = np.array([columns[key] for key in keys], np.int32)
    _require(table.ndim == 2)
    return np.ascontiguousarray(table.T)


def _require(*conditions: Any) -> None:
    if not all(np.all(condition) for condition in conditions):
        raise ValueError
