"""The stubs agree with the module, and the guide's examples with the stubs."""

import importlib.util
import subprocess
import sys
import unittest
from pathlib import Path

from support import Case
from test_guide import EXAMPLES


@unittest.skipUnless(importlib.util.find_spec("mypy"), "there is no mypy")
class Stubs(Case):
    def mypy(self, *arguments):
        return subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True)

    def test_they_agree_with_the_module(self):
        done = self.mypy("mypy.stubtest", "wattle._core")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_they_pass_the_guide_and_find_a_mistake(self):
        Path("guide.py").write_text("\n".join(EXAMPLES))
        Path("mistake.py").write_text("import wattle\nwattle.generate('ML-DSA-44').sign('text')\n")
        done = self.mypy("mypy", "--strict", "--python-version=3.10", "guide.py", "mistake.py")
        errors = [line for line in done.stdout.splitlines() if ": error:" in line]
        self.assertEqual([line.split(": ")[0] for line in errors], ["mistake.py:2"], done.stdout)
