"""Mining Workbench. The public names are imported on first use, so the window can open at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.algorithms.associate import Associate as Associate
    from workbench.algorithms.bicluster import BiCluster as BiCluster
    from workbench.algorithms.density import Density as Density
    from workbench.algorithms.ewkm import EwKm as EwKm
    from workbench.algorithms.fuzzy import Fuzzy as Fuzzy
    from workbench.algorithms.hierarchical import Hierarchical as Hierarchical
    from workbench.algorithms.kmeans import KMeans as KMeans
    from workbench.algorithms.kprototypes import KPrototypes as KPrototypes
    from workbench.algorithms.mixture import Mixture as Mixture
    from workbench.algorithms.refitting import refit as refit
    from workbench.core.errors import WorkbenchError as WorkbenchError
    from workbench.data.loading import load as load
    from workbench.data.loading import load_baskets as load_baskets
    from workbench.data.samples import load_sample as load_sample
    from workbench.exploring.exploration import explore as explore
    from workbench.export.pmml import to_pmml as to_pmml
    from workbench.export.pmml import write_pmml as write_pmml
    from workbench.export.sql import to_sql as to_sql
    from workbench.export.sql import write_sql as write_sql
    from workbench.keeping.opening import open_project as open_project
    from workbench.keeping.saving import save_project as save_project
    from workbench.report.writing import write_report as write_report
    from workbench.results import tables as tables
    from workbench.results.labeling import ClustersOf as ClustersOf
    from workbench.results.model_file import load_model as load_model
    from workbench.results.steps_file import load_steps as load_steps
    from workbench.results.steps_file import save_steps as save_steps
    from workbench.steps.customers import Customers as Customers
    from workbench.steps.filling import Fill as Fill
    from workbench.steps.formulas import Filter as Filter
    from workbench.steps.formulas import Formula as Formula
    from workbench.steps.grouping import Group as Group
    from workbench.steps.joining import Join as Join
    from workbench.steps.keeping import Keep as Keep
    from workbench.steps.recoding import Bin as Bin
    from workbench.steps.recoding import DaysSince as DaysSince
    from workbench.steps.recoding import Indicators as Indicators
    from workbench.steps.recoding import MergeRare as MergeRare
    from workbench.steps.reducing import PrincipalComponents as PrincipalComponents
    from workbench.steps.shaping import Log as Log
    from workbench.steps.shaping import MostNormal as MostNormal
    from workbench.steps.shaping import Rank as Rank
    from workbench.steps.shaping import Rescale as Rescale
    from workbench.steps.shaping import SquareRoot as SquareRoot
    from workbench.steps.tails import Trim as Trim
    from workbench.steps.tails import Winsorize as Winsorize

_NAMES_BY_MODULE = {
    "algorithms.associate": ["Associate"],
    "algorithms.bicluster": ["BiCluster"],
    "algorithms.density": ["Density"],
    "algorithms.ewkm": ["EwKm"],
    "algorithms.fuzzy": ["Fuzzy"],
    "algorithms.hierarchical": ["Hierarchical"],
    "algorithms.kmeans": ["KMeans"],
    "algorithms.kprototypes": ["KPrototypes"],
    "algorithms.mixture": ["Mixture"],
    "algorithms.refitting": ["refit"],
    "core.errors": ["WorkbenchError"],
    "data.loading": ["load", "load_baskets"],
    "data.samples": ["load_sample"],
    "exploring.exploration": ["explore"],
    "export.pmml": ["to_pmml", "write_pmml"],
    "export.sql": ["to_sql", "write_sql"],
    "keeping.opening": ["open_project"],
    "keeping.saving": ["save_project"],
    "report.writing": ["write_report"],
    "results.labeling": ["ClustersOf"],
    "results.model_file": ["load_model"],
    "results.steps_file": ["load_steps", "save_steps"],
    "steps.customers": ["Customers"],
    "steps.filling": ["Fill"],
    "steps.formulas": ["Filter", "Formula"],
    "steps.grouping": ["Group"],
    "steps.joining": ["Join"],
    "steps.keeping": ["Keep"],
    "steps.recoding": ["Bin", "DaysSince", "Indicators", "MergeRare"],
    "steps.reducing": ["PrincipalComponents"],
    "steps.shaping": ["Log", "MostNormal", "Rank", "Rescale", "SquareRoot"],
    "steps.tails": ["Trim", "Winsorize"],
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
__all__ = sorted([*_HOMES, "tables"])


def __getattr__(name: str) -> Any:
    if name == "tables":
        return import_module("workbench.results.tables")
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
