"""Key files: the command line's, stored ones, and what goes wrong with them."""

import os
import shutil
from pathlib import Path

import wattle
from support import LMS, ROOT, Case

STORED = ROOT / "tests/formats"


class KeyFiles(Case):
    def test_the_command_line_and_python_read_each_other(self):
        Path("data").write_bytes(b"data")
        for number, scheme in enumerate(("ML-DSA-65", "Falcon-512", LMS)):
            self.command(f"keygen -s {scheme} -o c{number}")
            wattle.generate(scheme, f"p{number}.key").public_key().save(f"p{number}.pub")
            for name in (f"c{number}", f"p{number}"):
                Path("data.sig").write_bytes(wattle.load(f"{name}.key").sign(b"data"))
                self.command(f"verify -p {name}.pub data")
                os.remove("data.sig")
                self.command(f"sign -k {name}.key data")
                wattle.load(f"{name}.pub").verify(Path("data.sig").read_bytes(), b"data")

    def test_an_encrypted_key(self):
        key = wattle.generate("ML-KEM-512", "key", "pässword")
        self.assertEqual(os.stat("key").st_mode & 0o777, 0o600)
        public = self.command("key public key --passphrase-file -", input="pässword".encode())
        self.assertEqual(wattle.load(public), key.public_key())
        self.refused(wattle.InvalidPassword, "no password was given", wattle.load, "key")
        self.refused(wattle.InvalidPassword, "wrong pass", wattle.load, "key", b"password")
        self.refused(wattle.InvalidPassword, "not encrypted", wattle.load, public, b"password")
        self.refused(ValueError, "empty", key.save, "other", "")
        self.refused(ValueError, "1023", key.save, "other", "x" * 1024)
        self.refused(ValueError, "needs a path", wattle.generate, "ML-KEM-512", password="x")
        self.assertEqual(os.listdir(), ["key"])

    def test_stored_keys_open(self):
        public = wattle.load_public_key(STORED / "keys/ML-DSA-44.key", "wattle")
        self.assertEqual(public, wattle.load(STORED / "keys/ML-DSA-44.pub"))
        key = wattle.load(shutil.copy(STORED / "state/hss/sealed.key", "."), "wattle")
        self.assertEqual(key.public_key(), wattle.load(STORED / "state/hss/plain.pub"))

    def test_no_file_is_replaced(self):
        key = wattle.generate("ML-DSA-44", "key")
        stateful = wattle.generate(LMS, "stateful")
        self.refused(FileExistsError, "key", key.public_key().save, "key")
        self.refused(FileExistsError, "key", wattle.generate, "ML-DSA-44", "key")
        self.refused(FileExistsError, "key", wattle.generate, LMS, "key")
        self.refused(FileExistsError, "key", stateful.split, "key", 1)
        self.assertEqual(Path("key").read_bytes(), key.private_bytes())

    def test_as_people_save_them(self):
        key = wattle.generate("ML-DSA-44")
        text = key.private_bytes().decode().replace("\n", "\r\n")
        der = bytearray(key.private_bytes(wattle.Encoding.DER))
        pair = key.public_key().public_bytes() + key.private_bytes()
        for source in (text, text.encode("utf-8-sig"), text.encode("utf-16"), der, pair):
            self.assertEqual(wattle.load(source).private_bytes(), key.private_bytes())

    def test_bad_files_are_named(self):
        pem = wattle.generate("ML-DSA-44").public_key().public_bytes()
        other = wattle.generate("ML-DSA-44").private_bytes()
        ed25519 = bytes.fromhex("302a300506032b6570032100") + bytes(32)
        for kind, words, mistake in (
            (FileNotFoundError, "absent", lambda: wattle.load("absent")),
            (wattle.InvalidKey, "no key", lambda: wattle.load(b"")),
            (wattle.InvalidKey, "END", lambda: wattle.load(pem[:500])),
            (wattle.InvalidKey, "several keys", lambda: wattle.load(pem + other)),
            (wattle.InvalidKey, "larger than 1 MiB", lambda: wattle.load("/dev/zero")),
            (wattle.InvalidKey, "expected a private key", lambda: wattle.load_private_key(pem)),
            (wattle.InvalidKey, "expected ML-DSA-65", lambda: wattle.load(pem, scheme="mldsa65")),
            (wattle.UnsupportedAlgorithm, "OID 1.3.101.112", lambda: wattle.load(ed25519)),
        ):
            self.refused(kind, words, mistake)

    def test_scheme_chooses_the_form(self):
        falcon = wattle.generate("Falcon-512")
        signature = wattle.load(falcon.private_bytes(), scheme="Falcon-padded-512").sign(b"")
        self.assertEqual(len(signature), 666)
        pem = falcon.public_key().public_bytes()
        wattle.load(pem, scheme="Falcon-padded-512").verify(signature, b"")

        pem = wattle.generate(LMS, "key").public_key().public_bytes()
        for form, other in (("LMS", "HSS"), ("HSS", "LMS")):
            signature = wattle.load("key", scheme=form).sign(b"")
            wattle.load(pem).verify(signature, b"")
            wattle.load(pem, scheme=form).verify(signature, b"")
            with self.assertRaises(wattle.InvalidSignature):
                wattle.load(pem, scheme=other).verify(signature, b"")
        self.refused(wattle.InvalidKey, "expected XMSS", wattle.load, pem, scheme="XMSS")
