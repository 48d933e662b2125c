"""The Segments sheet: three linked charts, and the rows that they choose."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.assessing.segmentation import yes_level
from workbench.assessing.slicing import Slice, values_to_choose
from workbench.core.arrays import Mask
from workbench.core.progress import Progress
from workbench.core.words import count, figure, percent, shorten
from workbench.data.sheet import Sheet
from workbench.exploring.distributions import can_group
from workbench.gui.checklist import Checklist
from workbench.gui.forms import add_row, form_grid
from workbench.gui.jobs import Runner
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.evaluating import AssessingView
from workbench.gui.views.points import CompactScatter
from workbench.gui.widgets import Card, button, combo_box, holder, row
from workbench.gui.workspace import Workspace
from workbench.plots.averages import Averages, Bars
from workbench.plots.sizes import Sizes
from workbench.project import Selection
from workbench.results import tables
from workbench.results.axes import telling_columns
from workbench.results.clustering import Clustering

_MOST_MEASURES, _AT_FIRST = 12, 4


@dataclass(frozen=True, eq=False)
class _Figures:
    selection: Mask | None  # over the table's rows
    points: Mask | None  # the same, over the clustered rows
    charts: list[Bars]
    rows: Sheet


class _Scatter(CompactScatter):
    dragged = Signal(object)

    def select_points(self, points: Mask | None) -> None:
        if points is None or len(points) == len(self.model.codes):
            self.dragged.emit(points)


class SegmentsView(AssessingView):
    title = "Segments"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.slice = Slice()
        self._own: Selection | None = None  # the selection that the slice made
        self._codes: object = None  # of the clustering that the options are for
        self.lister = Runner(self)
        self.category = combo_box(
            "Only where", "Narrows the sheet to the rows with one value of this column."
        )
        self.category.activated.connect(self._offer_values)
        self.value = combo_box("Is", "The value that those rows have.")
        self.value.activated.connect(self._choose_value)
        grid = form_grid()
        add_row(grid, "Only where", self.category)
        add_row(grid, "Is", self.value)
        self.options, self.measures = holder(grid), Checklist("Columns")
        self.measures.changed.connect(self._refresh)
        self.listing = Card("Columns", self.measures, "to average")

    def build(self) -> QWidget:
        self.averages, self.sizes, self.scatter = (
            self.exportable(Averages()),
            self.exportable(Sizes()),
            _Scatter(self.workspace),
        )
        self.averages.picked.connect(self._choose_cluster)
        self.sizes.picked.connect(
            lambda code: self._choose_cluster(
                code,
                bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier),
            )
        )
        self.scatter.dragged.connect(lambda points: self._narrow(picked=points))
        self.table = SheetView(self.workspace, "rows of the segments", numbered=True)
        self.clear = button("Clear filters", self._clear, "link", "Shows all of the rows again.")
        self.rows_card = Card("Rows", self.table, "", self.clear)
        self.averages_card = Card("Averages", self.averages)
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=8, childrenCollapsible=False)
        middle = row(self.scatter, Card("Sizes", self.sizes, "click a bar; Ctrl adds"), gap=8)
        middle.setStretch(0, 3)
        middle.setStretch(1, 2)
        for each in (self.averages_card, holder(middle), self.rows_card):
            splitter.addWidget(each)
        splitter.setSizes([2700, 4300, 3000])
        return splitter

    def draw(self) -> None:
        assert self.result
        model, is_new = self.model, self.model.codes is not self._codes
        names, old = (
            [each.name for each in model.data.columns if can_group(each)],
            self.category.currentData(),
        )
        self._codes = model.codes
        self.category.clear()
        self.category.addItem("Any row")
        for name in names:
            self.category.addItem(shorten(name), name)
        self.category.setCurrentIndex(0 if is_new else max(self.category.findData(old), 0))
        measures = [each.name for each in model.segments.measures]
        self.measures.offer(measures)
        kept = [name for name in self.measures.chosen if name in measures]
        self.measures.choose(
            kept
            or [name for name in telling_columns(model, _AT_FIRST) if name in measures]
            or measures[:_AT_FIRST]
        )
        self.scatter.set_result(replace(self.result, model=model))
        lost_its_column = self.slice.category and not self.category.currentIndex()
        self.tell(self.held_out_notes())
        if is_new or lost_its_column or self.project.selection is not self._own:
            self._take_over_selection()
        else:
            self._refresh()

    def draw_selection(self) -> None:
        if self.project.selection is not self._own:
            self._take_over_selection()

    def export(self) -> None:
        self.table.save()

    def _take_over_selection(self) -> None:
        """Rows that were selected elsewhere take the place of the sheet's own filters."""
        self._own, self.slice = self.project.selection, Slice(picked=self.selected_points())
        self.category.setCurrentIndex(0)
        self.value.clear()
        self.value.setEnabled(False)
        self._refresh(selects=False)

    def _clear(self) -> None:
        self.workspace.select(None, None)
        self._take_over_selection()

    def _offer_values(self) -> None:
        def offer(values: tuple[str, ...]) -> None:
            self.value.addItem("Any value")
            for each in values:
                self.value.addItem(shorten(each), each)
            self.value.setEnabled(True)

        segments, name = self.model.segments, self.category.currentData()
        self.value.clear()
        self.value.setEnabled(False)
        self.lister.stop()
        if name:
            self.lister.start(lambda _: values_to_choose(segments, name), offer)
        if self.slice.category:
            self._narrow(category=None)

    def _choose_value(self) -> None:
        value = self.value.currentData()
        self._narrow(category=None if value is None else (self.category.currentData(), value))

    def _choose_cluster(self, code: int, adds: bool) -> None:
        codes = self.slice.codes
        self._narrow(codes=codes ^ {code} if adds or codes == {code} else frozenset([code]))

    def _narrow(self, **changes: Any) -> None:
        self.slice = replace(self.slice, **changes)
        self._refresh()

    def _refresh(self, selects: bool = True) -> None:
        model, part, names = self.model, self.slice, self.measures.chosen[:_MOST_MEASURES]

        def show(found: _Figures) -> None:
            if selects:
                self._own = (
                    None
                    if found.selection is None
                    else Selection(model.data.source, found.selection)
                )
                self.workspace.share(self._own)
            self.averages.show_averages(found.charts, model.captions, part.codes)
            hint = "in original units" if names else "tick some columns on the left"
            if len(self.measures.chosen) > _MOST_MEASURES:
                hint = f"the first {_MOST_MEASURES} that are ticked; {hint}"
            self.averages_card.hint.setText(hint)
            self.sizes.show_sizes(model, found.points)
            self.table.show_sheet(found.rows, Look(cluster_column=0), keep_order=True)
            every = count(len(model.codes), "row")
            self.rows_card.hint.setText(
                f"{len(found.rows):,} of {every}: {part}"
                if part
                else f"{every}; click a bar or drag over the scatter to narrow them"
            )
            self.clear.setVisible(bool(part))

        self.work_out(lambda progress: _figures(model, part, names, progress), show)


def _figures(
    result: Clustering, part: Slice, names: tuple[str, ...], progress: Progress
) -> _Figures:
    segments = result.segments
    columns, wide = result.data.named(names), part.in_any_cluster(segments)
    means, chosen = segments.averages(columns, wide, progress), part.narrowed(segments, wide)
    charts = [
        Bars(each.name, means[each.name].to_numpy(), _share if yes_level(each.natural) else figure)
        for each in columns
    ]
    rows = segments.rows if chosen is None else segments.rows[chosen]
    sheet = replace(tables.segments(result), rows=rows)
    if chosen is None:
        return _Figures(None, None, charts, sheet.summarized())
    selection = np.zeros(len(result.data), bool)
    selection[rows] = True
    return _Figures(selection, chosen, charts, sheet.summarized())


def _share(value: float) -> str:
    return "" if np.isnan(value) else percent(value)
