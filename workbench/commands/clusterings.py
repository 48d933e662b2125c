"""A clustering as the command line tells it: for people, and for programs."""

from typing import Any

from workbench.commands.printing import print_sheet
from workbench.core.words import figure
from workbench.results.cluster_sheets import biclusters_sheet, centers_sheet, weights_sheet
from workbench.results.clustering import Clustering
from workbench.results.hierarchy import Hierarchy
from workbench.results.sweep import Sweep


def print_clustering(result: Clustering, sweep: Sweep | None) -> None:
    if sweep:
        print_sheet(sweep.sheet())
        print("", *sweep.suggestions, *filter(None, [sweep.sampling]), "", sep="\n")
    print_sheet(centers_sheet(result))
    if (weights := result.weights) is not None:
        print("\nWeights")
        print_sheet(weights_sheet(result, weights))
    if (biclusters := result.biclusters) is not None:
        print()
        print_sheet(biclusters_sheet(result, biclusters))
    if isinstance(result, Hierarchy):
        print("\nStandard deviations")
        print_sheet(centers_sheet(result, deviations=True))
        rows = f" (from {result.cophenetic_sample:,} rows)" if result.cophenetic_sample else ""
        print(f"\nSuggested number of clusters: {result.suggested or 'none'}")
        print(f"Cophenetic correlation: {figure(result.cophenetic, 2) or 'undefined'}{rows}")
    print(f"\n{result.title}. {'. '.join(result.measures().values())}.")


def clustering_facts(result: Clustering, sweep: Sweep | None) -> dict[str, Any]:
    tables = {
        "centers": result.centers,
        "deviations": result.deviations,
        "mode_shares": result.mode_shares,
        "weights": result.weights,
        "biclusters": result.biclusters,
        "iterate": sweep.table.reset_index() if sweep else None,
    }
    facts: dict[str, Any] = {
        "method": result.method.lower(),
        "settings": dict(result.settings),
        "sizes": result.sizes.tolist(),
        "names": list(result.naming),
        "in_no_cluster": result.rest,
        **{
            name: each.to_dict("records")
            for name, each in tables.items()
            if each is not None and each.size
        },
        "within_ss": result.within_ss,
        "explained": result.explained,
        "silhouette": result.shown_silhouette(),
        "silhouette_sample": result.silhouette_sample,
        **result.figures,
    }
    if isinstance(result, Hierarchy):
        heights = result.heights.tolist()
        facts |= {
            "heights": heights,
            "cophenetic": result.cophenetic,
            "suggested": result.suggested,
        }
    if sweep:
        facts |= {"suggested": sweep.suggested, "suggestions": list(map(vars, sweep.suggestions))}
    return facts
