"""A whole release under one signature, from the engineer's command to the customer's."""

import hashlib
import json
import os
import random
import re
import subprocess
import unittest
from pathlib import Path

from harness import read, write
from leaves import LMS, StatefulCase

SIGN = "sign -k s.key --manifest dist/M"
VERIFY = "verify -p s.pub --manifest dist/M"


def names_in(path):
    return [line.split(b"  ", 1)[1] for line in read(path).splitlines() if line[:1] != b"#"]


class ManifestCase(StatefulCase):
    def setUp(self):
        super().setUp()
        os.makedirs("dist/lib")
        for name in ("app", "notes", "lib/a"):
            write(f"dist/{name}", name.encode())

    def findings(self, *paths, status):
        shown = json.loads(self.wattle(f"{VERIFY} --json", *paths, status=status))
        self.assertEqual(shown["valid"], status == 0)
        return {row["file"]: row["status"] for row in shown["files"]}


class Signing(ManifestCase):
    def test_it_says_who_signed_and_when(self):
        self.wattle(f"{SIGN} dist --comment", "app 2.0 \x1b[2J")
        fingerprint = self.show("s.pub")["fingerprint"]
        lines = read("dist/M").decode().splitlines()
        self.assertEqual(lines[:2], ["# wattle manifest 1", f"# key: {fingerprint}"])
        self.assertEqual(lines[5], f"{hashlib.sha256(b'app').hexdigest()}  app")
        time = re.fullmatch(r"# time: (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)", lines[2])[1]
        shown = self.wattle(VERIFY).decode()
        for phrase in ("s.pub", fingerprint, time, r"app 2.0 \x1b[2J", "dist/M: OK (3 files)\n"):
            self.assertIn(phrase, shown)
        told = json.loads(self.wattle(f"{VERIFY} --json"))["manifest"]
        self.assertEqual((told["time"], told["fingerprint"]), (time, fingerprint))
        self.assertEqual((self.wattle(f"{VERIFY} -q"), self.message), (b"", ""))
        self.assertEqual(self.wattle("verify -p s.pub dist/M"), b"dist/M: OK\n")

    def test_the_hash_suits_the_level_of_every_kind_of_key(self):
        for scheme, tool in (
            ("ML-DSA-65", "sha512sum"),
            ("Falcon-512", "sha256sum"),
            ("Falcon-1024", "sha512sum"),
            ("SLH-DSA-SHA2-128f", "sha256sum"),
            (LMS, "sha512sum"),
        ):
            self.wattle(f"keygen -s {scheme} -o s --force")
            self.wattle(f"{SIGN} dist")
            shown = self.wattle(VERIFY)
            subprocess.run([tool, "-c", "--strict", "--quiet", "M"], cwd="dist", check=True)
        self.assertRegex(shown, rb"leaf +0\n")
        self.assertEqual(self.remaining("s.key"), "31")

    def test_any_name_and_any_size_survive(self):
        noise = random.Random(1)
        names = [b"-", b" a ", b"*a", b"#a", b"a\\n", b"a\nb", b"a\r", b"...", b"x" * 255]
        alphabet = bytes(set(range(1, 256)) - set(b"/"))
        names += [bytes(noise.choices(alphabet, k=noise.randint(3, 9))) for _ in range(100)]
        sizes = [0, *(size + step for size in (1 << 20, 9 << 17) for step in (-1, 0, 1))]
        for i, name in enumerate(names):
            size = sizes[i] if i < len(sizes) else noise.randrange(3000)
            write(os.fsdecode(b"dist/" + name), noise.randbytes(size))
        self.wattle(f"{SIGN} dist")
        self.assertIn(b"OK (%d files)" % (len(names) + 3), self.wattle(VERIFY))
        subprocess.run(["sha256sum", "-c", "--strict", "--quiet", "M"], cwd="dist", check=True)
        write("dist/a\nb", b"other")
        self.wattle(VERIFY, status=1, says=[r"dist/a\x0ab: changed", "1 of"])

    def test_every_way_to_name_the_files_gives_one_list(self):
        os.symlink("dist", "latest")
        self.wattle(f"{SIGN} dist")
        everything = [str(path) for path in Path("dist").iterdir()]
        for paths in (everything, ["dist/lib/..", "./dist//app"], [os.path.abspath("latest")]):
            self.wattle(SIGN, *paths)
            self.assertEqual(names_in("dist/M"), [b"app", b"lib/a", b"notes"])
        os.rename("dist", "moved")
        self.wattle("verify -p ../s.pub --manifest M", cwd="moved")

    def test_secrets_in_the_folder_are_left_out(self):
        phrase = f"--passphrase-file {write('dist/phrase', b'secret')}"
        self.wattle(f"keygen -s {LMS} -o dist/h {phrase}")
        self.wattle(f"sign -k dist/h.key {phrase} --manifest dist/M dist", says=["do not publish"])
        self.assertEqual(names_in("dist/M"), [b"app", b"h.pub", b"lib/a", b"notes"])
        self.wattle("verify -p dist/h.pub --manifest dist/M")

    def test_a_slip_costs_no_leaf_and_no_file(self):
        self.make(LMS)
        os.mkdir("dist/empty")
        line = "sign -k h.key --manifest"
        for rest, says in (
            ("dist/M data", "outside the manifest's folder"),
            ("dist/M dist/..", "outside the manifest's folder"),
            ("dist/M dist/absent", "dist/absent: missing"),
            ("dist/M dist/empty", "no file"),
            ("dist/M -", "by name"),
            ("dist/M", "missing FILE"),
            ("dist/app dist/notes", "does not look like a manifest"),
            ("dist/M dist -o dist/M", "two outputs"),
            ("dist/M dist --lines", "not both"),
            ("dist/M dist --comment " + "x" * 1001, "at most 1000"),
            ("- dist", "takes a file"),
        ):
            self.refused(f"{line} {rest}", says)
        self.wattle(f"{line} dist/M dist --comment", "a\nb", status=2, says=["one line"])
        self.refused("sign -k h.key data --comment x", "goes with --manifest")
        for make, says in (
            (os.mkfifo, "not a regular file"),
            (lambda path: os.symlink(".", path), "loop"),
            (lambda path: os.symlink("../data", path), "leads outside"),
            (lambda path: os.symlink("..", path), "leads outside"),
            (lambda path: os.symlink("nowhere", path), "missing"),
        ):
            make("dist/odd")
            self.refused(f"{line} dist/M dist", "dist/odd: ", says, "nothing was signed")
            os.unlink("dist/odd")
        self.assertEqual(sorted(os.listdir("dist")), ["app", "empty", "lib", "notes"])
        self.assertEqual(self.remaining(), "32")

    def test_links_within_the_folder_keep_their_names(self):
        os.symlink("lib/a", "dist/b")
        os.symlink("lib", "dist/lib64")
        self.wattle(f"{SIGN} dist")
        self.assertEqual(names_in("dist/M"), [b"app", b"b", b"lib/a", b"lib64/a", b"notes"])
        self.wattle(f"{VERIFY} dist")


