"""The methods that the window and the command line offer."""

from workbench.algorithms.bicluster import BiCluster
from workbench.algorithms.density import Density
from workbench.algorithms.ewkm import EwKm
from workbench.algorithms.fuzzy import Fuzzy
from workbench.algorithms.hierarchical import Hierarchical
from workbench.algorithms.kmeans import KMeans
from workbench.algorithms.kprototypes import KPrototypes
from workbench.algorithms.method import Method
from workbench.algorithms.mixture import Mixture

METHODS: dict[str, type[Method]] = {
    each.__name__.lower(): each
    for each in (KMeans, EwKm, Hierarchical, BiCluster, KPrototypes, Fuzzy, Mixture, Density)
}
