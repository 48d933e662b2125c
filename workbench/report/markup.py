"""HTML that both a browser and Qt can lay out. Any text that isn't `Html` is escaped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


class Html(str):
    pass


def joined(*parts: object) -> Html:
    return Html(
        "".join(
            each if isinstance(each, Html) else escape(_UNPRINTABLE.sub(" ", str(each)))
            for each in parts
        )
    )


def tag(name: str, *content: object, kind: str = "", **attributes: object) -> Html:
    named = attributes | ({"class": kind} if kind else {})
    opening = name + "".join(f' {key}="{escape(str(value))}"' for key, value in named.items())
    return Html(
        f"<{opening}>" if name in ("img", "br") else f"<{opening}>{joined(*content)}</{name}>"
    )


def text(*content: object, **attributes: object) -> Html:
    return tag("td", *content, **attributes)  # type: ignore[arg-type]


def number(content: object, color: str = "") -> Html:
    return tag("td", content, kind="number", align="right", **{"bgcolor": color} if color else {})


def swatch(color: str) -> Html:
    return tag("span", "■", style=f"color: {color}")


class Rows(Html):
    """A table, after whatever leads up to it. A page may end between any two of its lines."""

    lead: Html
    head: Html
    lines: Sequence[Html]

    @classmethod
    def of(cls, lead: Html, head: Html, lines: Sequence[Html]) -> "Rows":
        made = cls(joined(lead, tag("table", head, *lines, width="100%", cellspacing=0)))
        made.lead, made.head, made.lines = lead, head, lines
        return made

    def cut_after(self, lines: int) -> tuple["Rows", "Rows"]:
        return self.of(self.lead, self.head, self.lines[:lines]), self.of(
            Html(), self.head, self.lines[lines:]
        )


def table(headings: Sequence[tuple[object, bool]], rows: Iterable[Sequence[Html]]) -> Rows:
    """Each heading says whether its column holds numbers."""
    head = tag(
        "tr",
        *(
            tag("th", title, align="right" if is_number else "left")
            for title, is_number in headings
        ),
    )
    return Rows.of(Html(), head, [tag("tr", *cells) for cells in rows])


def led_by(lead: Html, block: Html) -> Html:
    return (
        Rows.of(joined(lead, block.lead), block.head, block.lines)
        if isinstance(block, Rows)
        else joined(lead, block)
    )


def under(heading: Html, blocks: Iterable[Html]) -> Iterator[Html]:
    """A heading stays on the page of the first block below it."""
    for place, block in enumerate(blocks):
        yield block if place else led_by(heading, block)
