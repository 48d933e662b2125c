import base64
import os
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QColor, QImage
from support import SAMPLES

import workbench as wb


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    @property
    def pictures(self):
        sources = (each["src"].partition(",")[2] for tag, each in self.tags if tag == "img")
        return [QImage.fromData(base64.b64decode(each)) for each in sources]


def test_the_report_tells_all_and_stands_alone(app, tmp_path):
    app.window.set_look("dark")
    app.trigger("Wholesale customers")
    app.desk.workspace.edit_data(
        lambda table, _: table.transform(wb.Filter("Fresh > 100"), wb.Log())
    )
    app.go("Associate")
    app.execute()
    app.go("Cluster")
    app.type("Clusters", 3)
    app.execute()
    app.go("Evaluate")
    app.click("Save report…", tmp_path / "report.html")
    app.qtbot.waitUntil((tmp_path / "report.html").exists, timeout=60_000)
    page, model = Page(tmp_path / "report.html"), app.project.current.model
    for told in (
        "Fresh > 100",
        f"{len(model.codes)} of 440",
        "Standard scores",
        "Davies-Bouldin",
        "What goes together",
        *model.names,
        model.verdict(),
    ):
        assert told in page.text
    links = [
        value for _, each in page.tags for name, value in each.items() if name in ("src", "href")
    ]
    assert all(each.startswith("data:image/png") for each in links)
    assert len(page.pictures) == 5
    assert {each.pixelColor(1, 1).name() for each in page.pictures} == {QColor("white").name()}


def test_awkward_names_and_sizes_stay_text(qapp, tmp_path):
    random = np.random.default_rng(0)
    frame = (
        pd.DataFrame(random.normal(size=(300, 200)))
        .add_prefix("c")
        .rename(columns={"c0": "<b>x & y"})
    )
    frame.loc[0, "<b>x & y"] = 1e3
    frame["<script>"] = random.integers(0, 140, 300).astype(str)
    model = wb.KMeans(clusters=50, runs=1, rescale="none").fit(
        wb.load(frame, categorical="<script>")
    )
    wb.write_report(tmp_path / "report.html", model.with_names({1: '"><img src=x>'}))
    page = Page(tmp_path / "report.html")
    assert all(
        each in page.text for each in ("<b>x & y", '"><img src=x>', "<script>", "1 row (0.3%)")
    )
    assert "script" not in dict(page.tags)
    assert len(page.pictures) == 52


def test_the_command_writes_a_pdf_with_no_display(tmp_path):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [
        "cluster",
        SAMPLES / "penguins.csv",
        "--clusters",
        "3",
        "--report",
        tmp_path / "report.pdf",
    ]
    subprocess.run(
        [sys.executable, "-m", "workbench", *command], env=bare, check=True, capture_output=True
    )
    content = (tmp_path / "report.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert 3 <= content.count(b"/Type /Page\n") <= 5


def test_a_report_needs_rows_and_a_known_ending(qapp, tmp_path):
    model = wb.KMeans(clusters=2).fit(wb.load_sample("utilities"))
    model.save(tmp_path / "model.json")
    with pytest.raises(wb.WorkbenchError, match="holds no rows"):
        wb.write_report(tmp_path / "report.html", wb.load_model(tmp_path / "model.json"))
    with pytest.raises(wb.WorkbenchError, match=r"\.html or \.pdf"):
        wb.write_report(tmp_path / "report.docx", model)
