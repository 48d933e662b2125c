import os
import subprocess
import sys
import time

import psutil
import pytest

import workbench as wb
from workbench.core.errors import Stopped
from workbench.core.isolation import isolated
from workbench.core.progress import silent


def call(function, *arguments, progress=silent):
    return isolated(function, *arguments, progress=progress, seconds=1)


def test_calls_share_one_other_process_even_after_a_failure():
    worker = call(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        call(int, "x")
    assert call(print, "not an answer") is None
    assert call(os.getpid) == worker != os.getpid()


def test_stop_ends_a_call_that_would_never_return():
    worker = call(os.getpid)

    def stop(done):
        if done > 0:
            raise Stopped

    with pytest.raises(Stopped):
        call(time.sleep, 3600, progress=stop)
    assert not psutil.pid_exists(worker)
    assert call(abs, -2) == 2


def test_a_process_that_dies_is_a_named_error_and_is_replaced():
    with pytest.raises(wb.WorkbenchError, match="ended from outside"):
        call(os._exit, 9)
    idle = psutil.Process(call(os.getpid))
    idle.kill()
    while idle.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    assert call(abs, -2) == 2


def test_a_script_runs_once_and_leaves_no_process(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\nfrom workbench.core.isolation import isolated\n"
        "print(isolated(os.getpid, progress=abs, seconds=1))"
    )
    printed = subprocess.run([sys.executable, script], capture_output=True, check=True)
    assert printed.stderr == b""
    assert not psutil.pid_exists(int(printed.stdout))
