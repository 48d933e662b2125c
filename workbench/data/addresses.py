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
        """A password is often pasted in with no escapes, so it runs to the last @."""
        if not (start := _START.match(text)):
            return cls("", password)
        rest, user = text[start.end() :].strip().rstrip("\"'"), ""
        marks = [each.start() for each in re.finditer("@", rest)]
        if marks and not rest.startswith("/"):
            ends = [at for at in marks if not _IN_AN_OPTION.search(rest[:at])]
            # What looks like an option may still be the inside of a password.
            if ends or not re.match(r"[^:]*(:\d+)?[/?]", rest):
                end = (ends or marks)[-1]
                (user, _, typed), rest = rest[:end].partition(":"), rest[end + 1 :]
                user, password = f"{quote(unquote(user))}@", password or unquote(typed)
        place, _, query = rest.partition("?")
        options = parse_qsl(query)
        told = urlencode([each for each in options if not _SECRET.search(each[0])], safe="/")
        shown = f"{start['scheme'].lower()}://{user}{place.partition(';')[0]}" + f"?{told}" * bool(
            told
        )
        return cls(shown, password, tuple(each for each in options if _SECRET.search(each[0])))

    @property
    def known_password(self) -> str:
        return self.password or os.environ.get(PASSWORD_VARIABLE, "")

    def without_secrets(self, message: str) -> str:
        secrets = [self.known_password, *(value for _, value in self.secret_options)]
        for secret in filter(None, secrets):
            for spelled in (secret, quote(secret, safe="")):
                message = re.sub(rf"(?<![^\W_]){re.escape(spelled)}(?![^\W_])", "…", message)
        return message
