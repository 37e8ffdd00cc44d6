"""The examples of docs/python.md, run in their order."""

import re

import wattle
from support import ROOT, Case

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)


class Guide(Case):
    def test_the_examples_run(self):
        self.assertGreaterEqual(len(EXAMPLES), 3)
        exec(compile("\n".join(EXAMPLES), "docs/python.md", "exec"), {})

    def test_every_public_name_has_a_docstring(self):
        for name in wattle.__all__:
            self.assertTrue(getattr(wattle, name).__doc__, name)
        for kind in (wattle.PublicKey, wattle.StatefulKey, wattle.Pool):
            for name in dir(kind):
                self.assertTrue(name.startswith("_") or getattr(kind, name).__doc__, name)
