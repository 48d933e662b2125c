"""Saving a report from the window. Its pictures are drawn one at a time, between other events."""

from collections.abc import Generator
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.gui.dialogs import REPORTS, ask_to_save
from workbench.gui.workspace import Workspace
from workbench.report.findings import Findings
from workbench.report.writing import rendering, suffix_of
from workbench.results.clustering import Clustering
from workbench.results.rules import Rules


def save_report(workspace: Workspace, parent: QWidget) -> None:
    """Of the current result and, if it is of the same file, the latest one of the other kind."""
    project = workspace.project
    if project.current is None or (table := project.current.model.fitted_table) is None:
        workspace.failed.emit(
            "A report needs a result with its rows. Make one on Cluster or Associate."
        )
        return
    latest = (result.model for result in filter(None, map(project.latest, (Clustering, Rules))))
    root = table.history[0].source
    results = [
        each
        for each in latest
        if each.fitted_table is not None and each.fitted_table.history[0].source is root
    ]
    results = [
        project.described(each) if isinstance(each, Clustering) else each for each in results
    ]
    name = "_".join(filter(None, [table.source.stem, "report.html"]))
    if not (path := ask_to_save(parent, "Save the report", name, REPORTS)):
        return
    try:
        suffix = suffix_of(path)
    except WorkbenchError as error:
        workspace.failed.emit(str(error))
        return
    workspace.transfer(
        lambda progress: Findings.of(results, progress),
        lambda findings: _go_on(workspace, rendering(findings, suffix), path),
    )
    workspace.told.emit("Making the report…")


def _go_on(workspace: Workspace, steps: Generator[float, None, bytes], path: Path) -> None:
    try:
        done = next(steps)
    except StopIteration as end:
        workspace.write_file(path, end.value)
    else:
        workspace.saver.start(
            lambda progress: progress(done), lambda _: _go_on(workspace, steps, path)
        )
