"""A model of clusters as part of a model file."""

from dataclasses import asdict, fields
from types import MappingProxyType
from typing import Any

import numpy as np

from workbench.assessing.drift import Baseline
from workbench.core.arrays import Floats
from workbench.core.documents import Document, decoded
from workbench.data.habits import Habits
from workbench.data.inputs import Input, Kind
from workbench.data.pipeline import Pipeline
from workbench.data.preparation import Preparation
from workbench.evaluation.metrics import DISTANCES, Metric
from workbench.results.centers import NearestCenter, ScoringRule
from workbench.results.file_values import require
from workbench.results.model import Clusters, Model, Original
from workbench.results.own_rows import Blocks, Regions
from workbench.results.soft import FuzzyCenters, Gaussians
from workbench.results.weighted import WeightedCenters

_RULES: dict[str, type[ScoringRule]] = {
    each.kind: each
    for each in (NearestCenter, WeightedCenters, FuzzyCenters, Gaussians, Blocks, Regions)
}


def centers_document(model: Model) -> Document:
    preparation, clusters, rule = model.preparation, model.clusters, model.rule
    return {
        "score_column": model.score_column,
        "figures": {name: float(each) for name, each in model.figures.items()},
        "rule": rule.kind,
        **{name: getattr(rule, name) for name in rule.constants},
        "distance": rule.metric.name,
        "distance_weights": rule.metric.weights,
        "agreement": rule.agreement,
        "between_ss": clusters.between_ss,
        **asdict(preparation.habits),
        "baseline": _baseline_document(model.baseline()),
        "original": _original_document(model),
        "inputs": [
            {
                "name": origin.column,
                "type": origin.kind,
                "levels": origin.levels,
                "mean": clusters.overall_means[index],
                "fill": None if preparation.fills is None else preparation.fills[index],
                "offset": preparation.offsets[index],
                "scale": preparation.scales[index],
            }
            for index, origin in enumerate(preparation.origins)
        ],
        "clusters": [
            {
                "number": code + 1,
                "name": model.naming[code],
                "rows": int(clusters.sizes[code]),
                "within_ss": clusters.within_ss[code],
                "means": clusters.means[code].tolist(),
                "mode_shares": clusters.mode_shares[code].tolist(),
                "center": rule.centers[place].tolist(),
                **{name: getattr(rule, name)[place].tolist() for name in rule.per_cluster},
            }
            for place, code in enumerate(rule.codes.tolist())
        ],
    }


def _baseline_document(baseline: Baseline | None) -> Document | None:
    if baseline is None:
        return None
    # `asdict` would copy each number of each column, which is most of a wide model's save.
    return vars(baseline) | {"spreads": [dict(vars(each)) for each in baseline.spreads]}


def _original_document(model: Model) -> list[Document] | None:
    if model.original is None:
        return None
    means = model.original.means[[*range(model.k), -1]]
    return [
        {
            "name": origin.column,
            "type": origin.kind,
            "levels": origin.levels,
            "means": [None if np.isnan(mean) else mean for mean in own],
        }
        for origin, own in zip(model.described, means.T.tolist(), strict=True)
    ]


def centers_from(document: Document, steps: Pipeline) -> Model:
    document = _from_version_1(document) if document["version"] == 1 else document
    document = document | {"units": []} if document["version"] < 4 else document
    preparation = _preparation(document, steps)
    ranked = sorted(document["clusters"], key=lambda cluster: cluster["number"])
    inputs, coded = len(preparation.origins), preparation.coded
    clusters = Clusters(
        sizes=_numbers(ranked, "rows").astype(np.int64),
        means=_numbers(ranked, "means", inputs),
        within_ss=_numbers(ranked, "within_ss"),
        between_ss=float(_numbers([document], "between_ss")[0]),
        overall_means=_numbers(document["inputs"], "mean"),
        mode_shares=_numbers(ranked, "mode_shares", int(coded.sum())),
    )
    require(
        [cluster["number"] for cluster in ranked] == list(range(1, len(ranked) + 1)),
        (clusters.sizes > 0).all(),
        _are_texts([document["method"], document["score_column"]]),
    )
    _require_levels(preparation.origins, np.vstack([clusters.means, clusters.overall_means]))
    original = None
    if listed := document.get("original"):
        means = np.array([each["means"] for each in listed], float).T
        original = Original(_origins(listed), means, np.full_like(means, np.nan))
        require(means.shape == (len(ranked) + 1, len(listed)))
        _require_levels(original.origins, means)
    if baseline := decoded(Baseline | None, document.get("baseline")):
        described = original.origins if original else preparation.origins
        require(
            len(baseline.sizes) == len(ranked),
            [each.column for each in baseline.spreads] == [each.name for each in described],
        )
    return Model(
        method=document["method"],
        score_column=document["score_column"],
        settings=MappingProxyType(dict(document["settings"])),
        figures=MappingProxyType({name: float(each) for name, each in document["figures"].items()}),
        preparation=preparation,
        rule=_rule(document, preparation),
        clusters=clusters,
        original=original,
        naming=tuple(
            decoded(str, each.get("name", f"Cluster {each['number']}")) for each in ranked
        ),
        saved_baseline=baseline,
        notes=(),
    )


