"""A model with centers as part of a model file."""

from types import MappingProxyType
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.data.preparation import Preparation
from workbench.evaluation.metrics import DISTANCES, Metric
from workbench.results.centers import NearestCenter
from workbench.results.model import Clusters, Model


def centers_document(model: Model) -> dict[str, Any]:
    preparation, clusters = model.preparation, model.clusters
    return {
        "score_column": model.score_column,
        "distance": model.rule.metric.name,
        "agreement": model.rule.agreement,
        "missing_codes": preparation.missing_codes,
        "separator": preparation.marks[0],
        "decimal": preparation.marks[1],
        "inputs": [
            {
                "name": name,
                "type": "numeric" if level is None else "categorical",
                "level": level,
                "fill": None if preparation.fills is None else preparation.fills[index],
                "offset": preparation.offsets[index],
                "scale": preparation.scales[index],
            }
            for index, (name, level) in enumerate(preparation.origins)
        ],
        "clusters": [
            {
                "number": code + 1,
                "rows": int(clusters.sizes[code]),
                "within_ss": clusters.within_ss[code],
                "means": clusters.means[code].tolist(),
                "center": center,
            }
            for code, center in zip(
                model.rule.codes.tolist(), model.rule.centers.tolist(), strict=True
            )
        ],
    }


def centers_from(document: dict[str, Any]) -> Model:
    inputs, listed = document["inputs"], document["clusters"]
    ranked = sorted(listed, key=lambda cluster: cluster["number"])
    names, codes = [each["name"] for each in inputs], document["missing_codes"]
    origins = tuple((each["name"], each["level"]) for each in inputs)
    filled = any(each["fill"] is not None for each in inputs)
    preparation = Preparation(
        origins,
        _numbers(inputs, "offset"),
        _numbers(inputs, "scale"),
        _numbers(inputs, "fill") if filled else None,
        tuple(codes),
        (document["separator"], document["decimal"]),
    )
    sizes = _numbers(ranked, "rows").astype(np.int64)
    sound = (
        [cluster["number"] for cluster in ranked] == list(range(1, len(ranked) + 1))
        and len(set(origins)) == len(names) > 0 < len(ranked)
        and all(
            isinstance(text, str)
            for text in (document["method"], document["score_column"], *names, *codes)
        )
        and all(isinstance(level, str | None) for _, level in origins)
        and document["distance"] in DISTANCES
        and (preparation.scales > 0).all()
        and (sizes > 0).all()
        and document["decimal"] in (".", ",")
    )
    if not sound:
        raise ValueError
    rule = NearestCenter(
        _numbers(listed, "center", len(names)),
        np.array([cluster["number"] - 1 for cluster in listed], np.int32),
        Metric(document["distance"], len(preparation.sources)),
        None if document["agreement"] is None else float(document["agreement"]),
    )
    clusters = Clusters(sizes, _numbers(ranked, "means", len(names)), _numbers(ranked, "within_ss"))
    settings = MappingProxyType(dict(document["settings"]))
    return Model(
        document["method"], document["score_column"], settings, preparation, rule, clusters, ()
    )


def _numbers(entries: list[dict[str, Any]], key: str, *each_of: int) -> Floats:
    numbers = np.array([entry[key] for entry in entries], float)
    if numbers.shape != (len(entries), *each_of) or not np.isfinite(numbers).all():
        raise ValueError(key)
    return numbers
