"""The failures that a user can cause."""

from workbench.core.notes import Remedy


class WorkbenchError(Exception):
    """An expected failure. Its text names the cause and the way out, in the user's words."""

    def __init__(self, sentence: str, remedy: Remedy | None = None) -> None:
        super().__init__(sentence)
        self.remedy = remedy


class SettingError(WorkbenchError):
    """A setting outside its legal values."""


class Stopped(Exception):
    """Raised by a progress callback to end the job that called it."""