class Verifying(ManifestCase):
    def setUp(self):
        super().setUp()
        self.wattle(f"{SIGN} dist")

    def test_each_changed_or_missing_file_is_named(self):
        write("dist/app", b"ap")
        os.rename("dist/lib/a", "dist/lib/b")
        shown = self.wattle(VERIFY, status=1, says=["dist/app: changed", "dist/lib/a: missing"])
        self.assertNotIn(b"OK", shown)
        expected = {"app": "changed", "lib/a": "missing", "notes": "valid"}
        self.assertEqual(self.findings(status=1), expected)
        self.assertEqual(self.findings("dist", status=1), expected | {"lib/b": "unlisted"})

    def test_a_customer_checks_only_what_was_fetched(self):
        os.rename("dist/app", "dist/app-2.0")
        self.assertIn(b"OK (1 of 3 files)", self.wattle(f"{VERIFY} dist/notes"))
        self.assertEqual(self.findings("dist/lib", status=0), {"lib/a": "valid"})
        self.assertEqual(self.findings("dist/app", status=1), {"app": "missing"})
        self.assertEqual(self.findings("dist/app-2.0", status=1), {"app-2.0": "unlisted"})
        self.refused(f"{VERIFY} dist/M", "nothing was verified")

    def test_nothing_is_opened_without_a_valid_signature(self):
        os.unlink("dist/app")
        text = read("dist/M")
        for changed, says in (
            (text.replace(b"  notes", b"  other"), "signature invalid"),
            (text.replace(b"\n", b"\r\n"), "CRLF"),
            (text.decode().encode("utf-16"), "byte-order mark"),
        ):
            write("dist/M", changed)
            self.assertEqual(self.wattle(VERIFY, status=1, says=[says]), b"")
            self.assertNotIn("missing", self.message)
            self.assertEqual(self.findings(status=1), {})

    def test_no_link_leads_outside_and_no_pipe_is_opened(self):
        os.rename("dist/lib", "dist-lib")
        os.symlink("../dist-lib", "dist/lib")
        os.unlink("dist/app")
        os.mkfifo("dist/app")
        self.wattle(VERIFY, status=1, says=["lib/a: a symbolic link leads", "app: not a regular"])

    def test_even_a_signed_manifest_must_be_well_formed(self):
        text = read("dist/M")
        digest = hashlib.sha256(read("data")).hexdigest().encode()
        outside = (b"../data", b"lib/../../data", os.fsencode(os.path.abspath("data")), b"..", b"")
        for changed, says in (
            *((text + digest + b"  " + name + b"\n", "outside") for name in outside),
            (text + digest + b"  app\n", "twice"),
            (text + digest[2:] + b"  x\n", "line 8"),
            (text + b"\\" + digest + b"  x\\\n", "backslash"),
            (text[:-1], "cut short"),
            (text.replace(b"manifest 1", b"manifest 2"), "version 2"),
            (text.replace(b"SHA2-256", b"SHA2-224"), "hash"),
            (b"".join(text.splitlines(True)[:4]), "no file"),
            (digest + b"  data\n", "not a manifest"),
        ):
            self.wattle("sign -k s.key", write("dist/M", changed))
            self.refused(VERIFY, says)

    def test_signing_another_key_s_manifest_as_a_file_vouches_for_nothing(self):
        self.wattle("keygen -s ML-DSA-44 -o other")
        self.wattle("sign -k other.key dist/M")
        self.wattle("verify -p other.pub --manifest dist/M", status=1, says=["another key"])


unittest.main()
