"""LMS, HSS and XMSS keys, as a release engineer uses and misuses them."""

import base64
import json
import os
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

from harness import WATTLE, Terminal, read, write
from leaves import HSS, LMS, XMSSMT, StatefulCase, cache_files, remove_cache

NOBODY = 65534


class Signing(StatefulCase):
    def test_each_family_signs_and_verifies_with_every_form_of_its_key(self):
        for scheme in (LMS, HSS, XMSSMT, "XMSS-SHA2_10_192", "LMS-SHAKE256_192-H5-W4"):
            self.make(scheme)
            family = scheme.split("-")[0]
            self.wattle(f"sign -s {family} -k h.key data")
            self.assertEqual(self.message, "")
            self.assertEqual(self.wattle("key public h.key"), read("h.pub"))
            self.assertEqual(self.show("h.key")["scheme"], scheme)
            self.assertEqual(self.show("h.key")["fingerprint"], self.show("h.pub")["fingerprint"])
            write("raw", self.wattle("key public h.key --format raw"))
            write("hex", self.wattle("key public h.pub --format hex"))
            for key in ("h.pub", "h.key", "raw", "hex"):
                for name in (family, scheme):
                    self.wattle(f"verify -s {name} -p {key} data")
            self.wattle("verify -p raw data", status=2, says=["looks like -s", family])
            self.wattle("verify -p h.pub s.pub --signature data.sig", status=1)
            self.wattle("verify -p h.pub data --signature -", input=read("data.sig")[:-1], status=1)

    def test_one_level_is_read_and_written_in_both_forms(self):
        one_level = b"\0\0\0\1"
        for scheme in (LMS, LMS.replace("LMS", "HSS")):
            self.make(scheme)
            raw = {s: self.wattle(f"key public h.pub -s {s} --format raw") for s in ("LMS", "HSS")}
            self.assertEqual(one_level + raw["LMS"], raw["HSS"])
            made = [self.wattle(f"sign -k h.key data -o - -s {s}") for s in ("LMS", "HSS")]
            self.assertEqual((made[0][:4], made[1][:8]), (bytes(4), bytes(4) + one_level))
            for form, signature in zip(raw, made, strict=True):
                write("data.sig", signature)
                for name, key in raw.items():
                    self.wattle(f"verify -s {name} -p - data", input=key, status=int(name != form))

    def test_an_empty_context_is_none(self):
        self.make(LMS)
        for option in ("--context", "--context-hex"):
            self.sign("h.key", option, "")
            self.wattle("sign -k h.key data")
            self.wattle("verify -p h.pub data", option, "")
            self.refused(f"verify -p h.pub data {option} 00", f"{option} does not apply")

    def test_a_key_answers_to_no_other_name(self):
        self.make("XMSS-SHA2_10_256")
        for name in ("XMSSMT", "XMSS-SHA2_16_256", "LMS", "ML-DSA-44"):
            self.refused(f"key show -s {name} h.pub", "-s expects")
            self.refused(f"sign -s {name} -k h.key data", "-s expects")

    def test_every_level_of_a_key_file_must_match_its_name(self):
        self.make(HSS)
        for line in ("key show h.key", "key public h.key", "sign -k h.key data"):
            self.refused(f"{line} -s HSS-SHA256-H5-W2/H25-W8", HSS, "-s expects")
        write("raw", self.wattle("key public h.key --format raw"))
        for line in ("sign data -k h.key", *(f"key public {f}" for f in ("h.key", "h.pub", "raw"))):
            self.refused(f"{line} -s LMS", "several levels")
        self.assertEqual(self.show(f"h.key -s {HSS}")["scheme"], HSS)
        self.assertEqual(self.sign("h.key", "-s", "HSS"), 0)

    def test_every_leaf_signs_with_a_warning_near_the_end_and_a_refusal_after(self):
        self.make(LMS)
        for leaf in range(32):
            self.assertEqual(self.sign(), leaf)
            self.assertEqual("remaining signatures" in self.message, leaf >= 28, leaf)
        for _ in range(2):
            self.refused("sign -k h.key data", "exhausted")
        self.assertEqual(self.remaining(), "0")

    def test_many_files_get_their_leaves_together_or_not_at_all(self):
        self.make(LMS)
        names = [write(f"f{i}", b"%d" % i) for i in range(33)]
        self.refused(
            f"sign -k h.key {' '.join(names)}", "33 signatures", "32", "nothing was signed"
        )
        os.mkdir("f1.sig")
        for bad in ("absent", ".", "f1"):
            self.refused(f"sign -k h.key f0 {bad}", "nothing was signed")
        os.rmdir("f1.sig")
        for option in ("--context x", "--prehash SHA2-256", "--deterministic", "-o no/sig"):
            self.refused(f"sign -k h.key data {option}")
        self.refused("sign -k h.key data -o h.key --force", "is an input")
        self.wattle("sign -k h.key", *names[:32])
        self.wattle("verify -p h.pub", *names[:32])
        leaves = [self.ledger.add(read(f"{name}.sig")) for name in names[:32]]
        self.assertEqual(leaves, list(range(32)))

    def test_an_output_that_gets_the_key_s_old_inode_is_not_the_key(self):
        self.make(LMS)
        self.wattle("sign -k h.key" + " data" * 8)
        self.assertEqual(self.ledger.add(read("data.sig")), 7)

    def test_the_count_is_exact_past_64_bits(self):
        self.make("HSS-SHA256-" + "/".join(["H10-W1"] * 8))
        self.wattle(f"key split h.key -o share --count {2**79 + 5}")
        self.wattle("sign -k h.key data")
        self.wattle("verify -p h.pub data")
        self.assertEqual(self.remaining(), str(2**79 - 6))
        self.assertEqual(self.remaining("share"), str(2**79 + 5))

    def test_upper_levels_are_the_same_after_a_lost_cache_and_across_shares(self):
        for scheme in (HSS, XMSSMT):
            self.make(scheme)
            self.assertEqual(self.sign(), 0)
            remove_cache("h.key")
            self.assertEqual(self.sign(says=["cache is missing"]), 1)
            for path in cache_files("h.key"):
                write(path, read(path)[:-1] + bytes([read(path)[-1] ^ 1]))
            self.assertEqual(self.sign(says=["cache is damaged"]), 2)
            share = f"share-{scheme[:3]}"
            self.wattle(f"key split h.key -o {share} --count 30")
            self.assertEqual((self.sign(share), self.message), (3, ""))
            self.assertEqual((self.sign(), self.message), (33, ""))
            self.wattle(f"key split {share} -o {share}-2 --count 28")
            remove_cache(share)
            self.assertEqual(self.sign(share), 32)
            self.assertEqual(self.sign(f"{share}-2"), 4)


