"""The tables that assess a clustering."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.assessing.comparison import Agreement
from workbench.assessing.drift import Drift
from workbench.assessing.profile import Line, Profile
from workbench.assessing.quality import Quality
from workbench.assessing.short_rules import ShortRules
from workbench.data.columns import Column, computed_column
from workbench.data.sheet import Sheet
from workbench.results.clustering import Clustering
from workbench.results.measures import MEASURES
from workbench.results.model import Model
from workbench.steps.columnwise import labels


def sheet_of(model: Model, columns: Mapping[str, object]) -> Sheet:
    table = model.fitted_table
    made = [computed_column(name, np.asarray(values)) for name, values in columns.items()]
    return Sheet(made, source=None if table is None else table.source)


def _named(model: Model) -> dict[str, object]:
    return {"Cluster": np.arange(1, model.k + 1), "Name": np.array(model.naming, object)}


def sentences_sheet(result: Clustering, profile: Profile) -> Sheet:
    numbers = range(1, result.k + 1)
    told = {
        "Sets it apart": list(map(profile.sentence, numbers)),
        "In other columns": list(map(profile.aside, numbers)),
    }
    return sheet_of(result, _named(result) | told).made_by("sentences", result)


def averages_sheet(result: Clustering, profile: Profile, lines: list[Line]) -> Sheet:
    values = np.array([line.values for line in lines]).reshape(len(lines), result.k + 1).T
    facts: dict[str, object] = {
        "Column": np.array([line.name for line in lines], object),
        "Use": np.array(
            ["input" if line.aspect in profile.inputs else "not used" for line in lines], object
        ),
        "Tie": [line.aspect.tie for line in lines],
    }
    return sheet_of(result, facts | dict(zip([*result.captions, "All"], values, strict=True)))


def examples_sheet(result: Clustering, profile: Profile, number: int, typical: bool) -> Sheet:
    points = (profile.typical_points if typical else profile.unusual_points)[number - 1]
    distances = np.full(len(result.data), np.nan)
    distances[result.prepared.rows[points]] = profile.distances[points]
    columns = [computed_column("Distance", distances), *result.data.columns]
    return (
        Sheet(columns, result.prepared.rows[points], result.data.source)
        .summarized()
        .made_by("examples", result, number, typical=typical)
    )


def short_rules_sheet(result: Clustering, rules: ShortRules) -> Sheet:
    table = rules.table
    names = np.array([result.rest_name, *result.naming], object)[table["cluster"]]
    facts = {
        "Cluster": table["cluster"],
        "Name": names,
        "Rows": table["share"],
        "Right": table["right"],
        "If": table["conditions"].to_numpy(object),
    }
    return sheet_of(result, facts).made_by("short_rules", result)


def trust_sheet(result: Clustering, quality: Quality, stability: pd.DataFrame | None) -> Sheet:
    table = quality.clusters
    if stability is not None:
        refits = stability[["verdict", "jaccard", "dissolved"]]
        table = pd.concat([table[["rows"]], refits, table.drop(columns="rows")], axis=1)
    labeled = {MEASURES[str(name)].label: each for name, each in table.items()}
    return sheet_of(result, _named(result) | labeled)


def measures_sheet(result: Clustering, qualities: Mapping[str, Quality]) -> Sheet:
    names = next(iter(qualities.values())).measures
    values = {part: list(each.measures.values()) for part, each in qualities.items()}
    return sheet_of(
        result, {"Measure": [MEASURES[name].label for name in names], **values}
    ).made_by("measures", result)


def cross_sheet(result: Clustering, agreement: Agreement) -> Sheet:
    table = agreement.table
    counts = [computed_column(str(name), values.to_numpy()) for name, values in table.items()]
    return Sheet(
        [computed_column("Cluster", table.index.to_numpy(object)), *counts],
        source=result.data.source,
    )


def differing_sheet(result: Clustering, agreement: Agreement, compared: Model | str) -> Sheet:
    other = compared if isinstance(compared, str) else "other"
    codes = np.full(len(result.data), -1, np.int32)
    codes[agreement.rows] = agreement.places[1]
    theirs = []
    if other not in result.data.by_name:
        theirs = [Column.of(other, labels(codes, list(agreement.table.columns)))]
    rest = sorted(result.data.columns, key=lambda each: each.name != other)
    return (
        Sheet([result.label_column, *theirs, *rest], agreement.differing_rows, result.data.source)
        .summarized()
        .made_by("differing", result, compared)
    )


def shares_sheet(model: Model, drift: Drift) -> Sheet:
    return sheet_of(
        model, _named(model) | {"Then": drift.shares["then"], "Now": drift.shares["now"]}
    )


def shifts_sheet(model: Model, drift: Drift) -> Sheet:
    table = drift.columns
    facts = {
        "Column": table.index.to_numpy(object),
        "Verdict": table["verdict"].to_numpy(object),
        "Index": table["index"],
        "Mean then": table["then"],
        "Mean now": table["now"],
    }
    if (table["blank_now"] - table["blank_then"]).abs().max() >= 0.01:
        facts |= {"Blank then": table["blank_then"], "Blank now": table["blank_now"]}
    return sheet_of(model, facts)
