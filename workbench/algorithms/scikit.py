"""Fitting scikit-learn's estimators in a process that Stop can end.

That process imports this file, so it takes in little.
"""

import warnings
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from workbench.core.arrays import Floats
from workbench.core.isolation import isolated
from workbench.core.progress import Progress


def fitted(
    estimator: str,
    keywords: Mapping[str, Any],
    points: Floats,
    wanted: Sequence[str],
    progress: Progress,
    seconds: float,
) -> list[Any]:
    """The `wanted` attributes of an estimator, named as in "cluster.HDBSCAN", after its fit."""
    return isolated(_fit, estimator, keywords, points, wanted, progress=progress, seconds=seconds)


def _fit(
    estimator: str, keywords: Mapping[str, Any], points: Floats, wanted: Sequence[str]
) -> list[Any]:
    module, name = estimator.split(".")
    with warnings.catch_warnings(action="ignore"):  # what matters in them becomes a note
        model = getattr(import_module(f"sklearn.{module}"), name)(**keywords).fit(points)
    return [getattr(model, attribute) for attribute in wanted]
