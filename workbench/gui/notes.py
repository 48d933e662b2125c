"""The notes above a tab's results, and the error below its options."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QScrollArea

from workbench.core.notes import Note, Remedy
from workbench.gui.jobs import fault_details
from workbench.gui.widgets import button, column, holder, label, row, without_shortcuts

_SHOWN_AT_FIRST = 2
_TALLEST = 170


class NoteBar(QFrame):
    remedy_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notes")
        self.notes: Sequence[Note] = ()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = column(self._scroll)
        layout.setContentsMargins(12, 6, 6, 6)
        self.setLayout(layout)
        self.setAccessibleName("Notes")
        self.hide()

    def set_notes(self, notes: Sequence[Note], unfolded: bool = False) -> None:
        self.notes = notes
        if QGuiApplication.mouseButtons():  # a change of height would move what is being dragged
            QTimer.singleShot(100, self, lambda: self.set_notes(self.notes))
            return
        folds = len(notes) > _SHOWN_AT_FIRST + 1
        lines = column(gap=3)
        for note in notes[:_SHOWN_AT_FIRST] if folds and not unfolded else notes:
            text = label(note.text, wrap=True)
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setMinimumHeight(text.fontMetrics().height() + 4)
            line = row(text)
            line.setStretch(0, 1)
            if note.remedy:
                line.addWidget(
                    button(note.remedy.label, partial(self.remedy_chosen.emit, note.remedy), "link")
                )
            lines.addLayout(line)
        if folds:
            more = "Show fewer" if unfolded else f"Show {len(notes) - _SHOWN_AT_FIRST} more notes"
            lines.addLayout(
                row(button(more, partial(self.set_notes, notes, not unfolded), "link"), None)
            )
        # The old lines may hold the button whose click led here.
        if old := self._scroll.takeWidget():
            old.setParent(self)
            old.hide()
            old.deleteLater()
        self._scroll.setWidget(holder(lines))
        self.setVisible(bool(notes))
        self._fit()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _fit(self) -> None:
        if lines := self._scroll.widget():
            wanted = max(lines.heightForWidth(self.width() - 20), 20)
            self.setFixedHeight(min(wanted, _TALLEST) + 14)
            self._scroll.setFixedHeight(min(wanted, _TALLEST))
            policy = Qt.ScrollBarPolicy
            self._scroll.setVerticalScrollBarPolicy(
                policy.ScrollBarAsNeeded if wanted > _TALLEST else policy.ScrollBarAlwaysOff
            )


class ErrorBox(QFrame):
    remedy_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("error")
        self.sentence = label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.sentence.setMinimumWidth(1)
        self.remedy: Remedy | None = None
        self._button = button("", lambda: self.remedy_chosen.emit(self.remedy), "link")
        self._details = ""
        self._copy = button(
            "Copy details",
            lambda: QGuiApplication.clipboard().setText(self._details),
            "link",
            "Copies what a developer needs to mend this.",
        )
        layout = column(self.sentence, row(self._button, self._copy, None), gap=4)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def show_sentence(self, sentence: str) -> None:
        self.sentence.setText(sentence)
        self._button.hide()
        self._details = fault_details.get(sentence, "")
        self._copy.setVisible(bool(self._details))
        self.show()

    def offer(self, remedy: Remedy) -> None:
        self.remedy = remedy
        self._button.setText(without_shortcuts(remedy.label))
        self._button.setAccessibleName(remedy.label)
        self._button.show()
