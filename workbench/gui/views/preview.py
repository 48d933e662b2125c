"""What a step does, as histograms of before and after."""

import math
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.core.words import figure
from workbench.data.columns import Column
from workbench.data.table import Table
from workbench.exploring.before_and_after import affected, skew_in
from workbench.exploring.distributions import Distribution, Grouping
from workbench.gui.views.glance import Page, PanelsView
from workbench.plots.panel import Panel


class Preview(PanelsView):
    title = "Before and after"

    def build(self) -> QWidget:
        return self.panels_card(self.title)

    def show_stage(self, after: Table, heading: str, hint: str) -> None:
        self.after = after
        self.build_once()
        self.card.title.setText(heading)
        self.card.hint.setText(hint)
        self.set_subject(after)

    def say(self, text: str) -> None:
        self.set_subject(None)
        self.show_message(text)

    def draw(self) -> None:
        assert self.after.stage
        tables, sides = (self.after.stage.before, self.after), affected(self.after)
        if not any(sides):
            self.show_message("This step finds nothing to change.")
            return
        page = self.pager.page(max(map(len, sides)), self.fitting()[0] + 1)
        across = max(page.stop - page.start, 3)
        places = [
            (side, columns[page][place : place + 1])
            for side, columns in enumerate(sides)
            if columns
            for place in range(across)
        ]

        def make(progress: Progress) -> Page:
            groupings = [Grouping.whole(table.kept) for table in tables]

            def panel(side: int, column: Column) -> tuple[Table, Panel]:
                shown, skew = (
                    Distribution.of(column, groupings[side]),
                    skew_in(column, tables[side]),
                )
                words = [*column.change.words] if column.change else []
                if not math.isnan(skew):
                    words.append(f"skew {figure(skew, 1)}")
                caption = ", ".join(words)
                return tables[side], Panel(replace(shown, title=column.name), caption, not side)

            return in_parallel(
                lambda each: panel(each[0], *each[1]) if each[1] else None, places, progress
            )

        self.show_page(make, across)
