"""Many files, several keys, a release engineer's habits, and signers that are far away."""

import base64
import hashlib
import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import SIGNER, WATTLE, Case, der_of, element, pem_of, read, write
from leaves import HSS, LMS, XMSSMT, StatefulCase


def make_files(count):
    os.mkdir("dist")
    return [write(f"dist/{i:03}", b"%d" % i) for i in range(count)]


def listing():
    return sorted(str(path) for path in Path("dist").iterdir())


class ManyFiles(StatefulCase):
    def faulty(self, **more):
        return {"LD_PRELOAD": os.environ["WATTLE_FAULTS"], **more}

    def test_each_gets_its_own_signature_and_its_verdict_in_order(self):
        names = make_files(300)
        self.wattle("sign -k s.key absent", *names, names[0], names[-1], status=2, umask=0o027)
        self.assertEqual({os.stat(f"{name}.sig").st_mode & 0o777 for name in names}, {0o640})
        write(names[270], b"changed")
        shown = self.wattle("verify -p s.pub", *names, status=1, says=["dist/270"]).decode()
        self.assertEqual(shown, "".join(f"{name}: OK\n" for name in names if name != names[270]))
        self.assertEqual(len(listing()), 600)

    def test_leaves_go_to_the_files_in_order(self):
        self.make(HSS)
        names = make_files(140)
        self.wattle("sign -k h.key", *names)
        self.assertEqual([self.ledger.add(read(f"{name}.sig")) for name in names], [*range(140)])
        shown = self.wattle("verify -p h.pub", *names).decode().splitlines()
        self.assertEqual(shown, [f"{name}: OK (leaf {i})" for i, name in enumerate(names)])

    def test_all_is_synced_before_it_is_named_and_again_after(self):
        for count in (3, 40):
            shutil.rmtree("dist", ignore_errors=True)
            log = os.path.abspath(write("log", b""))
            self.wattle("sign -k s.key", *make_files(count), env=self.faulty(FAULT_LOG=log))
            calls = [line.split()[0] for line in read(log).decode().splitlines()]
            steps = [call for call, _ in itertools.groupby(c for c in calls if c != "unlink")]
            self.assertEqual(steps[-3:], ["sync", "link", "sync"])
            self.assertEqual((calls.count("write"), calls.count("link")), (count, count))

    def test_a_failure_at_any_step_is_an_error_and_leaves_whole_signatures(self):
        names = make_files(20)
        self.wattle("sign -k s.key", *names)
        for calls, step in itertools.product(("write", "sync", "rename"), (1, 2)):
            env = self.faulty(FAULT_CALLS=calls, FAULT_AT=str(step))
            self.wattle("sign -k s.key", *names, status=2, says=["No space left"], env=env)
            self.assertEqual(len(listing()), 40)
            self.wattle("verify -p s.pub", *names)

    def test_an_interrupt_leaves_no_temporary_file(self):
        names = make_files(400)
        with subprocess.Popen([WATTLE, "sign", "-k", "s.key", *names]) as process:
            while len(os.listdir("dist")) == len(names) and process.poll() is None:
                pass
            process.send_signal(signal.SIGTERM)
        self.assertEqual([name for name in os.listdir("dist") if name.startswith(".")], [])


