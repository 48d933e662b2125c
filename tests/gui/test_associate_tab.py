import pytest
from driver import shown
from PySide6.QtCore import Qt
from python_calamine import CalamineWorkbook
from support import SAMPLES, cells

SHOP = " / ".join(["tea,milk,bag"] * 12 + ["tea,bag"] * 4 + ["jam,bread,bag"] * 8 + ["bread"] * 8)


def mine(app, path, **typed):
    app.open(path)
    app.go("Associate")
    for name, text in typed.items():
        app.type(f"Min {name}", text)
    app.execute()


def tick(app, name, text):
    """Open a checklist, search it, and take the first match."""
    chooser = app.find(name)
    chooser.menu().popup(chooser.mapToGlobal(chooser.rect().bottomLeft()))
    app.qtbot.keyClicks(chooser.checklist.search, text)
    app.qtbot.keyClick(chooser.checklist.search, Qt.Key.Key_Return)
    chooser.menu().close()
    app.window.activateWindow()
    app.wait()


@pytest.mark.parametrize(
    ("name", "layout", "typed", "counts", "rules", "total"),
    [
        ("dvdtrans.csv", "One row an item", {}, "10 baskets · 10 items", 117, 154),
        (
            "faceplate.csv",
            "One column an item",
            {"support": 0.2, "confidence": 0.5},
            "10 baskets · 6 items",
            15,
            42,
        ),
        (
            "groceries.csv",
            "One basket a line",
            {"support": 0.001, "confidence": 0.5},
            "9,835 baskets · 169 items",
            5668,
            92971,
        ),
    ],
)
def test_from_a_file_to_exported_rules(
    app, request, tmp_path, name, layout, typed, counts, rules, total
):
    path = SAMPLES / name
    mine(
        app,
        path if path.exists() else request.getfixturevalue("public") / "baskets" / name,
        **typed,
    )
    assert app.find("Layout").currentText() == layout
    assert {counts, f"{rules:,} rules"} <= set(app.texts())
    app.export(tmp_path / "rules.csv")
    _, *rows = cells(tmp_path / "rules.csv")
    assert (len(rows), sum(int(row[2]) for row in rows)) == (rules, total)


def test_invoice_lines_with_no_settings(app, public, tmp_path):
    path = public / "baskets/online_retail_day.csv"
    mine(app, path)
    assert {"auto-support", "returns", "no-item"} <= set(app.notes)
    app.export(tmp_path / "rules.xlsx")
    _, *rows = CalamineWorkbook.from_path(tmp_path / "rules.xlsx").get_sheet_by_index(0).to_python()
    invoices = {}
    for invoice, _, item, quantity, *_ in cells(path)[1:]:
        if int(quantity) > 0:
            invoices.setdefault(invoice, set()).add(item.strip())
    assert 100 < len(rows) < 400
    for left, right, count, support, *_ in rows:
        assert count == sum({*left.split(", "), right} <= basket for basket in invoices.values())
        assert support == pytest.approx(count / len(invoices))


def test_baskets_show_before_execute_and_items_can_be_left_out(app, write):
    app.open(write(SHOP))
    app.go("Associate")
    assert shown(app.desk.associate_tab.baskets_view.table)[0] == ["1", "3", "bag, milk, tea"]
    tick(app, "Leave out", "bag")
    app.go("Item frequency")
    assert shown(app.find("Items"))[:2] == [["bread", "16", "50.0%"], ["tea", "16", "50.0%"]]
    app.type("Min support", "25%")
    assert "at least 8 baskets" in app.texts()
    app.execute()
    assert len(shown(app.find("Rules"))) == 4
    items = len(app.find("Support and confidence").scene().items())
    app.execute()
    assert len(app.find("Support and confidence").scene().items()) == items


def test_the_layout_can_be_changed(app, write):
    app.open(write("a,b / c,d / c,d / e,f"))
    app.go("Associate")
    app.click("Baskets")
    app.choose("Layout", "One basket a line")
    assert "4 baskets · 6 items" in app.texts()
    app.open(SAMPLES / "faceplate.csv")
    app.go("Associate")
    app.click("Baskets")
    assert shown(app.desk.associate_tab.baskets_view.table)[0][2].startswith("Blue=0, Green=1")


