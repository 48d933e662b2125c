"""The files that were opened last."""

import json
from pathlib import Path

from workbench.gui.dialogs import preferences

_MOST = 8


def recent_files() -> list[Path]:
    return [Path(name) for name in json.loads(str(preferences().value("recent", "[]")))]


def remember(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_files()]))[:_MOST]
    preferences().setValue("recent", json.dumps([str(each) for each in paths]))
    preferences().setValue("folder", str(path.parent))
