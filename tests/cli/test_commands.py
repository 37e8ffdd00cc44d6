"""Each command's everyday use, its exit status and its answer to a slip."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
import unittest

from harness import SIGNER, WATTLE, Case, Terminal, der_of, pem_of, read, write


class Signing(Case):
    def test_valid_is_0_and_invalid_is_1(self):
        self.wattle("sign -k s.key data")
        self.assertEqual(self.wattle("verify -p s.pub data"), b"data: OK\n")
        self.assertEqual(self.wattle("verify -qp s.pub data", status=2), b"")
        self.assertEqual(self.wattle("verify -q -p s.key data"), b"")
        good = read("data.sig")
        self.assertEqual(len(good), 2420)
        for bad in (good[:-1], good + b"\n", b"", bytes([good[0] ^ 1]) + good[1:]):
            write("data.sig", bad)
            self.assertEqual(self.wattle("verify -p s.pub data", status=1, says=["invalid"]), b"")
        self.wattle("verify -p s.pub data --signature s.pub", status=1, says=["like a key", "2420"])

    def test_hedged_unless_deterministic(self):
        self.assertNotEqual(*[self.wattle("sign -k s.key data -o -") for _ in "ab"])
        self.assertEqual(*[self.wattle("sign -k s.key data -o - --deterministic") for _ in "ab"])

    def test_context_and_prehash_bind_the_signature(self):
        self.wattle("sign -k s.key data --context fw --prehash sha3_384")
        self.wattle("verify -p s.pub data --context-hex 66:77 --prehash=SHA3-384")
        for other in ("--context fw", "--prehash SHA3-384", "--context fw --prehash SHA2-384"):
            self.wattle(f"verify -p s.pub data {other}", status=1)
        self.wattle("sign -k s.key data --context " + "x" * 255)
        self.refused("sign -k s.key data --context " + "x" * 256, "256", "255")
        self.refused("sign -k s.key data --context a --context-hex 61", "not both")
        self.refused("sign -k s.key data --context-hex 6", "hex digits")

    def test_a_prehash_weaker_than_the_set_is_treated_as_broken(self):
        for scheme, weak, enough in (
            ("ML-DSA-44", "SHA2-224", "SHA2-256"),
            ("ML-DSA-65", "SHAKE-128", "SHA3-384"),
            ("ML-DSA-87", "SHA2-384", "SHAKE-256"),
            ("SLH-DSA-SHA2-192f", "SHA2-256", "SHA2-512"),
        ):
            self.wattle(f"keygen -s {scheme} -o x --force")
            for form in ("", "--lines"):
                line = f"sign -k x.key data {form} --prehash {weak}"
                self.refused(line, f"{weak} is weaker than {scheme}", "--allow-broken")
            self.wattle(f"sign -k x.key data --prehash {weak} --allow-broken")
            self.wattle(f"verify -p x.pub data --prehash {weak}", says=["warning", "weaker"])
            self.wattle(f"sign -k x.key data --prehash {enough}")
            self.wattle(f"verify -p x.pub data --prehash {enough}")
            self.assertEqual(self.message, "")

    def test_no_name_steers_the_terminal(self):
        for odd in (b"\x1b", b"\x9b", b"\xc0\x9b", *(c.encode() for c in "\x9b\u202e\u2066\u061c")):
            name = b"a" + odd + "z\u00e9\U0001f511".encode()
            shown = "a" + "".join(f"\\x{byte:02x}" for byte in odd) + "z\u00e9\U0001f511"
            self.wattle("sign -k s.key", name, status=2, says=[shown])
            self.wattle("sign -k s.key", write(os.fsdecode(name), b"x"))
            self.assertEqual(self.wattle("verify -p s.pub", name).decode(), f"{shown}: OK\n")
        terminal = Terminal(f"keygen -s {SIGNER} --encrypt -o a\u202ez")
        terminal.answer(rb"New passphrase for a\xe2\x80\xaez.key", b"")
        terminal.answer(b"again", b"")
        self.assertEqual(terminal.finish(), 2)
        self.assertNotIn("\u202e".encode(), terminal.shown)

    def test_pipes(self):
        data = os.urandom(300_000)
        signature = self.wattle("sign -k s.key -", input=data)
        self.wattle("verify -p s.pub big --signature -", input=signature, status=2, says=["big"])
        self.wattle("verify -p s.pub --signature -", write("big", data), input=signature)
        self.wattle("verify -p s.pub - --signature", write("sig", signature), input=data)
        self.wattle("verify -p - big --signature sig", input=read("s.pub"))
        self.refused("verify -p s.pub -", "--signature")
        self.refused("sign -k - -", "both the key and the data")
        self.refused("sign -k s.key - -o sig", "cannot read", preexec_fn=lambda: os.close(0))

    def test_no_signature_goes_beside_a_pipe_or_device(self):
        expected = self.wattle("sign -k s.key data -o - --deterministic")
        line = "sign -k s.key --deterministic "
        self.assertEqual(self.wattle(line + "/dev/stdin", input=read("data")), expected)
        with open("data", "rb") as data:
            self.assertEqual(self.wattle(line + "/dev/stdin", stdin=data), expected)
            self.refused(line + f"/dev/fd/{data.fileno()}", "with -o", pass_fds=[data.fileno()])
        os.mkfifo("fifo")
        os.symlink(os.devnull, "device")
        for path in ("fifo", "device"):
            self.refused(line + path, "not a regular file", "with -o")
        self.wattle(line + "device -o sig")
        self.refused("verify -p s.pub /dev/stdin", "--signature")

    def test_several_files_each_get_their_verdict(self):
        write("empty", b"")
        write("-odd\nname", b"x")
        self.wattle("sign -k s.key missing data empty --", "-odd\nname", status=2, says=["missing"])
        shown = self.wattle("verify -p s.pub data empty --", "-odd\nname")
        self.assertEqual(shown, b"data: OK\nempty: OK\n-odd\\x0aname: OK\n")
        write("data", b"changed")
        self.assertEqual(self.wattle("verify -p s.pub data empty", status=1), b"empty: OK\n")
        self.wattle("verify -p s.pub missing data empty", status=2, says=["invalid"])
        self.refused("sign -k s.key data empty -o one", "-o names one")
        self.refused("verify -p s.pub data empty --signature data.sig", "names one")
        self.refused("sign -k s.key . -o out", "Is a directory")

    def test_pasted_signatures(self):
        raw = self.wattle("sign -k s.key data -o -")
        for text in (
            raw.hex().upper().encode() + b"\r\n",
            raw.hex(":").encode("utf-16"),
            base64.encodebytes(raw),
            base64.urlsafe_b64encode(raw).rstrip(b"="),
            pem_of(b"SIGNATURE", raw),
            b"Here it is:\r\n" + pem_of(b"ML-DSA-44 SIGNATURE", raw).replace(b"\n", b"\r\n"),
            b"-----BEGIN SIG-----\n%s\n-----END SIG-----\n" % raw.hex().encode(),
            raw.hex("-").upper().encode(),
            b"{ %s };\n" % b", ".join(b"0x%02x" % byte for byte in raw),
        ):
            write("data.sig", text)
            self.wattle("verify -p s.pub data")
        write("data.sig", raw[:-1].hex().encode())
        self.wattle("verify -p s.pub data", status=1, says=["2419 bytes as hex"])

    def test_other_text_is_called_that_and_given_no_length(self):
        for text, phrase in (
            (b"<html>404: not found</html>\n", "neither hex nor base64"),
            ("Zo\u00eb, it's attached!".encode("utf-16"), "neither hex nor base64"),
            (pem_of(b"SIGNATURE", bytes(2420))[:-30], "neither hex nor base64"),
            (b"abc\n", "odd number of hex digits"),
        ):
            write("data.sig", text)
            self.wattle("verify -p s.pub data", status=1, says=[phrase])
            self.assertNotIn("bytes", self.message)
            self.refused("decap -k k.key data.sig --secret ss", phrase)

    def test_progress_shows_on_a_terminal(self):
        terminal = Terminal("sign -k s.key - -o data.sig")
        for _ in range(100):
            if b"MiB" not in terminal.shown:
                terminal.process.stdin.write(b"x")
                terminal.watch(0.2)
        self.assertEqual(terminal.finish(), 0)
        self.assertIn(b"signing: 0 MiB", terminal.shown)


class Encapsulation(Case):
    def test_both_sides_agree(self):
        self.wattle("encap -p k.pub -o ct --secret a")
        self.assertEqual((len(read("ct")), len(read("a"))), (768, 32))
        self.assertEqual(self.wattle("decap -k k.key ct --secret -"), read("a"))
        pasted = base64.encodebytes(read("ct"))
        self.assertEqual(self.wattle("decap -k k.key - --secret -", input=pasted), read("a"))
        write("ct", read("ct")[::-1])
        self.assertNotEqual(self.wattle("decap -k k.key ct --secret -"), read("a"))
        write("ct", read("ct")[1:])
        self.refused("decap -k k.key ct --secret a", "767", "768")

    def test_a_test_seed_fixes_the_result_and_warns(self):
        line = "encap -p k.pub -o ct --secret - --test-seed "
        self.assertEqual(*[self.wattle(line + "07" * 32, says=["warning"]) for _ in "ab"])
        for size in (31, 33):
            self.refused(line + "07" * size, f"{size} bytes", "32")


class Keys(Case):
    def test_a_seed_is_the_key(self):
        self.wattle("keygen -s mldsa65 -o a --seed " + "2A" * 32)
        self.assertEqual(self.wattle("key convert a.key -o - --format raw"), b"\x2a" * 32)
        self.refused("keygen -s ML-KEM-768 -o b --seed " + "2a" * 32, "32", "64")

    def test_show(self):
        fingerprint = hashlib.sha256(der_of(read("s.pub"))).hexdigest()
        for path, kind in (("s.key", "private"), ("s.pub", "public")):
            shown = self.show(path)
            self.assertEqual([shown[name] for name in ("scheme", "type")], [SIGNER, kind])
            self.assertEqual(shown["fingerprint"], fingerprint)
        self.assertIn(fingerprint.encode(), self.wattle("key show s.key"))

    def test_a_form_that_the_scheme_lacks_is_named(self):
        scheme = "SLH-DSA-SHA2-128f"
        self.wattle(f"keygen -s {scheme} -o h")
        for form in ("seed", "both"):
            self.refused(f"key convert h.key -o out --form {form}", scheme, f"no form '{form}'")

    def test_every_conversion_gives_the_same_key(self):
        for form in ("seed", "expanded", "both"):
            for format_ in ("pem", "der") if form == "both" else ("pem", "der", "raw", "hex"):
                self.wattle(f"key convert s.key -o out --force --form {form} --format {format_}")
                shown = self.show(f"out -s {SIGNER}")
                self.assertEqual((shown["form"], shown["format"]), (form, format_))
                self.assertEqual(self.wattle(f"key public out -s {SIGNER}"), read("s.pub"))
        self.wattle("key convert s.key -o expanded --form expanded")
        self.refused("key convert expanded -o seed --form seed", "seed is not known")
        self.refused("key convert s.key -o raw --form both --format raw", "pem or der")
        self.refused("key convert s.pub -o seed --form seed", "expected a private key")


class Usage(Case):
    def test_list(self):
        rows = {row["name"]: row for row in json.loads(self.wattle("list --json"))}
        self.assertEqual(rows["ML-DSA-65"]["signature_bytes"], 3309)
        self.assertIsNone(rows["ML-KEM-768"]["signature_bytes"])
        self.assertEqual(rows["ML-KEM-768"]["standing"], "standard")
        self.assertRegex(self.wattle("list"), rb"ML-KEM-768 +kem +3 +1184 +1088")

    def test_slips_get_a_suggestion(self):
        self.refused("keygen -s ML-DSA-56 -o x", "did you mean ML-DSA-65")
        self.refused("sing", "did you mean 'sign'")
        self.refused("key shwo s.key", "did you mean 'key show'")
        self.refused("sign -k s.key data --determinstic", "--deterministic?")
        self.refused("sign -key s.key data", "--key?")
        self.refused("sign -k s.key data --prehash SHA3-348", "SHA3-384")
        self.refused("sign data", "missing -k")
        self.refused("key split s.key -o a", "missing --count")
        self.refused("sign -k s.key", "missing FILE")
        self.refused("sign data -k", "needs a value")
        self.refused("sign -k s.key -k k.key data", "twice")
        self.refused("list more", "too many")
        self.refused("", "usage")

    def test_only_a_near_name_is_suggested(self):
        for typo in ("ML-DSA-66", "MLDSA56", "NL-DSA-65"):
            self.refused(f"keygen -s {typo} -o x", "did you mean ML-DSA-65")
        self.refused("keygen -s SLH-DSA-128s -o x", "did you mean SLH-DSA-SHA2-128s")
        self.refused("keygen -s Dilithium7 -o x", "did you mean Dilithium2")
        for other in ("Falcon-768", "Saber768", "NTRU-512", "RSA", "Ed25519"):
            self.refused(f"keygen -s {other} -o x", "unknown scheme", "wattle list")
            self.assertNotRegex(self.message, "ML-|LMS|HSS|XMSS")
        self.refused("sign -k s.key data --prehash MD5", "unknown hash 'MD5'; names are like")

    def test_a_bad_hss_name_gets_the_form_and_the_limit(self):
        for levels in ("H10", "/".join(["H5-W8"] * 9)):
            self.refused(f"keygen -s HSS-SHA256-{levels} -o x", "H10-W4/H5-W8", "1 to 8 levels")

    def test_the_back_end_can_be_forced(self):
        shown = self.wattle("--version", env={"WATTLE_BACKEND": "portable"})
        self.assertRegex(shown, rb"^wattle \d+\.\d+\.\d+ \(portable\)\n$")
        self.refused("list", "no such back end", "portable", env={"WATTLE_BACKEND": "sse"})

    def test_bench_is_the_program_beside_this_one(self):
        os.mkdir("bin")
        os.symlink(shutil.copy(WATTLE, "bin"), "link")
        line = ["./link", "bench", "--quick", "a b"]
        done = subprocess.run(line, capture_output=True, check=False)
        self.assertEqual((done.returncode, b"bin/wattle-bench" in done.stderr), (2, True))
        os.chmod(write("bin/wattle-bench", b'#!/bin/sh\necho "$2"; exit 7\n'), 0o755)
        done = subprocess.run(line, capture_output=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (7, b"a b\n"))


unittest.main()
