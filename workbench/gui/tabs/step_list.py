"""The steps so far, to edit, move and remove."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.core.words import shorten
from workbench.data.plans import Plan, moved, with_entries
from workbench.gui.widgets import Card, action, button, row, tooltip
from workbench.gui.workspace import Workspace


class StepList(Card):
    chosen = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self.list = QListWidget()
        self.undo = button(
            "Undo", workspace.undo, "link", "Takes back the last change to the steps."
        )
        self.redo = button("Redo", workspace.redo, "link", "Makes that change again.")
        super().__init__("Steps", self.list, "", self.undo, self.redo)
        self.workspace = workspace
        self.setMinimumHeight(130)
        self.list.setAccessibleName("Steps")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Ignored)
        self.list.itemSelectionChanged.connect(self._choose)
        remove = action(self.list, "Remove", self._remove, QKeySequence.StandardKey.Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.up = button("Up", lambda: self._move(-1), "link", "Takes the chosen step earlier.")
        self.down = button("Down", lambda: self._move(1), "link", "Takes the chosen step later.")
        self.remove = button("Remove", self._remove, "link", "Removes the chosen step.")
        self.save = button(
            "Save…",
            lambda: workspace.saver.save_steps(self),
            "link",
            "Saves the steps, for another table or the command line.",
        )
        self.body.addLayout(row(self.up, self.down, self.remove, None, self.save, gap=0))
        self.refill()

    @property
    def place(self) -> int | None:
        return self.list.row(items[0]) if (items := self.list.selectedItems()) else None

    def refill(self) -> None:
        """The chosen step stays chosen, wherever it now is."""
        draft, place = self.workspace.project.draft, self.place
        chosen = None if place is None else self._steps[place]
        stages = draft.table.stages if draft else []
        self._steps: list[object] = [stage.step for stage in stages]
        self.list.blockSignals(True)
        self.list.clear()
        for number, stage in enumerate(stages, 1):
            item = QListWidgetItem(
                f"{number}. {stage.step.title}\n{shorten(stage.summary, 200)}", self.list
            )
            item.setToolTip(tooltip(stage.summary))
            if stage.step is chosen:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        if self.place is None:
            self.list.scrollToBottom()
        self.hint.setText("click one to edit it" if stages else "none yet")
        self.undo.setEnabled(bool(draft and draft.past))
        self.redo.setEnabled(bool(draft and draft.future))
        self.save.setEnabled(bool(stages))
        self._enable()

    def _choose(self) -> None:
        self._enable()
        self.chosen.emit()

    def _enable(self) -> None:
        self.up.setEnabled(bool(self.place))
        self.down.setEnabled(self.place is not None and self.place < self.list.count() - 1)
        self.remove.setEnabled(self.place is not None)

    def _remove(self) -> None:
        self._edit(lambda plan, place: with_entries(plan, place, place + 1))

    def _move(self, by: int) -> None:
        self._edit(lambda plan, place: moved(plan, place, max(place + by, 0)))

    def _edit(self, edit: Callable[[Plan, int], Plan]) -> None:
        """The step is looked for when its turn comes, since earlier edits may have moved it."""
        if self.place is not None:
            step = self._steps[self.place]
            self.workspace.edit_steps(
                lambda plan: next(
                    (edit(plan, place) for place, entry in enumerate(plan) if entry.step is step),
                    plan,
                )
            )
