import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest
from driver import shown
from engines import postgres_address
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox
from support import SAMPLES, planted
from tour import tour

import workbench as wb
from workbench.data import pieces
from workbench.gui import keeper
from workbench.gui.recent import recent_files
from workbench.gui.sheet_view import SheetView
from workbench.gui.views import score_source

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def worked(app, tmp_path):
    shutil.copy(SAMPLES / "penguins.csv", source := tmp_path / "it's.csv")
    app.open(source)
    workspace = app.desk.workspace
    workspace.edit_data(lambda table, _: table.with_roles({"species": "target", "year": "ignore"}))
    workspace.edit_data(
        lambda table, _: table.transform(wb.Formula('a "b"', "body_mass_g / 9"), wb.Log())
    )
    app.wait()
    app.go("Associate")
    app.execute()
    app.go("Cluster")
    app.choose("Method", "Hierarchical")
    app.type("Clusters", 4)
    app.execute()
    app.choose("Method", "KMeans")
    app.click("Iterate clusters")
    app.execute()
    app.go("Evaluate")
    app.go("Profile")
    app.type("Name", "Short bills")
    return app


def test_a_project_shows_the_same_in_a_new_process(worked, tmp_path):
    app, path = worked, tmp_path / "work.mwb"
    assert app.window.isWindowModified()
    app.press(Qt.Key.Key_S, CONTROL, path)
    assert not app.window.isWindowModified() and app.window.windowTitle().startswith("work.mwb")
    assert app.project.current.model.names[1] == "Short bills"
    here = tour(app.window)
    (tmp_path / "it's.csv").unlink()
    script = Path(__file__).with_name("tour.py")
    subprocess.run([sys.executable, script, path, tmp_path], check=True)
    there = json.loads((tmp_path / "tour.json").read_text("utf-8"))
    assert len(here) > 25 and list(there) == list(here)
    for view, seen in here.items():
        for theirs, ours in zip(there[view], seen, strict=True):
            assert theirs == ours, view
    bare = {
        name: each
        for name, each in os.environ.items()
        if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "workbench", "report", path, "--out", tmp_path / "report.html"]
    subprocess.run(command, env=bare, check=True)
    assert "Short bills" in (tmp_path / "report.html").read_text("utf-8")


def test_the_script_writes_every_table_as_the_window_did(worked, tmp_path):
    app, out = worked, tmp_path / "out"
    out.mkdir()

    def save_tables(view):
        for table in app.window.findChildren(SheetView):
            if table.isVisible() and table.cells.sheet is not None:
                if len(list(out.iterdir())) % 2:
                    app.click_heading(table, 1)
                app.answer = out / f"{len(list(out.iterdir()))} {table.name}.csv"
                table.save()
                app.wait()

    app.execute()
    tour(app.window, save_tables)
    app.go("Evaluate")
    app.go("Score")
    app.click("Cluster names")
    app.export(out / "scores.csv")
    app.click("Rows typed in")
    app.export(out / "typed.csv")
    app.click("Save model…", out / "model.json")
    app.click("Export PMML…", out / "model.pmml")
    app.click("Export SQL…")
    app.choose("Dialect", "DuckDB")
    app.click("OK", out / "model.sql")
    app.trigger("Save Steps…", out / "steps.json")
    app.desk.workspace.select(
        app.project.data.source, app.project.data.frame.index.to_numpy() % 9 < 2
    )
    app.trigger("Export Selected Rows…", out / "selected.csv")
    app.go("Log")
    assert "--clusters" in app.find("Command line").toPlainText()
    app.click("Save script…", tmp_path / "log.py")
    written = {each.name: each.read_bytes() for each in out.iterdir()}
    assert len(written) > 25 and b"EXCLUDE" in written["model.sql"]
    shutil.rmtree(out)
    out.mkdir()
    subprocess.run([sys.executable, tmp_path / "log.py"], check=True)
    assert [name for name, raw in written.items() if (out / name).read_bytes() != raw] == []


def question(app):
    return next(
        (each.text() for each in app.window.findChildren(QMessageBox) if each.isVisible()), ""
    )


def test_closing_asks_only_when_work_would_be_lost(app, tmp_path):
    app.trigger("Utilities")
    app.trigger("New Project")
    assert not question(app) and app.project.data is None
    app.trigger("Utilities")
    app.go("Cluster")
    app.execute()
    app.window.close()
    assert "Save the changes" in question(app)
    app.click("Cancel")
    app.trigger("New Project")
    app.click("Save", None)
    assert app.project.results and app.window.isVisible()
    app.window.close()
    app.click("Save", tmp_path / "kept")
    assert not app.window.isVisible() and len(wb.open_project(tmp_path / "kept.mwb").results) == 1
    assert recent_files()[0].name == "kept.mwb"


