"""Pure SLH-DSA reads the message twice, wherever it comes from."""

import os
import resource
import unittest

from harness import Case, read, write

SIGN = "sign -k h.key --deterministic -o -"


class TwoPasses(Case):
    def setUp(self):
        super().setUp()
        self.wattle("keygen -s SLH-DSA-SHA2-128f -o h")
        write("data", bytes(range(256)) * 2000)
        os.mkdir("spool")

    def test_a_pipe_gets_the_same_pure_signature_as_a_file(self):
        for data in (read("data"), b""):
            signature = self.wattle(SIGN, write("data", data), env={"TMPDIR": "absent"})
            self.assertEqual(self.wattle(SIGN, "-", input=data, env={"TMPDIR": "spool"}), signature)
            self.assertEqual(os.listdir("spool"), [])
            self.wattle("verify -p h.pub - --signature", write("sig", signature), input=data)

    def test_a_file_on_standard_input_is_signed_from_where_it_stands(self):
        with open("data", "rb", buffering=0) as rest:
            rest.seek(1000)
            signature = self.wattle(SIGN, "-", stdin=rest, env={"TMPDIR": "absent"})
        self.assertEqual(self.wattle(SIGN, write("rest", read("data")[1000:])), signature)

    def test_without_room_to_spool_it_fails_and_does_not_prehash(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))

        line = "sign -k h.key - -o sig"
        self.refused(line, "reads twice", "TMPDIR", input=b"x", env={"TMPDIR": "absent"})
        self.refused(line, "File too large", input=read("data"), preexec_fn=limit)
        self.wattle(f"{line} --prehash SHA2-256", input=b"x", env={"TMPDIR": "absent"})


unittest.main()
