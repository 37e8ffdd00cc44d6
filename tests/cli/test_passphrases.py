"""Encrypted keys: where the passphrase comes from, and what it may cost."""

import os
import unittest

from harness import SIGNER, Case, Terminal, element, read, write


def number(value):
    return element(2, value.to_bytes(value.bit_length() // 8 + 1, "big"))


def oid(hex_):
    return element(6, bytes.fromhex(hex_))


def encrypted_with(kdf, *costs):
    derivation = element(0x30, oid(kdf), element(0x30, element(4, b"salt"), *map(number, costs)))
    aes = element(0x30, oid("60864801650304012a"), element(4, bytes(16)))
    pbes2 = element(0x30, oid("2a864886f70d01050d"), element(0x30, derivation, aes))
    return element(0x30, pbes2, element(4, bytes(64)))


class Passphrases(Case):
    files = {}  # made once, since encrypting is slow on purpose

    def setUp(self):
        super().setUp()
        write("pw", "\ufeffs\u00e9same open\r\nsecond line\n".encode())
        if not self.files:
            self.wattle("key convert s.key -o e.key --new-passphrase-file pw")
            self.files.update({name: read(name) for name in ("s.key", "s.pub", "e.key")})
        for name, content in self.files.items():
            os.chmod(write(name, content), 0o600)

    def test_each_source_works_while_stdin_carries_the_data(self):
        expected = self.wattle("sign -k s.key data -o - --deterministic")
        line, phrase = "sign -k e.key - --deterministic ", "s\u00e9same open"
        with open("pw", "rb") as file:
            for source in ("file pw", "env PW", f"fd {file.fileno()}"):
                options = {
                    "input": read("data"),
                    "env": {"PW": phrase},
                    "pass_fds": [file.fileno()],
                }
                self.assertEqual(self.wattle(f"{line} --passphrase-{source}", **options), expected)
        terminal = Terminal(line + "-o data.sig")
        terminal.answer(b"Passphrase for e.key", phrase.encode())
        self.assertEqual(terminal.finish(read("data")), 0)
        self.assertNotIn(b"open", terminal.shown)
        self.assertEqual(read("data.sig"), expected)

    def test_a_file_may_be_in_any_encoding_that_has_a_mark(self):
        for code in ("utf-8", "utf-16", "utf-32"):
            write("saved", "s\u00e9same open\r\nmore\r\n".encode(code))
            self.wattle("key show e.key --passphrase-file saved")

    def test_failures_name_their_cause(self):
        line = "sign -k e.key - -o out "
        self.refused(line + "--passphrase-env PW", "wrong passphrase", env={"PW": "no"})
        self.refused(line, "encrypted", "no terminal", "--passphrase-file")
        self.refused(line + "--passphrase-env WATTLE_UNSET", "WATTLE_UNSET is not set")
        self.refused(line + "--passphrase-file nowhere", "nowhere")
        self.refused(line + "--passphrase-file /dev/zero", "zero byte")
        self.refused(line + "--passphrase-env PW", "1023", env={"PW": "x" * 1024})
        self.refused(line + "--passphrase-fd 77", "77 is not open")
        self.refused(line + "--passphrase-fd 0", "both the passphrase and the data")
        self.refused(line + "--passphrase-fd 1 --passphrase-file pw", "only one")
        self.refused(f"keygen -s {SIGNER} -o x --passphrase-env PW", "empty", env={"PW": ""})

    def test_keygen_asks_twice(self):
        for again, status in ((b"other", 2), (b"secret", 0)):
            terminal = Terminal(f"keygen -s {SIGNER} -o new --encrypt")
            terminal.answer(b"New passphrase", b"secret")
            terminal.answer(b"again", again)
            self.assertEqual(terminal.finish(), status)
            self.assertEqual(os.path.exists("new.pub"), status == 0)
        self.assertTrue(
            self.show("new.key --passphrase-file", write("new", b"secret"))["encrypted"]
        )

    def test_a_passphrase_is_kept_unless_the_user_drops_it(self):
        line = "key convert e.key --passphrase-file pw "
        self.wattle(line + "-o kept --format der")
        self.refused("key show kept", "encrypted")
        self.refused(line + "-o raw --format raw", "--no-passphrase")
        self.wattle(line + "-o e.key --force --new-passphrase-env PW", env={"PW": "new"})
        line = "key convert e.key --passphrase-env PW --no-passphrase -o -"
        self.assertEqual(self.wattle(line, env={"PW": "new"}), read("s.key"))

    def test_a_public_key_beside_it_spares_the_passphrase(self):
        self.assertEqual(
            self.wattle("key public -", input=read("e.key") + read("s.pub")), read("s.pub")
        )

    def test_costs_past_the_limit_are_refused_before_the_prompt(self):
        pbkdf2, scrypt = "2a864886f70d01050c", "2b06010401da47040b"
        for costs in (
            (pbkdf2, 10_000_001),
            (pbkdf2, 2**32 + 1),
            (pbkdf2, 2**80),
            (scrypt, 2**20, 8, 1),
            (scrypt, 2**14, 17, 1),
            (scrypt, 2, 1, 2**21),
            (scrypt, 2**14, 8, 2**10),
        ):
            self.refused("key show -", "the limit is", input=encrypted_with(*costs))
        self.refused("key show -", "no terminal", input=encrypted_with(pbkdf2, 10_000_000))
        self.refused("key show -", "1.2.3", input=encrypted_with("2a03", 1))


unittest.main()
