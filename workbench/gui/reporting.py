"""Saving a report from the window. Its pictures are drawn one at a time, between other events."""

from collections.abc import Generator
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.calls import Call
from workbench.core.errors import WorkbenchError
from workbench.gui.dialogs import REPORTS, ask_to_save
from workbench.gui.workspace import Workspace
from workbench.report.findings import Findings
from workbench.report.writing import rendering, suffix_of


def save_report(workspace: Workspace, parent: QWidget) -> None:
    try:
        results = workspace.project.reported()
    except WorkbenchError as error:
        workspace.failed.emit(str(error))
        return
    table = results[0].fitted_table
    assert table is not None
    name = "_".join(filter(None, [table.source.stem, "report.html"]))
    if not (path := ask_to_save(parent, "Save the report", name, REPORTS)):
        return
    try:
        suffix = suffix_of(path)
    except WorkbenchError as error:
        workspace.failed.emit(str(error))
        return
    call = Call("write_report", (path, *results))
    workspace.saver.transfer(
        lambda progress: Findings.of(results, progress),
        lambda findings: _go_on(workspace, rendering(findings, suffix), path, call),
    )
    workspace.told.emit("Making the report…")


def _go_on(
    workspace: Workspace, steps: Generator[float, None, bytes], path: Path, call: Call
) -> None:
    try:
        done = next(steps)
    except StopIteration as end:
        workspace.saver.write_file(path, end.value, call)
    else:
        workspace.saver.start(
            lambda progress: progress(done), lambda _: _go_on(workspace, steps, path, call)
        )
