"""The four ways in which the Profile view describes a segment."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.assessing.profile import STATISTICS, TIE_HELP, Profile
from workbench.assessing.short_rules import ShortRules
from workbench.core.progress import Progress
from workbench.core.words import figure, percent
from workbench.data.sheet import Sheet
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.base import View
from workbench.gui.views.glance import PanelsView
from workbench.gui.widgets import Card, column, combo_box, holder, label, tooltip
from workbench.plots.profiles import profile_panels
from workbench.results.assessment_sheets import averages_sheet, examples_sheet, short_rules_sheet
from workbench.results.clustering import Clustering


@dataclass(frozen=True, eq=False)
class Profiled:
    result: Clustering
    profile: Profile
    number: int


class Part(View):
    help: ClassVar[str]
    shown: Profiled

    def show_profile(self, shown: Profiled) -> None:
        self.shown = shown
        self.set_subject(shown)


class _Aspects(Part, PanelsView):
    are_inputs = True

    def build(self) -> QWidget:
        title = "Inputs" if self.are_inputs else "Columns that were not used"
        self.panels_card(title).hint.setText("the most telling first; gray is the whole table")
        self.card.hint.setToolTip(tooltip(f"Tie: {TIE_HELP}"))
        return self.card

    def show_profile(self, shown: Profiled) -> None:
        if self.is_built:
            self.pager.first = 0
        super().show_profile(shown)

    def draw(self) -> None:
        shown, (across, down) = self.shown, self.fitting()
        aspects = shown.profile.ranked(shown.number, self.are_inputs)
        across -= across > 4
        aspects = aspects[self.pager.page(len(aspects), across * down)]
        self.show_page(
            lambda progress: [
                (shown.result.data, each)
                for each in profile_panels(shown.result, shown.number, aspects, progress)
            ],
            max(len(aspects), 3) if down == 1 and not self.are_inputs else 0,
        )


class Charts(Part):
    title, help = "Charts", "Draws each column of this cluster against the whole table."

    def build(self) -> QWidget:
        self.inputs, self.others = _Aspects(self.workspace), _Aspects(self.workspace)
        self.others.are_inputs = False
        self._both = column(self.inputs, self.others, gap=8)
        return holder(self._both)

    def draw(self) -> None:
        profile = self.shown.profile
        self.others.setVisible(bool(profile.others))
        self._both.setStretch(0, 9 if len(profile.inputs) > 4 else 5)
        self._both.setStretch(1, 5)
        self.in_turn(
            *(partial(each.show_profile, self.shown) for each in (self.inputs, self.others))
        )

    def export(self) -> None:
        self.inputs.export()


class AveragesPart(Part):
    title, help = "Averages", "Lists every cluster's means, medians or standard deviations."

    def build(self) -> QWidget:
        self.table = SheetView(self.workspace, "averages")
        self.statistic = combo_box("Statistic", "Which figure to show for each cluster.", 15)
        self.statistic.addItems(list(STATISTICS.values()))
        self.statistic.currentIndexChanged.connect(self.draw)
        self.card = Card("All clusters", self.table, "", self.statistic)
        return self.card

    def draw(self) -> None:
        result, profile = self.shown.result, self.shown.profile
        lines = profile.lines(statistic := list(STATISTICS)[self.statistic.currentIndex()])
        shades = np.clip(
            np.array([line.standing for line in lines]).reshape(len(lines), result.k + 1).T / 2,
            -1,
            1,
        )
        look = Look(
            formats={2: partial(figure, decimals=2)},
            shades=dict(enumerate(shades, 3)),
            help={2: TIE_HELP},
            write=lambda row, place: lines[row].written(place - 3) if place > 2 else None,
            narrow=True,
            wide=1,
        )
        self.card.hint.setText(f"in {result.segments.units}; orange is high, blue low")
        self.table.show_sheet(
            averages_sheet(result, profile, lines).made_by("averages", result, statistic), look
        )

    def export(self) -> None:
        self.table.save()


class Examples(Part):
    title, help = "Examples", "Lists the most typical rows of this cluster, and the most unusual."

    def build(self) -> QWidget:
        self.tables = [
            SheetView(self.workspace, name, linked=True) for name in ("typical", "unusual")
        ]
        hints = ("nearest to the center, in the units of the fit", "farthest from it")
        return holder(column(*map(Card, ("Most typical", "Most unusual"), self.tables, hints)))

    def draw(self) -> None:
        shown = self.shown

        def work(progress: Progress) -> list[Sheet]:
            return [
                examples_sheet(shown.result, shown.profile, shown.number, each)
                for each in (True, False)
            ]

        self.work_out(work, lambda sheets: list(map(SheetView.show_sheet, self.tables, sheets)))

    def export(self) -> None:
        self.tables[0].save()


class RulesPart(Part):
    title, help = "In short rules", "Tells the clusters apart by a few conditions."

    def build(self) -> QWidget:
        self.table, self.accuracy = SheetView(self.workspace, "short rules"), label(wrap=True)
        self.table.horizontalHeader().setStretchLastSection(True)
        card = Card(self.title, self.table, "a shallow decision tree; each row meets just one rule")
        card.body.insertWidget(1, self.accuracy)
        return card

    def draw(self) -> None:
        self.table.show_sheet(None)
        self.accuracy.setText("Growing the tree…")
        self.work_out(self.shown.result.short_rules, self._show)

    def export(self) -> None:
        self.table.save()

    def _show(self, rules: ShortRules) -> None:
        self.accuracy.setText(str(rules))
        help = {
            2: "The share of all the rows that meet the conditions.",
            3: "The share of those that are in this cluster.",
        }
        others = rules.table["cluster"].to_numpy() != self.shown.number
        look = Look(0, {2: percent, 3: percent}, help=help, faint=others, wraps=True)
        self.table.show_sheet(short_rules_sheet(self.shown.result, rules), look)


PARTS = (Charts, AveragesPart, Examples, RulesPart)
