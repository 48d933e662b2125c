"""The Scatter and Matrix views."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.core.words import count, shorten
from workbench.gui.views.clusters import ClusterView
from workbench.gui.widgets import (
    Card,
    action,
    button,
    check_box,
    combo_box,
    explain,
    label,
    row,
    without_shortcuts,
)
from workbench.plots.matrix import MOST_COLUMNS, Grid, Matrix
from workbench.plots.points import PointsCanvas
from workbench.plots.scatter import Scatter, Scene
from workbench.project import Result
from workbench.results.axes import axis_names, column_axis, component_axes, telling_inputs
from workbench.results.clustering import Clustering

SCALED_HELP = "Shows the values that the method saw, and not the original units."


class PointsView(ClusterView):
    canvas: PointsCanvas
    has_key = True

    def draw_selection(self) -> None:
        if not self.runner.busy:  # or else it comes with the new picture
            self.canvas.set_selected(self.selected_points())

    def export(self) -> None:
        self.save_picture(self.canvas)

    def link(self, canvas: PointsCanvas) -> None:
        self.canvas = self.exportable(canvas)
        canvas.picked.connect(self.select_points)

    def point_canvas_at_result(self) -> None:
        self.canvas.describe = self.model.describe_point
        self.canvas.set_key(self.model.key if self.has_key else [])
        self.canvas.selected = self.selected_points()


class ScatterView(PointsView):
    title = "Scatter"
    compact = False

    def build(self) -> QWidget:
        self.scatter = Scatter(self.worker())
        self.link(self.scatter)
        self._names: list[str] = []
        self._chosen_by_hand = False
        self.across = combo_box(
            "Across", "The column on the horizontal axis.", 12 if self.compact else 3
        )
        self.up = combo_box("Up", "The column on the vertical axis.", 12 if self.compact else 3)
        for combo in (self.across, self.up):
            combo.activated.connect(self._choose_columns)
        self.components = check_box(
            "Principal components",
            "Draws the two directions in which the inputs vary most (Rattle's Discriminant plot).",
            self._replot,
        )
        self.outlines = check_box("Outlines", "Draws a line around each cluster.", self._replot)
        self.spokes = check_box("Spokes", "Joins each row to its center.", self._replot)
        self.labels = check_box("Labels", "Names the rows, where there is room.", self._replot)
        self.scaled = check_box("Scaled", SCALED_HELP, self._replot)
        if self.compact:
            self.card = Card(self.title, self.scatter, "", self.across, self.up)
            return self.card
        pan = button(
            "Pan",
            lambda: setattr(self.scatter.view, "left_drag_pans", pan.isChecked()),
            help="Makes a drag move the picture; Shift does so too.",
        )
        pan.setCheckable(True)
        reset = button(
            "Reset",
            self.scatter.go_home,
            help="Shows all of the rows again; so does a double click.",
        )
        self.card = Card(self.title, self.scatter, "", pan, reset)
        extras = (self.outlines, self.spokes, self.labels, self.scaled)
        controls = row(
            label("X", "faint"),
            self.across,
            label("Y", "faint"),
            self.up,
            self.components,
            None,
            *extras,
        )
        for combo in (self.across, self.up):
            controls.setStretchFactor(combo, 100)
            combo.setMaximumWidth(220)
        self.card.body.insertLayout(1, controls)
        return self.card

    def draw(self) -> None:
        names = axis_names(self.model)
        if names != self._names or not self._chosen_by_hand:
            self._names, self._chosen_by_hand = names, False
            first = [*telling_inputs(self.model, 2), names[min(1, len(names) - 1)]]
            for combo, name in zip((self.across, self.up), first, strict=False):
                combo.clear()
                combo.addItems([shorten(each) for each in names])
                combo.setCurrentIndex(names.index(name))
        self.components.setEnabled(len(self.model.preparation.inputs) > 1)
        self._replot()

    def _choose_columns(self) -> None:
        self._chosen_by_hand = True
        self._replot()

    def _replot(self) -> None:
        model, scaled, outlines = self.model, self.scaled.isChecked(), self.outlines.isChecked()
        components = self.components.isChecked() and self.components.isEnabled()
        names = [self._names[combo.currentIndex()] for combo in (self.across, self.up)]
        for control in (self.across, self.up, self.scaled):
            control.setEnabled(not components)

        def work(progress: Progress) -> Scene:
            across, up = (
                component_axes(model, progress)
                if components
                else [column_axis(model, name, scaled) for name in names]
            )
            return Scene.of(model, across, up, outlines, progress)

        self.work_out(work, self._show)

    def _show(self, scene: Scene) -> None:
        self.point_canvas_at_result()
        self.scatter.spokes = self.spokes.isChecked()
        self.scatter.label_of = self.model.name_point if self.labels.isChecked() else None
        self.scatter.show_scene(scene)
        hints = ["drag to select" if self.compact else "drag to select rows, scroll to zoom"]
        if self.scatter.is_dense():
            hints.append("shaded by density until you zoom in")
        if self.model.rest:
            hints.insert(0, f"gray is {self.model.rest_name.lower()}")
        if self.model.is_soft:
            hints.insert(0, "grayer rows are more shared")
        if scene.outlines and not self.outlines.isChecked():
            hints.insert(0, "ellipses hold 95%")
        if scene.unplaced:
            hints.insert(0, f"{count(scene.unplaced, 'row')} with no value not drawn")
        self.card.hint.setText("" if self.compact else "; ".join(hints))
        self.card.setToolTip("; ".join(hints).capitalize() if self.compact else "")


class CompactScatter(ScatterView):
    compact, has_key = True, False


class MatrixView(PointsView):
    title = "Matrix"

    def can_show(self, result: Result) -> bool:
        return isinstance(result.model, Clustering) and len(result.model.preparation.inputs) > 1

    def build(self) -> QWidget:
        self.matrix = Matrix(self.worker())
        self.link(self.matrix)
        self._names: list[str] = []
        self.chosen: list[str] = []
        columns = QPushButton("Columns")
        columns.setObjectName("menu")
        explain(
            columns, "Columns", f"Chooses 2 to {MOST_COLUMNS} columns to draw against each other."
        )
        self.menu = QMenu(columns)
        self.menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.menu.aboutToShow.connect(self._fill_menu)
        columns.setMenu(self.menu)
        self.scaled = check_box("Scaled", SCALED_HELP, self._replot)
        self.card = Card(self.title, self.matrix, "", self.scaled, columns)
        return self.card

    def draw(self) -> None:
        if (names := axis_names(self.model)) != self._names:
            self._names, self.chosen = names, telling_inputs(self.model, 6)
        self._replot()

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in self._names:
            item = action(self.menu, without_shortcuts(shorten(name)), partial(self._toggle, name))
            item.setCheckable(True)
            item.setChecked(name in self.chosen)
            item.setEnabled(
                len(self.chosen) > 2 if name in self.chosen else len(self.chosen) < MOST_COLUMNS
            )

    def _toggle(self, toggled: str) -> None:
        self.chosen = [name for name in self._names if (name in self.chosen) != (name == toggled)]
        self._replot()

    def _replot(self) -> None:
        model, names, scaled = self.model, self.chosen, self.scaled.isChecked()
        self.work_out(
            lambda progress: Grid.of(
                in_parallel(lambda name: column_axis(model, name, scaled), names, progress),
                model.codes,
                model.k,
                model.top_shares(model.prepared.points, progress),
                progress,
            ),
            self._show,
        )

    def _show(self, grid: Grid) -> None:
        self.point_canvas_at_result()
        self.matrix.show_grid_of(grid)
        self.card.hint.setText(
            f"{len(self.chosen)} of {count(len(self._names), 'column')}; drag to select rows"
        )
