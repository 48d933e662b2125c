"""The report's text and table, led_by, as blocks that each stay on one page."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from math import ceil

import numpy as np
from PySide6.QtGui import QColor

from workbench.assessing.profile import TIE_HELP
from workbench.assessing.stability import stability_in_words
from workbench.core.parallel import chunks
from workbench.core.words import breakable, count, figure, listed, percent, precise, shorten
from workbench.plots.panels import Panels
from workbench.plots.scatter import Scatter
from workbench.plots.silhouette import Silhouette
from workbench.plots.theme import LIGHT, cluster_color
from workbench.report.findings import CHARTS_A_SEGMENT, Findings, Segments
from workbench.report.markup import Html, joined, led_by, number, swatch, table, tag, text, under
from workbench.report.pictures import picture
from workbench.report.provenance import provenance
from workbench.results.assessment import sampling_notes
from workbench.results.measures import MEASURES
from workbench.results.rule_groups import LEFT, RIGHT
from workbench.results.rules import Rules

_MOST_LINES, _CLUSTERS_ACROSS = 44, 7
_MOST_SHORT_RULES = 24
_VERDICT_COLORS = {"solid": "#dbe9fd", "doubtful": "#fdeedd", "dissolved": "#f6c393"}


def title_of(findings: Findings) -> str:
    name = shorten(findings.table.source.name, 80).replace("The table", "the table")
    return f"{'Segments of' if findings.segments else 'Rules in'} {name}"


def sections(findings: Findings) -> Iterator[Html]:
    today = date.today()
    yield joined(
        tag("h1", title_of(findings)),
        tag("p", f"{today.day} {today:%B %Y} · Mining Workbench", kind="faint"),
    )
    if found := findings.segments:
        yield from _in_brief(found)
        yield from under(tag("h2", "Who each segment is"), _portraits(found))
        yield from under(tag("h2", "Averages"), _averages(found))
        yield from under(tag("h2", "In short rules"), _short_rules(found))
        yield from under(tag("h2", "How far to trust them"), _trust(found))
    if findings.rules and findings.top_rules:
        yield from under(
            tag("h2", "What goes together"), _rules(findings.rules, findings.top_rules)
        )
    yield from provenance(findings)


def _segment(found: Segments, code: int) -> Html:
    return joined(
        swatch(cluster_color(code).name()),
        " ",
        breakable(shorten(found.result.captions[code], 130)),
    )


def _verdict(word: str) -> Html:
    return text(word, bgcolor=_VERDICT_COLORS[word])


def _in_brief(found: Segments) -> Iterator[Html]:
    result, sizes = found.result, found.result.clusters.sizes
    rest = f" Another {count(result.rest, 'row')} are in none." if result.rest else ""
    lead = f"{count(int(sizes.sum()), 'row')} fall into {count(result.k, 'segment')}.{rest}"
    yield tag(
        "table",
        tag(
            "tr",
            text(
                tag("b", lead),
                " ",
                found.verdict.partition(". ")[0].removesuffix("."),
                ". ",
                stability_in_words(found.stability),
                kind="brief",
            ),
        ),
        width="100%",
        cellspacing=0,
    )
    rows = (
        [
            text(_segment(found, code)),
            number(f"{size:,}"),
            number(percent(size / len(result.codes))),
            _verdict(found.stability["verdict"].iloc[code]),
        ]
        for code, size in enumerate(sizes.tolist())
    )
    yield table([("Segment", False), ("Rows", True), ("Share", True), ("Stability", False)], rows)
    scene = found.scene
    told = (
        f"Every row by {shorten(scene.across.label)} and {shorten(scene.up.label)}, in its "
        "segment's color."
    )
    if any(each.stands_for for each in result.prepared.columns):
        told += " A PC, or principal component, is a blend of the inputs."
    yield joined(
        tag("p", picture(Scatter(), lambda plot: plot.show_scene(scene), 340, told)),
        tag("p", told, kind="faint"),
    )


def _portraits(found: Segments) -> Iterator[Html]:
    how = (
        "Each chart shows a segment in color against all the rows in gray, with its average "
        "against theirs. The most telling input comes first."
    )
    for code in range(found.result.k):
        sentence, aside = found.profile.sentence(code + 1), found.profile.aside(code + 1)
        parts = [tag("p", how, kind="faint")] if code == 0 else []
        parts += [
            tag("h3", _segment(found, code)),
            tag("p", f"{sentence}.", f" In the other columns: {aside}." if aside else ""),
        ]
        for panels in found.panels[code : code + 1]:
            plain = [replace(each, corner="") for each in panels]
            draw = partial(Panels.show_panels, panels=plain, across=CHARTS_A_SEGMENT)
            parts.append(tag("p", picture(Panels("Profile"), draw, 135, sentence)))
        yield joined(*parts)


def _averages(found: Segments) -> Iterator[Html]:
    result, every = found.result, found.profile.lines("means")
    inputs = [each for each in every if each.aspect in found.profile.inputs]
    others = [each for each in every if each.aspect not in found.profile.inputs]
    lines = inputs[: max(_MOST_LINES - len(others), 2 * _MOST_LINES // 3)]
    lines += others[: _MOST_LINES - len(lines)]
    some = ""
    if len(lines) < len(every):
        some = f" These are the {len(lines)} of {len(every):,} lines with the strongest ties."
    told = (
        f"In {result.segments.units}. Orange is above the overall average and blue below. "
        "Columns in italics were not used to find the segments. Tie: "
        f"{TIE_HELP[0].lower()}{TIE_HELP[1:]}{some}"
    )
    blocks: list[Html] = []
    for span in chunks(result.k, ceil(result.k / ceil(result.k / _CLUSTERS_ACROSS))):
        codes = range(span.start, span.stop)
        headings: list[tuple[object, bool]] = [("Column", False), ("Tie", True)]
        headings += [
            (joined(swatch(cluster_color(code).name()), f" {code + 1}"), True) for code in codes
        ]
        rows = (
            [
                text(tag("i" if line in others else "span", breakable(shorten(line.name)))),
                number(figure(line.aspect.tie, 2)),
                *(number(line.written(code), _shade(line.standing[code] / 2)) for code in codes),
                number(line.written(-1)),
            ]
            for line in lines
        )
        blocks.append(table([*headings, ("All", True)], rows))
    yield from under(tag("p", told, kind="faint"), blocks)


def _shade(strength: float) -> str:
    ends = np.array(
        [
            list(bytes.fromhex(each[1:]))
            for each in (LIGHT.card, LIGHT.above if strength > 0 else LIGHT.below)
        ]
    )
    return QColor(
        *(ends[0] + 0.85 * min(abs(strength), 1) * (ends[1] - ends[0])).astype(int).tolist()
    ).name()


def _short_rules(found: Segments) -> Iterator[Html]:
    if (rules := found.short_rules) is None:
        return
    shown = rules.table.nlargest(_MOST_SHORT_RULES, "share").sort_index()
    some = ""
    if len(shown) < len(rules.table):
        some = f" These are the {len(shown)} of {len(rules.table)} rules with the most rows."

    def name_of(cluster: int) -> str:
        return _segment(found, cluster - 1) if cluster else found.result.rest_name

    rows = (
        [
            text(name_of(cluster), width="30%"),
            text(conditions.replace(" ≤ ", "\xa0≤\xa0").replace(" > ", "\xa0>\xa0")),
            number(percent(share)),
            number(percent(right)),
        ]
        for cluster, conditions, share, right in shown.itertuples(index=False)
    )
    yield led_by(
        tag("p", str(rules), some),
        table([("Segment", False), ("If", False), ("Rows", True), ("Right", True)], rows),
    )


def _trust(found: Segments) -> Iterator[Html]:
    qualities, stability = found.qualities, found.stability
    quality = next(iter(qualities.values()))
    told = (
        "A row's silhouette says how much nearer it is to its own segment than to the next: near "
        "1 is a clear member, and below 0 a doubtful one."
    )
    plot = picture(
        Silhouette(),
        lambda each: each.show_widths(quality.widths, quality.measures["silhouette"]),
        230,
        told,
    )
    yield joined(tag("p", found.verdict), tag("p", plot), tag("p", told, kind="faint"))
    rows = (
        [
            text(_segment(found, code)),
            _verdict(stability["verdict"].iloc[code]),
            number(figure(stability["jaccard"].iloc[code], 2)),
            number(figure(facts["silhouette"], 2)),
            *(number(figure(facts[name])) for name in ("diameter", "separation")),
        ]
        for code, facts in enumerate(quality.clusters.to_dict("records"))
    )
    how = (
        " Jaccard is a segment's mean overlap with its match in 20 new fits, each on "
        "another sample of the rows."
    )
    headings = [
        ("Segment", False),
        ("Verdict", False),
        *((name, True) for name in ("Jaccard", "Silhouette", "Diameter", "Separation")),
    ]
    yield led_by(tag("p", stability_in_words(stability), how), table(headings, rows))
    rows_of_measures = (
        [
            text(MEASURES[name].label),
            *(number(precise(each.measures[name])) for each in qualities.values()),
            text(MEASURES[name].help, kind="faint"),
        ]
        for name in quality.measures
    )
    yield table(
        [("Measure", False), *((part, True) for part in qualities), ("", False)], rows_of_measures
    )
    yield from (tag("p", note, kind="faint") for note in sampling_notes(found.result, qualities))


def _rules(rules: Rules, top: Rules) -> Iterator[Html]:
    table_name = "" if rules.fitted_table is None else f" of {rules.fitted_table.source.name}"
    lead = f"The {count(rules.sets.baskets, 'basket')}{table_name} hold {rules.title}."
    if not len(top):
        yield tag("p", lead)
        return
    rows = (
        [
            *(
                text(listed(top.sets.names_of(top.nodes[place, side]), 12))
                for side in (LEFT, RIGHT)
            ),
            number(f"{top.measure('count')[place]:,}"),
            number(percent(top.measure("confidence")[place])),
            number(precise(top.measure("lift")[place]) + (" *" if top.by_chance()[place] else "")),
        ]
        for place in range(len(top))
    )
    chance = " A star marks a rule that could be chance." if top.by_chance().any() else ""
    headings = [
        ("Baskets with", False),
        ("Also hold", False),
        *((name, True) for name in ("Baskets", "Confidence", "Lift")),
    ]
    told = (
        f"{lead} These have the highest lift, leaving out any that a shorter rule explains. To "
        f"read the first: {top.sentence(0)}{chance}"
    )
    yield led_by(tag("p", told), table(headings, rows))
