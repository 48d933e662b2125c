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
    from workbench.algorithms.refitting import refit
    from workbench.core.errors import WorkbenchError
    from workbench.data.loading import load, load_baskets
    from workbench.data.samples import load_sample
    from workbench.exploring.exploration import explore
    from workbench.export.pmml import to_pmml, write_pmml
    from workbench.export.sql import to_sql, write_sql
    from workbench.keeping.opening import open_project
    from workbench.keeping.saving import save_project
    from workbench.report.writing import write_report
    from workbench.results import tables
    from workbench.results.labeling import ClustersOf
    from workbench.results.model_file import load_model
    from workbench.results.steps_file import load_steps, save_steps
    from workbench.steps.customers import Customers
    from workbench.steps.filling import Fill
    from workbench.steps.formulas import Filter, Formula
    from workbench.steps.grouping import Group
    from workbench.steps.joining import Join
    from workbench.steps.keeping import Keep
    from workbench.steps.recoding import Bin, DaysSince, Indicators, MergeRare
    from workbench.steps.reducing import PrincipalComponents
    from workbench.steps.shaping import Log, MostNormal, Rank, Rescale, SquareRoot
    from workbench.steps.tails import Trim, Winsorize

__all__ = [
    "Associate",
    "BiCluster",
    "Bin",
    "ClustersOf",
    "Customers",
    "DaysSince",
    "Density",
    "EwKm",
    "Fill",
    "Filter",
    "Formula",
    "Fuzzy",
    "Group",
    "Hierarchical",
    "Indicators",
    "Join",
    "KMeans",
    "KPrototypes",
    "Keep",
    "Log",
    "MergeRare",
    "Mixture",
    "MostNormal",
    "PrincipalComponents",
    "Rank",
    "Rescale",
    "SquareRoot",
    "Trim",
    "Winsorize",
    "WorkbenchError",
    "explore",
    "load",
    "load_baskets",
    "load_model",
    "load_sample",
    "load_steps",
    "open_project",
    "refit",
    "save_project",
    "save_steps",
    "tables",
    "to_pmml",
    "to_sql",
    "write_pmml",
    "write_report",
    "write_sql",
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
    "refit": "algorithms.refitting",
    "write_report": "report.writing",
    "to_sql": "export.sql",
    "open_project": "keeping.opening",
    "save_project": "keeping.saving",
    "write_sql": "export.sql",
    "to_pmml": "export.pmml",
    "write_pmml": "export.pmml",
    "Formula": "steps.formulas",
    "Filter": "steps.formulas",
    "Log": "steps.shaping",
    "SquareRoot": "steps.shaping",
    "MostNormal": "steps.shaping",
    "Rank": "steps.shaping",
    "Rescale": "steps.shaping",
    "Winsorize": "steps.tails",
    "Trim": "steps.tails",
    "Fill": "steps.filling",
    "Bin": "steps.recoding",
    "Indicators": "steps.recoding",
    "MergeRare": "steps.recoding",
    "DaysSince": "steps.recoding",
    "PrincipalComponents": "steps.reducing",
    "Group": "steps.grouping",
    "Customers": "steps.customers",
    "Join": "steps.joining",
    "Keep": "steps.keeping",
    "ClustersOf": "results.labeling",
    "explore": "exploring.exploration",
    "load_steps": "results.steps_file",
    "save_steps": "results.steps_file",
}


def __getattr__(name: str) -> Any:
    if name == "tables":
        return import_module("workbench.results.tables")
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