class Habits(StatefulCase):
    def test_a_pattern_may_name_the_signatures_too(self):
        self.make(LMS)
        names = make_files(3)
        for line in ("sign -k s.key", "sign -k s.key --force", "sign -k h.key"):
            self.wattle(line, *listing())
            self.assertEqual(len(listing()), 6)
        self.assertEqual(self.remaining(), "29")
        shown = self.wattle("verify -p h.pub", *listing()).decode()
        self.assertEqual([line.split(":")[0] for line in shown.splitlines()], names)

    def test_verify_passes_over_nothing_that_it_has_not_checked(self):
        names = make_files(2)
        self.wattle("sign -k s.key", *names)
        self.wattle("sign -k s.key dist/000.sig")
        self.wattle("verify -p s.pub dist/000.sig")
        self.wattle("verify -p s.pub", *listing(), status=2, says=["signature of a signature"])
        os.unlink("dist/000.sig.sig")
        os.unlink("dist/001")
        self.wattle("verify -p s.pub", *listing(), status=2, says=["signed file, dist/001"])

    def test_data_that_is_named_like_a_signature_is_never_replaced(self):
        write("data.sig", b"my notes")
        for force in ("", "--force"):
            self.wattle(f"sign -k s.key data data.sig {force}", status=2)
            self.assertEqual(read("data.sig"), b"my notes")

    def test_a_folder_is_sent_to_manifests(self):
        os.mkdir("dist")
        self.refused("sign -k s.key dist", "--manifest")
        self.refused("verify -p s.pub dist", "--manifest")

    def test_keygen_takes_the_name_of_either_file(self):
        os.mkdir("new")
        for name in ("a.key", "b.pub", "c.2027"):
            self.wattle(f"keygen -s {SIGNER} -o new/{name}")
        expected = [stem + end for stem in ("a", "b", "c.2027") for end in (".key", ".pub")]
        self.assertEqual(sorted(os.listdir("new")), expected)
        self.refused(f"keygen -s {SIGNER} -o s.key", "s.key already exists")
        self.refused(f"keygen -s {SIGNER} -o new/.key", "takes a name")

    def test_a_certificate_outside_its_dates_is_no_plain_ok(self):
        self.wattle("sign -k s.key data")
        algorithm = element(0x30, element(6, bytes.fromhex("608648016503040311")))
        for first, last, lapse in (
            (b"1990", b"1999", "certificate expired on 1999-01-01T00:00:00Z"),
            (b"9998", b"9999", "certificate not valid until 9998-01-01T00:00:00Z"),
            (b"1990", b"9999", None),
        ):
            dates = element(0x30, *(element(0x18, year, b"0101000000Z") for year in (first, last)))
            nobody = element(0x30)
            fields = (element(2, b"\1"), algorithm, nobody, dates, nobody, der_of(read("s.pub")))
            der = element(0x30, element(0x30, *fields), algorithm, element(3, b"\0"))
            write("s.crt", pem_of(b"CERTIFICATE", der))
            shown = self.wattle("verify -p s.crt data").decode()
            self.assertEqual(shown, f"data: OK ({lapse})\n" if lapse else "data: OK\n")
            (told,) = json.loads(self.wattle("verify -q --json -p s.crt data"))["files"]
            self.assertEqual(told["certificate_in_date"], not lapse)
            self.assertEqual("docs/openssl.md" in self.message, bool(lapse))

    def test_a_cms_file_is_called_that(self):
        oid = element(6, bytes.fromhex("2a864886f70d010702"))
        der = element(0x30, oid, element(0xA0, bytes(3000)))
        mail = b'MIME-Version: 1.0\nContent-Type: application/pkcs7-mime; name="smime.p7m"\n\n'
        endless = b"\x30\x80" + der[4:] + bytes(2)
        for contents in (der, endless, pem_of(b"CMS", der), mail + base64.encodebytes(der)):
            write("data.p7s", contents)
            for rest in ("data --signature data.p7s", "data.p7s"):
                self.refused(f"verify -p s.pub {rest}", "data.p7s is a CMS", "docs/openssl.md")
                self.assertNotIn("invalid", self.message)


class Rotation(StatefulCase):
    def test_the_verdict_names_the_key_that_matched(self):
        os.mkdir("keys")
        schemes = {"a": SIGNER, "b": SIGNER, "c": "Falcon-512", "d": LMS, "e": "Hawk-512"}
        for name, scheme in schemes.items():
            self.wattle(f"keygen -s {scheme} -o keys/{name} --allow-broken")
            self.wattle(f"sign -k keys/{name}.key --allow-broken", write(name, name.encode()))
        shutil.copy("k.pub", "keys")
        write("keys/README", b"our keys")
        for name in schemes:
            shown = self.wattle(f"verify -p keys - --signature {name}.sig", input=name.encode())
            self.assertIn(f"OK (key keys/{name}.pub".encode(), shown)
            self.assertEqual("broken" in self.message, name == "e")
        os.rename("keys/b.pub", "keys/b.pub.revoked")
        line = "verify -p s.pub -p keys/ --json a b d absent"
        told = json.loads(self.wattle(line, status=2, says=["none of the 5 keys"]))
        self.assertEqual(
            [(row["file"], row["status"], row["key"], row["leaf"]) for row in told["files"]],
            [
                ("a", "valid", "keys/a.pub", None),
                ("b", "invalid", None, None),
                ("d", "valid", "keys/d.pub", "0"),
                ("absent", "error", None, None),
            ],
        )
        self.assertIs(told["valid"], False)
        self.assertEqual(told["files"][0]["fingerprint"], self.show("keys/a.pub")["fingerprint"])

    def test_lines_and_manifests_take_several_keys_too(self):
        self.wattle(f"keygen -s {SIGNER} -o new")
        lines = [self.wattle(f"sign -k {key}.key --lines data") for key in ("s", "new")]
        write(write("log", 2 * read("data")) + ".sig", b"".join(lines))
        line = "verify -p new.pub -p s.pub"
        shown = self.wattle(f"{line} --lines log")
        self.assertEqual(shown, b"line 1: OK (key s.pub)\nline 2: OK (key new.pub)\n")
        told = map(json.loads, self.wattle(f"{line} --lines log --json").splitlines())
        self.assertEqual(
            [(row["line"], row["key"]) for row in told], [(1, "s.pub"), (2, "new.pub")]
        )
        self.wattle("sign -k s.key --manifest M data")
        self.assertRegex(self.wattle(f"{line} --manifest M"), rb"signed by +s.pub\n")

    def test_a_key_that_cannot_be_read_stops_everything(self):
        self.wattle("sign -k s.key data")
        os.mkdir("keys")
        self.refused("verify -p s.pub -p keys data", "keys: found no key")
        write("keys/old.pub", read("s.pub")[:-40])
        self.refused("verify -p s.pub -p keys data", "keys/old.pub")
        self.refused("verify -p s.pub -p k.pub data", "key encapsulation")
        self.refused("verify -p - -p s.pub data --signature -", "standard input cannot carry")


