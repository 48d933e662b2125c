"""The `workbench` command: the window, or a command that needs none."""

import atexit
import gc
import sys
from collections.abc import Sequence

from workbench.commands import COMMANDS

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        # Going through all that the libraries hold takes a fifth of a short command's time.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    # Each branch imports its own: the window must not wait for pandas, nor a command for Qt.
    if len(arguments) > 1 or any(each in COMMANDS or each.startswith("-") for each in arguments):
        from workbench.commands.parser import run

        return run(arguments)
    from workbench.gui.app import open_window

    return open_window(*arguments)
