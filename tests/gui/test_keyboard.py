"""Getting about without a mouse."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QWidget
from tour import tour


def tab_round(app):
    """The controls that Tab comes to, until it is back at the tabs."""
    start, met = app.window.tab_bar, []
    start.setFocus()
    while True:
        app.qtbot.keyClick(app.window.focusWidget(), Qt.Key.Key_Tab)
        if (control := app.window.focusWidget()) is start:
            return met
        assert control not in met, f"Tab is caught at {control.accessibleName()}"
        met.append(control)


def check_order(app):
    def box(control):
        return control.rect().translated(control.mapTo(app.window, QPoint()))

    tab, met = app.desk.tab, tab_round(app)
    controls = [
        each
        for each in tab.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    missed = [each for each in controls if (each.focusProxy() or each) not in met]
    assert [each.accessibleName() for each in missed] == []
    for first, second in pairwise(each for each in met if each in controls):
        is_on_the_right = box(second).left() > box(first).right()
        is_below = box(second).top() > box(first).center().y()
        assert is_on_the_right or is_below, (first.accessibleName(), second.accessibleName())


def test_tab_goes_through_every_form_in_order(app):
    app.window.open_sample("penguins")
    app.wait()
    for tab, choice in (("Transform", "Step"), ("Cluster", "Method")):
        app.go(tab)
        combo = app.find(choice, QComboBox)
        for place in range(combo.count()):
            app.choose(choice, combo.itemText(place))
            check_order(app)
    app.go("Learn")
    for lesson in app.desk.tab.lessons:
        app.click(lesson.title)
        check_order(app)


def test_tab_goes_through_every_view_in_order(app):
    app.window.open_sample("penguins")
    app.wait()
    for tab in ("Cluster", "Associate"):
        app.go(tab)
        app.execute()
    assert len(tour(app.window, lambda _: check_order(app))) > 30


def test_a_formula_is_typed_without_the_mouse(app):
    app.window.open_sample("wholesale")
    app.wait()
    app.go("Transform")
    app.choose("Step", "Formula")
    app.find("Step", QComboBox).setFocus()
    for text in ("Food", "2 * Milk"):
        app.press(Qt.Key.Key_Tab)
        app.qtbot.keyClicks(app.window.focusWidget(), text)
    app.execute()
    assert app.project.data.frame["Food"][0] == 2 * 9656


def test_a_long_list_shows_that_it_has_more(app):
    app.window.open_sample("penguins")
    app.wait()
    app.go("Transform")
    steps = app.find("Step", QComboBox)
    steps.showPopup()
    app.qtbot.waitUntil(steps.view().verticalScrollBar().isVisible)
    steps.hidePopup()
