"""A clustering as the command line tells it: for people, and for programs."""

from typing import Any

from workbench.assessing.drift import Drift
from workbench.commands.printing import print_sheet
from workbench.core.words import figure
from workbench.results.cluster_sheets import biclusters_sheet, centers_sheet, weights_sheet
from workbench.results.clustering import Clustering
from workbench.results.hierarchy import Hierarchy
from workbench.results.sweep import Sweep


def print_clustering(model: Clustering, sweep: Sweep | None) -> None:
    if sweep:
        print_sheet(sweep.sheet())
        print("", *sweep.suggestions, *filter(None, [sweep.sampling]), "", sep="\n")
    print_sheet(centers_sheet(model))
    if (weights := model.weights) is not None:
        print("\nWeights")
        print_sheet(weights_sheet(model, weights))
    if (biclusters := model.biclusters) is not None:
        print()
        print_sheet(biclusters_sheet(model, biclusters))
    if isinstance(model, Hierarchy):
        print("\nStandard deviations")
        print_sheet(centers_sheet(model, deviations=True))
        rows = f" (from {model.cophenetic_sample:,} rows)" if model.cophenetic_sample else ""
        print(f"\nSuggested number of clusters: {model.suggested or 'none'}")
        print(f"Cophenetic correlation: {figure(model.cophenetic, 2) or 'undefined'}{rows}")
    print(f"\n{model.title}. {'. '.join(model.measures().values())}.")


def drift_facts(drift: Drift) -> dict[str, Any]:
    return {
        "verdict": str(drift),
        "needs_refit": drift.needs_refit,
        "far_rows": len(drift.far_rows),
        "shares": drift.shares.reset_index().to_dict("records"),
        "columns": drift.columns.reset_index().to_dict("records"),
    }


def clustering_facts(model: Clustering, sweep: Sweep | None) -> dict[str, Any]:
    tables = {
        "centers": model.centers,
        "deviations": model.deviations,
        "mode_shares": model.mode_shares,
        "weights": model.weights,
        "biclusters": model.biclusters,
        "iterate": sweep.table.reset_index() if sweep else None,
    }
    facts: dict[str, Any] = {
        "method": model.method.lower(),
        "settings": dict(model.settings),
        "sizes": model.sizes.tolist(),
        "names": list(model.naming),
        "in_no_cluster": model.rest,
        **{
            name: each.to_dict("records")
            for name, each in tables.items()
            if each is not None and each.size
        },
        "within_ss": model.within_ss,
        "explained": model.explained,
        "silhouette": model.shown_silhouette(),
        "silhouette_sample": model.silhouette_sample,
        **model.figures,
    }
    if isinstance(model, Hierarchy):
        heights = model.heights.tolist()
        facts |= {"heights": heights, "cophenetic": model.cophenetic, "suggested": model.suggested}
    if sweep:
        facts |= {"suggested": sweep.suggested, "suggestions": list(map(vars, sweep.suggestions))}
    return facts