def test_filters_families_and_a_rules_baskets(app, write, tmp_path):
    mine(app, write(SHOP))
    table = app.find("Rules")
    app.type("Then contains", "MIL")
    app.press(Qt.Key.Key_Return)
    assert sorted(row[0] for row in shown(table)) == ["bag", "bag, tea", "tea"]
    app.click("Hide redundant")
    app.type("from", "1.5")
    app.press(Qt.Key.Key_Return)
    assert [row[:7] for row in shown(table)] == [
        ["tea", "milk", "12", "37.50%", "75.0%", "50.00%", "2.00"]
    ]
    assert any(
        text.startswith("Of the 16 baskets with tea, 12 also hold milk") for text in app.texts()
    )
    app.export(tmp_path / "one.csv")
    assert len(cells(tmp_path / "one.csv")) == 2
    app.click("Show these baskets")
    assert len(shown(app.desk.associate_tab.baskets_view.table)) == 12
    assert app.project.selection.rows.sum() == 36
    app.go("Rules")
    app.click("Clear filters")
    app.click("Fold families")
    heads = shown(table)
    assert sum(int(row[2]) for row in heads) == 18 > len(heads)
    app.click("Show its family")
    assert len(shown(table)) == int(heads[0][2])


def test_the_plot_filters_the_table_and_sorting_holds(app, write):
    mine(app, write(SHOP))
    table = app.find("Rules")
    app.click_heading(table, 2)
    app.drag(app.find("Support and confidence"), (30, 90), (51, 102))
    rows = shown(table)
    assert {row[4] for row in rows} == {"100.0%"}
    assert [row[2] for row in rows] == ["12"] * 4 + ["16"]
    app.trigger("Fisher's p", within=app.find("Measures").menu())
    assert table.model().headerData(9, Qt.Orientation.Horizontal) == "Fisher's p"


def test_the_graph_has_readable_nodes_that_move(app):
    mine(app, SAMPLES / "grocery_baskets.csv")
    app.go("Graph")
    graph = app.find("Rule graph")
    boxes = [node.box.translated(node.pos()) for node in graph.nodes]
    assert len(boxes) > 20
    assert not any(
        one.intersects(other) for place, one in enumerate(boxes) for other in boxes[:place]
    )
    node, before = graph.nodes[0], graph.nodes[0].pos()
    app.drag(graph, before.toTuple(), (before.x() + 30, before.y() + 20))
    assert (node.pos() - before).toTuple() == pytest.approx((30, 20), abs=2)


def test_itemsets_and_recommendations(app, write, tmp_path):
    mine(app, write(SHOP))
    app.go("Itemsets")
    app.choose("Kind", "Maximal")
    assert [row[0] for row in shown(app.find("Itemsets"))] == ["bag, milk, tea", "bag, bread, jam"]
    app.go("Recommend")
    app.click("None")
    app.type("Search Basket items", "tea")
    app.press(Qt.Key.Key_Return)
    assert [row[:2] for row in shown(app.find("Recommendations"))] == [
        ["bag", "tea"],
        ["milk", "tea"],
    ]
    app.go("Evaluate")
    app.export(tmp_path / "scores.csv")
    assert cells(tmp_path / "scores.csv")[13][:3] == ["13", "bag, tea", "milk"]
    app.click("Rows typed in")
    assert shown(app.find("Scores"))[0][1] != ""


def test_thresholds_that_find_nothing_or_too_much_have_a_button(app, write):
    mine(app, write(SHOP), support=0.9)
    assert app.notes[0] == "no-rules"
    app.click("Lower it to 0.25")
    assert len(shown(app.find("Rules"))) == 18
    app.click("More options")
    app.type("Max rules", 12)
    app.execute()
    assert "more than 12 rules" in app.error
    app.click(app.desk.tab.error.findChild(type(app.find("Execute"))).text())
    assert (app.error, len(shown(app.find("Rules")))) == ("", 9)
