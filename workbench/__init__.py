"""Mining Workbench. The public names are imported on first use, so the window can open at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.algorithms.associate import Associate
    from workbench.algorithms.bicluster import BiCluster
    from workbench.algorithms.density import Density
    from workbench.algorithms.ewkm import EwKm
    from workbench.algorithms.fuzzy import Fuzzy
    from workbench.algorithms.hierarchical import Hierarchical
    from workbench.algorithms.kmeans import KMeans
    from workbench.algorithms.kprototypes import KPrototypes
    from workbench.algorithms.mixture import Mixture
    from workbench.core.errors import WorkbenchError
    from workbench.data.loading import load, load_baskets
    from workbench.data.samples import load_sample
    from workbench.results.model_file import load_model

__all__ = [
    "Associate",
    "BiCluster",
    "Density",
    "EwKm",
    "Fuzzy",
    "Hierarchical",
    "KMeans",
    "KPrototypes",
    "Mixture",
    "WorkbenchError",
    "load",
    "load_baskets",
    "load_model",
    "load_sample",
]

_HOMES = {
    "Associate": "algorithms.associate",
    "BiCluster": "algorithms.bicluster",
    "Density": "algorithms.density",
    "EwKm": "algorithms.ewkm",
    "Fuzzy": "algorithms.fuzzy",
    "Hierarchical": "algorithms.hierarchical",
    "KMeans": "algorithms.kmeans",
    "KPrototypes": "algorithms.kprototypes",
    "Mixture": "algorithms.mixture",
    "WorkbenchError": "core.errors",
    "load": "data.loading",
    "load_baskets": "data.loading",
    "load_model": "results.model_file",
    "load_sample": "data.samples",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
