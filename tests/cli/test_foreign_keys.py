"""Keys as other libraries write them, and schemes as others name them."""

import base64
import hashlib
import json
import os
import textwrap
import unittest

from harness import KEM, SIGNER, Case, der_of, element, pem_of, read, write


def url64(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def spki(oid, raw):
    return element(0x30, element(0x30, element(6, oid)), element(3, b"\0", raw))


def wrappings(raw):
    b64, spaced = base64.b64encode(raw).decode(), raw.hex(":")
    return {
        "pem": pem_of(b"PUBLIC KEY", raw).decode(),
        "own label": pem_of(b"DILITHIUM KEY", raw).decode(),
        "pem with headers": f"-----BEGIN KEY-----\nType: lattice\n\n{b64}\n-----END KEY-----\n",
        "hex in pem": f"-----BEGIN PUBLIC KEY-----\n{raw.hex()}\n-----END PUBLIC KEY-----\n",
        "json": json.dumps({"algorithm": "any", "key": b64, "version": 2}),
        "yaml": f"key: {url64(raw)}\nname: release\n",
        "shell": f"export KEY={b64}\nOTHER=1\n",
        "known answer": f"count = 0\nkey = {raw.hex().upper()}\n",
        "xml": f"<key>{b64}</key>",
        "one line": f"some-type {raw.hex()} release@host\n",
        "mail": "Zo\u00eb, the key:\n\n" + textwrap.fill(raw.hex(), 64) + "\n\nRegards\n",
        "c": f"const uint8_t key[{len(raw)}] = {{{', '.join(map(hex, raw))}}};",
        "openssl text": "key:\n" + textwrap.indent(textwrap.fill(spaced, 45), "    "),
        "decimal": json.dumps({"type": "Buffer", "data": list(raw)}),
        "java": str([byte - 256 * (byte > 127) for byte in raw]),
        "python": f"{raw!r}\n",
        "spaces": " ".join(map(str, raw)),
    }


class Foreign(Case):
    def raw(self, path="s.pub", form=""):
        return self.wattle(f"key convert {path} -o - --format raw {form}")

    def jwk(self, path="s.key"):
        return json.loads(self.wattle(f"key convert {path} -o - --format jwk"))


class Oids(Foreign):
    def test_an_oid_of_two_schemes_needs_its_scheme(self):
        write("old", spki(bytes.fromhex("2b0601040181b01a050601"), self.raw("k.pub")))
        self.refused("key show old", "Kyber512", KEM, "-s")
        self.assertEqual(self.wattle(f"key public old -s {KEM}"), read("k.pub"))
        self.assertEqual(self.show("old -s Kyber512")["scheme"], "Kyber512")

    def test_the_public_key_of_pkcs8_must_be_whole_bytes(self):
        fields = b"\2\1\1" + der_of(read("s.key"))[5:]
        write("v2", element(0x30, fields, element(0x81, b"\0", self.raw())))
        self.assertEqual(self.wattle("key public v2"), read("s.pub"))
        write("v2", element(0x30, fields, element(0x81, b"\1", self.raw())))
        self.refused("key show v2", "not whole bytes")

    def test_a_relative_is_named(self):
        write("old", spki(bytes.fromhex("2bce0f06040d"), bytes(32)))
        self.refused("key show old", "1.3.9999.6.4.13", "SPHINCS+")


class JsonWebKeys(Foreign):
    def test_what_is_written(self):
        members = {"alg": SIGNER, "kty": "AKP", "pub": url64(self.raw())}
        thumbprint = hashlib.sha256(json.dumps(members, separators=(",", ":")).encode())
        members["kid"] = url64(thumbprint.digest())
        self.assertEqual(json.loads(self.wattle("key public s.key --format jwk")), members)
        self.assertEqual(self.jwk(), {**members, "priv": url64(self.raw("s.key"))})
        self.refused("key public k.pub --format jwk", "only for ML-DSA")
        self.refused("key convert s.key -o out --format jwk --form both", "only the seed")
        self.wattle("key convert s.key -o long --form expanded")
        self.refused("key convert long -o out --format jwk", "expanded")

    def test_every_way_of_keeping_one(self):
        text = json.dumps(self.jwk(), indent=2)
        for contents in (
            text.encode(),
            text.replace("\n", "\r\n").encode("utf-8-sig"),
            text.encode("utf-16"),
            f"The key:\n```json\n{text}\n```\n".encode(),
            base64.b64encode(text.encode()),
            json.dumps({"secret": text}).encode(),
            json.dumps({"keys": [{"kty": "RSA"}, self.jwk("s.pub"), self.jwk()]}).encode(),
        ):
            self.assertEqual(self.wattle("key convert - -o -", input=contents), read("s.key"))

    def test_a_set_of_different_keys_needs_a_choice(self):
        kem = {"kty": "AKP", "alg": f"{KEM}+A128KW", "pub": url64(self.raw("k.pub"))}
        write("set", json.dumps({"keys": [self.jwk("s.pub"), kem]}).encode())
        self.refused("key show set", "different keys", "-s")
        self.assertEqual(self.wattle(f"key public set -s {KEM}"), read("k.pub"))
        self.refused(f"key convert set -s {KEM} -o set --force", "lose")

    def test_faults_are_named_without_the_secret(self):
        good = self.jwk()
        for text, cause in (
            (json.dumps({**good, "priv": url64(bytes(32))}), "not the public key"),
            (json.dumps({**good, "priv": good["priv"][:40]}), "30 bytes as the seed"),
            (json.dumps({**good, "pub": 5}), '"pub" is missing'),
            (json.dumps({**good, "alg": "ML-DSA-65"}), "expected 1952"),
            (json.dumps({**good, "kty": "OKP"}), "kty 'OKP'"),
            (json.dumps(good)[:-1] + ', "priv": ""}', "repeated"),
            (json.dumps(good)[:-30], "not valid JSON at line 1"),
        ):
            self.refused(f"key show {write('bad', text.encode())}", cause)
            self.assertNotIn(good["priv"][:8], self.message)


class RawKeys(Foreign):
    def test_any_text_may_wrap_them(self):
        for path in ("s.pub", "s.key"):
            for name, text in wrappings(self.raw(path)).items():
                with self.subTest(name, path=path):
                    found = self.wattle(f"key convert - -s {SIGNER} -o -", input=text.encode())
                    self.assertEqual(found, read(path))
                    self.wattle("key show -", input=text.encode(), status=2, says=["-s SCHEME"])

    def test_decimal_numbers_are_never_read_as_hex(self):
        """These have 64 digits, as the seed has in hex, and 80, as a Hawk seed has."""
        for seed in bytes([7] * 8 + [200] * 8 + [42] * 16), bytes([200] * 16 + [42] * 16):
            numbers = " ".join(map(str, seed))
            for text in numbers, f"[{numbers}]", numbers.replace(" ", "\n"):
                line = f"key convert - -s {SIGNER} -o - --format raw"
                self.assertEqual(self.wattle(line, input=text.encode()), seed)
                self.refused(f"keygen -s {SIGNER} -o x --seed-file -", "32", input=text.encode())

    def test_decimal_numbers_after_a_word_are_not_read_as_base64(self):
        """The word and the digits are 43 characters, as the seed has in base64."""
        seed = bytes([1] * 24 + [40] * 8)
        text = "key " + " ".join(map(str, seed))
        line = f"key convert - -s {SIGNER} -o - --format raw"
        self.assertEqual(self.wattle(line, input=text.encode()), seed)

    def test_numbers_that_may_be_hex_or_decimal_are_refused(self):
        numbers = [str(number) for number in range(10, 42)]
        line = f"key convert - -s {SIGNER} -o - --format raw"
        for mark in " ", ", ":
            text = mark.join(numbers).encode()
            self.refused(line, "hex or decimal", input=text)
            self.refused(f"keygen -s {SIGNER} -o x --seed-file -", "32", input=text)
        self.refused(line, "expected a key", input=f"seed = {numbers}".replace("'", "").encode())
        for text in "".join(numbers), ":".join(numbers), " ".join(["09", *numbers[1:]]):
            expected = bytes.fromhex(text.replace(":", ""))
            self.assertEqual(self.wattle(line, input=text.encode()), expected)

    def test_der_in_text_needs_no_scheme(self):
        for name, text in wrappings(der_of(read("s.pub"))).items():
            with self.subTest(name):
                self.assertEqual(self.wattle("key public -", input=text.encode()), read("s.pub"))

    def test_our_own_array_is_read(self):
        self.wattle("keygen -s SLH-DSA-SHA2-128f -o p")
        write("key.h", self.wattle("key public p.pub --format c"))
        self.assertEqual(self.wattle("key public key.h -s SLH-DSA-SHA2-128f"), read("p.pub"))

    def test_a_hash_or_a_piece_never_passes_for_a_seed(self):
        public, seed, digest = self.raw().hex(), self.raw("s.key").hex(), "5a" * 32
        line = f"key convert text -s {SIGNER} -o -"
        write("text", f"sha256: {digest}\npublic: {public}\n".encode())
        self.assertEqual(self.wattle(line), read("s.pub"))
        write("text", f"sha256: {digest}\npublic: {public}\nseed: {seed}\n".encode())
        self.assertEqual(self.wattle(line), read("s.key"))
        for text in (
            f"sha256: {digest}\npublic: {public[:-2]}\n",
            f"sha256: {digest}\nseed: {seed}\n",
            f"seed: {seed}\nab\n",
            f"one: {public}\ntwo: {public[::-1]}\n",
        ):
            write("text", text.encode())
            self.refused(line)

    def test_layouts_without_their_key_file(self):
        secret = self.raw("s.key", "--form expanded")
        fields = element(0x30, element(4, self.raw()[:32]), element(4, self.raw()[32:]))
        for contents in (secret + self.raw(), element(4, secret), fields):
            self.assertEqual(
                self.wattle(f"key public - -s {SIGNER}", input=contents), read("s.pub")
            )
        self.refused(f"key show -s {SIGNER} {write('mixed', secret + bytes(1312))}", "3872 bytes")

    def test_keys_of_other_programs_are_named(self):
        for contents, name in (
            (b"untrusted comment: minisign public key\nRWQ" + b"A" * 53, "minisign"),
            (b"ssh-ed25519 " + b"A" * 68 + b" someone\n", "OpenSSH"),
            (b"\xa3\x01\x07\x03\x38\x2f\x20\x59\x05\x20" + self.raw(), "COSE"),
        ):
            self.refused(f"key show {write('other', contents)}", name)

    def test_a_stateful_key_in_base64_says_what_to_do(self):
        self.wattle("keygen -s LMS-SHA256-H5-W1 -o l", env={"XDG_STATE_HOME": os.getcwd()})
        write("secret", base64.encodebytes(read("l.key")))
        self.refused("sign -k secret data", "stateful key as base64", "same leaves", "key bind")
        self.refused("key public secret", "stateful private key as base64")


class Names(Case):
    def test_suggestions(self):
        for typed, meant in (
            ("LMS_SHA256_M32_H10", "LMS-SHA256-H10-W4?"),
            ("LMS_SHA256_M24_H5", "LMS-SHA256_192-H5-W4?"),
            ("LMS_SHAKE_M32_H20/LMOTS_SHAKE_N32_W8", "LMS-SHAKE256-H20-W8?"),
            ("SPHINCS+", "SLH-DSA-SHA2-128s?"),
            ("SPHINCS+-SHAKE256-192f-simple", "SLH-DSA-SHAKE-192f?"),
            ("sphincssha2256ssimple", "SLH-DSA-SHA2-256s?"),
            ("CRYSTALS-Dilithium3", "Dilithium3?"),
            ("HashML-DSA-65", "--prehash"),
        ):
            self.refused(f"keygen -s {typed} -o new", meant)


if __name__ == "__main__":
    unittest.main()
