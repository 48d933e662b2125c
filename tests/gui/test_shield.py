import subprocess
import sys

FAULTY = """
from PySide6.QtWidgets import QApplication, QWidget
from workbench.gui.shield import shield_overrides

class Faulty(QWidget):
    def resizeEvent(self, event):
        [][0]

shield_overrides()
app = QApplication()
try:
    Faulty().show()
except IndexError:
    print("survived")
"""


def test_a_fault_in_an_event_handler_does_not_end_the_program():
    assert subprocess.check_output([sys.executable, "-c", FAULTY], text=True) == "survived\n"
