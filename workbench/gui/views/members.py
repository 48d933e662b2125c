"""The rows of each cluster."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workbench.core.progress import Progress
from workbench.core.words import count, shorten
from workbench.data.sheet import Sheet
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.clusters import ClusterView
from workbench.gui.widgets import Card, check_box, combo_box


class MembersView(ClusterView):
    title = "Members"

    def build(self) -> QWidget:
        self.table = SheetView(self.workspace, "members", linked=True)
        self.cluster = combo_box("Cluster", "Shows the rows of one cluster.", 24)
        self.cluster.activated.connect(self._refill)
        self.only_selected = check_box(
            "Selected only", "Shows just the rows that are selected.", self._refill
        )
        self.card = Card(self.title, self.table, "", self.only_selected, self.cluster)
        return self.card

    def draw(self) -> None:
        self.cluster.clear()
        self.cluster.addItem("All rows" if self.model.rest else "All clusters")
        for number, caption in enumerate(self.model.captions, 1):
            self.cluster.addItem(shorten(caption), number)
        if self.model.rest:
            self.cluster.addItem(self.model.rest_name, 0)
        self._refill()

    def draw_selection(self) -> None:
        if self.only_selected.isChecked() and not self.table.hasFocus():
            self._refill()

    def export(self) -> None:
        self.table.save()

    def _refill(self) -> None:
        model, number = self.model, self.cluster.currentData()
        only_selected = self.only_selected.isChecked()
        selected = self.workspace.project.selected_in(model.data.source)

        def work(progress: Progress) -> Sheet:
            sheet = model.members_sheet(number)
            rows = sheet.row_numbers()
            return (
                replace(sheet, rows=rows[:0] if selected is None else rows[selected[rows]])
                if only_selected
                else sheet
            )

        self.work_out(work, self._show)

    def _show(self, sheet: Sheet) -> None:
        self.table.show_sheet(sheet, Look(cluster_column=0))
        self.card.hint.setText(count(len(sheet), "row"))
