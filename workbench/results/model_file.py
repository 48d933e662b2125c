"""Model files: versioned JSON that holds the preparation and the centers, and never a row."""

import json
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, reading_errors, written_whole
from workbench.data.preparation import Preparation
from workbench.results.centers import NearestCenter
from workbench.results.model import Clusters, Model

FORMAT = "mining-workbench-model"
VERSION = 1
_LARGEST_FILE = 256 * 2**20


def save_model(model: Model, path: PathLike) -> None:
    preparation, clusters = model.preparation, model.clusters
    document = {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "settings": dict(model.settings),
        "missing_codes": preparation.missing_codes,
        "steps": [],
        "inputs": [
            {
                "name": name,
                "type": "numeric",
                "fill": None if preparation.fills is None else preparation.fills[index],
                "offset": preparation.offsets[index],
                "scale": preparation.scales[index],
            }
            for index, name in enumerate(preparation.inputs)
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
    with written_whole(path) as draft:
        draft.write_bytes(json.dumps(document, indent=1, ensure_ascii=False).encode() + b"\n")


def load_model(path: PathLike) -> Model:
    file = Path(path).expanduser()
    not_a_model = WorkbenchError(f"{file.name} is not a model file, or it has been damaged.")
    with reading_errors(file):
        if file.stat().st_size > _LARGEST_FILE:
            raise not_a_model
        raw = file.read_bytes()
    try:
        document = json.loads(raw)
        if document["format"] != FORMAT:
            raise not_a_model
        if document["version"] > VERSION or document["steps"]:
            raise WorkbenchError(
                f"{file.name} was saved by a newer Mining Workbench. Upgrade to open it."
            )
        return _model(document)
    except KeyError as missing:
        raise WorkbenchError(f'{not_a_model} It has no "{missing.args[0]}".') from None
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise not_a_model from None


def _model(document: dict[str, Any]) -> Model:
    inputs, listed = document["inputs"], document["clusters"]
    ranked = sorted(listed, key=lambda cluster: cluster["number"])
    names, codes = [each["name"] for each in inputs], document["missing_codes"]
    filled = any(each["fill"] is not None for each in inputs)
    preparation = Preparation(
        tuple(names),
        _numbers(inputs, "offset"),
        _numbers(inputs, "scale"),
        _numbers(inputs, "fill") if filled else None,
        tuple(codes),
    )
    sizes = _numbers(ranked, "rows").astype(np.int64)
    sound = (
        [cluster["number"] for cluster in ranked] == list(range(1, len(ranked) + 1))
        and len(set(names)) == len(names) > 0 < len(ranked)
        and all(isinstance(text, str) for text in (document["method"], *names, *codes))
        and all(each["type"] == "numeric" for each in inputs)
        and (preparation.scales > 0).all()
        and (sizes > 0).all()
    )
    if not sound:
        raise ValueError
    rule = NearestCenter(
        _numbers(listed, "center", len(names)),
        np.array([cluster["number"] - 1 for cluster in listed], np.int32),
    )
    clusters = Clusters(sizes, _numbers(ranked, "means", len(names)), _numbers(ranked, "within_ss"))
    settings = MappingProxyType(dict(document["settings"]))
    return Model(document["method"], settings, preparation, rule, clusters, ())


def _numbers(entries: list[dict[str, Any]], key: str, *each_of: int) -> Floats:
    numbers = np.array([entry[key] for entry in entries], float)
    if numbers.shape != (len(entries), *each_of) or not np.isfinite(numbers).all():
        raise ValueError(key)
    return numbers
