"""The command that makes a result again."""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, cast

from workbench.algorithms.associate import Associate
from workbench.core.errors import WorkbenchError
from workbench.core.options import Settings, flag
from workbench.export.loads import load_keywords
from workbench.results.clustering import Clustering
from workbench.results.labeling import ClustersOf
from workbench.results.scorer import Scorer
from workbench.results.steps_file import step_document


def command_line(result: Scorer) -> str:
    """For a POSIX shell."""
    table = result.fitted_table
    if table is None:
        raise WorkbenchError("A model from a file is used with: workbench score MODEL FILE")
    first = table.history[0]
    place = first.source.address.shown if first.source.address else first.source.path
    if isinstance(result, Clustering):
        command, own = "cluster", _cluster_options(result) | {"out": "scored.csv"}
    else:
        command, own = "associate", Associate.differing(result.settings) | {"out": "rules.csv"}
    if place is None:
        raise WorkbenchError("A command needs a file, and this table was pasted. Use the script.")
    if any(isinstance(step, ClustersOf) for step in table.steps):
        raise WorkbenchError("This result rests on another, so it takes the script to make it.")
    made = (table.by_name.get(name) for stage in table.stages for name in stage.made)
    keywords = load_keywords(
        first, [each for each in made if each and each.name not in first.by_name]
    )
    orders, weights = keywords.get("order", {}), keywords.get("weights", {})
    if any("," in "".join(each) for each in orders.values()) or "=" in "".join([*orders, *weights]):
        raise WorkbenchError(
            "A flag can't spell this order or weight, for its , or =. Use the script."
        )
    if table.steps:
        steps = [step_document(step, None, brief=True) for step in table.steps]
        keywords["steps"] = json.dumps(steps, ensure_ascii=False)
    return shlex.join(["workbench", command, str(place), *_words(keywords | own)])


def _cluster_options(result: Clustering) -> dict[str, Any]:
    if result.refitted:
        raise WorkbenchError("Save the old model, and then run: workbench refit MODEL FILE")
    if getattr(result.fitter, "start", None) is not None:
        raise WorkbenchError("Save the tree's model, and give it to cluster as --start MODEL.")
    pairs = enumerate(zip(result.naming, result.suggested_names, strict=True), 1)
    return {
        "method": result.method.lower(),
        **cast(Settings, result.fitter).changed("clusters"),
        "name": {number: name for number, (name, usual) in pairs if name != usual},
    }


def _words(values: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if name == "partition":
            value = "/".join(map(str, value))
        if isinstance(value, Mapping):
            value = [
                f"{key}={','.join(each) if isinstance(each, tuple) else each}"
                for key, each in value.items()
            ]
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is True:
                yield flag(name)
            elif str(each).startswith("-"):
                yield f"{flag(name)}={each}"
            else:
                yield from (flag(name), str(each))