def test_a_damaged_project_leaves_the_work(app, write):
    app.trigger("Utilities")
    app.open(write("no zip", "bad.mwb"))
    assert "damaged" in app.error and len(app.project.data) == 22


def test_work_is_offered_back_after_a_crash(app, qtbot):
    app.trigger("Utilities")
    app.go("Cluster")
    app.execute()
    own = app.window.keeper
    qtbot.waitUntil(own.spare.path.exists, timeout=10 * keeper.SPARE_AFTER_MS)
    own.offer_recovery()
    assert not question(app), "the copy of a window that is open is not on offer"
    shutil.copytree(
        own.spare.path.parent,
        crashed := own.spare.path.parent.with_name("crashed"),
        ignore=shutil.ignore_patterns("lock"),
    )
    app.trigger("New Project")
    app.click("Don't Save")
    own.offer_recovery()
    app.click("Recover")
    assert app.project.current.model.k == 10 and app.window.isWindowModified()
    app.window.close_unasked()
    assert not crashed.exists()


def test_a_fault_has_details_to_copy_and_the_work_stays(app, monkeypatch):
    app.trigger("Utilities")
    app.go("Cluster")
    app.execute()
    monkeypatch.setattr(wb.KMeans, "fit", lambda *_: 1 / 0)
    app.execute()
    app.click("Copy details")
    assert (
        "ZeroDivisionError" in QGuiApplication.clipboard().text() and "Traceback" not in app.error
    )
    assert len(app.project.results) == 1


def test_a_large_file_is_previewed_and_saved_whole(app, tmp_path, monkeypatch):
    monkeypatch.setattr(score_source, "LARGE_FILE", 1000)
    monkeypatch.setattr(pieces, "LARGE", 1000)
    monkeypatch.setattr(pieces, "CELLS_A_PIECE", 600)
    planted()[0].to_csv(tmp_path / "few.csv", index=False)
    (frame := planted((900, 600, 300))[0]).to_parquet(tmp_path / "many.parquet")
    app.cluster(tmp_path / "few.csv", 3)
    app.go("Evaluate")
    app.click("Another file", tmp_path / "many.parquet")
    assert len(shown(app.find("Scores"))) < 500 and "sampled" in app.notes
    app.export(tmp_path / "out.csv")
    assert (
        pd.read_csv(tmp_path / "out.csv").kmeans.tolist()
        == app.project.current.model.score(frame).kmeans.tolist()
    )


def test_a_sqlite_file_offers_its_tables_and_a_sample(app, tmp_path):
    with sqlite3.connect(path := tmp_path / "shop.db") as connection:
        planted()[0].to_sql("people", connection, index=False)
        planted((3, 2))[0].to_sql("staff", connection, index=False)
    app.open(path)
    app.type("Sample", 50)
    app.execute()
    assert len(app.project.data) == 50
    app.choose("Table", "staff")
    assert len(app.project.data) == 5


def test_the_database_dialog_keeps_no_password(app, tmp_path):
    address = postgres_address()
    app.trigger("Open Database…")
    app.type("Address", address)
    app.type("Query", "SELECT n, n * n AS square FROM generate_series(1, 30) n")
    app.click("OK")
    assert len(app.project.data) == 30
    app.execute()
    app.go("Log")
    password = address.rpartition("@")[0].rpartition(":")[2]
    kept = [each.read_text("latin-1") for each in (tmp_path / "prefs").rglob("*.ini")]
    texts = [*app.texts(), app.find("Script").toPlainText(), *kept]
    assert not app.error and kept and not any(password in text for text in texts)


def test_closing_waits_for_a_save(app, qtbot, tmp_path):
    app.trigger("Utilities")
    began = threading.Event()
    app.desk.workspace.saver.save(
        path := tmp_path / "slow.txt", lambda _: began.wait(30) and path.touch(), None
    )
    app.window.close()
    assert app.window.isVisible()
    began.set()
    qtbot.waitUntil(lambda: not app.window.isVisible())
    assert path.exists()


def test_reading_a_file_again_keeps_the_unsaved_mark(app):
    app.trigger("Utilities")
    app.desk.workspace.edit_data(lambda table, _: table.with_weights({"Sales": 2}))
    app.wait()
    app.choose("Encoding", "Western")
    assert app.window.isWindowModified()