class Leaves(StatefulCase):
    def twice_from_one_leaf(self, first, second):
        """As when a machine's whole disk is restored."""
        key = read("h.key")
        shutil.rmtree("saved", ignore_errors=True)
        shutil.copytree("state", "saved")
        made = self.wattle(first)
        write("h.key", key)
        shutil.rmtree("state")
        shutil.copytree("saved", "state")
        return made + self.wattle(second)

    def test_one_leaf_for_two_messages_fails(self):
        write("other", b"other\n")
        for scheme in (LMS, HSS, XMSSMT):
            self.make(scheme)
            self.sign()
            self.twice_from_one_leaf("sign -k h.key data", "sign -k h.key other")
            self.assertEqual(self.wattle("verify -p h.pub other"), b"other: OK (leaf 1)\n")
            says = ["other: leaf 1 of h.pub was used twice, here and for data"]
            self.wattle("verify -p h.pub data other", status=1, says=says)
        write("log", read("data") + read("other"))
        lines = (f"sign -k h.key --lines {name}" for name in ("data", "other"))
        write("log.sig", self.twice_from_one_leaf(*lines))
        self.wattle("verify -p h.pub --lines log", status=1, says=["line 2: leaf 2", "log: line 1"])

    def test_a_copy_of_a_signature_or_another_key_s_leaf_is_no_reuse(self):
        for name in ("g", "h"):
            self.wattle(f"keygen -s {LMS} -o {name}")
            self.wattle(f"sign -k {name}.key", write(name, name.encode()))
        write(write("copy", read("h")) + ".sig", bytes(4) + read("h.sig"))
        self.assertEqual(self.wattle("verify -p g.pub -p h.pub g h h copy").count(b"leaf 0"), 4)


class RemoteSigners(Case):
    def test_a_signed_mu_is_the_file_s_own_signature(self):
        write("data", random.Random(1).randbytes(300_000))
        for options in ("", "--context app", "--prehash SHA2-512 --context-hex 00"):
            self.wattle(f"mu -p s.pub data -o mu {options}")
            expected = self.wattle(f"sign -k s.key data -o - --deterministic {options}")
            for mu in (read("mu"), read("mu").hex().encode(), base64.encodebytes(read("mu"))):
                signature = self.wattle("sign -k s.key --mu - --deterministic", input=mu)
                self.assertEqual(signature, expected)
        tr = hashlib.shake_256(der_of(read("s.pub"))[-1312:]).digest(64)
        mu = self.wattle("mu -p s.key - -o -", input=b"abc")
        self.assertEqual(mu, hashlib.shake_256(tr + b"\0\0abc").digest(64))

    def test_what_is_no_mu_is_refused(self):
        self.wattle("mu -p s.pub data -o mu")
        write("digest", hashlib.sha256().hexdigest().encode())
        self.refused("sign -k s.key --mu digest", "32 bytes as hex", "64")
        self.refused("sign -k s.key --mu data", "expected the 64 bytes")
        self.refused("sign -k s.key --mu mu --context app", "give them to 'wattle mu'")
        self.refused("sign -k s.key --mu mu --lines", "not both")
        self.refused("mu -p s.pub data -o mu --prehash SHA2-224", "weaker")
        self.refused("mu -p s.pub data -o digest", "does not look like a mu")
        self.wattle("keygen -s Falcon-512 -o f")
        self.refused("mu -p f.pub data -o mu", "only ML-DSA")
        self.refused("sign -k f.key --mu mu", "--mu does not apply")


unittest.main()
