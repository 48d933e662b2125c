"""Reading a formula into a list of instructions. Nothing in one is ever run as code."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, NoReturn, TypeVar
from unicodedata import normalize

from workbench.core.errors import WorkbenchError
from workbench.core.words import quoted, shorten

T = TypeVar("T")

_LONGEST, _DEEPEST = 50_000, 40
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
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_INSIDE_A_WORD = re.compile(r"\w[\w.]")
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

    @property
    def as_cell(self) -> str:
        """Its text, trimmed and composed as a file's cells are."""
        return normalize("NFC", self.text.strip())

    def popped_from(self, stack: list[T]) -> list[T]:
        """A call's arguments, in the order in which they were written."""
        return [stack.pop() for _ in range(self.arguments)][::-1]

    def fail(self, problem: str) -> NoReturn:
        raise FormulaError(problem, self.start, self.end)


def written(name: str) -> str:
    """A column's name as a formula can always hold it."""
    return f"[{name.replace(']', ']]')}]"


def as_typed(name: str) -> str:
    """In brackets only if it needs them."""
    is_plain = re.fullmatch(r"[^\W\d]\w*( \w+)*", name)
    return name if is_plain and set(WORDS).isdisjoint(name.lower().split()) else written(name)


def program_of(formula: str, columns: Collection[str], functions: Collection[str]) -> list[Token]:
    if len(formula) > _LONGEST:
        raise WorkbenchError(f"A formula can have up to {_LONGEST:,} characters.")
    parser = _Parser(list(_Scanner(formula, columns, functions).tokens()))
    parser.take("=")  # as a spreadsheet's formula begins
    parser.either()
    parser.finish()
    return parser.program


def columns_in(program: Sequence[Token]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.text for each in program if each.kind == "column"))


def in_full(formula: str, program: list[Token]) -> str:
    """With every column in brackets, so that it means the same beside any other columns."""
    pieces, end = [], 0
    columns = {(each.start, each.end, each.text) for each in program if each.kind == "column"}
    for start, stop, name in sorted(columns):
        pieces += [formula[end:start], written(name)]
        end = stop
    return "".join([*pieces, formula[end:]])


class _Scanner:
    def __init__(self, formula: str, columns: Collection[str], functions: Collection[str]) -> None:
        self.formula, self.columns, self.functions = formula, columns, functions
        self.folded: dict[str, str | None] = {}  # None where two names differ only in case
        for name in columns:
            self.folded[name.lower()] = None if name.lower() in self.folded else name
        self.lengths = sorted({len(name) for name in columns}, reverse=True)

    def tokens(self) -> Iterator[Token]:
        place = self._past_spaces(0)
        while place < len(self.formula):
            token = self._token_at(place)
            yield token
            place = self._past_spaces(token.end)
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
            if bare:
                return bare
            mark = self.formula[start]
            problem = "is never closed" if mark in "\"'“[`" else "has no meaning here"
            raise FormulaError(f"{shorten(mark)} {problem}.", start, start + 1)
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
                ways = f"Write [{text}] for it, or {text}e0 for the number."
                raise FormulaError(f"a column has this name too. {ways}", start, end)
            return Token("number", text, start, end)
        name = self._column(text) or self._column(text.strip())
        if kind == "column" and name:
            return Token("column", name, start, end)
        if kind == "column" or not is_own:
            noun, hint = "function" if is_call else "column", self._hint(text, is_call)
            problem = f"there is no {noun} {quoted(text)}.{_HINTS.get(word, hint)}"
            raise FormulaError(problem, start, end)
        if kind == "word" and word not in WORDS:
            return Token("word", word, start, end)
        return Token("mark", _SAME_AS.get(word, word), start, end)

    def _hint(self, unknown: str, is_call: bool) -> str:
        known, typed = list(self.functions if is_call else self.folded), unknown.lower()
        begun = [each for each in known if each.startswith(typed)]
        if close := get_close_matches(typed, known, 1) or begun:
            return f" Did you mean {shorten(self.folded.get(close[0]) or close[0])}?"
        return "" if is_call else " Text goes in quotes."

    def _bare_column_at(self, start: int) -> Token | None:
        """The longest name that stands here whole, spaces and all."""
        if self.formula[start] in "\"'[`(-":
            return None
        for length in self.lengths:
            end = start + length
            name = self._column(self.formula[start:end]) if end <= len(self.formula) else None
            if name and not _INSIDE_A_WORD.fullmatch(self.formula[end - 1 : end + 1]):
                token = Token("column", name, start, end)
                self._refuse_if_also_a_calculation(token)
                return token
        return None

    def _refuse_if_also_a_calculation(self, column: Token) -> None:
        """As a column called a-b is, beside columns a and b."""
        sides = [
            each.strip() for each in _OPERATOR.split(self.formula[column.start : column.end], 1)
        ]
        if len(sides) == 2 and all(
            self._column(side) or side.replace(".", "", 1).isdecimal() for side in sides
        ):
            column.fail(
                f"this may be a column or a calculation. Write {written(column.text)}, "
                "or put its two sides in brackets."
            )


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
            if denied:
                self.call(denied, 1)
            return
        if denied:
            denied.fail('"not" goes before a condition, or before "in".')
        if token := self.take(*COMPARISONS):
            self.sum()
            self.call(token, 2)
        if token := self.take(*COMPARISONS):
            token.fail('join two comparisons with "and", as in 1 < x and x < 5.')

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
            if token.kind == "word":
                self.call(token, self.values())
            else:
                self.program.append(token)

    def values(self) -> int:
        """Reads a list in brackets, and returns its length."""
        opening = self.tokens[self.place]
        if not self.take("("):
            opening.fail("a list in brackets is missing.")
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

    def finish(self) -> None:
        token = self.tokens[self.place]
        if token.kind == "end":
            return
        if token.text == ")":
            token.fail("this bracket closes nothing.")
        if token.text == ",":
            token.fail(
                'decimals are written with a point, and "," only parts the values of a function.'
            )
        hint = _HINTS.get(token.text, "")
        token.fail(f"an operator such as + is missing before {quoted(token.text)}.{hint}")
