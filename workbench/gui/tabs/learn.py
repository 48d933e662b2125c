"""The Learn tab."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QSlider, QStackedWidget

from workbench.core.files import write_whole
from workbench.data.basketing import Basketing
from workbench.gui.dialogs import PICTURES, ask_to_save
from workbench.gui.forms import add_row, form_grid
from workbench.gui.learning.apriori import RulesLesson
from workbench.gui.learning.kmeans import KMeansLesson
from workbench.gui.learning.lesson import Lesson
from workbench.gui.learning.merging import MergingLesson
from workbench.gui.tabs.base import Tab
from workbench.gui.widgets import Card, action, button, column, explain, holder, label, row
from workbench.gui.workspace import Workspace
from workbench.plots.boards.slides import slide
from workbench.plots.canvas import png_of

_PAUSES_MS = (4000, 2800, 1800, 1100, 600)


class LearnTab(Tab):
    manual_page = "learn.md"

    def __init__(self, workspace: Workspace, basketing: Callable[[], Basketing]) -> None:
        super().__init__(workspace)
        project = self.project
        self.lessons: list[Lesson] = [
            KMeansLesson(project),
            MergingLesson(project),
            RulesLesson(project, basketing),
        ]
        self.lesson, self._boards, self._stale = (
            self.lessons[0],
            QStackedWidget(),
            set(self.lessons),
        )
        switches = QButtonGroup(self)
        for lesson in self.lessons:
            switch = button(
                lesson.title,
                partial(self.show_lesson, lesson),
                help="Shows this lesson.",
            )
            switch.setCheckable(True)
            switch.setChecked(lesson is self.lesson)
            switches.addButton(switch)
            self._boards.addWidget(lesson.board)
            lesson.changed.connect(self._tell)
            lesson.failed.connect(self.show_error)
            lesson.hide()
        self._player = QTimer(self)
        self._player.timeout.connect(self._play_on)
        self.back = button("Back", lambda: self.step(-1), help="Goes one step back (Left).")
        self.forward = button(
            "Step", self.execute, "primary", "Takes the next step (Right, or F2)."
        )
        self.play = button(
            "Play", self._toggle, help="Takes the steps by itself, or pauses (Space)."
        )
        reset = button("Reset", self._reset, help="Goes back to the start (Home).")
        for keys, act in (
            (("Right", "PgDown"), self.execute),
            (("Left", "PgUp"), lambda: self.step(-1)),
            (("Space",), self._toggle),
            (("Home",), self._reset),
        ):
            action(self, keys[0], act).setShortcuts(list(keys))  # type: ignore[arg-type]
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setRange(0, len(_PAUSES_MS) - 1)
        self.speed.setPageStep(1)
        self.speed.setValue(2)
        explain(self.speed, "Speed", "How fast Play goes.")
        self.speed.valueChanged.connect(lambda speed: self._player.setInterval(_PAUSES_MS[speed]))
        grid = form_grid()
        add_row(grid, "Speed", self.speed)
        self.sentence, self.about = label(kind="lesson", wrap=True), label(kind="faint", wrap=True)
        self.sentence.setAccessibleName("What happened")
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        action(
            self._boards,
            "Copy",
            lambda: QGuiApplication.clipboard().setImage(self.lesson.board.image()),
        )
        action(self._boards, "Save the Steps as Numbered Images…", self.export)
        self.card = Card("", self._boards)
        self._boards.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.card.body.insertWidget(1, self.sentence)
        transport = holder(
            column(row(self.back, self.forward, gap=5), row(self.play, reset, gap=5), grid, gap=6)
        )
        self.lay_out(
            [holder(row(*switches.buttons(), gap=4)), transport, *self.lessons],
            [self.about, None],
            self.card,
        )
        self.execute_button.hide()
        self.progress.setFixedHeight(0)
        self.show_content(())
        workspace.data_changed.connect(self._follow_data)

    @property
    def is_busy(self) -> bool:
        return self._player.isActive()

    def show_lesson(self, lesson: Lesson) -> None:
        self._pause()
        self.error.hide()
        self.lesson = lesson
        for each in self.lessons:
            each.setVisible(each is lesson)
        self._boards.setCurrentWidget(lesson.board)
        self.card.hint.setText(lesson.hint)
        if lesson in self._stale:
            self._stale.remove(lesson)
            if lesson.frames:
                lesson.follow_data()
            else:
                lesson.load()
        self._tell()

    def execute(self) -> None:
        self.step(1)

    def step(self, by: int) -> None:
        self._take_the_keys()
        self.lesson.go_to(self.lesson.place + by, glides=True)

    def stop(self) -> None:
        self._pause()

    def export(self) -> None:
        lesson, name = self.lesson, f"{self.lesson.title.lower()}.png"
        self._pause()
        if lesson.frames and (path := ask_to_save(self, "Save the steps", name, PICTURES[:1])):
            digits, was = max(len(str(len(lesson.frames))), 2), lesson.place
            paths = [
                path.with_name(f"{path.stem}_{number:0{digits}}.png")
                for number in range(1, len(lesson.frames) + 1)
            ]
            if taken := [each.name for each in paths if each.exists()]:
                self.show_error(f"There is a {taken[0]} already. Choose another name or folder.")
            else:
                self._save_from(0, lesson, lesson.frames, paths, was)

    def showEvent(self, event: QShowEvent) -> None:
        self.show_lesson(self.lesson)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _save_from(
        self, place: int, lesson: Lesson, frames: object, paths: list[Path], was: int
    ) -> None:
        """One picture for each turn of the event loop."""
        if frames is not lesson.frames:
            self.show_error(f"The lesson was changed, so only {place} of the pictures were saved.")
        elif place == len(paths):
            lesson.go_to(was)
            self.workspace.told.emit(f"Saved {paths[0]} to {paths[-1].name}")
        else:
            lesson.go_to(place)
            frame = lesson.frames[place]
            image = slide(lesson.board, frame.title, frame.text)
            self.workspace.saver.transfer(
                lambda _: write_whole(paths[place], png_of(image)),
                lambda _: self._save_from(place + 1, lesson, frames, paths, was),
            )

    def _follow_data(self) -> None:
        self._stale |= set(self.lessons)
        if self.isVisible():
            self.show_lesson(self.lesson)

    def _tell(self) -> None:
        lesson = self.lesson
        frame = lesson.frames[lesson.place] if lesson.frames else None
        self.error.hide()
        self.card.title.setText(frame.title if frame else "")
        self.sentence.setText(frame.text if frame else "")
        # The picture must not jump with the length of the sentence.
        self.sentence.setMinimumHeight(3 * self.sentence.fontMetrics().lineSpacing() + 2)
        self.about.setText(lesson.about)
        self.back.setEnabled(lesson.place > 0)
        self.forward.setEnabled(lesson.place < len(lesson.frames) - 1)

    def _toggle(self) -> None:
        if self._player.isActive():
            self._pause()
            return
        self._take_the_keys()
        self._player.start(_PAUSES_MS[self.speed.value()])
        self.play.setText("Pause")
        if self.forward.isEnabled():
            self._play_on()
        else:
            self.lesson.go_to(0)

    def _play_on(self) -> None:
        self.lesson.go_to(self.lesson.place + 1, glides=True)
        if not self.forward.isEnabled():
            self._pause()

    def _take_the_keys(self) -> None:
        """Or a field that was typed in would go on taking the arrows and Space."""
        self._pause()
        self.lesson.board.setFocus()

    def _pause(self) -> None:
        self._player.stop()
        self.play.setText("Play")

    def _reset(self) -> None:
        self._take_the_keys()
        self.lesson.reset()
