"""Saving a result as SQL or PMML."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.core.calls import Call
from workbench.core.notes import Note
from workbench.core.progress import Progress
from workbench.data.formats import DATABASE
from workbench.export.targets import DIALECTS, Target
from workbench.gui.asking import TargetDialog
from workbench.gui.dialogs import PMML, QUERIES, ask_to_save
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.scorer import Scorer

_NOTHING = "There is no model to export yet. Make one on Cluster or Associate."


def export_sql(workspace: Workspace, parent: QWidget, result: Result | None) -> None:
    def save(target: Target) -> None:
        def write(progress: Progress) -> Sequence[Note]:
            from workbench.export.sql import write_sql

            assert path
            return write_sql(model, path, **target.values())

        if path := ask_to_save(parent, "Save the query", f"{model.method.lower()}.sql", QUERIES):
            workspace.saver.save(
                path, write, Call("write_sql", (model, path), target.changed("dialect", "table"))
            )

    if result is None:
        workspace.failed.emit(_NOTHING)
    else:
        model = result.model
        TargetDialog(parent, _likely_target(model), save).open()


def export_pmml(workspace: Workspace, parent: QWidget, result: Result | None) -> None:
    def write(progress: Progress) -> Sequence[Note]:
        from workbench.export.pmml import write_pmml

        assert path and result
        return write_pmml(result.model, path)

    if result is None:
        workspace.failed.emit(_NOTHING)
    elif path := ask_to_save(parent, "Save the PMML", f"{result.model.method.lower()}.pmml", PMML):
        workspace.saver.save(path, write, Call("write_pmml", (result.model, path)))


def _likely_target(model: Scorer) -> Target:
    if (table := model.fitted_table) is None:
        return Target()
    source = table.history[0].source
    start = source.address.shown if source.address else ""
    dialect = next((each for each in DIALECTS if start.startswith(each)), Target.dialect)
    name = source.sheets.chosen if source.format is DATABASE else source.stem
    return Target(dialect, name.strip() or Target.table)
