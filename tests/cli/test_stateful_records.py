"""A stateful key on a machine that does not know it, and the log of what it has signed."""

import hashlib
import json
import os
import shutil
import unittest

from harness import Terminal, read, write
from leaves import HSS, LMS, XMSSMT, StatefulCase, next_leaf_in


class Adopting(StatefulCase):
    def test_jobs_that_each_unpack_the_key_sign_nothing(self):
        self.make(LMS)
        for job in ("first", "second"):
            self.move_to_machine(job)
            self.assertFalse(self.show("h.key")["has_record"])
            for line in (
                "sign -k h.key data",
                "sign -k h.key --lines",
                "sign -k h.key --lines --pool 2",
                "key split h.key -o share --count 1",
            ):
                self.refused(line, "wattle key adopt", "wattle key bind", "stateless")
            self.refused("key adopt h.key", "--only-copy", input=b"yes\n")
        self.wattle("key adopt h.key --only-copy")
        self.assertTrue(self.show("h.key")["has_record"])
        self.assertEqual((self.sign(), self.message), (0, ""))

    def test_on_a_terminal_it_asks(self):
        self.make(LMS)
        self.move_to_machine("other")
        for answer, status in ((b"", 2), (b"no", 2), (b"yes", 0)):
            terminal = Terminal("key adopt h.key")
            terminal.answer(b"only copy", answer)
            self.assertEqual(terminal.finish(), status)
            self.wattle("sign -k h.key data", status=status)

    def test_an_old_copy_moves_past_its_latest_signature(self):
        for scheme, form in ((LMS, "LMS"), (LMS, "HSS"), (HSS, "HSS"), (XMSSMT, "XMSSMT")):
            self.make(scheme)
            shutil.copy("h.key", "old.key")
            self.wattle(f"sign -k h.key -s {form} data")
            write("early.sig", read("data.sig"))
            last = 3 if scheme == LMS else 33
            self.wattle(f"key split h.key -o gone-{scheme[0]}{form} --count {last - 1}")
            self.wattle(f"sign -k h.key -s {form} data")
            self.move_to_machine(f"after-{scheme[0]}{form}")
            self.wattle("key adopt old.key --only-copy --after data.sig")
            self.wattle("key adopt old.key --only-copy --after early.sig")
            self.assertEqual(self.sign("old.key"), last + 1)

    def test_only_a_signature_of_this_share_is_believed(self):
        self.make(HSS)
        self.wattle("sign -k h.key data -o foreign.sig")
        self.make(HSS)
        self.wattle("key split h.key -o share --count 2")
        self.wattle("sign -k share data -o share.sig")
        self.wattle("sign -k h.key data")
        own = read("data.sig")
        self.move_to_machine("other")
        adopt = "key adopt h.key --only-copy --after"
        for bad in (read("foreign.sig"), own[:-1], own[:-1] + bytes([own[-1] ^ 1]), b""):
            self.refused(f"{adopt} {write('bad.sig', bad)}", "nothing was adopted")
        self.refused("key adopt share --only-copy --after data.sig", "another share", "leaf 2")
        self.refused("sign -k h.key data", "wattle key adopt")
        self.refused("key adopt s.key --only-copy", "no state")
        self.assertEqual(next_leaf_in("h.key"), 3)


class Log(StatefulCase):
    def log(self, key="h.key"):
        rows = json.loads(self.wattle(f"key log {key} --json"))
        return [(int(row["leaf"]), row["name"], row["sha256"]) for row in rows]

    def test_files_and_lines_are_listed_with_their_leaves(self):
        self.make(HSS, f"--passphrase-file={write('p', b'secret')}")
        self.assertEqual(self.log(), [])
        sign = "sign -k h.key --passphrase-file p"
        self.wattle(f"{sign} data")
        self.wattle(f"{sign} --lines {write('lines', b'one')}")
        self.wattle(f"{sign} --lines --pool 1 lines")
        signed = [("data", read("data")), ("lines, line 1", b"one"), ("lines, line 1", b"one")]
        expected = [(i, n, hashlib.sha256(m).hexdigest()) for i, (n, m) in enumerate(signed)]
        self.assertEqual(self.log(), expected)
        row = self.wattle("key log h.key").decode().splitlines()[1]
        self.assertRegex(row, rf"^ *0 +\d{{4}}-\d\d-\d\dT[\d:]{{8}}Z +{expected[0][2]} +data$")
        self.refused("key log s.key", "keeps no log")
        self.move_to_machine("other")
        self.assertEqual(self.wattle("key log h.key", says=["no signature"]), b"")

    def test_a_name_cannot_steer_the_terminal_or_forge_a_row(self):
        self.make(LMS)
        name = write("a\n7 b\x1b[2J\u202e\u00e9", b"")
        self.wattle("sign -k h.key", name)
        self.wattle("sign -k h.key", write(os.fsdecode(b"latin\xe9"), b""))
        self.assertEqual(self.log()[0][1], name)
        table = self.wattle("key log h.key").decode()
        self.assertEqual(len(table.splitlines()), 3)
        self.assertNotRegex(table, "[\x1b\u202e]")


unittest.main()
