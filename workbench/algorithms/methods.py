"""The methods that the window and the command line offer."""

from workbench.algorithms.kmeans import KMeans

METHODS = {method.__name__.lower(): method for method in (KMeans,)}
