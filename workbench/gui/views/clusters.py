"""What the views of a clustering share."""

from workbench.core.arrays import Mask
from workbench.gui.views.base import View
from workbench.project import Result
from workbench.results.clustering import Clustering


class ClusterView(View):
    def can_show(self, result: Result) -> bool:
        return isinstance(result.model, Clustering)

    @property
    def model(self) -> Clustering:
        assert self.result and isinstance(self.result.model, Clustering)
        return self.result.model

    def selected_points(self) -> Mask | None:
        """The selection, among the fitted rows."""
        rows = self.workspace.project.selected_in(self.model.data.source)
        return None if rows is None else rows[self.model.prepared.rows]

    def select_points(self, points: Mask | None) -> None:
        # One of another length was picked in the last result's picture, while this one's is made.
        if points is None or len(points) == len(self.model.codes):
            self.workspace.select_among(self.model.data, self.model.prepared.rows, points)
