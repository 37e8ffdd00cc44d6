"""One level of LMS signs bare or as HSS. Only a PEM or DER key without -s takes both."""

import base64
import unittest

from harness import der_of, read, write
from leaves import HSS, LMS, StatefulCase

TOLD = {"LMS": "a bare LMS signature", "HSS": "an HSS signature of one level"}


class Forms(StatefulCase):
    def setUp(self):
        super().setUp()
        self.make(LMS)
        write("h.der", der_of(read("h.pub")))
        for form in TOLD:
            self.wattle(f"sign -k h.key data -s {form} -o {form}.sig")
            self.wattle(f"key public h.pub -s {form} --format raw -o {form}.raw")

    def test_a_named_form_is_the_only_one_taken(self):
        for form, other in (("LMS", "HSS"), ("HSS", "LMS")):
            for name in (form, LMS.replace("LMS", form)):
                for key in ("h.pub", "h.der", "h.key", "LMS.raw", "HSS.raw"):
                    line = f"verify -s {name} -p {key} data --signature"
                    self.wattle(line, f"{form}.sig")
                    self.assertEqual(self.message, "")
                    says = [f"look like {TOLD[other]}", f"use -s {other}"]
                    self.wattle(line, f"{other}.sig", status=1, says=says)

    def test_a_private_key_knows_its_form(self):
        self.wattle("verify -p h.key data --signature LMS.sig")
        self.wattle("verify -p h.key data --signature HSS.sig", status=1, says=["use -s HSS"])

    def test_pem_and_der_take_both_and_say_which(self):
        for key in ("h.pub", "h.der"):
            for form, told in TOLD.items():
                line = f"verify -p {key} --signature {form}.sig"
                shown = self.wattle(line, "data", says=[told])
                self.assertRegex(shown, rb"^data: OK \(leaf [01]\)\n$")
                self.wattle(line, "data", "-q")
                self.assertEqual(self.message, "")
                self.wattle(line, "s.pub", status=1)

    def test_lines_follow_the_same_rules(self):
        bare = self.wattle("sign -k h.key --lines", input=b"a\nb\n")
        counted = self.wattle("sign -k h.key --lines -s HSS", input=b"c\n")
        self.assertEqual(base64.b64decode(counted)[:4], bytes(4))
        write("log", b"a\nb\nc\n")
        write("log.sig", bare + counted)
        self.wattle("verify -p h.pub --lines log", says=TOLD.values())
        self.assertEqual(self.message.count("note:"), 2)
        shown = self.wattle("verify -p h.pub --lines log -s LMS", status=1, says=["use -s HSS"])
        self.assertEqual(shown, b"line 1: OK\nline 2: OK\nline 3: INVALID\n")

    def test_exporting_a_public_file_says_which_form_it_gives(self):
        self.wattle("key public h.pub --format c", says=["HSS form", "-s LMS"])
        self.wattle("key public h.pub --format c -s LMS")
        self.assertEqual(self.message, "")

    def test_several_levels_are_never_lms(self):
        self.make(HSS)
        self.wattle("sign -k h.key data")
        self.wattle("verify -p h.pub data")
        self.assertEqual(self.message, "")
        self.refused("verify -p h.pub data -s LMS", "several levels", "-s HSS")


unittest.main()
