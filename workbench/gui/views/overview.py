"""The first look at a clustering: its centers, a scatter, and the elbow or the sizes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.core.words import listed
from workbench.data.inputs import Kind
from workbench.data.sheet import Sheet
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.clusters import ClusterView
from workbench.gui.views.iterate import ElbowCard
from workbench.gui.views.points import SCALED_HELP, CompactScatter
from workbench.gui.widgets import Card, check_box, holder, row
from workbench.plots.sizes import Sizes
from workbench.results.cluster_sheets import centers_sheet
from workbench.results.measures import MEASURES

# A mean this many standard deviations from the overall mean gets the full shade.
_FULL_SHADE = 2
_CARD_TRIM, _PLOTS_HEIGHT = 50, 250


class Overview(ClusterView):
    title = "Overview"
    splitter: QSplitter | None = None

    def build(self) -> QWidget:
        self.centers = SheetView(self.workspace, "centers")
        self.centers.selectionModel().selectionChanged.connect(self._select_chosen_clusters)
        self.scaled = check_box("Scaled", SCALED_HELP, self.redraw)
        self.deviations = check_box(
            "Standard deviations",
            "Shows how widely each cluster spreads, in place of its means.",
            self.redraw,
        )
        self.centers_card = Card("Centers", self.centers, "", self.deviations, self.scaled)
        self.scatter = CompactScatter(self.workspace)
        self.elbow_card = ElbowCard(self)
        self.sizes = self.exportable(Sizes())
        self.sizes.picked.connect(lambda code: self.select_points(self.model.codes == code))
        self.sizes_card = Card("Sizes", self.sizes, "click a bar to select its rows")
        plots = row(self.scatter, self.elbow_card, self.sizes_card)
        for place, share in enumerate((6, 5, 5)):
            plots.setStretch(place, share)
        self.splitter = QSplitter(
            Qt.Orientation.Vertical, handleWidth=10, childrenCollapsible=False
        )
        self.splitter.addWidget(self.centers_card)
        self.splitter.addWidget(holder(plots))
        return self.splitter

    def draw(self) -> None:
        model, scaled, deviations = self.model, self.scaled.isChecked(), self.deviations.isChecked()
        self.runner.start(
            lambda _: centers_sheet(model, scaled, deviations).summarized(), self._show_all
        )

    def _show_all(self, centers: Sheet) -> None:
        assert self.result
        result, sweep, k = self.result, self.result.sweep, self.model.settings.get("clusters", 0)
        self._show_centers(centers)
        self.elbow_card.setVisible(sweep is not None)
        self.sizes_card.setVisible(sweep is None)
        self._share_the_height()
        elbow = [partial(self.elbow_card.show_table, sweep.table, k)] if sweep else []
        self.in_turn(partial(self.scatter.set_result, result), self.draw_selection, *elbow)

    def draw_selection(self) -> None:
        points = self.selected_points()
        self.sizes.show_sizes(self.model, points)
        if not self.centers.hasFocus() or points is None:
            self.centers.selectionModel().reset()
            self.centers.viewport().update()

    def export(self) -> None:
        self.centers.save()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_the_height()

    def _share_the_height(self) -> None:
        if self.splitter:
            self.splitter.resize(self.size())
            wanted = min(
                self.centers.full_height() + _CARD_TRIM, max(self.height() - _PLOTS_HEIGHT, 150)
            )
            self.splitter.setSizes([wanted, self.height() - wanted - self.splitter.handleWidth()])

    def _show_centers(self, centers: Sheet) -> None:
        model, scaled = self.model, self.scaled.isChecked()
        deviations = self.deviations.isChecked() and not model.preparation.coded.all()
        shades = np.clip(model.standing(original=not scaled) / _FULL_SHADE, -1, 1)
        help = {
            0: "Clusters are numbered from the largest down.",
            len(shades.T) + 3: "Suggested from the centers. Change it on Evaluate, under Profile.",
            1: "How many rows the cluster has.",
            len(shades.T) + 2: MEASURES[model.within_name].help,
        }
        formats: dict[int, Callable[[float], str]] = {}
        for place, origin in enumerate(model.preparation.origins if scaled else model.described, 2):
            if origin.kind is Kind.CODE:
                help[place] = (
                    f"The commonest {origin.name}, and the share of the rows that have it."
                )
            elif origin.kind is Kind.RANK:
                help[place] = f"Ranks of {origin.name}, from 1 up: {listed(origin.levels, 12)}."
                formats |= {} if scaled or deviations else {place: origin.rank_in_words}
        self.centers.show_sheet(
            centers,
            Look(
                0,
                formats,
                shades={} if deviations else dict(enumerate(shades.T, 2)),
                help=help,
                second=len(shades.T) + 3,
            ),
        )
        units = "as the method saw them" if scaled else f"in {model.segments.units}"
        hint = f"{units}; orange is above the overall mean, blue below"
        if model.is_soft and (scaled or not model.original):
            hint = f"{units}, weighted by share; orange is high, blue low"
        if model.preparation.coded.all():
            hint = (
                "the commonest values and their shares; orange where they differ from the overall"
            )
        elif deviations:
            hint = units
        self.centers_card.title.setText("Standard deviations" if deviations else "Centers")
        self.centers_card.hint.setText(hint)
        for box in (self.scaled, self.deviations):
            box.setEnabled(not model.preparation.coded.all())

    def _select_chosen_clusters(self) -> None:
        rows = [
            self.centers.cells.source_row(place)
            for place in np.flatnonzero(self.centers.chosen_places()).tolist()
        ]
        codes = [
            row if row < self.model.k else -1
            for row in rows
            if row < len(self.model.groups.sizes) - 1
        ]
        self.select_points(np.isin(self.model.codes, codes) if codes else None)
