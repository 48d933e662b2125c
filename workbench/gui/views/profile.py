"""The Profile view: who each segment is, and what it is called."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QButtonGroup,
    QLineEdit,
    QListWidget,
    QStackedWidget,
    QWidget,
)

from workbench.assessing.profile import Profile
from workbench.gui.described import SegmentLines
from workbench.gui.views.evaluating import AssessingView
from workbench.gui.views.profile_parts import PARTS, Profiled
from workbench.gui.widgets import Card, action, button, column, explain, holder, label, row
from workbench.gui.workspace import Workspace
from workbench.plots.theme import cluster_color
from workbench.results.assessment_sheets import sentences_sheet


class ProfileView(AssessingView):
    title = "Profile"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shown: Profiled | None = None
        self.clusters = QListWidget()
        self.clusters.setAccessibleName("Segments")
        self.clusters.setItemDelegate(SegmentLines(self.clusters))
        self.clusters.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.clusters.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.clusters.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clusters.currentRowChanged.connect(self._choose)
        self.clusters.itemActivated.connect(self._start_renaming)
        action(self.clusters, "Save as CSV, xlsx or Parquet…", self._save_sentences)
        self.listing = Card("Segments", self.clusters)

    def build(self) -> QWidget:
        self.swatch, self.sentence = label(), label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.name = QLineEdit(maxLength=120)
        self.name.setObjectName("name")
        explain(
            self.name,
            "Name",
            "The cluster's name; Enter goes on to the next, and an empty one gets the suggestion.",
        )
        self.name.editingFinished.connect(self.commit)
        self.name.returnPressed.connect(self._name_the_next)
        self.parts, self._stack, switches = (
            [kind(self.workspace) for kind in PARTS],
            QStackedWidget(),
            QButtonGroup(self),
        )
        for part in self.parts:
            self._stack.addWidget(part)
            switch = button(part.title, partial(self._stack.setCurrentWidget, part), help=part.help)
            switch.setCheckable(True)
            switch.setChecked(part is self.parts[0])
            switches.addButton(switch)
        head = row(self.swatch, self.name, row(*switches.buttons(), gap=4))
        head.setStretch(1, 1)
        page = column(head, self.sentence, self._stack, gap=8)
        page.setStretch(2, 1)
        return holder(page)

    def draw(self) -> None:
        model = self.model
        if not (self.shown and self.shown.result.codes is model.codes):
            self.shown = None
            self.clusters.clear()
            self.show_message("Working out the profiles…")
        self.tell(self.held_out_notes())
        self.runner.start(model.profile, self._show)

    def export(self) -> None:
        self.parts[self._stack.currentIndex()].export()

    def _show(self, profile: Profile) -> None:
        model, number = self.model, self.shown.number if self.shown else 1
        self.show_content()
        self.clusters.blockSignals(True)
        while self.clusters.count() < model.k:
            self.clusters.addItem("")
        for code, caption in enumerate(model.captions):
            self.clusters.item(code).setText(f"{caption}\n{profile.sentence(code + 1)}")
        self.clusters.setCurrentRow(number - 1)
        self.clusters.blockSignals(False)
        self._show_cluster(Profiled(model, profile, number))

    def _choose(self, code: int) -> None:
        if self.shown and code >= 0:
            self._show_cluster(Profiled(self.shown.result, self.shown.profile, code + 1))

    def _show_cluster(self, shown: Profiled) -> None:
        is_another = not self.shown or self.shown.number != shown.number
        self.shown, number = shown, shown.number
        self.swatch.setPixmap(_swatch(number - 1))
        name = shown.result.naming[number - 1]
        if is_another or (self.name.text() != name and not self.name.isModified()):
            self.name.setText(name)
            self.name.setCursorPosition(0)
        aside = shown.profile.aside(number)
        others = f" In the other columns: {aside}." if aside else ""
        self.sentence.setText(f"{shown.profile.sentence(number)}.{others}")
        for part in self.parts:
            part.show_profile(shown)

    def _start_renaming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _name_the_next(self) -> None:
        self.commit()
        self.clusters.setCurrentRow(min(self.clusters.currentRow() + 1, self.clusters.count() - 1))
        self._start_renaming()

    def commit(self) -> None:
        if (
            self.result
            and self.shown
            and self.name.isModified()
            and self.shown.result.codes is self.model.codes
        ):
            self.name.setModified(False)
            self.workspace.rename(self.result, self.shown.number, self.name.text())

    def _save_sentences(self) -> None:
        if self.shown:
            self.workspace.saver.save_sheet(
                self, sentences_sheet(self.shown.result, self.shown.profile), "segments"
            )


def _swatch(code: int) -> QPixmap:
    swatch = QPixmap(18, 18)
    swatch.fill(cluster_color(code))
    return swatch
