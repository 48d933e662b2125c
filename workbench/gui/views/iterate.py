"""The view of Iterate Clusters."""

from functools import partial

import pandas as pd
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from workbench.core.words import count, percent
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.clusters import ClusterView
from workbench.gui.widgets import Card, button, column, holder, label, row, tooltip
from workbench.plots.curves import BIC, CALINSKI_HARABASZ, COST, ELBOW, SILHOUETTE, Curves
from workbench.project import Result
from workbench.results.measures import MEASURES
from workbench.results.sweep import Sweep


def pick(view: ClusterView, k: int) -> None:
    assert view.result and view.result.sweep
    view.workspace.show(Result(view.result.sweep.model(k), view.result.sweep))


class ElbowCard(Card):
    """The curve that the number of clusters is chosen by."""

    def __init__(self, view: ClusterView) -> None:
        self.curves = view.exportable(Curves("Elbow", ELBOW))
        self.curves.picked.connect(partial(pick, view))
        super().__init__("Elbow", self.curves, "click a point to use that number")

    def show_table(self, table: pd.DataFrame, k: int) -> None:
        lines = next(each for each in (BIC, COST, ELBOW) if each[0].column in table)
        measure = MEASURES[lines[0].column]
        self.title.setText(measure.label if lines is BIC else "Elbow")
        self.title.setToolTip(tooltip(measure.help))
        self.curves.lines = lines
        self.curves.set_titles("Number of clusters", measure.label)
        self.curves.show_table(table, k)


class IterateView(ClusterView):
    title = "Iterate"
    leads = True

    def can_show(self, result: Result) -> bool:
        return result.sweep is not None

    def build(self) -> QWidget:
        self._sweep: Sweep | None = None
        elbow = ElbowCard(self)
        self.curves, plots = list[ElbowCard | Curves]([elbow]), row(elbow)
        for lines in (SILHOUETTE, CALINSKI_HARABASZ):
            measure = MEASURES[lines[0].column]
            curves = self.exportable(Curves(measure.label, lines))
            curves.picked.connect(partial(pick, self))
            card = Card(measure.label, curves)
            card.title.setToolTip(tooltip(measure.help))
            self.curves.append(curves)
            plots.addWidget(card, 4)
        plots.setStretch(0, 7)
        self.table = SheetView(self.workspace, "iterate")
        self.table.setSelectionMode(SheetView.SelectionMode.NoSelection)
        self.table.clicked.connect(self._pick_row)
        self.table.activated.connect(self._pick_row)
        self.table_card = Card("Measures", self.table)
        self.choices = [
            (button("", partial(self._pick_suggestion, place)), label(kind="faint", wrap=True))
            for place in range(3)
        ]
        choices = column(gap=8)
        for choice, reason in self.choices:
            choice.setCheckable(True)
            choice.setFixedWidth(40)
            line = row(choice, reason)
            line.setStretch(1, 1)
            choices.addLayout(line)
        choices.addStretch()
        self.choices_card = Card("", holder(choices))
        below = row(self.table_card, self.choices_card)
        below.setStretch(0, 8)
        below.setStretch(1, 3)
        page = column(plots, below)
        page.setStretch(0, 6)
        page.setStretch(1, 5)
        return holder(page)

    def draw(self) -> None:
        assert self.result and self.result.sweep
        sweep, k = self.result.sweep, self.model.settings["clusters"]
        table, suggestions = sweep.table, sweep.suggestions
        self.in_turn(*(partial(curves.show_table, table, k) for curves in self.curves))
        if sweep is not self._sweep:
            self._sweep = sweep
            places = {name: place for place, name in enumerate(table.columns, 1)}
            look = Look(
                formats={places["explained"]: percent},
                help={places[name]: MEASURES[name].help for name in places},
            )
            self.table.show_sheet(sweep.sheet(), look)
            self.table_card.hint.setText(sweep.sampling)
        self.table.light_up(table.index == k)
        self.table.scrollTo(self.table.cells.index(k - 1, 0))
        self.choices_card.title.setText("Suggested" if sweep.suggested else "No clear groups")
        self.choices_card.hint.setText("best first" if sweep.suggested else "handy cuts")
        for place, (choice, reason) in enumerate(self.choices):
            choice.setVisible(place < len(suggestions))
            reason.setVisible(place < len(suggestions))
            for each in suggestions[place : place + 1]:
                choice.setText(str(each.clusters))
                choice.setAccessibleName(f"Use {each.clusters} clusters")
                choice.setChecked(each.clusters == k)
                reason.setText(
                    f"{each.reason[0].upper()}{each.reason[1:]}. Smallest cluster: "
                    f"{count(each.smallest, 'row')}."
                )

    def export(self) -> None:
        self.table.save()

    def _pick_suggestion(self, place: int) -> None:
        assert self._sweep
        pick(self, self._sweep.suggestions[place].clusters)
        self.choices[place][0].setChecked(True)

    def _pick_row(self, index: QModelIndex) -> None:
        if (k := self.table.cells.source_row(index.row()) + 1) > 1:
            pick(self, k)
