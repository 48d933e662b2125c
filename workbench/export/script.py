"""The Log: the work as a script on the public names.

A value is written down when something first needs it, from what it is now. So roles that were
tried and taken back leave no line, and code that is already there is not repeated.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path
from typing import Any, cast

import numpy as np

from workbench.algorithms.associate import Associate
from workbench.core.calls import Call, as_runs
from workbench.core.options import Settings
from workbench.data.columns import as_text
from workbench.data.plans import Entry, edits_for
from workbench.data.samples import sample_at
from workbench.data.staging import Step
from workbench.data.table import Table
from workbench.exploring.exploration import Exploration
from workbench.export.loads import load_keywords
from workbench.results.clustering import Clustering
from workbench.results.hierarchy import Hierarchy
from workbench.results.labeling import ClustersOf
from workbench.results.model import Model
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer
from workbench.results.sweep import Sweep
from workbench.steps.joining import Join
from workbench.steps.keeping import Keep

_WIDTH = 80  # of what stands in brackets, which leaves room for a variable's name
_SHORT_ITEM = 24  # a list of items shorter than this has several on a line
_POSITIONAL = ("columns", "name", "formula", "by")
_IMPORTS = {"StringIO(": "from io import StringIO\n", "pd.DataFrame(": "import pandas as pd\n"}


@dataclass(frozen=True)
class Log:
    lines: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # for each line, the one that it sets and that still holds

    def __post_init__(self) -> None:
        if len(self.lines) != len(self.variables):
            raise ValueError(self)

    def __str__(self) -> str:
        body = "".join(f"{line}\n" for line in self.lines)
        imports = [line for sign, line in _IMPORTS.items() if sign in body]
        return "".join([*imports, "import workbench as wb\n\n", body])

    def having(self, things: Iterable[object], sweeps: Iterable[Sweep] = ()) -> "Log":
        """With the lines that make these tables and results."""
        writer = _Writer(self, list(sweeps))
        for each in things:
            writer.code(each)
        return writer.log

    def doing(self, call: Call | str, path: Path, sweeps: Iterable[Sweep] = ()) -> "Log":
        """With a call that writes a file, or else a remark on one."""
        writer = _Writer(self, list(sweeps))
        writer.add(writer.code(call) if isinstance(call, Call) else f"# {call} {_text(str(path))}")
        # What was read from that file before is no longer what it holds.
        pairs = zip(writer.log.lines, writer.log.variables, strict=True)
        kept = ("" if _text(str(path)) in line else name for line, name in pairs)
        return replace(writer.log, variables=tuple(kept))


@dataclass
class _Writer:
    log: Log
    sweeps: list[Sweep]
    _known: dict[int, tuple[object, str]] = field(default_factory=dict)

    def add(self, line: str, variable: str = "") -> None:
        self.log = Log((*self.log.lines, line), (*self.log.variables, variable))

    def code(self, value: Any) -> str:
        if isinstance(value, Table | Scorer | Sweep):
            if id(value) not in self._known:
                self._known[id(value)] = value, self._variable(value)
            return self._known[id(value)][1]
        if isinstance(value, Call):
            owner = "wb" if value.on is None else self.code(value.on)
            return self._call(f"{owner}.{value.name}", *value.arguments, **value.keywords)
        if isinstance(value, Step):
            return self._step(value)
        if isinstance(value, Exploration):
            names = [each.name for each in value.chosen]
            original = {} if value.prepared is None else {"original": True}
            table = value.table if value.prepared is None else value.prepared
            arguments = [table, names] if names else [table]
            return self._call("wb.explore", *arguments, **original)
        if isinstance(value, Mapping):
            items = (f"{self.code(key)}: {self.code(each)}" for key, each in value.items())
            return _bracketed("{", list(items), "}")
        if isinstance(value, list | tuple):
            return _bracketed("[", list(map(self.code, value)), "]")
        return _plain(value)

    def _call(self, function: str, /, *arguments: object, **keywords: object) -> str:
        named = (f"{name}={self.code(each)}" for name, each in keywords.items())
        return _bracketed(f"{function}(", [*map(self.code, arguments), *named], ")")

    def _named(self, stem: str, code: str) -> str:
        for line, name in zip(self.log.lines, self.log.variables, strict=True):
            if name and line == f"{name} = {code}":
                return name
        taken = {line.partition(" = ")[0] for line in self.log.lines}
        names = (f"{stem}_{number}" for number in range(2, len(taken) + 3))
        name = next(each for each in (stem, *names) if each not in taken)
        self.add(f"{name} = {code}", name)
        return name

    def _variable(self, value: Table | Scorer | Sweep) -> str:
        if isinstance(value, Table):
            return self._named("prepared" if value.stage else "data", self._table(value))
        if isinstance(value, Sweep):
            last = value.model(max(value.models))
            return self._named(
                "sweep", f"{self._method(last.fitter)}.iterate({self.code(last.data)})"
            )
        if isinstance(value, Rules) and value.read:
            method = self._call("wb.Associate", **Associate.differing(value.settings))
            return self._named("rules", f"{method}.fit({self.code(value.read.table)})")
        if isinstance(value, Clustering):
            name, usual = self._named(value.score_column, self._fit(value)), value.first_names
        else:
            name = self._named("model", self._call("wb.load_model", value.opened_from))
            usual = value.naming if isinstance(value, Model) else ()
        pairs = zip(value.naming if isinstance(value, Model) else (), usual, strict=True)
        if names := {number: own for number, (own, old) in enumerate(pairs, 1) if own != old}:
            return self._named("named", self._call(f"{name}.with_names", names))
        return name

    def _fit(self, result: Clustering) -> str:
        if result.refitted:
            return self._call("wb.refit", *result.refitted)
        for sweep in self.sweeps:
            own = sweep.models.get(result.k)
            if own and own.codes is result.codes and own.data is result.data:
                return f"{self.code(sweep)}.model({result.k})"
        method = result.growth.method if isinstance(result, Hierarchy) else result.fitter
        fit = f"{self._method(method)}.fit({self.code(result.data)})"
        if isinstance(result, Hierarchy) and method.values()["clusters"] != result.k:
            return f"{self._named(result.score_column, fit)}.cut({result.k})"
        return fit

    def _method(self, method: object) -> str:
        settings, start = cast(Settings, method), getattr(method, "start", None)
        if start is None:
            values = settings.changed("clusters", "seed")
        else:
            values = settings.changed("clusters") | {"start": start}
        return self._call(f"wb.{type(method).__name__}", **values)

    def _table(self, table: Table) -> str:
        if table.stage is None:
            return self._load(table)
        history = table.history
        # One call takes all the steps since a role or a type was last set.
        marked = (place for place, each in enumerate(history[1:-1], 1) if Entry.of(each).marks)
        start = max(marked, default=0)
        code = self._call(f"{self.code(history[start])}.transform", *table.steps[start:])
        for edit, changes in edits_for(Entry.of(table).marks).items():
            code += self._call(f".{edit}", changes)
        return code

    def _load(self, table: Table) -> str:
        source, keywords = table.source, load_keywords(table)
        if name := sample_at(source.path):
            return self._call("wb.load_sample", name, **keywords)
        if source.pasted is not None:
            place: object = _Code(self._call("StringIO", source.pasted))
        elif source.path or source.address:
            place = source.address.shown if source.address else source.path
        else:
            cells = {each.name: as_text(each.cells).to_pylist() for each in table.columns}
            place = _Code(self._call("pd.DataFrame", cells))
        return self._call("wb.load", place, **keywords)

    def _step(self, step: Step) -> str:
        if isinstance(step, Keep):
            return self._call("wb.Keep.numbered", np.flatnonzero(step.rows), among=step.among)
        function, values, first = f"wb.{type(step).__name__}", step.changed(), []
        if isinstance(step, Join | ClustersOf):
            return self._call(
                function, step.other if isinstance(step, Join) else step.model, **values
            )
        for name in step.options():
            if name not in values or name not in _POSITIONAL:
                break
            value = values.pop(name)
            first.append(value[0] if isinstance(value, tuple) and len(value) == 1 else value)
        return self._call(function, *first, **values)


@dataclass(frozen=True)
class _Code:
    text: str


def _plain(value: object) -> str:
    if isinstance(value, _Code):
        return value.text
    if isinstance(value, np.ndarray):
        return _text(as_runs(value))
    if isinstance(value, str | Path):
        return _text(value.value if isinstance(value, Enum) else str(value))
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not np.isfinite(value):
        return f'float("{value}")'
    assert value is None or isinstance(value, int | float), type(value)
    return repr(value)


def _text(text: str) -> str:
    spelled = repr(text)
    return spelled if '"' in text or "'" in text else f'"{spelled[1:-1]}"'


def _bracketed(opening: str, items: list[str], closing: str) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    fits = len(line.rpartition("\n")[2]) <= _WIDTH and "\n" not in "".join(items)
    if fits or len(items) < 2:
        return line
    if max(map(len, items)) < _SHORT_ITEM and not opening.endswith("("):
        lines = [""]
        for item in items:
            if len(lines[-1]) + len(item) > _WIDTH:
                lines.append("")
            lines[-1] += f"{item}, "
        items = [each.removesuffix(", ") for each in lines]
    inside = "".join(f"\n{item}," for item in items).replace("\n", "\n    ")
    return f"{opening}{inside}\n{closing}"
