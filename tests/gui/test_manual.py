from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument

from workbench.gui.manual import Manual


def opened_at(app, tab):
    app.go(tab)
    app.press(Qt.Key.Key_F1)
    return app.window.findChild(Manual)


def test_f1_opens_the_page_of_the_tab(app):
    manual = opened_at(app, "Cluster")
    assert manual.browser.toPlainText().startswith("Cluster")
    assert manual.contents.currentItem().text() == "Cluster"


def test_a_link_leads_to_its_heading(app):
    manual = opened_at(app, "Cluster")
    manual.browser.setSource(QUrl("methods.md#clear-groups"))
    app.wait()
    top = manual.browser.cursorForPosition(QPoint(40, 12))
    assert top.block().text() == "Clear groups"
    assert manual.contents.currentItem().text() == "Methods"


def test_every_page_fits_its_width_pictures_and_all(app):
    manual = opened_at(app, "Data")
    for place in reversed(range(manual.contents.count())):
        app.click_cell(manual.contents, place)
        assert manual.browser.horizontalScrollBar().maximum() == 0, manual.browser.source()
    kind = QTextDocument.ResourceType.ImageResource
    assert not manual.browser.document().resource(kind, QUrl("cluster.png")).isNull()
