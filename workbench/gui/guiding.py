"""Setting up a guided example."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from workbench.data.samples import load_sample
from workbench.lessons.guides import Guide
from workbench.steps.shaping import Log

if TYPE_CHECKING:
    from workbench.gui.desk import Desk


def open_guide(desk: "Desk", guide: Guide) -> None:
    workspace, clusters = desk.workspace, "method" in guide.options
    tab = desk.cluster_tab if clusters else desk.associate_tab

    def run() -> None:
        desk.go_to(tab)
        desk.guide_shown.emit(guide.text)
        tab.start_with(guide.options)
        tab.execute(show)

    def show() -> None:
        for each in (tab, desk.evaluate_tab):
            for view in (view for view in each.views if view.title == guide.view):
                desk.go_to(each)
                each.show_view(view)
                for box in view.findChildren(QCheckBox):
                    box.setChecked(box.isChecked() or box.text() in guide.ticks)

    desk.data_tab.has_begun = True
    workspace.open_data(
        lambda progress: load_sample(guide.sample, progress, **guide.roles).transform(
            *[Log()] * guide.takes_logs
        ),
        run,
    )
