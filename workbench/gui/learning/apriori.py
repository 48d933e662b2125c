"""The lesson on association rules."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from workbench.algorithms.associate import Associate
from workbench.core.progress import Progress
from workbench.data.basketing import Basketing
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.learning.lesson import LOADED, Lesson
from workbench.gui.widgets import column, combo_box, explain
from workbench.lessons.apriori import EXAMPLE, Frame, Shop, baskets_from
from workbench.plots.boards.baskets import BasketsBoard
from workbench.project import Project

_START = {"support": 0.4, "confidence": 0.7}
_AFTER_TYPING_MS = 500


class RulesLesson(Lesson):
    title = "Rules"
    hint = "edit the baskets on the left"
    board: BasketsBoard

    def __init__(self, project: Project, basketing: Callable[[], Basketing]) -> None:
        super().__init__(project, ["Seven baskets"])
        self.board, self._basketing = BasketsBoard(), basketing
        self.shop: Shop | None = None
        self.form = Form(
            {
                name: replace(Associate.options()[name], default=each)
                for name, each in _START.items()
            }
        )
        self.rule = combo_box("Rule", "The rule whose measures are worked out.")
        self.rule.activated.connect(self._choose_rule)
        self.text = QPlainTextEdit(
            tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap
        )
        explain(self.text, "Baskets", "One basket a line, with commas between its items.")
        self._typing = QTimer(self, singleShot=True, interval=_AFTER_TYPING_MS)
        self._typing.timeout.connect(self._mine)
        self.text.textChanged.connect(self._typed)
        self.form.edited.connect(lambda: self._typing.start())
        grid = form_grid()
        add_row(grid, None, self.rule)
        self.setLayout(column(self.grid, self.form, grid, self.text, gap=7))

    def load(self) -> None:
        if self.example.currentText() != LOADED:
            self.form.set_values(_START)
            self._take((EXAMPLE, ""))
        elif self.has_a_table() and (table := self.project.data) is not None:
            self.form.set_values({"support": 0.2, "confidence": 0.5})
            self.runner.start(partial(baskets_from, table, self._basketing()), self._take)

    def draw(self, glides: bool) -> None:
        self.board.frame = self.frames[self.place]

    def _take(self, found: tuple[str, str]) -> None:
        self.text.setPlainText(found[0])
        self.about, self.place = found[1], 0
        self._mine()

    def _typed(self) -> None:
        self.about = ""
        self._typing.start()

    def _mine(self) -> None:
        text, values, was = self.text.toPlainText(), self.form.values(), self.rule.currentText()

        def work(progress: Progress) -> tuple[Shop, list[str], int, list[Frame]]:
            shop = Shop.of(text, **values)
            captions = list(map(shop.caption, range(len(shop.rules))))
            rule = captions.index(was) if was in captions else shop.first_rule
            return shop, captions, rule, shop.frames(rule)

        def show(found: tuple[Shop, list[str], int, list[Frame]]) -> None:
            self.shop, captions, rule, self.frames = found
            self.rule.clear()
            self.rule.addItems(captions)
            self.rule.setVisible(bool(captions))
            self.rule.setCurrentIndex(rule)
            self.board.contents, self.board.items = self.shop.contents, self.shop.items
            self.go_to(self.place)

        self._typing.stop()
        self.runner.start(work, show)

    def _choose_rule(self, rule: int) -> None:
        def show(frames: list[Frame]) -> None:
            self.frames = frames
            self.go_to([each.title for each in frames].index("Support"))

        if shop := self.shop:
            self.runner.start(lambda _: shop.frames(rule), show)
