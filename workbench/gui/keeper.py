"""New, Open and Save for projects, and the questions that keep work from being lost."""

from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from workbench.core.progress import Progress
from workbench.gui.dialogs import PROJECT_SUFFIX, PROJECTS, Answers, ask, ask_to_save
from workbench.gui.jobs import Runner
from workbench.gui.recent import remember
from workbench.gui.recovery import Spare
from workbench.keeping.opening import open_project
from workbench.keeping.saving import save_project
from workbench.project import Project

if TYPE_CHECKING:
    from workbench.gui.desk import Desk
    from workbench.gui.window import Window

SPARE_AFTER_MS = 4000


class Keeper(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.spare = window, Spare.new()
        self.path: Path | None = None
        self._saved: object = None
        self.sparer = Runner(self)
        self.sparer.failed.connect(
            lambda why: window.status.setText(f"No copy is kept in case of a crash. {why}")
        )
        self._pause = QTimer(self, singleShot=True, interval=SPARE_AFTER_MS)
        self._pause.timeout.connect(self._keep_a_spare)

    @property
    def is_modified(self) -> bool:
        return self._saved != self.desk.workspace.project.state

    def watch(self, desk: "Desk", path: Path | None = None, is_saved: bool = True) -> None:
        self.desk, self.path, workspace = desk, path, desk.workspace
        self._saved = workspace.project.state if is_saved else None
        self._source: object = None
        workspace.data_changed.connect(self._follow_data)
        for signal in (workspace.results_changed, workspace.saver.log_changed):
            signal.connect(self._follow)
        self._follow()

    def new(self) -> None:
        self.once_safe(partial(self._show, Project(), None))

    def open(self, path: Path) -> None:
        def show(project: Project) -> None:
            remember(path)
            self._show(project, path)

        self.once_safe(partial(self._read, path, show))

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        table = self.desk.workspace.project.data
        stem = self.path.stem if self.path else (table and table.source.stem) or "project"
        if path := ask_to_save(self.window, "Save the project", stem + PROJECT_SUFFIX, PROJECTS):
            is_named = path.suffix.lower() == PROJECT_SUFFIX
            self._write(path if is_named else path.with_name(path.name + PROJECT_SUFFIX), then)

    def once_safe(self, then: Callable[[], object]) -> None:
        self.desk.commit()
        if self.desk.workspace.saver.busy:
            self.desk.workspace.told.emit("Waiting for the save to finish. Esc stops it.")
            QTimer.singleShot(50, self, partial(self.once_safe, then))
            return
        if not self.is_modified:
            then()
            return
        answers: Answers = {"Save": partial(self.save, then), "Don't Save": then, "Cancel": None}
        question = f"Save the changes to {self._name}?"
        ask(self.window, question, "If you don't, the work since the last save is lost.", answers)

    def offer_recovery(self) -> None:
        if (left := Spare.left_behind()) is None:
            return

        def show(project: Project) -> None:
            was = project.options.get("file")
            self._show(project, Path(was) if isinstance(was, str) else None, is_saved=False)
            self.spare.discard()
            self.spare = left

        def recover() -> None:
            self.once_safe(partial(self._read, left.path, show))

        told = f"The workbench ended without closing. A copy was kept {left.when}."
        answers = {"Recover": recover, "Discard": left.discard, "Later": left.release}
        ask(self.window, "Recover the unsaved work?", told, answers)

    def close(self) -> None:
        self._pause.stop()
        self.sparer.stop()
        self.spare.discard()

    @property
    def _name(self) -> str:
        return self.path.name if self.path else "this project"

    def _read(self, path: Path, show: Callable[[Project], None]) -> None:
        """Work that is done in the meantime gets its own question."""
        workspace = self.desk.workspace
        state = workspace.project.state

        def done(project: Project) -> None:
            then = partial(show, project)
            if workspace.project.state == state:
                then()
            else:
                self.once_safe(then)

        workspace.saver.transfer(partial(open_project, path, summarized=True), done)

    def _show(self, project: Project, path: Path | None, is_saved: bool = True) -> None:
        self.watch(self.window.show_project(project), path, is_saved)

    def _snapshot(self) -> Project:
        """A copy that a worker can save while the work goes on."""
        project = copy(self.desk.workspace.project)
        project.results, project.by_last_use = list(project.results), list(project.by_last_use)
        project.options = self.desk.options()
        return project

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        def start() -> None:
            self.desk.commit()
            project = self._snapshot()

            def done(_: None) -> None:
                self.path, self._saved = path, project.state
                remember(path)
                self._follow()
                self.desk.workspace.told.emit(f"Saved {path}")
                if then:
                    self.once_safe(then)

            self.desk.workspace.saver.transfer(partial(save_project, project, path), done)

        self.desk.workspace.once_data_settles(start)

    def _follow_data(self) -> None:
        """A table that has only been opened is no work to lose."""
        project = self.desk.workspace.project
        assert project.data is not None
        source, self._source = self._source, project.data.history[0].source
        is_bare = not (self.path or project.results or project.data.stage or project.log.lines)
        has_a_file = project.data.source.pasted is None
        if (
            is_bare
            and has_a_file
            and source is not self._source
            and not self.window.isWindowModified()
        ):
            self._saved = project.state
        self._follow()

    def _follow(self) -> None:
        title = f"{self.path.name}[*] - Mining Workbench" if self.path else "Mining Workbench[*]"
        self.window.setWindowTitle(title)
        self.window.setWindowModified(self.is_modified)
        if not self.is_modified:
            self._pause.stop()
            self.sparer.stop()
            self.spare.path.unlink(missing_ok=True)
        elif not self._pause.isActive():
            self._pause.start()

    def _keep_a_spare(self) -> None:
        if self.sparer.busy:
            self._pause.start()
            return
        project, spare = self._snapshot(), self.spare
        project.options["file"] = self.path and str(self.path)

        def work(progress: Progress) -> None:
            save_project(project, spare.path, progress)

        self.sparer.start(work, lambda _: None)
