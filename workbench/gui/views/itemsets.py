"""The Itemsets view."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.core.words import count, percent
from workbench.data.sheet import Sheet
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.rules import RuleView
from workbench.gui.widgets import Card, combo_box
from workbench.project import Result
from workbench.results.rules import Rules

_KINDS = {
    "frequent": "every set of items that meets Min support",
    "closed": "no larger set is in as many baskets",
    "maximal": "no larger set meets Min support",
}


class ItemsetsView(RuleView):
    title = "Itemsets"

    def can_show(self, result: Result) -> bool:
        return isinstance(result.model, Rules) and len(result.model.sets) > 0

    def build(self) -> QWidget:
        self.table = SheetView(self.workspace, "itemsets")
        self.kind = combo_box(
            "Kind", "All frequent sets, or only those that a larger set doesn't stand for.", 9
        )
        self.kind.addItems([kind.title() for kind in _KINDS])
        self.kind.activated.connect(self.draw)
        self.card = Card("", self.table, "", self.kind)
        return self.card

    def draw(self) -> None:
        rules, kind = self.rules, self.kind.currentText().lower()

        def show(sheet: Sheet) -> None:
            self.table.show_sheet(sheet, Look(formats={3: partial(percent, decimals=2)}, wide=1))
            self.card.title.setText(count(len(sheet), "itemset"))
            self.card.hint.setText(_KINDS[kind])

        self.table.show_sheet(None)
        self.work_out(partial(rules.itemsets_sheet, kind), show)

    def export(self) -> None:
        self.table.save()
