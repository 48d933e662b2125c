"""Parsing a command, running it, and turning its failure into a sentence and an exit code."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from workbench.commands import COMMANDS
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.kernels import wake_kernels

_WITHOUT_KERNELS = ("describe", "transform", "export")


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        parsed = _parser(arguments).parse_args(arguments)
        if parsed.command not in _WITHOUT_KERNELS:
            wake_kernels()
        parsed.run(parsed)
    except WorkbenchError as error:
        from workbench.commands.printing import print_error

        print_error(error)
        return 2 if isinstance(error, SettingError) else 1
    except MemoryError:
        print("There is not enough memory for this. Use fewer rows or columns.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # or Python would complain as it flushes on exit
    return 0


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from workbench.data.addresses import without_passwords

        super().error(without_passwords(message))


def _parser(arguments: Sequence[str]) -> ArgumentParser:
    parser = _Parser(
        prog="workbench",
        description="Mining Workbench. With no command, or with just a file, it opens the window.",
        epilog="For a command's options: workbench COMMAND --help",
    )
    parser.add_argument("--version", action="version", version=version("mining-workbench"))
    commands = parser.add_subparsers(
        title="commands", dest="command", required=True, metavar="COMMAND"
    )
    chosen = next((each for each in arguments if each in COMMANDS), None)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == chosen:
            module = import_module(f"workbench.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
            command.usage = f"%(prog)s {module.USAGE} [options]"
    return parser
