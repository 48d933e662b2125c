"""Setting up a guided example."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox

from workbench.data.samples import load_sample
from workbench.lessons.guides import Guide
from workbench.steps.shaping import Log

if TYPE_CHECKING:
    from workbench.gui.desk import Desk


def open_guide(desk: "Desk", guide: Guide) -> None:
    workspace, clusters = desk.workspace, "method" in guide.options
    name, tab = ("cluster", desk.cluster_tab) if clusters else ("associate", desk.associate_tab)

    def run() -> None:
        desk.go_to(name)
        desk.guide_shown.emit(guide.text)
        tab.start_with(guide.options)
        tab.execute(show)

    def show() -> None:
        for own_name, each in ((name, tab), ("evaluate", desk.evaluate_tab)):
            for view in (view for view in each.views if view.title == guide.view):
                desk.go_to(own_name)
                each.show_view(view)
                view.build_once()
                for box in view.findChildren(QCheckBox):
                    with QSignalBlocker(box):
                        box.setChecked(box.isChecked() or box.text() in guide.ticks)
                view.redraw()

    desk.data_tab.has_begun = True
    steps = [Log()] if guide.takes_logs else []
    workspace.open_data(
        lambda progress: load_sample(guide.sample, progress, **guide.roles).transform(*steps),
        run,
    )
