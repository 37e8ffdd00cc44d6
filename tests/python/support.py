"""A scratch folder for each test, with its own record of stateful keys."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LMS = "LMS-SHA256-H5-W2"


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.use_account("first")

    def use_account(self, name):
        os.environ["XDG_STATE_HOME"] = os.path.abspath(name)

    def refused(self, kind, words, function, *arguments, **keywords):
        with self.assertRaisesRegex(kind, words) as caught:
            function(*arguments, **keywords)
        return caught.exception

    def command(self, line, **more):
        done = subprocess.run([os.environ["WATTLE"], *line.split()], capture_output=True, **more)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout
