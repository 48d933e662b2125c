"""Scoring a file into another, a piece at a time where it is large."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.assessing.drift import Drift, Placed
from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace, written_whole
from workbench.core.notes import Note
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import agree, count
from workbench.data.addresses import is_address
from workbench.data.appending import Appender
from workbench.data.formats import TEXT, format_named
from workbench.data.loading import as_asked
from workbench.data.pieces import Pieces, StartOver, is_large
from workbench.data.reading import Reading
from workbench.data.sheet import Sheet
from workbench.data.table import Table
from workbench.results.centers import NearestCenter
from workbench.results.model import Model
from workbench.results.placing import placed_by
from workbench.results.scorer import Scorer
from workbench.results.scores import Output

_COMPARED_A_PIECE = 5000


@dataclass(frozen=True)
class Written:
    rows: int
    scored: int
    notes: list[Note]
    drift: Drift | None = None


def can_stream(model: Scorer, file: PathLike, larger_than: int | None = None) -> bool:
    """Baskets and groups need all of their lines at once."""
    by_row = isinstance(model, Model) and isinstance(model.rule, NearestCenter)
    if not by_row or model.steps.earlier or is_address(file):
        return False
    return is_large(Path(file).expanduser(), larger_than)


def score_file(
    model: Scorer,
    file: PathLike,
    out: PathLike,
    scoring: Output,
    loading: Mapping[str, Any] | None = None,
    checks: bool = False,
    progress: Progress = silent,
) -> Written:
    """`loading` has keywords of `load`. With `checks`, the rows are compared with the fit's."""
    loading, suffix = dict(loading or {}), Path(out).suffix.lower()
    refuse_to_replace(out, Path(file).expanduser())
    steps = loading.pop("steps", ())
    needs_all_rows = steps or loading.get("partition") or scoring.rows != "full"
    is_appendable = suffix == ".parquet" or (format_named(suffix) is TEXT and suffix != ".json")
    if is_appendable and not needs_all_rows and can_stream(model, file):
        assert isinstance(model, Model)
        stream = _Stream(model, scoring, loading, checks)
        return stream.write(Path(file).expanduser(), out, progress)
    table = model.load_to_score(file, part(progress, 0, 0.5), **loading, steps=steps)
    scores = model.scores(table, scoring, part(progress, 0.5, 0.7))
    notes = [*model.reading_notes(table), *scores.write(out, part(progress, 0.7, 1))]
    drift = model.drift(table) if checks and isinstance(model, Model) else None
    return Written(len(scores.sheet), scores.scored, notes, drift)


@dataclass
class _Tally:
    rows: int = 0
    scored: int = 0
    pieces: int = 0
    firsts: dict[str, tuple[Note, int, int]] = field(default_factory=dict)  # with their rows
    times: Counter[str] = field(default_factory=Counter)
    placed: list[Placed] = field(default_factory=list)

    def add(self, rows: int, scored: int, notes: list[Note]) -> None:
        for note in notes:
            self.firsts.setdefault(note.kind, (note, self.rows + 1, self.rows + rows))
        self.times.update({note.kind for note in notes})
        self.rows += rows
        self.scored += scored
        self.pieces += 1

    def notes(self) -> Iterator[Note]:
        if left := self.rows - self.scored:
            text = (
                f"In all, {left:,} of {count(self.rows, 'row')} {agree(left, 'has', 'have')} no "
                "cluster."
            )
            yield Note("unscored", text)
        for kind, (note, first, last) in self.firsts.items():
            text = note.text
            if kind != "renamed":  # which is about the columns, and so about every piece
                text = f"Rows {first:,} to {last:,}: {text}"
                if later := self.times[kind] - 1:
                    text += f" The like holds in {count(later, 'later piece')} of the file."
            yield replace(note, text=text)


class _Stream:
    def __init__(
        self, model: Model, scoring: Output, loading: dict[str, Any], checks: bool
    ) -> None:
        self.model, self.scoring, self.checks = model, scoring, checks
        self.reading = Reading(
            **{name: loading[name] for name in loading.keys() & Reading.options()}
        )
        self.asked = {
            name: each for name, each in loading.items() if name not in self.reading.options()
        }
        self.tally, self.opening = _Tally(), list[Note]()

    def write(self, file: Path, out: PathLike, progress: Progress) -> Written:
        pieces, appender = Pieces(file, self.reading), Appender(self.scoring.exact_text)
        with written_whole(out) as draft:
            guarded = None
            while guarded is None:
                with suppress(StartOver):
                    guarded = appender.write(self._sheets(pieces.read(progress), progress), draft)
        tally, drift = self.tally, None
        notes = [*self.opening, *tally.notes(), *guarded]
        if tally.placed:
            placed = Placed.joined(tally.placed)
            drift = self.model.drift_of(placed)
            text = f"The check rests on {count(len(placed.rows), 'row')} from all over the file."
            notes.append(Note("sampled", text))
        return Written(tally.rows, tally.scored, notes, drift)

    def _sheets(self, tables: Iterator[Table], progress: Progress) -> Iterator[Sheet]:
        model, alive, names = self.model, still(progress, 0), list[str]()
        self.tally = tally = _Tally()
        for piece in tables:
            table = as_asked(piece, self.asked)
            scores = model.scores(table, self.scoring, alive)
            own = [each.name for each in scores.sheet.columns]
            names = names or own
            if own != names:
                raise WorkbenchError(
                    "The file has a column that the model also works out, and the two agree only "
                    "in some rows. Remove or rename that column."
                )
            notes = model.reading_notes(table)
            if not tally.pieces:  # what is said of the first piece is said of the file
                self.opening, notes = notes, []
            tally.add(len(table), scores.scored, [*notes, *scores.notes])
            if self.checks and scores.scored:
                tally.placed.append(placed_by(model, table, alive, _COMPARED_A_PIECE))
            yield scores.sheet
