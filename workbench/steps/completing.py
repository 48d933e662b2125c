"""What may come next in a formula that is being typed."""

import re
from collections.abc import Sequence

from workbench.core.words import shorten
from workbench.steps.functions import FUNCTIONS
from workbench.steps.language import WORDS, as_typed

_STARTS = re.compile(r"(?<![\w.\[`])[\w\[`]")
_ENDS_IN_A_NAME = re.compile(r"[\w\]]$")
_LONGEST_NAME, _MOST_OFFERED = 80, 200


def completions(before: str, columns: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The part of a name that `before` ends in, and what may replace it, by its line in a list."""
    if before.count('"') % 2:
        return "", {}
    names = [(name.lower(), shorten(name, 60), as_typed(name)) for name in columns]
    names += [(name, f"{each.form}   {each.help}", f"{name}(") for name, each in FUNCTIONS.items()]
    for start in _STARTS.finditer(before, max(len(before) - _LONGEST_NAME, 0)):
        typed = before[start.start() :]
        if typed.lower() in WORDS:
            return typed, {}
        begun = typed.lstrip("[`").lower()
        if found := [(line, text) for name, line, text in names if name.startswith(begun)]:
            return typed, dict(found[:_MOST_OFFERED])
    if _ENDS_IN_A_NAME.search(before):
        return "", {}
    return "", {line: text for _, line, text in names}
