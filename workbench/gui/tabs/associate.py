"""The Associate tab."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QShowEvent

from workbench.algorithms.associate import Associate
from workbench.algorithms.mining import least_count
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Remedy
from workbench.core.progress import Progress
from workbench.core.words import count
from workbench.data.basket_recipes import TableBaskets
from workbench.data.basketing import Basketing
from workbench.data.partition import Part
from workbench.data.table import Table
from workbench.gui.forms import Form
from workbench.gui.jobs import Runner
from workbench.gui.tabs.basket_form import BasketForm
from workbench.gui.tabs.results import ResultsTab
from workbench.gui.views.baskets import BasketsView, FrequencyView, ReadingView
from workbench.gui.views.itemsets import ItemsetsView
from workbench.gui.views.recommend import RecommendView
from workbench.gui.views.rule_graph import GraphView
from workbench.gui.views.rules import RulesView
from workbench.gui.widgets import ElidedLabel, label
from workbench.gui.workspace import Workspace
from workbench.project import Result
from workbench.results.rules import Rules

_ITEM_OPTIONS = ("left", "right")


class AssociateTab(ResultsTab):
    manual_page = "associate.md"
    kind = Rules

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.read: TableBaskets | None = None
        self._table: Table | None = None  # the one that the form was last set up for
        self._restored: dict[str, Any] = {}  # a project's options, until the tab is first shown
        self._mined_baskets = 0
        self.reader = Runner(self)
        self.reader.failed.connect(self._show_unread)
        self.basket_form = BasketForm()
        self.basket_form.changed.connect(self._read_baskets)
        self.basket_form.shape_wanted.connect(
            lambda shape: workspace.apply(Remedy("", "reading", {"shape": shape}))
        )
        self.least = label(kind="faint")
        self.least.setIndent(106)
        thresholds = {
            name: each
            for name, each in Associate.options().items()
            if name not in Basketing.options()
        }
        self.form = Form(thresholds, after={"support": self.least})
        self.form.edited.connect(self._show_least)
        self.counts = ElidedLabel()
        self.rules_view, self.baskets_view = RulesView(workspace), BasketsView(workspace)
        self.rules_view.baskets_wanted.connect(self._show_baskets_of)
        self.basket_views: list[ReadingView] = [self.baskets_view, FrequencyView(workspace)]
        graph = GraphView(workspace, self.rules_view)
        views = [
            self.rules_view,
            graph,
            ItemsetsView(workspace),
            RecommendView(workspace),
            *self.basket_views,
        ]
        self.lay_out_views([self.basket_form, self.form], views, self.counts)
        self.view_bar.currentChanged.connect(self._show_notes_of_view)
        workspace.loader.failed.connect(self._show_unread_file)
        self.refresh()

    def options(self) -> dict[str, Any]:
        return super().options() | {
            "form": self._restored or self.basket_form.asked | self.form.values()
        }

    def restore(self, options: Mapping[str, Any]) -> None:
        Basketing(
            **{name: each for name, each in options["form"].items() if name in Basketing.options()}
        )
        self.form.set_values(options["form"])
        self._restored = dict(options["form"])
        super().restore(options)

    def start_with(self, options: Mapping[str, Any]) -> None:
        self.form.set_values({**Associate().values(), **options})
        self.basket_form.ask(dict(options))
        self._read_baskets()

    def take_options_of(self, result: Result) -> None:
        if not (result.file_name or self.project.is_out_of_date(result.model)):
            self.start_with(result.model.settings)

    def apply_settings(self, remedy: Remedy) -> None:
        """Run the shown result again with the change or, before there is one, change the form."""
        own = self.result and remedy in [
            note.remedy for note in (*self.result.model.notes, *self.staleness())
        ]
        same_rows = self.result and not self.staleness()
        earlier = dict(self.result.model.settings) if self.result and own and same_rows else {}
        self.form.set_values(earlier | dict(remedy.changes))
        self.basket_form.ask(self.basket_form.asked | earlier | dict(remedy.changes))
        self._read_baskets()
        if own or not remedy.changes.keys() <= Basketing.options().keys():
            self.execute()

    def apply(self, remedy: Remedy) -> None:
        super().apply(remedy)
        if remedy.target == "roles" and self.result and not self.staleness():
            self.execute()

    def run(self) -> None:
        table = self.project.data
        assert table is not None
        method = Associate(**self.basket_form.asked, **self.form.values())
        read = None if self.reader.busy else self.read
        is_read = (
            read and read.table is table and read.asked == Basketing.differing(method.values())
        )

        def work(progress: Progress) -> Result:
            return Result(
                method.mine(read, progress) if read and is_read else method.fit(table, progress)
            )

        self.runner.start(work, self._finish)

    def refresh(self) -> None:
        if self.isVisible() and self.project.data is not self._table:
            self._follow_data()
        result = self.result
        self.baskets_view.forget_other_rules(result and result.model)
        rule_views = [view for view in self.views if view not in self.basket_views]
        offered = [view for view in rule_views if result and view.can_show(result)]
        self.offer_views([*offered, *(self.basket_views if self.read or self.reader.busy else ())])
        for view in rule_views:
            view.set_result(result if view in offered else None)
        if offered or self.read:
            self._show_notes_of_view()
        elif self.project.data is None:
            self.show_advice("Open a file of baskets on the Data tab first.")
        else:
            self.show_advice(
                "Reading the baskets…"
                if self.reader.busy
                else "Say how the table holds its baskets, on the left."
            )
        self._show_least()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _show_notes_of_view(self) -> None:
        """The views of the baskets belong to the open table, which may not be the result's."""
        notes = [*self.staleness(), *(self.result.model.notes if self.result else ())]
        if self.view in self.basket_views:
            notes = [*([] if self.staleness() else notes), *(self.read.notes if self.read else ())]
        self.show_content(list({note.text: note for note in notes}.values()))

    def _follow_data(self) -> None:
        old, table = self._table, self.project.data
        assert table is not None
        self._table = table
        if self._restored:
            self.basket_form.ask(self._restored)
            self._restored = {}
        elif old is None or old.source.place != table.source.place:
            self.basket_form.ask({})
            self.form.set_values(dict.fromkeys(_ITEM_OPTIONS, ()) | {"support": None})
            self.show_view(self.baskets_view)
        elif _keyed(old) != _keyed(table):
            self.basket_form.ask(
                {
                    name: each
                    for name, each in self.basket_form.asked.items()
                    if name not in ("basket", "item")
                }
            )
        self.basket_form.offer_columns(table)
        self.read = None
        self.counts.clear()
        for view in self.basket_views:
            view.clear()
        self._read_baskets()

    def _read_baskets(self) -> None:
        table, settings = self._table, self.basket_form.settings()
        if table is None:
            return

        def work(progress: Progress) -> tuple[TableBaskets, list[str], int]:
            read = settings.read_baskets(table, progress)
            return read, read.names_by_frequency(), int((read.parts == Part.TRAIN).sum())

        self.error.hide()
        self.reader.start(work, lambda found: self._show_baskets(*found))

    def _show_baskets(self, read: TableBaskets, names: list[str], mined: int) -> None:
        self.read, self._mined_baskets = read, mined
        self.basket_form.show_reading(read, names)
        for name in _ITEM_OPTIONS:
            self.form.offer(name, names)
        for view in self.basket_views:
            view.set_baskets(read)
        training = f" ({mined:,} to train on)" if mined < len(read.baskets) else ""
        self.counts.setText(
            f"{count(len(read.baskets), 'basket')}{training} · "
            f"{count(len(read.baskets.names), 'item')}"
        )
        self.refresh()

    def _show_unread(self, sentence: str) -> None:
        self.read = None
        self.counts.clear()
        self.basket_form.show_asked()
        self.refresh()
        self.show_error(sentence)

    def _show_unread_file(self, sentence: str) -> None:
        if self.isVisible():
            self._read_baskets()
            self.show_error(sentence)

    def _show_least(self) -> None:
        try:
            support = Associate.options()["support"].checked(self.form.fields["support"].get())
        except WorkbenchError:
            support = None
        known = support is not None and self.read is not None
        self.least.setText(
            f"at least {count(least_count(support, self._mined_baskets), 'basket')}"
            if known
            else ""
        )
        self.least.setVisible(known)

    def _show_baskets_of(self, rules: Rules, rule: int) -> None:
        self.baskets_view.show_rule(rules, rule)
        self.show_view(self.baskets_view)

    def _finish(self, result: Result) -> None:
        rules = result.model
        assert isinstance(rules, Rules)
        if self.view in self.basket_views and len(rules):
            self.rules_view.set_result(None)
            self.show_view(self.rules_view)
        self.show_result(result)
        self.workspace.told.emit(f"{rules.title} from {count(rules.sets.baskets, 'basket')}.")


def _keyed(table: Table) -> list[tuple[str, str]]:
    return [(each.name, each.role) for each in table.columns if each.role in ("ident", "target")]
