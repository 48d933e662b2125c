"""Remake the README's picture from the real window."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.gui.jobs import Runner
from workbench.gui.views.iterate import pick
from workbench.gui.window import Window


def settle(window):
    for _ in range(2):
        QTest.qWait(200)
        while not window.desk or any(runner.busy for runner in window.findChildren(Runner)):
            QTest.qWait(50)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_CONFIG_HOME"]:
        app, window = QApplication(), Window()
        window.set_look("light")
        window.resize(1280, 760)
        window.show()
        window.open_sample("wholesale")
        settle(window)
        tab = window.desk.cluster_tab
        window.go_to("cluster")
        tab.form.iterate.setChecked(True)
        tab.execute()
        settle(window)
        tab.view_bar.setCurrentIndex(0)
        pick(tab.views[0], 6)
        settle(window)
        window.grab().save(str(Path(__file__).with_name("cluster.png")))
