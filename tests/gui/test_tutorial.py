"""The tutorial works as written. Its pictures are saved into WORKBENCH_PICTURES, if that is set."""

import os
import re
from pathlib import Path

import pandas as pd
import pytest
from driver import shown
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
NAMES = {"Kitchens": 212, "Supermarkets": 147, "Corner shops": 81}


@pytest.fixture
def picture(app):
    def take(name):
        assert f"]({name}.png)" in TUTORIAL
        if folder := os.environ.get("WORKBENCH_PICTURES"):
            app.window.pages.setFocus()
            app.qtbot.wait(200)
            app.window.grab().save(str(Path(folder, f"{name}.png")))

    app.window.set_look("light")
    return take


def test_segments_of_customers(app, picture, tmp_path, monkeypatch):
    app.click("Wholesale customers")
    app.go("Transform")
    app.choose("Step", "Formula")
    app.type("Name", "Food")
    app.type("Formula", "Fresh + Milk + Grocery + Frozen + Delicassen")
    app.execute()
    app.go("Data")
    app.click_cell(app.find("Columns"), 8)
    app.click("Ignore")
    picture("data")

    app.go("Explore")
    picture("explore")
    app.click("Take logs")
    app.go("Cluster")
    app.click("Iterate clusters")
    app.execute()
    picture("iterate")
    app.go("Overview")
    picture("cluster")

    app.go("Evaluate")
    app.go("Profile")
    app.find("Name").setFocus()
    app.find("Name").selectAll()
    for name in NAMES:
        app.qtbot.keyClicks(app.window.focusWidget(), name)
        app.press(Qt.Key.Key_Return)
    app.click_cell(app.find("Segments", QListWidget), 0)
    picture("profile")

    app.go("Score")
    app.click("Save scores…", tmp_path / "window.csv")
    scored = pd.read_csv(tmp_path / "window.csv")
    assert list(scored)[-3:] == ["Food", "kmeans", "kmeans_name"]
    assert scored["kmeans_name"].value_counts().to_dict() == NAMES
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", TUTORIAL, re.DOTALL)[1], {})
    assert Path("scored.csv").read_bytes() == Path("window.csv").read_bytes()


def test_items_that_go_together(app, picture):
    app.trigger("Grocery baskets")
    app.go("Associate")
    app.execute()
    rules = shown(app.desk.tab.rules_view.table)
    assert (len(rules), rules[0][:2], rules[0][6]) == (
        187,
        ["HAMBURGER BUNS", "HOT DOG BUNS"],
        "10.4",
    )
    picture("rules")
