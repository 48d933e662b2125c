"""The reading options, as far as they have a bearing on the file in hand."""

from PySide6.QtWidgets import QLineEdit

from workbench.data.formats import GZIP, TEXT, ZIP, format_named
from workbench.data.reading import Reading
from workbench.data.source import Source
from workbench.gui.forms import Form


class ReadingForm(Form):
    def __init__(self) -> None:
        super().__init__(Reading.options())
        self.show_unread(Reading(), "")
        # A query is read when it is finished, and not at each letter.
        query = self.fields["query"].editor
        assert isinstance(query, QLineEdit)
        query.textEdited.disconnect()
        query.editingFinished.connect(lambda: self.edited.emit("query"))
        self.edited.connect(self._forget_the_old_sheet)

    def _forget_the_old_sheet(self, edited: str) -> None:
        if edited == "sheet":
            self.set_values({"header": None, "shape": None})
        elif edited == "table":
            self.set_values({"query": None})

    def chosen(self) -> Reading:
        return Reading(**self.values())

    def show_unread(self, reading: Reading, suffix: str) -> None:
        kind = format_named(suffix.lower())
        self.offer("sheet", ())
        self.offer("table", ())
        self.set_values(reading.values())
        self.explain_auto({})
        self.show_only([*(TEXT if kind in (ZIP, GZIP) else kind).options, "dates", "missing"])

    def show_source(self, source: Source, reading: Reading | None = None) -> None:
        reading = reading or source.reading
        self.offer("sheet", source.sheets.names)
        self.offer("table", source.sheets.names)
        chosen = {
            "sheet": reading.sheet and source.sheets.chosen,
            "table": reading.table and source.sheets.chosen,
        }
        self.set_values(reading.values() | chosen)
        self.explain_auto(source.read_as())
        self.show_only(source.options)
