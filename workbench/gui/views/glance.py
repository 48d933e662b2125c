"""Distributions a page at a time, linked to the one selection."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.data.columns import Column
from workbench.data.table import Table
from workbench.exploring.distributions import Distribution
from workbench.gui.views.base import View
from workbench.gui.views.exploring import ExploreView
from workbench.gui.widgets import Card, button, label, row
from workbench.plots.canvas import Canvas
from workbench.plots.panel import Panel
from workbench.plots.panels import Panels

Page = list[tuple[Table, Panel] | None]


class Pager(QWidget):
    def __init__(self, turned: Callable[[], object]) -> None:
        super().__init__()
        self.first, self._size, self._turned = 0, 1, turned
        self.place = label(kind="faint")
        self.back = button(
            "Previous", lambda: self._turn(-1), "link", "Shows the columns before these."
        )
        self.next = button("Next", lambda: self._turn(1), "link", "Shows the columns after these.")
        self.setLayout(row(self.back, self.place, self.next, gap=2))

    def page(self, total: int, size: int) -> slice:
        self._size = size
        self.first = min(self.first, max(total - 1, 0)) // size * size
        end = min(self.first + size, total)
        self.place.setText(f"{self.first + 1:,} to {end:,} of {total:,}")
        self.back.setEnabled(self.first > 0)
        self.next.setEnabled(end < total)
        self.setVisible(total > size)
        return slice(self.first, end)

    def _turn(self, pages: int) -> None:
        self.first += pages * self._size
        self._turned()


class PanelsView(View):
    def panels_card(self, name: str, *controls: QWidget) -> Card:
        self.panels, self.pager = self.exportable(Panels(name)), Pager(self.draw)
        self.panels.picked.connect(self._select)
        self._page: Page = []
        self.card = Card(name, self.panels, "", *controls, self.pager)
        return self.card

    def show_page(self, make: Callable[[Progress], Page], across: int = 0) -> None:
        selection = self.workspace.project.selection

        def lit(table: Table, panel: Panel) -> tuple[Table, Panel]:
            rows = selection.rows if selection and selection.source is table.source else None
            return table, replace(panel, shown=panel.shown.with_selection(rows))

        def show(page: Page) -> None:
            self._page = page
            self.panels.show_panels([each and each[1] for each in page], across)

        self.work_out(lambda progress: [each and lit(*each) for each in make(progress)], show)

    def draw_selection(self) -> None:
        page = self._page
        if self.runner.busy or not page:
            self.draw()
        else:
            self.show_page(lambda _: page, self.panels.across)

    def export(self) -> None:
        self.save_picture(self.panels)

    def fitting(self) -> tuple[int, int]:
        """How many panels fit across and down, though the layout may not have sized them yet."""
        self.panels.resize(self.width() - 24, self.height() - 48)
        return self.panels.capacity()

    def save_picture(self, canvas: Canvas, which: str = "") -> None:
        super().save_picture(
            canvas, "" if self.pager.isHidden() else f" (columns {self.pager.place.text()})"
        )

    def _select(self, shown: Distribution, bar: int, adds: bool) -> None:
        table = next(each[0] for each in self._page if each and each[1].shown is shown)
        self.workspace.select_among(table, shown.grouping.rows, shown.bar_of_row == bar, adds)


class HistogramsView(ExploreView, PanelsView):
    title = "Histograms"
    is_grouped = True
    has_boxes = False
    hint = "with bars for categories; click a bar to select its rows"

    def build(self) -> QWidget:
        self.panels_card(self.title).hint.setText(self.hint)
        return self.card

    def draw(self) -> None:
        exploration, grouping, boxes = (
            self.looking.exploration,
            self.looking.grouping,
            self.has_boxes,
        )
        columns = [each for each in exploration.drawn if not boxes or each.seen.levels is None]
        if not columns:
            wanted = "numeric column" if boxes else "column"
            self.show_message(f"There is no {wanted} to draw. Choose some on the left.")
            return
        across, down = self.fitting()
        columns = columns[self.pager.page(len(columns), across * down)]
        has_captions = any(each.label != each.name for each in columns)

        def panel(column: Column) -> tuple[Table, Panel]:
            shown = replace(Distribution.of(column, grouping, boxes), title=column.name)
            caption = ", ".join(column.change.words if column.change else ())
            return exploration.table, Panel(shown, caption if has_captions else None)

        self.show_page(lambda progress: in_parallel(panel, columns, progress))


class BoxesView(HistogramsView):
    title = "Box plots"
    has_boxes = True
    hint = "a box holds the middle half; dots lie over 1.5 boxes beyond it"
