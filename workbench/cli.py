"""The `workbench` command: the window, or a command that needs none."""

import sys
from collections.abc import Sequence

COMMANDS = (
    "describe",
    "explore",
    "transform",
    "cluster",
    "associate",
    "score",
    "refit",
    "export",
    "report",
)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Each branch imports its own: the window must not wait for pandas, nor a command for Qt.
    if len(arguments) > 1 or any(each in COMMANDS or each.startswith("-") for each in arguments):
        from workbench.commands.parser import run

        return run(arguments)
    from workbench.gui.app import open_window

    return open_window(*arguments)
