import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    """Write a file from rows parted by " / ", or from bytes."""

    def write(rows, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(
            rows if isinstance(rows, bytes) else f"{rows}\n".replace(" / ", "\n").encode()
        )
        return path

    return write


@pytest.fixture(scope="session")
def public():
    """The folder of public files that can't be passed on with the project."""
    if "WORKBENCH_TEST_DATA" not in os.environ:
        pytest.skip("WORKBENCH_TEST_DATA is not set")
    return Path(os.environ["WORKBENCH_TEST_DATA"])
