"""The methods that the window and the command line offer."""

from workbench.algorithms.hierarchical import Hierarchical
from workbench.algorithms.kmeans import KMeans
from workbench.algorithms.method import Method

METHODS: dict[str, type[Method]] = {each.__name__.lower(): each for each in (KMeans, Hierarchical)}
