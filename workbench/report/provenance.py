"""The end of the report: the data, what was left out, the preparation and the settings."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from workbench.algorithms.associate import Associate
from workbench.algorithms.methods import METHODS
from workbench.core.notes import Note
from workbench.core.options import Option
from workbench.core.words import count, listed
from workbench.report.findings import Findings
from workbench.report.markup import Html, joined, tag, text, under

_MOST_NAMES, _MOST_NOTES = 30, 40


def provenance(findings: Findings) -> Iterator[Html]:
    table, result, rules = (
        findings.table,
        findings.segments and findings.segments.result,
        findings.rules,
    )
    first = table.history[0]
    shape = f"{count(len(first), 'row')}, {count(len(first.columns), 'column')}"
    facts = {"File": f"{first.source.title}: {shape}"}
    if table.partition.partition:
        facts["Partition"] = "{:,} rows to train on, {:,} to validate and {:,} to test".format(
            *table.part_sizes
        )
    if result:
        inputs = result.segments.inputs
        unused = [
            each.name for each in table.columns if each.name not in inputs and not each.stands_for
        ]
        held = len(table.kept) - len(table.training)
        left = len(table) - len(result.codes) - held
        others = [f"{rows:,} {how} out" for rows, how in ((held, "held"), (left, "left")) if rows]
        facts["Rows used"] = "; ".join([f"{len(result.codes):,} of {len(table):,}", *others])
        facts |= {
            "Inputs": listed(inputs, _MOST_NAMES),
            "Not used": listed(unused, _MOST_NAMES) or "none",
        }
    yield joined(tag("h2", "The data"), _facts(facts))
    notes = [
        *first.source.notes,
        *table.notes,
        *(result.notes if result else ()),
        *(rules.notes if rules else ()),
    ]
    yield from under(
        tag("h3", "Notes"),
        _listed(
            note
            for note in notes
            if not note.kind.startswith("guessed-") or note.kind == "guessed-columns"
        ),
    )
    steps = (
        [(step.title, step.summary) for step in result.steps.steps]
        if result and not table.stage
        else [(each.step.title, each.summary) for each in table.stages]
    )
    told = {f"{place}. {title}": summary for place, (title, summary) in enumerate(steps, 1)}
    yield joined(
        tag("h2", "The preparation"),
        _facts(told) if told else tag("p", "No steps changed the columns."),
    )
    blocks = []
    if result:
        blocks.append(
            _facts(
                {"Method": result.method}
                | _settings(METHODS[result.method.lower()].options(), result.settings)
            )
        )
    if rules:
        asked = dict(rules.settings) | {"support": rules.support}
        blocks.append(
            _facts({"Method": "Association rules"} | _settings(Associate.options(), asked))
        )
    yield from under(tag("h2", "The settings"), blocks)


def _facts(facts: Mapping[str, str]) -> Html:
    rows = (
        tag("tr", text(name, kind="faint", width="26%"), text(value))
        for name, value in facts.items()
    )
    return tag("table", *rows, width="100%", cellspacing=0)


def _listed(notes: Iterable[Note]) -> Iterator[Html]:
    texts = list(dict.fromkeys(map(str, notes)))
    yield from (tag("p", each, kind="note") for each in texts[:_MOST_NOTES])
    if len(texts) > _MOST_NOTES:
        yield tag("p", f"And {len(texts) - _MOST_NOTES:,} more.", kind="note")


def _settings(options: Mapping[str, Option], values: Mapping[str, Any]) -> dict[str, str]:
    """Less the advanced ones that are as they came, and those that are empty."""

    def written(option: Option, value: Any) -> str:
        if isinstance(value, tuple | bool):
            return listed(value) if isinstance(value, tuple) else "Yes"
        return (
            "Auto"
            if value is None
            else (option.choices or {}).get(value) or (not value and option.zero) or str(value)
        )

    def matters(option: Option, value: Any) -> bool:
        is_unset = (
            value is False
            or value == ()
            or (value is None and option.parse is not None and "Auto" not in option.help)
        )
        return not is_unset and not (option.advanced and value == option.default)

    return {
        each.label: written(each, values[name])
        for name, each in options.items()
        if matters(each, values[name])
    }
