import numpy as np
import pytest
from driver import LEFT, PLAIN
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from workbench.lessons.guides import GUIDES

Key = Qt.Key


@pytest.fixture
def learn(app):
    app.go("Learn")
    return app


def lesson(app):
    return app.desk.tab.lesson


def sentence(app):
    app.desk.tab.grab()
    return app.desk.tab.sentence.text()


def at(app, x, y):
    board = lesson(app).board
    board.grab()
    return board.viewport(), board.plane.point(np.array([x, y], float)).toPoint()


def to_the_end_and_back(app):
    told = [sentence(app)]
    for _ in lesson(app).frames[1:]:
        app.qtbot.keyClick(app.window, Key.Key_Right)
        told.append(sentence(app))
    assert not app.find("Step").isEnabled()
    for text in told[-2::-1]:
        app.qtbot.keyClick(app.window, Key.Key_Left)
        assert sentence(app) == text
    assert not app.error and all(told)
    return " ".join(told)


@pytest.mark.parametrize(
    ("title", "words"),
    [
        (
            "K-means",
            ["(2.5, 4.5) and (5.83, 6.67)", "(2.67, 5.33) and (6.4, 6.6)", "ABC and DEFGH"],
        ),
        ("Hierarchical", ["A and B are the nearest, and merge at 1.", "ABCDEF and G"]),
        ("Rules", ["the support is 3/7", "the confidence is 3/3", "0.88. Below 1"]),
    ],
)
def test_every_example_steps_to_its_end_and_back(learn, title, words):
    learn.click(title)
    told = to_the_end_and_back(learn)
    assert [each for each in words if each not in told] == []
    learn.trigger("Utilities")
    learn.go("Learn")
    examples = lesson(learn).example
    for place in range(1, examples.count()):
        learn.choose("Example", examples.itemText(place))
        to_the_end_and_back(learn)
    assert "utilities.csv" in learn.desk.tab.about.text()


def test_a_point_that_is_moved_mid_lesson_changes_the_end(learn):
    for _ in range(2):
        learn.click("Step")
    learn.qtbot.waitUntil(lambda: lesson(learn).board.centers[0].tolist() == [2.5, 4.5])
    (board, start), (_, end) = at(learn, 8, 5), at(learn, 1.8, 4.3)
    learn.qtbot.mousePress(board, LEFT, PLAIN, start)
    learn.qtbot.mouseMove(board, end)
    learn.qtbot.mouseRelease(board, LEFT, PLAIN, end)
    learn.wait()
    assert "at (2.5, 4.5)" in sentence(learn) and "stops with ABCH and DEFG" in to_the_end_and_back(
        learn
    )
    learn.press(Key.Key_Home)
    assert "(3, 3) and (6, 6)" in sentence(learn)


def test_drawing_a_single_point_and_a_center_that_stays_empty(learn):
    learn.choose("Example", "Draw your own")
    learn.click_at(*at(learn, 2, 2))
    for place in (3, 8):
        learn.click_at(*at(learn, place, place), Qt.KeyboardModifier.ShiftModifier)
    assert "Center 2 has no points" in to_the_end_and_back(learn)
    learn.click("K-means++")
    board, place = at(learn, 2, 2)
    for _ in range(2):
        learn.qtbot.mouseClick(board, Qt.MouseButton.RightButton, PLAIN, place)
        learn.wait()
    assert sentence(learn).startswith("Click to put some points")


def test_play_runs_to_the_end_and_stops(learn):
    learn.find("Speed").setValue(4)
    learn.press(Key.Key_Space)
    learn.qtbot.waitUntil(lambda: "it stops" in learn.desk.tab.sentence.text(), timeout=20_000)
    assert learn.find("Play").text() == "Play"


def test_the_keys_work_again_after_a_field_was_used(learn):
    learn.find("Clusters").setFocus()
    learn.click("Step")
    learn.press(Key.Key_Right)
    assert sentence(learn).startswith("Each center moves")


def test_baskets_can_be_edited(learn):
    learn.click("Rules")
    learn.find("Baskets").setPlainText("<b>tea, Milk\nmilk, <b>tea\nsugar")
    learn.qtbot.waitUntil(lambda: "3 baskets" in sentence(learn))
    assert "the confidence is 2/2" in to_the_end_and_back(learn)
    learn.find("Baskets").setPlainText("")
    learn.qtbot.waitUntil(lambda: "Write 1 to 14 baskets" in learn.error)


def test_the_steps_are_saved_as_numbered_images_and_replace_none(learn, tmp_path):
    (folder := tmp_path / "slides").mkdir()
    learn.export(folder / "k.png")
    paths = sorted(folder.iterdir())
    assert [each.name for each in paths] == [f"k_0{number}.png" for number in range(1, 7)]
    assert len({each.read_bytes() for each in paths}) == 6 and QImage(str(paths[0])).width() > 1000
    learn.export(folder / "k.png")
    assert "k_01.png already" in learn.error


def test_presentation_mode_enlarges_and_goes_back(learn):
    usual, board = QApplication.font().pointSizeF(), lesson(learn).board
    line, width = board.em, board.pen("red").widthF()
    learn.trigger("Presentation Mode")
    try:
        assert learn.window.isFullScreen()
        learn.trigger("Larger")
        assert board.em > 1.3 * line
        assert board.pen("red").widthF() == pytest.approx(1.45 * width)
    finally:
        learn.trigger("Presentation Mode")
    assert QApplication.font().pointSizeF() == pytest.approx(usual) and board.em == line


def test_each_guided_example_ends_in_its_result(app):
    for title, guide in GUIDES.items():
        app.trigger(title)
        model = app.project.current.model
        assert (
            model.fitted_table is app.project.data and guide.text in app.texts() and not app.error
        )
        assert {
            name: model.settings[name] for name in guide.options.keys() - {"method"}
        }.items() <= guide.options.items()
        assert not guide.view or app.desk.tab.view.title == guide.view
        assert "method" in guide.options or len(model) > 5
    app.trigger("Penguins")
    assert guide.text not in app.texts()
