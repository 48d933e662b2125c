"""Work done behind the opening screen, so that the first Execute is as quick as the rest."""

from importlib import import_module

from workbench.core.progress import Progress


def import_tabs(progress: Progress) -> None:
    import_module("workbench.gui.desk")
    import_module("workbench.gui.keeper")


def load_kernels(progress: Progress) -> None:
    """Run each kernel once, which compiles it on the first start and loads it on later ones."""
    from workbench.algorithms.associate import Associate
    from workbench.algorithms.bicluster import BiCluster
    from workbench.algorithms.ewkm import EwKm
    from workbench.algorithms.fuzzy import Fuzzy
    from workbench.algorithms.hierarchical import Hierarchical
    from workbench.algorithms.kmeans import KMeans
    from workbench.algorithms.kprototypes import KPrototypes
    from workbench.data.samples import load_sample
    from workbench.exploring.distributions import Distribution, Grouping
    from workbench.exploring.exploration import Exploration
    from workbench.plots.scatter import Scene
    from workbench.results.axes import component_axes
    from workbench.results.rule_query import RuleQuery

    model = KMeans(clusters=2, runs=1).iterate(load_sample("utilities"), progress).model(2)
    across, up = component_axes(model)
    scene = Scene.of(model, across, up)
    scene.cloud.frame(scene.box, (8, 8), None, most_markers=1)
    for linkage in ("ward", "single"):
        Hierarchical(2, linkage=linkage).fit(model.data, progress).summarized()
    rules = Associate().fit(load_sample("faceplate"), progress)
    RuleQuery("e", hide_redundant=True, fold=True).answer(rules, progress)
    rules.recommend("Red")
    exploration = Exploration(model.data)
    exploration.correlations("spearman", progress)
    Distribution.of(exploration.drawn[0], Grouping.whole(model.data.kept))
    for method in (KPrototypes, EwKm, Fuzzy, BiCluster):
        method(clusters=2).fit(model.data, progress)
