"""Reading a formula into a list of instructions. Nothing in one is ever run as code."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, NoReturn

from workbench.core.errors import WorkbenchError
from workbench.core.words import quoted, shorten

LONGEST, _DEEPEST = 50_000, 40
WORDS = ("and", "or", "not", "in", "true", "false")
_TOKEN = re.compile(
    r"""(?P<date>[0-9]{4}-[01][0-9]-[0-3][0-9](?![\w.]))
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))
    |(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”)
    |(?P<column>\[(?:[^]]|]])*]|`(?:[^`]|``)*`)
    |(?P<word>[\w.]+)
    |(?P<mark>\*\*|[<>=!]=|<>|&&|\|\||[-+*/^()<>=,;&|!≤≥≠])""",
    re.VERBOSE,
)
_SAME_AS = {"**": "^", "==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", ";": ",", "!": "not"}
_SAME_AS |= {"&": "and", "&&": "and", "|": "or", "||": "or"}
_OTHER_NAMES = {
    "ln": "log",
    "ifelse": "if",
    "iif": "if",
    "average": "mean",
    "avg": "mean",
    "ceiling": "ceil",
}
_OTHER_NAMES |= dict.fromkeys(("isblank", "is.na", "isna", "isnull", "missing"), "blank")
_HINTS = {"between": " Write between(x, low, high).", "like": ' Write contains(x, "text").'}
_HINTS |= dict.fromkeys(("is", "null", "na", "blank"), " To ask for a blank, write blank(x).")
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_OPERATOR = re.compile(r"[-+*/^<>=,]")


class FormulaError(WorkbenchError):
    """`start` and `end` are the place of the fault in the formula."""

    def __init__(self, problem: str, start: int, end: int) -> None:
        super().__init__(f"At character {start + 1:,} of the formula: {problem}")
        self.start, self.end = start, end


@dataclass(frozen=True)
class Token:
    """In a program, a call takes its `arguments` from the values that stand before it."""

    kind: Literal["number", "text", "column", "word", "mark", "end", "call"]
    text: str
    start: int
    end: int
    arguments: int = 0

    def fail(self, problem: str) -> NoReturn:
        raise FormulaError(problem, self.start, self.end)


def written(name: str) -> str:
    """A column's name as a formula can always hold it."""
    return f"[{name.replace(']', ']]')}]"


def as_typed(name: str) -> str:
    """In brackets only if it needs them."""
    is_plain = re.fullmatch(r"[^\W\d]\w*( \w+)*", name) and not set(name.lower().split()) & set(
        WORDS
    )
    return name if is_plain else written(name)


def program_of(formula: str, columns: Collection[str], functions: Collection[str]) -> list[Token]:
    if len(formula) > LONGEST:
        raise WorkbenchError(f"A formula can have up to {LONGEST:,} characters.")
    parser = _Parser(list(_Scanner(formula, columns, functions).tokens()))
    parser.take("=")  # as a spreadsheet's formula begins
    parser.either()
    if (left := parser.tokens[parser.place]).kind != "end":
        hint = _HINTS.get(left.text, "")
        left.fail(
            "this bracket closes nothing."
            if left.text == ")"
            else 'decimals are written with a point, and "," only parts the values of a function.'
            if left.text == ","
            else f"an operator such as + is missing before {quoted(left.text)}.{hint}"
        )
    return parser.program


def in_full(formula: str, program: list[Token]) -> str:
    """With every column in brackets, so that it means the same beside any other columns."""
    pieces, end = [], 0
    for start, stop, name in sorted(
        {(each.start, each.end, each.text) for each in program if each.kind == "column"}
    ):
        pieces += [formula[end:start], written(name)]
        end = stop
    return "".join([*pieces, formula[end:]])


class _Scanner:
    def __init__(self, formula: str, columns: Collection[str], functions: Collection[str]) -> None:
        self.formula, self.columns, self.functions = formula, columns, functions
        self.folded: dict[str, str | None] = {}
        for name in columns:
            self.folded[name.lower()] = None if name.lower() in self.folded else name
        self.lengths = sorted({len(name) for name in columns}, reverse=True)

    def tokens(self) -> Iterator[Token]:
        place = 0
        while (place := self._past_spaces(place)) < len(self.formula):
            yield (token := self._token_at(place))
            place = token.end
        yield Token("end", "", len(self.formula), len(self.formula))

    def _past_spaces(self, place: int) -> int:
        while self.formula[place : place + 1].isspace():
            place += 1
        return place

    def _column(self, text: str) -> str | None:
        return text if text in self.columns else self.folded.get(text.lower())

    def _token_at(self, start: int) -> Token:
        found, bare = _TOKEN.match(self.formula, start), self._bare_column_at(start)
        if found is None:
            mark = self.formula[start]
            problem = "is never closed" if mark in "\"'“[`" else "has no meaning here"
            return bare or Token("mark", mark, start, start + 1).fail(f"{shorten(mark)} {problem}.")
        kind, text, end = found.lastgroup, found.group(), found.end()
        word, after = text.lower(), self._past_spaces(end)
        is_call = kind == "word" and self.formula[after : after + 1] == "("
        word = _OTHER_NAMES.get(word, word) if is_call else word
        is_own = kind != "word" or word in WORDS or (is_call and word in self.functions)
        if bare and (bare.end > end or not is_own):
            return bare
        if kind in ("text", "column"):
            text = text[1:-1].replace(2 * text[-1], text[-1])
        if kind in ("text", "date"):
            return Token("text", text, start, end)
        if kind == "number":
            if len(text) > 3 and text in self.columns:
                Token("number", text, start, end).fail(
                    f"a column has this name too. Write [{text}] for it, or {text}e0 for the "
                    "number."
                )
            return Token("number", text, start, end)
        if kind == "column" and (name := self._column(text) or self._column(text.strip())):
            return Token("column", name, start, end)
        token = Token("mark", _SAME_AS.get(word, word), start, end)
        if kind == "column" or not is_own:
            noun, known = ("function", self.functions) if is_call else ("column", self.folded)
            close = get_close_matches(text.lower(), list(known), 1) or [
                each for each in known if each.startswith(text.lower())
            ]
            hint = (
                f" Did you mean {shorten(self.folded.get(close[0]) or close[0])}?" if close else ""
            )
            quotes = " Text goes in quotes." * (not close and not is_call)
            token.fail(f"there is no {noun} {quoted(text)}.{_HINTS.get(word) or hint + quotes}")
        return Token("word", word, start, end) if kind == "word" and word not in WORDS else token

    def _bare_column_at(self, start: int) -> Token | None:
        """The longest name that stands here whole, spaces and all."""
        if self.formula[start] in "\"'[`(-":
            return None
        found = [
            Token("column", name, start, start + length)
            for length in self.lengths
            if len(text := self.formula[start : start + length]) == length
            and (name := self._column(text))
            and not re.fullmatch(
                r"\w\w|\w\.", self.formula[start + length - 1 : start + length + 1]
            )
        ]
        if found and (cut := _OPERATOR.search(text := self.formula[start : found[0].end])):
            left, right = text[: cut.start()].strip(), text[cut.end() :].strip()
            if all(
                self._column(side) or side.replace(".", "", 1).isdecimal() for side in (left, right)
            ):
                found[0].fail(
                    f"this may be a column or a calculation. Write {written(found[0].text)}, "
                    "or put "
                    "its two sides in brackets."
                )
        return found[0] if found else None


