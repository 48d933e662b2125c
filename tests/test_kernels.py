import subprocess
import sys

WARMED = """
import gc, importlib, pkgutil, workbench
from workbench.core.kernels import Kernel, _nothing
from workbench.gui.warmup import load_kernels

for each in pkgutil.walk_packages(workbench.__path__, "workbench."):
    if each.name != "workbench.__main__":
        importlib.import_module(each.name)
load_kernels()
kernels = [each for each in gc.get_objects() if type(each) is Kernel and each is not _nothing]
print(len(kernels), *(each.function.__name__ for each in kernels if not each.compiled.signatures))
"""


def printed_by(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout


def test_the_warm_up_leaves_no_kernel_to_compile():
    kernels, *cold = printed_by(WARMED).split()
    assert int(kernels) > 30
    assert cold == []
