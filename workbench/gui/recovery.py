"""Spare copies of unsaved work. A lock that nobody holds shows that a copy's window crashed."""

import secrets
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from workbench.gui.dialogs import PROJECT_SUFFIX, preferences


def _folder() -> Path:
    return Path(preferences().fileName()).parent / "recovery"


class Spare:
    def __init__(self, folder: Path) -> None:
        """Each has a folder, so that a draft which a crash cut off goes with it."""
        self.path = folder / f"unsaved{PROJECT_SUFFIX}"
        self._lock = QLockFile(str(folder / "lock"))
        self._lock.setStaleLockTime(0)

    @classmethod
    def new(cls) -> "Spare":
        spare = cls(_folder() / secrets.token_hex(6))
        with suppress(OSError):  # the first copy will say why
            spare.path.parent.mkdir(0o700, parents=True)
        spare._lock.tryLock(0)
        return spare

    @classmethod
    def left_behind(cls) -> "Spare | None":
        for folder in sorted(_folder().glob("*/"), key=lambda each: -each.stat().st_mtime):
            if (spare := cls(folder))._lock.tryLock(0):
                if spare.path.exists():
                    return spare
                spare.discard()
        return None

    @property
    def when(self) -> str:
        moment = datetime.fromtimestamp(self.path.stat().st_mtime)
        return f"on {moment.day} {moment:%B} at {moment:%H:%M}"

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        self.release()
        shutil.rmtree(self.path.parent, ignore_errors=True)
