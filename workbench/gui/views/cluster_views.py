"""The views that the Cluster tab offers, each for the results that have what it shows."""

from workbench.gui.views.biclusters import BiclustersView
from workbench.gui.views.dendrogram import DendrogramView
from workbench.gui.views.iterate import IterateView
from workbench.gui.views.members import MembersView
from workbench.gui.views.overview import Overview
from workbench.gui.views.points import MatrixView, ScatterView
from workbench.gui.views.weights import WeightsView

CLUSTER_VIEWS = (
    Overview,
    DendrogramView,
    WeightsView,
    BiclustersView,
    ScatterView,
    MatrixView,
    IterateView,
    MembersView,
)
