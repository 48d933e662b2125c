import numpy as np
import pytest
from PySide6.QtCore import Qt
from support import SAMPLES, cells


def test_wholesale_customers_from_file_to_scored_file(app, tmp_path):
    app.click("Open a file…", SAMPLES / "wholesale.csv")
    columns = app.find("Columns")
    app.click_cell(columns, 0)
    app.click_cell(columns, 1, modifier=Qt.KeyboardModifier.ShiftModifier)
    app.click("Ignore")
    assert "wholesale.csv · 440 rows · 6 inputs" in app.texts()

    app.go("Cluster")
    app.click("Iterate clusters")
    app.execute()
    elbow = app.find("Elbow")
    within, drop = (line.getData() for line in elbow.plotItem.listDataItems())
    assert (within[0].tolist(), drop[0].tolist()) == (list(range(1, 11)), list(range(2, 11)))
    assert within[1][0] == pytest.approx(2634)
    app.click_at(elbow.viewport(), app.place(elbow, 6, within[1][5]))

    app.go("Evaluate")
    app.click("Save scores…", tmp_path / "scored.csv")
    assert app.suggested_name == "wholesale_score_all.csv"
    scored = cells(tmp_path / "scored.csv")
    assert [row[:-1] for row in scored] == cells(SAMPLES / "wholesale.csv")
    assert scored[0][-1] == "kmeans"

    numbers = np.array(scored[1:], float)
    spending, labels = numbers[:, 2:-1], numbers[:, -1]
    standard = (spending - spending.mean(axis=0)) / spending.std(axis=0, ddof=1)
    groups = [standard[labels == number] for number in range(1, 7)]
    sizes = [len(group) for group in groups]
    assert (sum(sizes), sizes) == (440, sorted(sizes, reverse=True))
    # The lowest within SS that R finds in 3,000 starts.
    assert sum(group.var(axis=0).sum() * len(group) for group in groups) == pytest.approx(
        913.2836, 0.005
    )
