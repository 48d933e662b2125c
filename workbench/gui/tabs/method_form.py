"""The Cluster tab's form: the method, and its options."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.algorithms.method import Method
from workbench.algorithms.methods import METHODS
from workbench.gui.described import describe_items
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.widgets import check_box, column, combo_box, holder, tooltip


class MethodForm(QWidget):
    clusters_edited = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.methods = list(METHODS.values())
        self.choice = combo_box("Method", "How the clusters are found.")
        self.iterate = check_box(
            "Iterate clusters",
            "Fits every number of clusters from 2 up to Clusters, to help you choose one.",
        )
        self.from_tree = check_box(
            "Use HClust centers",
            "Starts from the means of the last tree's cut, and keeps its number of clusters.",
            self._follow_extras,
        )
        self.iterate.toggled.connect(self._follow_extras)
        self._tree_clusters: int | None = None
        self._forms: dict[type[Method], Form] = {}
        for method in self.methods:
            self.choice.addItem(method.__name__, method.when_to_choose)
        describe_items(self.choice)
        self._wishes: dict[str, Any] = {}
        grid = form_grid()
        add_row(grid, "Method", self.choice)
        self._column = column(grid, gap=7)
        self.setLayout(self._column)
        self._shown = self._form_of(self.kind)
        self.choice.currentIndexChanged.connect(self._show_method)
        self._show_method()

    @property
    def kind(self) -> type[Method]:
        return self.methods[self.choice.currentIndex()]

    @property
    def iterates(self) -> bool:
        return self.iterate.isChecked() and self.kind.iterates()

    @property
    def _continues(self) -> bool:
        return self.kind.takes_start() and self.from_tree.isEnabled() and self.from_tree.isChecked()

    def method(self, tree: object) -> Method:
        values = self._shown.values()
        if self._continues:
            values = {name: value for name, value in values.items() if name != "clusters"} | {
                "start": tree
            }
        return self.kind(**values)

    def set_values(self, values: Mapping[str, Any]) -> None:
        """They may include a `method`."""
        if "method" in values:
            self.choice.setCurrentIndex(list(METHODS).index(values["method"].lower()))
        self._shown.set_values(values)
        self._shown.restrict(self.kind.allowed(self._shown.values()))

    def values(self) -> dict[str, Any]:
        return self._shown.values()

    def offer_tree(self, clusters: int | None) -> None:
        self._tree_clusters = clusters
        self._follow_extras()

    def _form_of(self, kind: type[Method]) -> Form:
        if kind not in self._forms:
            form = self._forms[kind] = Form(kind.options(), {"clusters": holder(column(gap=2))})
            form.edited.connect(partial(self._edited, form))
            self._column.addWidget(form)
        return self._forms[kind]

    def _show_method(self) -> None:
        """Options that two methods share keep their values across a change of method."""
        before, self._shown = self._shown, self._form_of(self.kind)
        self._wishes |= before.wishes() | {"long_run": False}  # each method gives its own warning
        self.set_values(self._wishes)
        self.choice.setToolTip(tooltip(self.kind.when_to_choose))
        for form in self._forms.values():
            form.setVisible(form is self._shown)
        extras = self._shown.after["clusters"]
        for box, offered in (
            (self.iterate, self.kind.iterates()),
            (self.from_tree, self.kind.takes_start()),
        ):
            if offered:
                extras.layout().addWidget(box)  # type: ignore[union-attr]
            if box.parent():
                box.setVisible(offered)
        extras.setVisible(self.kind.iterates() or self.kind.takes_start())
        self._follow_extras()

    def _follow_extras(self) -> None:
        self.from_tree.setEnabled(self._tree_clusters is not None and not self.iterates)
        if self._continues:
            self._shown.set_values({"clusters": self._tree_clusters})
        for name in self._shown.fields.keys() & {"clusters", "seed", "runs"}:
            self._shown.fields[name].editor.setEnabled(not self._continues)

    def _edited(self, form: Form, name: str) -> None:
        if name == "clusters":
            self.clusters_edited.emit(form.fields[name].get())
        else:
            self.set_values({})
