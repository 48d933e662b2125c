"""The Recommend view: pick items, and see what goes with them."""

from PySide6.QtWidgets import QWidget

from workbench.core.words import listed
from workbench.data.sheet import Sheet
from workbench.gui.checklist import Checklist
from workbench.gui.forms import Form
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.rules import RuleView, measure_look
from workbench.gui.widgets import Card, holder, row
from workbench.results.basket_scores import Recommending, recommendations
from workbench.results.rule_groups import LEFT

_MOST = 50


class RecommendView(RuleView):
    title = "Recommend"

    def build(self) -> QWidget:
        self.basket = Checklist("Basket items")
        self.basket.changed.connect(self._recommend)
        self.ranking = Form({"rank_by": Recommending.options()["rank_by"]})
        self.ranking.edited.connect(self._recommend)
        self.table = SheetView(self.workspace, "recommendations")
        self.card = Card("Goes with", self.table, "", self.ranking)
        cards = row(Card("Basket", self.basket, "tick its items"), self.card)
        cards.setStretch(0, 2)
        cards.setStretch(1, 5)
        return holder(cards)

    def draw(self) -> None:
        rules = self.rules

        def offer(names: list[str]) -> None:
            self.basket.offer(names)
            self.basket.choose(
                sorted(set(self.basket.chosen).intersection(names))
                or rules.sets.names_of(rules.nodes[0, LEFT])
            )
            self._recommend()

        self.work_out(lambda _: rules.left_items(), offer)

    def export(self) -> None:
        self.table.save()

    def _recommend(self) -> None:
        rules, names = self.rules, list(self.basket.chosen)
        how = Recommending(top=_MOST, **self.ranking.values())

        def show(sheet: Sheet) -> None:
            self.table.show_sheet(sheet, measure_look(["count", "confidence", "lift"], 2))
            none = "no rule applies; tick more items" if names else "tick some items"
            self.card.hint.setText(listed(names) if len(sheet) else none)

        self.work_out(lambda progress: recommendations(rules, names, how, progress), show)
