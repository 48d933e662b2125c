"""Columns against each other: the scatter matrix, correlations and principal components."""

import pandas as pd
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Mask
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.core.words import count, figure, percent, shorten
from workbench.data.sheet import Sheet
from workbench.data.staging import adding
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.exploring import ExploreView, Looking
from workbench.gui.views.glance import Pager
from workbench.gui.widgets import (
    Card,
    action,
    button,
    check_box,
    column,
    combo_box,
    holder,
    label,
    row,
)
from workbench.plots.components import Arrows, Biplot, Scree
from workbench.plots.heat_map import Heat, HeatMap
from workbench.plots.matrix import MOST_COLUMNS, Grid, Matrix
from workbench.plots.points import PointsCanvas
from workbench.results.axes import can_be_drawn, plain_axis
from workbench.steps.reducing import Analysis, PrincipalComponents

_AT_FIRST = 6


class RowsView(ExploreView):
    """A view with a mark for each row."""

    is_grouped = True
    canvas: PointsCanvas
    _shown: Looking | None = None

    def link(self, canvas: PointsCanvas) -> None:
        self.canvas = self.exportable(canvas)
        canvas.picked.connect(self._select)

    def point_canvas_at(self, looking: Looking) -> None:
        self._shown, table, rows = looking, looking.exploration.table, looking.grouping.rows
        self.canvas.describe = lambda point: (
            f"Row {rows[point] + 1:,}\n{table.describe_row(int(rows[point]))}"
        )
        self.canvas.selected = self.selected_among(table, rows)
        self.canvas.set_key(looking.grouping.key)

    def draw_selection(self) -> None:
        if self._shown and not self.runner.busy:  # or else it comes with the new picture
            self.canvas.set_selected(
                self.selected_among(self._shown.exploration.table, self._shown.grouping.rows)
            )

    def export(self) -> None:
        self.save_picture(self.canvas)

    def _select(self, points: Mask | None) -> None:
        if self._shown:
            self.workspace.select_among(
                self._shown.exploration.table, self._shown.grouping.rows, points
            )


class PairsView(RowsView):
    title = "Matrix"

    def build(self) -> QWidget:
        self.matrix, self.pager = Matrix(self.worker()), Pager(self.draw)
        self.link(self.matrix)
        self.card = Card(self.title, self.matrix, "drag to select rows", self.pager)
        return self.card

    def draw(self) -> None:
        looking, grouping = self.looking, self.looking.grouping
        chosen = looking.exploration.chosen
        columns = [
            each for each in chosen if can_be_drawn(each.seen)
        ] or looking.exploration.measured
        if len(columns) < 2:
            self.show_message("A matrix needs two columns or more. Choose some on the left.")
            return
        page = self.pager.page(
            len(columns), MOST_COLUMNS if len(columns) <= MOST_COLUMNS else _AT_FIRST
        )
        columns = columns[min(page.start, len(columns) - 2) : page.stop]

        def work(progress: Progress) -> Grid:
            axes = in_parallel(
                lambda each: plain_axis(each.label, each.seen, grouping.rows), columns, progress
            )
            return Grid.of(axes, grouping.codes, len(grouping.names), None, progress)

        def show(grid: Grid) -> None:
            self.point_canvas_at(looking)
            self.matrix.show_grid_of(grid)

        self.work_out(work, show)


class CorrelationsView(ExploreView):
    title = "Correlations"

    def build(self) -> QWidget:
        self.map = self.exportable(HeatMap("Correlations"))
        action(
            self.map,
            "Save as CSV, xlsx or Parquet…",
            lambda: self.workspace.saver.save_sheet(self, self._sheet, "correlations"),
        )
        self.method = combo_box(
            "Correlation",
            "Pearson measures straight lines; Spearman measures order, and ignores outliers.",
        )
        self.method.addItems(["Pearson", "Spearman"])
        self.method.currentIndexChanged.connect(self.redraw)
        return Card(
            self.title,
            self.map,
            "related columns stand together; orange is positive, blue negative",
            self.method,
        )

    def draw(self) -> None:
        exploration, method = self.looking.exploration, self.method.currentText().lower()

        def work(progress: Progress) -> tuple[pd.DataFrame, Sheet]:
            frame = exploration.correlations(method, progress)
            return frame, exploration.sheet(frame).made_by("correlations", exploration, method)

        self.work_out(work, lambda found: self._show(*found))

    def export(self) -> None:
        self.save_picture(self.map)

    def _show(self, frame: pd.DataFrame, sheet: Sheet) -> None:
        self._sheet, names, values = sheet, list(frame.columns), frame.to_numpy()

        def write(row: int, column: int) -> str:
            return figure(values[row, column], 2)

        def describe(row: int, column: int) -> str:
            told = write(row, column) or "none, since one doesn't vary in the rows that both have"
            return f"{shorten(names[row])} and {shorten(names[column])}: {told}"

        self.map.show_heat(Heat(frame.fillna(0).to_numpy(), names, (), describe, write, rows=names))