def _preparation(document: Document, steps: Pipeline) -> Preparation:
    inputs = document["inputs"]
    filled = any(each["fill"] is not None for each in inputs)
    preparation = Preparation(
        _origins(inputs),
        _numbers(inputs, "offset"),
        _numbers(inputs, "scale"),
        _numbers(inputs, "fill") if filled else None,
        decoded(Habits, {each.name: document[each.name] for each in fields(Habits)}),
        steps,
    )
    require((preparation.scales > 0).all())
    return preparation


def _require_levels(origins: tuple[Input, ...], means: Floats) -> None:
    for origin, values in zip(origins, means.T, strict=True):
        if origin.kind in (Kind.RANK, Kind.CODE):
            known = values if origin.kind is Kind.CODE else values[~np.isnan(values)]
            for value in known:
                origin.level_near(value)  # raises for a level that it lacks


def _origins(inputs: list[Document]) -> tuple[Input, ...]:
    origins = tuple(
        Input(each["name"], Kind(each["type"]), tuple(each["levels"])) for each in inputs
    )
    require(
        len(set(origins)) == len(origins) > 0,
        all(_are_texts([each.column, *each.levels]) for each in origins),
        all(bool(each.levels) == (each.kind is not Kind.NUMBER) for each in origins),
    )
    return origins


def _rule(document: Document, preparation: Preparation) -> ScoringRule:
    listed, inputs = document["clusters"], len(preparation.origins)
    require(document["rule"] in _RULES, document["distance"] in (*DISTANCES, "mixed"))
    kind, metric = _RULES[document["rule"]], Metric()
    if document["distance"] != metric.name:
        weights = _numbers([document], "distance_weights", inputs)[0]
        require((weights >= 0).all(), weights.any())
        metric = Metric.of(document["distance"], preparation.origins, weights)
    return kind(
        _numbers(listed, "center", inputs),
        np.array([cluster["number"] - 1 for cluster in listed], np.int32),
        metric,
        None if document["agreement"] is None else float(document["agreement"]),
        **{
            name: _numbers(listed, name, *[inputs] * axes)
            for name, axes in kind.per_cluster.items()
        },
        **{name: float(document[name]) for name in kind.constants},
    )


def _from_version_1(document: Document) -> Document:
    """It had one rule, no weights, and at most one level an input."""
    inputs, clusters = document["inputs"], document["clusters"]
    sizes, means = _numbers(clusters, "rows"), _numbers(clusters, "means", len(inputs))
    scales = _numbers(inputs, "scale")
    require((sizes > 0).all(), (scales > 0).all())
    overall = np.average(means, axis=0, weights=sizes)
    return document | {
        "figures": {},
        "missing_words": [],
        "rule": NearestCenter.kind,
        "distance_weights": [1] * len(inputs),
        "between_ss": sizes @ (((means - overall) / scales) ** 2).sum(axis=1),
        "inputs": [
            each | {"levels": [] if each["level"] is None else [each["level"]], "mean": mean}
            for each, mean in zip(inputs, overall, strict=True)
        ],
        "clusters": [each | {"mode_shares": []} for each in clusters],
    }


def _numbers(entries: list[Document], key: str, *each_of: int) -> Floats:
    numbers = np.array([entry[key] for entry in entries], float)
    require(len(entries) > 0, numbers.shape == (len(entries), *each_of), np.isfinite(numbers).all())
    return numbers


def _are_texts(values: list[Any]) -> bool:
    return all(isinstance(each, str) for each in values)