class _Parser:
    """Each method reads one level of precedence, from the loosest down."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.place, self.depth = tokens, 0, 0
        self.program: list[Token] = []

    def take(self, *marks: str) -> Token | None:
        token = self.tokens[self.place]
        if token.kind != "mark" or token.text not in marks:
            return None
        self.place += 1
        return token

    def call(self, token: Token, arguments: int, name: str = "") -> None:
        self.program.append(Token("call", name or token.text, token.start, token.end, arguments))

    def chain(self, marks: tuple[str, ...], side: Callable[[], None]) -> None:
        side()
        while token := self.take(*marks):
            side()
            self.call(token, 2)

    def inside(self, level: Callable[[], None]) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            self.tokens[self.place].fail(f"it is nested more than {_DEEPEST} deep.")
        level()
        self.depth -= 1

    def either(self) -> None:
        self.chain(("or",), lambda: self.chain(("and",), self.negation))

    def negation(self) -> None:
        if token := self.take("not"):
            self.inside(self.negation)
            self.call(token, 1)
        else:
            self.comparison()

    def comparison(self) -> None:
        self.sum()
        denied = self.take("not")
        if token := self.take("in"):
            self.call(token, 1 + self.values())
            return self.call(denied, 1) if denied else None
        if denied:
            denied.fail('"not" goes before a condition, or before "in".')
        if token := self.take(*_COMPARISONS):
            self.sum()
            self.call(token, 2)
        if token := self.take(*_COMPARISONS):
            token.fail('join two comparisons with "and", as in 1 < x and x < 5.')
        return None

    def sum(self) -> None:
        self.chain(("+", "-"), lambda: self.chain(("*", "/"), self.signed))

    def signed(self) -> None:
        if token := self.take("-", "+"):
            self.inside(self.signed)
            self.call(token, 1, "negative" if token.text == "-" else "positive")
            return
        self.value()
        if token := self.take("^"):
            self.inside(self.signed)
            self.call(token, 2)

    def value(self) -> None:
        token = self.tokens[self.place]
        if self.take("("):
            self.inside(self.either)
            self.close(token)
        elif self.take("true", "false"):
            self.call(token, 0)
        elif token.kind in ("mark", "end"):
            where = "at the end" if token.kind == "end" else f"before {quoted(token.text)}"
            token.fail(f"a column or a value is missing {where}.")
        else:
            self.place += 1
            self.call(token, self.values()) if token.kind == "word" else self.program.append(token)

    def values(self) -> int:
        opening = self.take("(") or self.tokens[self.place].fail("a list in brackets is missing.")
        self.inside(self.either)
        number = 1
        while self.take(","):
            self.inside(self.either)
            number += 1
        self.close(opening)
        return number

    def close(self, opening: Token) -> None:
        if not self.take(")"):
            token = self.tokens[self.place]
            if token.kind == "end":
                opening.fail("this bracket is never closed.")
            token.fail(f"an operator or a closing bracket is missing before {quoted(token.text)}.")
