"""Set up a private environment beside this file, then open the window or run the tests.

python start.py [FILE]           the window; any `workbench` command works here too
python start.py test [OPTIONS]   the tests, with pytest's options
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SHARED_OUT = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]


def install(extras: str) -> None:
    """Install unless that was done for this version of pyproject.toml, in this folder."""
    wanted = hashlib.sha256(f"{ROOT}{extras}".encode() + (ROOT / "pyproject.toml").read_bytes())
    done = ENVIRONMENT / f"installed-{wanted.hexdigest()[:16]}"
    if done.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above.")
    done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Mining Workbench needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([str(PYTHON), "-m", "pytest", *SHARED_OUT, *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PYTHON), "-m", "workbench", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