class ComponentsView(RowsView):
    title = "Components"

    def build(self) -> QWidget:
        self.scree, self.biplot = self.exportable(Scree()), Biplot(self.worker())
        self.scree.picked.connect(self._keep)
        action(self.scree, "Save as CSV, xlsx or Parquet…", self._save_variances)
        self.link(self.biplot)
        self.standardize = check_box(
            "Standardize", PrincipalComponents.options()["standardize"].help
        )
        self.standardize.setChecked(True)
        self.standardize.toggled.connect(self.redraw)
        self.use = button(
            "Use as the inputs",
            self._use,
            "link",
            "Adds a step that puts these components in the place of their columns.",
        )
        self.loadings = SheetView(self.workspace, "loadings")
        self.scree_card = Card("Scree", self.scree)
        self.scree_card.body.addLayout(row(self.standardize, None, self.use))
        self.biplot_card = Card("Biplot", self.biplot)
        self.left_out = label(kind="faint", wrap=True)
        self.biplot_card.body.addWidget(self.left_out)
        left = column(
            self.scree_card, Card("Loadings", self.loadings, "each column's part in a component")
        )
        both = row(left, self.biplot_card)
        for layout in (left, both):
            layout.setStretch(0, 1)
            layout.setStretch(1, 1)
        return holder(both)

    def draw(self) -> None:
        looking, standardize = self.looking, self.standardize.isChecked()
        exploration = looking.exploration

        def work(progress: Progress) -> tuple[Analysis, Arrows, Sheet]:
            analysis = exploration.components(standardize, progress)
            arrows = Arrows.of(analysis, exploration.table, looking.grouping, progress)
            return (
                analysis,
                arrows,
                exploration.sheet(analysis.loadings).made_by("loadings", exploration, standardize),
            )

        self.work_out(work, lambda found: self._show(looking, *found))

    def _show(self, looking: Looking, analysis: Analysis, arrows: Arrows, loadings: Sheet) -> None:
        self.analysis, self._shown = analysis, looking
        places = range(1, len(loadings.columns))
        look = Look(
            formats=dict.fromkeys(places, lambda value: figure(value, 2)),
            shades={place: loadings.columns[place].values.array for place in places},
        )
        self._keep(analysis.enough_for(PrincipalComponents.variance))
        is_prepared = looking.exploration.table is self.workspace.project.data
        self.use.setVisible(is_prepared and not any(each.stands_aside for each in analysis.columns))
        hints = [
            *map(str, analysis.notes),
            f"arrows for {len(arrows.names)} of {len(analysis.columns):,} columns"
            if len(arrows.names) < len(analysis.columns)
            else "drag to select rows",
        ]
        self.biplot_card.hint.setText(hints[-1])
        self.left_out.setText(" ".join(hints[:-1]))
        self.left_out.setVisible(len(hints) > 1)

        def show_biplot() -> None:
            self.point_canvas_at(looking)
            self.biplot.show_arrows(arrows)

        self.in_turn(lambda: self.loadings.show_sheet(loadings, look), show_biplot)

    def _keep(self, number: int) -> None:
        self.scree.show_shares(self.analysis.shares, number)
        share = percent(min(self.analysis.shares[:number].sum(), 1))
        self.scree_card.hint.setText(f"{share} in the first {number:,}; click another bar")
        self.use.setText(f"Use {count(number, 'component')} as the inputs")

    def _use(self) -> None:
        assert self._shown
        names = tuple(each.name for each in self._shown.exploration.chosen if each.seen.is_measured)
        step = PrincipalComponents(names, self.scree.kept, standardize=self.standardize.isChecked())
        self.workspace.apply(adding("", step))

    def _save_variances(self) -> None:
        assert self._shown
        exploration, standardize = self._shown.exploration, self.standardize.isChecked()
        sheet = exploration.sheet(self.analysis.variances).made_by(
            "components", exploration, standardize
        )
        self.workspace.saver.save_sheet(self, sheet, "components")
