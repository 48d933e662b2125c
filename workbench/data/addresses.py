"""A database's address, kept apart from its password."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlencode

PASSWORD_VARIABLE = "WORKBENCH_PASSWORD"
_START = re.compile(
    r"[\s\"']*(?P<scheme>(jdbc:)?[a-z][\w+]+):(//|/(?=.*@))", re.IGNORECASE | re.DOTALL
)
_SECRET = re.compile(r"pass|pwd|secret|token|key|credential|odbc_connect", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=\w:)(?![/\\])\S+(?=@)|(password|pwd)=\S+", re.IGNORECASE)
_IN_AN_OPTION = re.compile(r"[?&;]\w+=[^&]*$")


def is_address(text: object) -> bool:
    """Or a mistyped one, which must not be told back as the name of a missing file."""
    if not isinstance(text, str):
        return False
    return bool(_START.match(text) or (_CREDENTIALS.search(text) and not os.path.lexists(text)))


def without_passwords(message: str) -> str:
    return _CREDENTIALS.sub("…", message)


@dataclass(frozen=True)
class Address:
    """Only `shown` is ever saved or told."""

    shown: str
    password: str = field(default="", repr=False, compare=False)
    secret_options: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)

    @classmethod
    def of(cls, text: str, password: str = "") -> "Address":
        if not (start := _START.match(text)):
            return cls("", password)
        shown, rest = f"{start['scheme'].lower()}://", text[start.end() :].strip().rstrip("\"'")
        if (end := _end_of_login(rest)) is not None:
            user, _, typed = rest[:end].partition(":")
            shown += f"{quote(unquote(user))}@"
            password, rest = password or unquote(typed), rest[end + 1 :]
        place, _, query = rest.partition("?")
        shown += place.partition(";")[0]
        options = parse_qsl(query)
        secret = tuple(each for each in options if _SECRET.search(each[0]))
        if public := [each for each in options if each not in secret]:
            shown += f"?{urlencode(public, safe='/')}"
        return cls(shown, password, secret)

    @property
    def known_password(self) -> str:
        return self.password or os.environ.get(PASSWORD_VARIABLE, "")

    def without_secrets(self, message: str) -> str:
        secrets = [self.known_password, *(value for _, value in self.secret_options)]
        for secret in filter(None, secrets):
            for spelled in (secret, quote(secret, safe="")):
                message = re.sub(rf"(?<![^\W_]){re.escape(spelled)}(?![^\W_])", "…", message)
        return message


def _end_of_login(rest: str) -> int | None:
    """A password is often pasted in with no escapes, so it runs to the last @."""
    marks = [each.start() for each in re.finditer("@", rest)]
    if not marks or rest.startswith("/"):
        return None
    if outside_options := [at for at in marks if not _IN_AN_OPTION.search(rest[:at])]:
        return outside_options[-1]
    # What looks like an option may still be the inside of a password.
    starts_with_host = re.match(r"[^:]*(:\d+)?[/?]", rest)
    return None if starts_with_host else marks[-1]