class Managing(StatefulCase):
    def test_keygen_refuses_early(self):
        # Hours of work, were it to begin.
        tall = "keygen -s XMSS-SHAKE_20_512"
        self.refused(f"{tall} -o h --seed 00", "--seed", "restart")
        self.refused(f"{tall} -o -")
        self.refused(f"{tall} -o no/h", "cannot write")
        self.refused(f"{tall} -o s", "already exists")
        self.refused("keygen -s HSS -o h", "full name")
        self.refused("keygen -s HSS-SHA256-H10-W3 -o h", "HSS-SHA256-H10-W", "W1, W2, W4 or W8")
        self.refused("keygen -s lms-h10-w4 -o h", "LMS-SHA256-H10-W4")
        self.refused("keygen -s XMSS-SHA256_10_256 -o h", "XMSS-SHA2_10_256")

    def test_keygen_notes_the_two_forms_of_a_bare_lms_key(self):
        self.wattle(f"keygen -s {LMS} -o a", says=["a.pub", "RFC 9802", "sign -s HSS"])
        self.assertEqual(len(self.message.splitlines()), 1)
        self.make(LMS.replace("LMS", "HSS"))
        self.assertEqual(self.message, "")

    def test_keygen_shows_the_time_left_and_can_be_stopped(self):
        terminal = Terminal("keygen -s XMSS-SHA2_20_256 -o h")
        while b" left" not in terminal.shown:
            self.assertTrue(terminal.watch(60), terminal.shown)
        terminal.process.terminate()
        terminal.finish()
        self.assertRegex(terminal.shown, rb"generating, \d+%, \d+:\d\d left")
        self.assertEqual([name for name in os.listdir() if name.startswith(("h.", "."))], [])

    def test_list_stays_short(self):
        rows = json.loads(self.wattle("list --json"))
        self.assertLess(len(self.wattle("list").splitlines()), 60)
        self.assertGreater(len(self.wattle("list --all").splitlines()), len(rows))

    def test_a_restored_key_moves_past_a_split(self):
        self.make(LMS)
        backup = read("h.key")
        self.assertEqual(self.sign(), 0)
        self.wattle("key split h.key -o a --count 10")
        self.wattle("key split h.key -o b -n 2")
        write("h.key", backup)
        self.assertEqual(self.remaining(), "19")
        self.assertIn("restored or copied", self.message)
        self.assertEqual(self.sign(says=["restored or copied", "13 of"]), 13)
        self.assertEqual([self.sign(key) for key in "abab"], [1, 11, 2, 12])
        self.refused("sign -k b data", "exhausted")
        self.assertEqual(len({self.show(key)["share"] for key in ("h.key", "a", "b")}), 3)
        self.assertEqual(os.stat("a").st_mode & 0o777, 0o600)

    def test_a_share_gets_only_the_part_of_the_cache_that_it_needs(self):
        self.wattle("keygen -s LMS-SHA256_192-H15-W1 -o h")
        self.wattle("key split h.key -o big --count 1023")
        self.wattle("key split h.key -o a --count 2")
        self.wattle("key split big -o b --count 2")
        self.assertGreater(os.path.getsize("h.key.cache"), 1_500_000)
        self.assertLess(os.path.getsize("big.cache"), 55_000)
        for share, leaves in (("a", (1023, 1024)), ("b", (0, 1))):
            for leaf in leaves:
                self.assertLess(os.path.getsize(f"{share}.cache"), 1500)
                self.wattle(f"sign -k {share} data")
                self.assertEqual("cache" in self.message, leaf == 1, self.message)
                self.wattle("verify -p h.pub data")
                self.assertEqual(int.from_bytes(read("data.sig")[:4], "big"), leaf)
                if leaf == 0:
                    shutil.copy("a.cache", "b.cache")
        self.assertLess(os.path.getsize("b.cache"), 1500)

    def test_split_refuses_what_it_cannot_do(self):
        self.make(LMS)
        for count in ("0", "-1", "1e3", "9" * 90):
            self.refused(f"key split h.key -o a --count={count}", "--count takes")
        self.refused("key split h.key -o a --count 33", "32 left")
        self.refused("key split h.key -o s.key --count 1", "exists")
        self.refused("key split h.key -o - --count 1", "own file")
        self.refused("key split s.key -o a --count 1", "no state")
        self.wattle("key split h.key -o a --count all")
        self.assertEqual((self.remaining(), self.remaining("a")), ("0", "32"))

    def test_a_passphrase_is_needed_to_sign_and_changes_only_in_place(self):
        first, second = (f"--passphrase-file={write(name, name.encode())}" for name in ("p", "q"))
        self.make(LMS, first)
        self.assertTrue(self.show("h.key")["encrypted"])
        self.refused("sign -k h.key data", "passphrase")
        self.refused(f"sign -k h.key data {second}", "wrong passphrase")
        self.assertEqual(self.sign("h.key", first), 0)
        self.wattle("key split h.key -o a --count 4")
        for rest in ("-o copy", "-o -", "-o h.key --format raw", "-o h.key --form seed"):
            self.refused(f"key convert h.key --force {first} {rest}")
        in_place = "key convert h.key -o h.key --force"
        self.refused(f"{in_place} {second} --no-passphrase", "wrong passphrase")
        self.wattle(f"{in_place} {first} --new-passphrase-file q")
        self.assertEqual(self.sign("h.key", second), 5)
        self.wattle(f"{in_place} {second} --no-passphrase")
        self.assertEqual((self.sign(), self.sign("a", first)), (6, 1))

    def test_a_key_that_is_not_an_intact_file_is_refused(self):
        self.make(LMS)
        key = read("h.key")
        self.refused("sign -k - data", "name that file", input=key)
        self.refused(f"sign -k {write('text', base64.b64encode(key))} data", "stateful")
        self.refused(f"sign -k {write('cut', key[:-1])} data", "damaged")
        self.refused("sign -k s.key data -o cut", "already exists")
        self.refused("sign -k h.pub data", "expected a private key")
        os.link("h.key", "second")
        self.refused("sign -k h.key data", "hard link")

    def test_the_record_and_where_it_lives(self):
        self.make(LMS)
        (record,) = Path("state/wattle/records").iterdir()
        write(record, read(record)[:-1])
        self.refused("sign -k h.key data", "damaged", str(record))
        self.refused("sign -k h.key data", "XDG_STATE_HOME", env={"XDG_STATE_HOME": "/dev/null/x"})
        elsewhere = {"XDG_STATE_HOME": "relative", "HOME": os.path.abspath("home")}
        self.wattle("key adopt h.key --only-copy", env=elsewhere)
        self.assertEqual(os.listdir("home/.local/state/wattle/records"), [record.name])
        self.assertEqual((self.sign(env=elsewhere), self.message), (0, ""))
        self.wattle("key adopt h.key --only-copy", says=["damaged"])
        self.assertEqual((self.sign(), self.message), (1, ""))

    def test_the_rights_of_a_listed_user_do_not_pass_to_the_group(self):
        self.make(LMS)
        # The owner, one more user, the group, the mask and others, as Linux stores them.
        entries = ((1, 6, -1), (2, 6, NOBODY), (4, 0, -1), (16, 6, -1), (32, 0, -1))
        listed = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)
        try:
            os.setxattr("h.key", "system.posix_acl_access", listed)
        except (AttributeError, OSError):
            listed = None
        self.sign()
        self.assertEqual(os.stat("h.key").st_mode & 0o777, 0o660 if listed else 0o600)
        if listed:
            self.assertEqual(os.getxattr("h.key", "system.posix_acl_access"), listed)

    def test_what_is_read_only_stops_an_ordinary_user(self):
        self.make(LMS)
        program = shutil.copy(WATTLE, ".")
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        os.mkdir("out")
        for path in [Path(), *Path().rglob("*")] if user else []:
            os.chown(path, NOBODY, NOBODY)

        def sign():
            line = [program, "sign", "-k", "h.key", "data", "-o", "out/sig"]
            return subprocess.run(line, capture_output=True, check=False, **user)

        for path, says in (
            ("h.key", "read-only"),
            (".", "read-only"),
            ("state/wattle/records", "record"),
        ):
            mode = os.stat(path).st_mode
            os.chmod(path, mode & ~0o222)
            done = sign()
            os.chmod(path, mode)
            self.assertEqual((done.returncode, os.listdir("out")), (2, []))
            self.assertIn(says, done.stderr.decode())
        self.assertEqual(self.sign(), 0)
        # The files are still that user's after the superuser has signed.
        self.assertEqual(sign().returncode, 0)
        self.assertEqual(self.ledger.add(read("out/sig")), 1)


unittest.main()
