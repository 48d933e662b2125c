"""Remake the manual's pictures, by following the tutorial in the window."""

import os
import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    docs = Path(__file__).resolve().parent
    os.environ["WORKBENCH_PICTURES"] = str(docs)
    sys.exit(pytest.main(["-q", str(docs.parent / "tests/gui/test_tutorial.py")]))
