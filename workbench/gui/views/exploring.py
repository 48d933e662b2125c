"""What the Explore tab's views share, and the first two of them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Mask, Rows
from workbench.core.progress import Progress
from workbench.core.words import count, figure, listed, percent, shorten
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.exploring.distributions import Grouping
from workbench.exploring.exploration import Exploration
from workbench.exploring.facts import FACTS
from workbench.exploring.gaps import Gaps
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.base import View
from workbench.gui.widgets import Card, action, holder, row
from workbench.plots.heat_map import Heat, HeatMap

_MOST_PATTERNS = 25


@dataclass(frozen=True, eq=False)
class Looking:
    exploration: Exploration
    grouping: Grouping


class ExploreView(View):
    is_grouped = False
    looking: Looking

    def look_at(self, looking: Looking | None) -> None:
        if looking:
            self.looking = looking
        self.set_subject(looking and (looking if self.is_grouped else looking.exploration))

    def selected_among(self, table: Table, rows: Rows) -> Mask | None:
        selected = self.workspace.project.selected_in(table.source)
        return None if selected is None else selected[rows]


class SummaryView(ExploreView):
    title = "Summary"

    def build(self) -> QWidget:
        self.table = SheetView(self.workspace, "summary")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.card = Card(self.title, self.table, "a row a column; click a heading to sort")
        return self.card

    def draw(self) -> None:
        self.table.show_sheet(None)
        self.work_out(self.looking.exploration.summary_sheet, self._show)

    def export(self) -> None:
        self.table.save()

    def _show(self, sheet: Sheet) -> None:
        numbers = [place for place, each in enumerate(sheet.columns) if each.values.levels is None]
        skew = sheet.columns[at := 1 + list(FACTS).index("skewness")].values.array
        shade = np.nan_to_num(np.sign(skew) * np.clip((np.abs(skew) - 1) / 4, 0, 1))
        help = {place: told for place, (_, told) in enumerate(FACTS.values(), 1)}
        formats = dict.fromkeys(numbers, figure) | {at: lambda value: figure(value, 2)}
        self.table.show_sheet(sheet, Look(formats=formats, shades={at: shade}, help=help))


class BlanksView(ExploreView):
    title = "Blanks"

    def build(self) -> QWidget:
        self.map = self.exportable(HeatMap("Patterns of blanks"))
        self.map.picked.connect(self._select)
        action(self.map, "Save All Patterns as a Table…", self._save_patterns)
        self.card = Card("Patterns", self.map)
        self.table = SheetView(self.workspace, "blanks")
        both = row(self.card, Card("By column", self.table))
        both.setStretch(0, 2)
        both.setStretch(1, 1)
        return holder(both)

    def draw(self) -> None:
        exploration = self.looking.exploration

        def work(progress: Progress) -> tuple[Exploration, Gaps]:
            return exploration, exploration.gaps(progress)

        self.work_out(work, lambda found: self._show(*found))

    def export(self) -> None:
        self.save_picture(self.map)

    def _show(self, exploration: Exploration, gaps: Gaps) -> None:
        self._shown, rows = (exploration, gaps), len(gaps.pattern_of_row)
        if not gaps.names:
            self.show_message(f"No cell is blank: all {count(rows, 'row')} are complete.")
            return
        patterns = gaps.patterns[:_MOST_PATTERNS]
        names = [
            f"{count(each, 'row')} ({percent(each / rows)})"
            for each in gaps.counts[:_MOST_PATTERNS].tolist()
        ]

        def describe(pattern: int, column: int) -> str:
            blank = listed(
                (gaps.names[each] for each in np.flatnonzero(patterns[pattern]).tolist()), 8
            )
            here = "blank" if patterns[pattern, column] else "filled in"
            return (
                f"{shorten(gaps.names[column])}: {here}\n{names[pattern]} lack {blank or 'nothing'}"
            )

        def write(pattern: int, column: int) -> str:
            return "blank" if patterns[pattern, column] else ""

        self.map.show_heat(
            Heat(np.where(patterns, 1, -0.2), gaps.names, (), describe, write, rows=names)
        )
        hint = "orange is blank; click a pattern to select its rows"
        if len(patterns) < len(gaps.counts):
            hint = f"the commonest {len(patterns)} of {len(gaps.counts):,}; {hint}"
        self.card.hint.setText(hint)
        self.table.show_sheet(
            exploration.sheet(gaps.by_column).made_by("blanks", exploration),
            Look(formats={2: percent}, wide=1),
        )

    def _select(self, pattern: int) -> None:
        exploration, gaps = self._shown
        self.workspace.select_among(
            exploration.table, exploration.table.kept, gaps.pattern_of_row == pattern
        )

    def _save_patterns(self) -> None:
        exploration, gaps = self._shown
        self.workspace.saver.save_sheet(
            self,
            exploration.sheet(gaps.frame.astype(int)).made_by("patterns", exploration),
            "patterns",
        )
