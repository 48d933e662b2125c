"""Work done behind the opening screen, so that the first Execute is as quick as the rest.

Running a kernel once compiles it on the first start, and loads it on later ones. The window
imports this file before it shows, so everything heavy is reached through `wb` or imported late.
"""

import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import workbench as wb
from workbench.core.isolation import isolated
from workbench.core.progress import Progress, silent

_LATE_IMPORTS = ("scipy.optimize", "scipy.spatial", "sklearn.tree")


def installation() -> str:
    """It changes when the workbench is installed anew, and its kernels need compiling."""
    return f"{sys.prefix} {Path(__file__).stat().st_mtime_ns}"


def import_tabs(progress: Progress) -> None:
    import_module("workbench.gui.desk")
    import_module("workbench.gui.keeper")


def compile_apart(progress: Progress) -> None:
    """On another core, since numba compiles one kernel at a time in a process."""
    isolated(_compile_all, progress=progress, seconds=20)


def load_first_kernels(progress: Progress) -> None:
    wb.KMeans(clusters=2, runs=1).fit(wb.load_sample("utilities"), progress).summarized()


def load_kernels(progress: Progress = silent) -> None:
    for exercise in (load_first_kernels, _draw, _grow_trees, _mine, _fit_the_others):
        exercise(progress)
    for name in _LATE_IMPORTS:
        progress(1)
        import_module(name)
    with suppress(wb.WorkbenchError):  # what it finds doesn't matter, but it starts its process
        wb.Density().fit(wb.load_sample("utilities"), progress)


def _compile_all() -> None:
    """The window's process begins a k-means fit meanwhile, so this one starts at a fit's end."""
    import numpy as np

    from workbench.algorithms.search import Arena
    from workbench.evaluation.silhouette import mean_silhouette

    points = np.eye(3)
    arena = Arena(points, np.ones(3), 10, silent)
    arena.split(arena.descend(points[:2]), 1, np.random.default_rng(0))
    mean_silhouette(points, np.array([0, 0, 1], np.int32))
    for exercise in (_grow_trees, _mine, _draw, _fit_the_others):
        exercise(silent)


def _draw(progress: Progress) -> None:
    import numpy as np

    from workbench.exploring.distributions import Distribution, Grouping
    from workbench.plots.cloud import Box, Cloud

    exploration = wb.explore(table := wb.load_sample("utilities"))
    Distribution.of(exploration.drawn[0], Grouping.whole(table.kept))
    exploration.correlations("spearman", progress)
    cloud = Cloud(np.zeros(3), np.zeros(3), np.zeros(3, np.int32), np.zeros((1, 3)))
    cloud.frame(Box(-1, 1, -1, 1), (8, 8), None, most_markers=1)


def _grow_trees(progress: Progress) -> None:
    for linkage in ("ward", "single"):
        wb.Hierarchical(2, linkage=linkage).fit(wb.load_sample("utilities"), progress).summarized()


def _mine(progress: Progress) -> None:
    from workbench.results.rule_query import RuleQuery

    rules = wb.Associate().fit(wb.load_sample("faceplate"), progress)
    RuleQuery("e", hide_redundant=True, fold=True).answer(rules, progress)
    rules.recommend("Red")
    rules.itemsets_sheet("closed", progress)
    rules.sheet(["hyper_lift"], progress)


def _fit_the_others(progress: Progress) -> None:
    import numpy as np

    from workbench.algorithms.lloyd import Descent

    many = np.ones((100_000, 1))  # too many rows for one call of a kernel
    Descent(many, many.ravel(), many[:1], progress).run(1)
    for method in (wb.KPrototypes, wb.EwKm, wb.Fuzzy, wb.Mixture, wb.BiCluster):
        method(clusters=2).fit(wb.load_sample("utilities"), progress)
