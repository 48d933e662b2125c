import gc

import pytest
from driver import Driver
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication, QFileDialog

from workbench.gui.jobs import wind_down
from workbench.gui.window import Window


@pytest.fixture
def app(qtbot, monkeypatch, tmp_path):
    """The real window, with file dialogs that give the driver's answer."""
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "prefs")
    )
    gc.disable()  # as in the program, so that no worker collects a Qt object
    window = Window()
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    driver = Driver(qtbot, window)
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: driver.answer_dialog(dialog))
    driver.wait()
    yield driver
    driver.window.close_unasked()
    assert wind_down(seconds=30), "a job outlived the window"
    driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
