"""Files read with a plain error, and written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.core.errors import WorkbenchError

PathLike = str | os.PathLike[str]


@contextmanager
def reading_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise WorkbenchError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else _cause(error)
        raise WorkbenchError(f"{path} can't be read: {cause}.") from None


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Yield a draft's path. The draft replaces `path` only if the block succeeds."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    draft = target.parent / f".{secrets.token_hex(6)}{target.suffix}"
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        cause = _cause(error) if target.parent.is_dir() else "its folder doesn't exist"
        raise WorkbenchError(
            f"{path} can't be written: {cause}. Choose another name or folder."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: PathLike, content: bytes) -> None:
    with written_whole(path) as draft:
        draft.write_bytes(content)


def refuse_to_replace(path: PathLike, *inputs: Path | None) -> None:
    for source in inputs:
        with suppress(OSError):
            if source and source.samefile(Path(path).expanduser()):
                raise WorkbenchError(
                    f"{source.name} is an input and was left as it is. Choose another name."
                )


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
