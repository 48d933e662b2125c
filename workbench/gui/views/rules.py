"""The Rules view: the table, a plot that filters it, and the selected rule in words."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea, QSplitter, QWidget

from workbench.core.progress import Progress
from workbench.core.words import percent, precise
from workbench.data.sheet import Sheet
from workbench.evaluation.rule_measures import MEASURES, USUAL
from workbench.gui.jobs import Runner
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.base import View
from workbench.gui.views.rule_filters import RuleFilters
from workbench.gui.widgets import Card, action, button, column, explain, holder, label, row, tooltip
from workbench.gui.workspace import Workspace
from workbench.plots.cloud import Box
from workbench.plots.rule_scatter import RuleCloud, RuleScatter
from workbench.project import Result
from workbench.results.rule_query import Answer, RuleQuery
from workbench.results.rules import Rules


class RuleView(View):
    def can_show(self, result: Result) -> bool:
        return isinstance(result.model, Rules) and len(result.model) > 0

    @property
    def rules(self) -> Rules:
        assert self.result and isinstance(self.result.model, Rules)
        return self.result.model


def measure_look(names: list[str], first: int) -> Look:
    """Formats and tooltips for measures that stand from column `first` on."""
    places = dict(enumerate(names, first))
    formats = {
        place: partial(percent, decimals=1 if name == "confidence" else 2)
        if MEASURES[name].is_share
        else precise
        for place, name in places.items()
        if name != "count"
    }
    return Look(
        formats=formats,
        help={place: MEASURES[name].help for place, name in places.items()},
        wide=first,
    )


class RulesView(RuleView):
    title = "Rules"
    baskets_wanted = Signal(object, int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.measures = list(USUAL)
        self.answer: Answer | None = None
        self._rule: int | None = None
        self._sheet: tuple[Rules, list[str], Sheet] | None = None

    def build(self) -> QWidget:
        self.filters = RuleFilters()
        self.filters.changed.connect(self._ask)
        self.table = SheetView(self.workspace, "rules")
        self.table.selectionModel().currentRowChanged.connect(lambda index: self._tell(index.row()))
        self.clear = button(
            "Clear filters",
            lambda: self.filters.set_query(RuleQuery()),
            "link",
            "Shows all of the rules again.",
        )
        self.card = Card("", self.table, "", self.clear, self._measures_button())
        self.card.body.insertWidget(1, self.filters)
        self._plotter, frames = Runner(self), Runner(self)
        self._plotter.failed.connect(self.show_failure)
        self.plot = self.exportable(RuleScatter(frames.start))
        self.plot.boxed.connect(self._limit_to)
        self.plot.rule_clicked.connect(self._go_to_rule)
        self.sentence = label(wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        told = QScrollArea(widgetResizable=True)
        told.setObjectName("clear")
        told.setWidget(self.sentence)
        self.show_baskets = button(
            "Show these baskets",
            lambda: self.baskets_wanted.emit(self.rules, self._rule),
            help="Lists the baskets that hold all of this rule's items.",
        )
        self.show_family = button(
            "Show its family",
            self._open_family,
            help="Lists the rules that are folded under this one.",
        )
        selected = Card(
            "Selected rule", holder(column(told, row(self.show_baskets, self.show_family, None)))
        )
        below = row(Card("All rules", self.plot, "drag to filter the table"), selected)
        below.setStretch(0, 6)
        below.setStretch(1, 5)
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=10, childrenCollapsible=False)
        splitter.addWidget(self.card)
        splitter.addWidget(holder(below))
        splitter.setSizes([3300, 2300])
        return splitter

    def draw(self) -> None:
        rules, self.answer = self.rules, None
        self.table.show_sheet(None)
        self.plot.clear_rules()
        self._plotter.start(lambda _: RuleCloud.of(rules), self.plot.show_rules)
        query = self.filters.query
        self.filters.set_query(RuleQuery(hide_redundant=query.hide_redundant, fold=query.fold))

    def shown_order(self, rules: Rules) -> Sheet | None:
        """The table as the user has filtered and sorted it, if it shows these rules."""
        return self.table.cells.sheet if self.answer and self.answer.rules is rules else None

    def export(self) -> None:
        self.table.save()

    def _measures_button(self) -> QPushButton:
        chooser = QPushButton("Measures…")
        chooser.setObjectName("quiet")
        explain(chooser, "Measures", "Chooses the columns of the table.")
        menu = QMenu(chooser, toolTipsVisible=True)
        for name, measure in MEASURES.items():
            item = action(menu, measure.label, partial(self._toggle_measure, name))
            item.setToolTip(tooltip(measure.help))
            item.setCheckable(True)
            item.setChecked(name in self.measures)
        chooser.setMenu(menu)
        return chooser

    def _toggle_measure(self, toggled: str) -> None:
        self.measures = [name for name in MEASURES if (name in self.measures) != (name == toggled)]
        self._ask()

    def _ask(self) -> None:
        rules, query, measures, known = self.rules, self.filters.query, self.measures, self._sheet

        def work(progress: Progress) -> tuple[Sheet, Answer]:
            sheet = (
                known[2]
                if known and known[:2] == (rules, measures)
                else rules.sheet(measures, progress)
            )
            rules.by_chance(progress)
            return sheet, query.answer(rules, progress)

        self.work_out(work, lambda found: self._show(measures, *found))

    def _show(self, measures: list[str], sheet: Sheet, answer: Answer) -> None:
        rules, query = answer.rules, self.filters.query
        self._sheet, self.answer = (rules, measures, sheet), answer
        asked = {
            name: each for name, each in vars(query).items() if each != getattr(RuleQuery(), name)
        }
        asked |= {"measures": measures} if measures != list(USUAL) else {}
        narrowed = answer.narrowing(sheet).made_by("rules", rules, **asked)
        look = replace(
            measure_look(measures, 2 + bool(answer.family_sizes)), faint=rules.by_chance(), wide=2
        )
        self.table.show_sheet(narrowed, look, keep_order=True)
        shown = len(answer.rows)
        self.card.title.setText(
            rules.title if shown == len(rules) else f"{shown:,} of {rules.title}"
        )
        self.card.hint.setText(query.told() or "by lift; gray ones may be chance, and come last")
        self.clear.setVisible(query != RuleQuery())
        self.plot.set_selected(None if shown == len(rules) else answer.kept)
        self.table.selectRow(0)
        self._tell(0 if shown else -1)

    def _tell(self, place: int) -> None:
        answer = self.answer if self.result else None
        self._rule = self.table.cells.source_row(place) if answer and place >= 0 else None
        told = "Select a rule to read it in words." if answer and len(answer.rows) else ""
        self.sentence.setText(
            told if answer is None or self._rule is None else answer.rules.sentence(self._rule)
        )
        self.show_baskets.setVisible(self._rule is not None and self.rules.read is not None)
        self.show_family.setVisible(self._rule is not None and bool(answer and answer.family_sizes))
        self.plot.mark(self._rule)

    def _open_family(self) -> None:
        self.filters.set_query(replace(self.filters.query, fold=False, family=self._rule))

    def _limit_to(self, box: Box | None) -> None:
        query = self.filters.query
        ranges = {
            name: each
            for name, each in query.ranges.items()
            if name not in ("support", "confidence")
        }
        if box:
            ranges |= {
                "support": (box.left / 100, box.right / 100),
                "confidence": (box.bottom / 100, box.top / 100),
            }
        if ranges != query.ranges:
            self.filters.set_query(replace(query, ranges=ranges, family=None))

    def _go_to_rule(self, rule: int) -> None:
        if (sheet := self.table.cells.sheet) is not None:
            for place in np.flatnonzero(sheet.row_numbers() == rule).tolist():
                self.table.selectRow(place)
