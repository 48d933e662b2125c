"""The Trust view: how good the clusters are, and whether they would survive another sample."""

from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QWidget

from workbench.assessing.quality import Quality
from workbench.assessing.stability import Resampling, stability_in_words
from workbench.core.progress import Progress, part
from workbench.core.words import figure, precise
from workbench.gui.forms import Form, add_row, form_grid
from workbench.gui.sheet_model import Look
from workbench.gui.sheet_view import SheetView
from workbench.gui.views.evaluating import AssessingView
from workbench.gui.widgets import Card, action, column, combo_box, holder, label, row
from workbench.gui.workspace import Workspace
from workbench.plots.heat_map import Heat, HeatMap
from workbench.plots.silhouette import Silhouette
from workbench.results import tables
from workbench.results.assessment import sampling_notes
from workbench.results.assessment_sheets import measures_sheet, trust_sheet
from workbench.results.measures import MEASURES

_SHADES = {"solid": -0.5, "doubtful": 0.35, "dissolved": 1}


class TrustView(AssessingView):
    title = "Trust"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.form = Form(Resampling.options())
        self.form.edited.connect(self.redraw)
        self.part = combo_box(
            "Rows", "Which rows of the partition the plot and the clusters' figures are for."
        )
        self.part.activated.connect(self._show_quality)
        grid = form_grid()
        add_row(grid, "Rows", self.part)
        self.part_row = holder(grid)
        self.options = holder(column(self.part_row, self.form, gap=7))
        self.qualities: dict[str, Quality] = {}
        self.stability: pd.DataFrame | None = None

    def build(self) -> QWidget:
        self.verdict, self.lasting = label(kind="strong", wrap=True), label(wrap=True)
        self.plot, self.apart = (
            self.exportable(Silhouette()),
            self.exportable(HeatMap("Distances between centers")),
        )
        action(self.apart, "Save as CSV, xlsx or Parquet…", self._save_distances)
        self.clusters, self.measures = (
            SheetView(self.workspace, "trust"),
            SheetView(self.workspace, "measures"),
        )
        self.clusters_card = Card(
            "Clusters", self.clusters, "stability, and quality in the units of the fit"
        )
        plots = row(
            Card("Silhouette", self.plot),
            Card("Measures", self.measures),
            Card("Between centers", self.apart),
            gap=8,
        )
        for place, share in enumerate((6, 5, 5)):
            plots.setStretch(place, share)
        self._page = column(
            Card("Verdict", holder(column(self.verdict, self.lasting, gap=3))),
            self.clusters_card,
            plots,
            gap=8,
        )
        self._page.setStretch(2, 1)
        return holder(self._page)

    def draw(self) -> None:
        model, resampling = self.model, self.form.values()
        self.stability = None
        self.tell(())
        self.show_message("Measuring the clusters…")

        def measure(progress: Progress) -> tuple[dict[str, Quality], str]:
            return model.qualities(part(progress, 0, 0.6)), model.verdict(part(progress, 0.6, 1))

        def show(found: tuple[dict[str, Quality], str]) -> None:
            self.qualities, chosen = found[0], self.part.currentText()
            self.part.clear()
            self.part.addItems(list(self.qualities))
            self.part.setCurrentText(chosen)
            self.part_row.setVisible(len(self.qualities) > 1)
            self.verdict.setText(found[1])
            self.lasting.setText("Fitting again on other samples, to see which clusters come back…")
            self.show_content()
            self._show_quality()
            self.tell(sampling_notes(model, self.qualities))
            self.runner.start(
                lambda progress: model.stability(**resampling, progress=progress),
                self._show_stability,
            )

        self.runner.start(measure, show)

    def export(self) -> None:
        self.clusters.save()

    def show_stopped(self) -> None:
        if self.has_content:
            self.lasting.setText(
                "The refits were stopped. Press Execute to see which clusters come back."
            )
        else:
            super().show_stopped()

    @property
    def _part(self) -> str:
        return "validate" if self.part.currentIndex() else "train"

    @property
    def _quality(self) -> Quality:
        return self.qualities[self.part.currentText()]

    def _show_stability(self, stability: pd.DataFrame) -> None:
        self.stability = stability
        self.lasting.setText(stability_in_words(stability))
        self._show_clusters()

    def _show_quality(self) -> None:
        model, quality = self.model, self._quality
        self.plot.show_widths(quality.widths, quality.measures["silhouette"])
        helps = [MEASURES[name].help for name in quality.measures]
        self.measures.show_sheet(
            measures_sheet(model, self.qualities),
            Look(formats={1: precise, 2: precise}, row_help=helps),
        )
        apart = quality.center_distances.to_numpy()
        shades = -np.minimum(
            np.nan_to_num(apart) / (np.quantile(np.nan_to_num(apart), 0.9) or 1), 1
        )

        def write(first: int, second: int) -> str:
            return (
                ""
                if first == second
                else figure(apart[first, second], 1 if np.nanmax(apart) >= 1 else None)
            )

        def describe(first: int, second: int) -> str:
            both = (model.captions[first], model.captions[second])
            return "\n".join([*both, f"{precise(apart[first, second])} apart"])

        numbers = list(map(str, range(1, model.k + 1)))
        self.apart.show_heat(
            Heat(
                shades,
                numbers,
                [(code, code, code + 1) for code in range(model.k)],
                describe,
                write,
            )
        )
        self._show_clusters()

    def _show_clusters(self) -> None:
        sheet = trust_sheet(self.model, self._quality, self.stability)
        refits = {"resamples": None} if self.stability is None else self.form.values()
        sheet = sheet.made_by("trust", self.model, self._part, **refits)
        helps = {each.label: each.help for each in MEASURES.values()}
        places = {each.name: place for place, each in enumerate(sheet.columns)}
        look = Look(
            0,
            {
                places[name]: partial(figure, decimals=2)
                for name in places.keys() & {"Silhouette", "Jaccard"}
            },
            {}
            if self.stability is None
            else {
                places["Verdict"]: np.array([_SHADES[each] for each in self.stability["verdict"]])
            },
            {place: helps[name] for name, place in places.items() if name in helps},
        )
        self.clusters.show_sheet(sheet, look)
        self.clusters_card.setFixedHeight(
            min(self.clusters.full_height() + 50, max(int(0.42 * self.height()), 120))
        )

    def _save_distances(self) -> None:
        self.workspace.saver.save_sheet(
            self, tables.center_distances(self.model, self._part), "center_distances"
        )
