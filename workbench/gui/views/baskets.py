"""The baskets as they are read, and the frequency of their items. Neither waits for Execute."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Mask
from workbench.core.progress import Progress
from workbench.core.words import count, listed, percent
from workbench.data.basket_recipes import TableBaskets
from workbench.data.sheet import Sheet
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.base import View
from workbench.gui.widgets import Card, button, holder, row
from workbench.plots.frequency import Frequency
from workbench.results.rule_groups import WHOLE
from workbench.results.rules import Rules


class ReadingView(View):
    read: TableBaskets

    def set_baskets(self, read: TableBaskets) -> None:
        self.read = read
        self.set_subject(read)

    def clear(self) -> None:
        self.set_subject(None)
        self.show_message("Reading the baskets…")


class BasketsView(ReadingView):
    title = "Baskets"
    _rule: tuple[Rules, int] | None = None

    def set_baskets(self, read: TableBaskets) -> None:
        self._rule = None
        super().set_baskets(read)

    def forget_other_rules(self, rules: object) -> None:
        if self._rule and self._rule[0] is not rules:
            self.set_baskets(self.read)

    def show_rule(self, rules: Rules, rule: int) -> None:
        self._rule = (rules, rule)
        self.set_subject(self._rule)

    def build(self) -> QWidget:
        self.table = SheetView(self.workspace, "baskets")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        self.show_all = button(
            "Show all", lambda: self.set_baskets(self.read), "link", "Shows every basket again."
        )
        self.card = Card(self.title, self.table, "", self.show_all)
        return self.card

    def draw(self) -> None:
        rule = self._rule
        read = (rule and rule[0].read) or self.read

        def work(progress: Progress) -> tuple[Sheet, Mask | None]:
            sheet = read.sheet().summarized()
            if rule is None:
                return sheet, None
            held = rule[0].baskets_of(rule[1])
            return replace(sheet, rows=np.flatnonzero(held)), read.rows_of(held)

        def show(found: tuple[Sheet, Mask | None]) -> None:
            sheet, rows = found
            self._shown = read
            self.table.show_sheet(sheet)
            self.show_all.setVisible(rule is not None)
            hint = "as they are read; if these look right, press Execute"
            if rule:
                items = rule[0].sets.names_of(rule[0].nodes[rule[1], WHOLE])
                hint = f"{count(len(sheet), 'basket')} with {listed(items)}"
                self.workspace.select(read.table.source, rows)
            self.card.hint.setText(hint)
            self.draw_selection()

        self.work_out(work, show)

    def draw_selection(self) -> None:
        if self.table.cells.sheet is not None:
            rows = self.workspace.project.selected_in(self._shown.table.source)
            self.table.light_up(None if rows is None else self._shown.baskets_with(rows))

    def export(self) -> None:
        self.table.save()

    def _share_selection(self) -> None:
        if (sheet := self.table.cells.sheet) is not None:
            chosen = np.zeros(len(self._shown.baskets), bool)
            chosen[sheet.row_numbers()[self.table.chosen_places()]] = True
            self.workspace.select(
                self._shown.table.source, self._shown.rows_of(chosen) if chosen.any() else None
            )


class FrequencyView(ReadingView):
    title = "Item frequency"

    def build(self) -> QWidget:
        self.plot = self.exportable(Frequency())
        self.table = SheetView(self.workspace, "items")
        cards = row(Card("Commonest items", self.plot), Card("All items", self.table))
        cards.setStretch(0, 4)
        cards.setStretch(1, 3)
        return holder(cards)

    def draw(self) -> None:
        read = self.read
        self.work_out(lambda _: read.items_sheet().summarized(), self._show)

    def export(self) -> None:
        self.table.save()

    def _show(self, sheet: Sheet) -> None:
        self.table.show_sheet(sheet, Look(formats={2: lambda share: percent(share, 1)}, wide=1))
        names, _, shares = sheet.columns
        top = range(min(len(sheet), Frequency.MOST))
        self.plot.show_items([names.shown(row) for row in top], shares.values.array[: len(top)])
