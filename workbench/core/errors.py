"""The failures that a user can cause."""


class WorkbenchError(Exception):
    """An expected failure. Its text names the cause and the way out, in the user's words."""


class SettingError(WorkbenchError):
    """A setting outside its legal values."""


class Stopped(Exception):
    """Raised by a progress callback to end the job that called it."""
