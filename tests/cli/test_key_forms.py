"""Keys as people have them, and what a wrong one is called."""

import base64
import json
import re
import textwrap
import unittest

from harness import KEM, SIGNER, Case, der_of, element, pem_of, read, write


def retyped(pem):
    text, der = pem.decode(), der_of(pem)
    texts = {
        "crlf": text.replace("\n", "\r\n"),
        "cr": text.replace("\n", "\r"),
        "bom": "\ufeff" + text,
        "prose": "0 is for Zo\u00eb's key:\n------\n" + text + "Regards\n",
        "indented": textwrap.indent(text, "\t  "),
        "no-break spaces": textwrap.indent(text, "  ").replace(" ", "\u00a0"),
        "quoted mail": textwrap.indent(text, "> > "),
        "one line": text.replace("\n", " "),
        "dashes lost": text[4:],
        "run together": text.replace("\n", ""),
        "json": json.dumps({"key": text}).replace("/", "\\/").replace("+", "\\u002B"),
        "json twice": json.dumps(json.dumps(text)),
        "base64": base64.encodebytes(der).decode(),
        "pem in base64": base64.b64encode(pem).decode(),
        "hex": "0x" + der.hex().upper() + "\n",
        "colons": "\n".join(textwrap.wrap(der.hex(":"), 45)),
        "c array": ", ".join(f"0x{byte:02x}" for byte in der),
    }
    files = {name: text.encode() for name, text in texts.items()}
    files.update(
        {code: text.encode(code) for code in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")}
    )
    files["windows-1252"] = (texts["prose"][:18] + texts["no-break spaces"]).encode("cp1252")
    return {**files, "der": der}


class Forms(Case):
    def test_every_way_of_writing_gives_the_same_key(self):
        for original in (read("s.key"), read("s.pub")):
            for name, contents in retyped(original).items():
                with self.subTest(name):
                    self.assertEqual(self.wattle("key convert - -o -", input=contents), original)

    def test_raw_keys_need_their_scheme(self):
        raw = self.wattle("key public s.key --format raw")
        for contents in (raw, raw.hex(" ").encode(), base64.b64encode(raw)):
            write("raw", contents)
            self.assertEqual(self.wattle(f"key public raw -s {SIGNER}"), read("s.pub"))
            self.refused("key show raw", "1312 bytes", "-s SCHEME", SIGNER)
            self.refused("key show raw -s ML-DSA-65", "1312 bytes", "1952")

    def test_a_raw_seed_may_begin_like_anything(self):
        for start in (b"\x30\x1e\x02\x01\x00", b"\x30\x82\x01\x00\x30", b"\xff\xfe", b"\0" * 32):
            seed = start.ljust(32, b"\xc1")
            line = f"key convert - -s {SIGNER} -o - --format raw"
            self.assertEqual(self.wattle(line, input=seed), seed)

    def test_hex_is_not_taken_for_a_raw_key_of_its_length(self):
        self.refused(f"key show - -s {KEM}", "32 bytes as hex", "64", input=b"2a" * 32)

    def test_a_seed_comes_from_a_file(self):
        seed = bytes(range(200, 232))
        line = f"keygen -s {SIGNER} -o - --seed"
        pair = self.wattle(line, seed.hex())
        for contents in (seed, base64.b64encode(seed), f"{seed.hex()}\r\n".encode("utf-16")):
            self.assertEqual(self.wattle(f"{line}-file", write("seed", contents)), pair)
            self.assertEqual(self.wattle(f"{line}-file -", input=contents), pair)
        self.refused(f"{line}-file -", "16 bytes as hex", "takes 32", input=b"2a" * 16)
        self.refused(f"{line}-file seed --seed 00", "not both")
        self.refused("keygen -s LMS-SHA256-H5-W2 -o h --seed-file seed", "does not apply")
        write("x.key", seed)
        self.refused(f"keygen -s {SIGNER} -o x --seed-file x.key --force", "is an input")

    def test_two_keys_fit_in_one_c_file(self):
        line = "key public --format c"
        both = self.wattle(f"{line} s.pub") + self.wattle(f"{line} k.pub --name inbox_2")
        names = re.findall(rb"static const \w+ (\w+)", both)
        self.assertEqual(
            names, [b"public_key_scheme", b"public_key", b"inbox_2_scheme", b"inbox_2"]
        )
        self.wattle(f"{line} s.pub --name {'k' * 56}")
        for name in ("2a", "a-b", "a[1];", "k" * 57):
            self.refused(f"{line} s.pub --name {name}", "C identifier")
        self.refused("key public s.pub --name a", "goes with --format c")

    def test_bundles(self):
        other = pem_of(b"EC PARAMETERS", b"\x05\x00")
        write("pair", other + read("s.pub") + read("s.key"))
        self.wattle("sign -k pair data")
        self.wattle("verify -p pair data")
        write("two", read("k.pub") + read("s.pub"))
        self.refused("verify -p two data", "different keys", "-s")
        self.wattle(f"verify -p two data -s {SIGNER}")
        write("two", self.wattle(f"keygen -s {SIGNER} -o -") + read("s.key"))
        self.refused("sign -k two data", "different keys")


class Mistakes(Case):
    def test_the_wrong_kind_of_key(self):
        self.refused("sign -k k.key data", KEM, "expected a key for signatures")
        self.refused("encap -p s.pub -o ct --secret ss", SIGNER, "key encapsulation")
        self.refused("sign -k s.pub data", "found a public key", "expected a private key")
        self.refused("sign -k s.key data -s ML-DSA-87", SIGNER, "ML-DSA-87")

    def test_a_bad_key_is_never_an_invalid_signature(self):
        self.wattle("sign -k s.key data")
        pem = read("s.pub")
        der = der_of(pem)
        ed25519 = element(0x30, element(0x30, b"\x06\x03\x2b\x65\x70"), element(3, bytes(33)))
        cases = {
            "empty file": b"\n",
            "neither PEM, hex nor base64": b"hello, world!\n",
            "odd number of hex digits": der.hex().encode()[:-1],
            "no matching END line": pem[:-40],
            "intact -----BEGIN": pem[4:200],
            "without an intact": b"-BEGIN PUBLIC KEY-----\n" + b"A" * 60,
            "not valid base64": pem[:90] + b"*" + pem[91:],
            "DER is cut short": der[:-1],
            "stray bytes": der + b"\n",
            "labelled RSA PRIVATE KEY": pem_of(b"RSA PRIVATE KEY", element(0x30, b"\2\1\0" * 99)),
            "OID 1.3.101.112 (ED25519)": pem_of(b"PUBLIC KEY", ed25519),
            "1312 bytes as the public key of ML-DSA-65; expected 1952": der[:16]
            + b"\x12"
            + der[17:],
            "2420 bytes": read("data.sig"),
            "larger than 1 MiB": pem.ljust(2**20 + 1),
        }
        for phrase, contents in cases.items():
            with self.subTest(phrase):
                write("bad", contents)
                self.refused("verify -p bad data", "bad: ", phrase)
        self.wattle("verify data -p", write("largest", pem.ljust(2**20)))

    def test_a_public_key_cut_to_the_length_of_a_seed_is_not_used(self):
        self.wattle("sign -k s.key data")
        for pair, scheme, line in (
            ("s", SIGNER, "verify data"),
            ("k", KEM, "encap -o c --secret z"),
        ):
            seed = self.wattle(f"key convert {pair}.key -o - --format raw")
            cut = self.wattle(f"key public {pair}.key --format raw")[: len(seed)]
            for contents in (cut, cut.hex().encode(), base64.b64encode(cut), seed):
                write("bare", contents)
                self.refused(f"{line} -s {scheme} -p bare", f"{len(seed)} bytes", "key public")
            self.assertEqual(self.wattle(f"key public -s {scheme} bare"), read(f"{pair}.pub"))
            self.wattle(f"{line} -p {pair}.key")

    def test_endless_files_are_refused(self):
        self.refused("key show /dev/zero", "1 MiB")
        self.refused("verify -p s.pub data --signature /dev/zero", "1 MiB")
        self.refused("decap -k k.key /dev/zero --secret ss", "1 MiB")


unittest.main()
