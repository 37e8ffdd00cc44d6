"""Key files, signatures, encapsulation and settings, through the openssl program."""

import json
import os
import re
import unittest
from pathlib import Path

from programs import HYBRID, RECENT, Case, Log, wattle

X_WING = "MLKEM768-X25519"
STANDARD = ("ML-DSA-65", "ML-KEM-768", "SLH-DSA-SHA2-128f")


def read(path):
    return Path(path).read_bytes()


class Registry(Case):
    def test_standing_decides_what_is_offered(self):
        listed = json.loads(wattle("list --json"))
        stateless = [s for s in listed if not s["name"].startswith(("LMS", "HSS", "XMSS"))]
        for openssl in self.each():
            for settings, more in (
                ("", ()),
                ("superseded = yes", ("superseded",)),
                ("broken = yes", ("broken",)),
            ):
                lines = openssl.ours("list -key-managers", settings=settings).splitlines()
                words = {w.strip(",") for n in lines if n.endswith("@ wattle") for w in n.split()}
                for scheme in stateless:
                    offered = scheme["standing"] in ("standard", "pre-standard", *more)
                    self.assertEqual(scheme["name"] in words, offered, scheme["name"])
                self.assertLessEqual({"LMS", "HSS", "XMSS", "XMSSMT"}, words)

    def test_the_systems_policy_still_holds(self):
        """The administrator's lines stand where the system's file is included."""
        for openssl in self.each():
            ours = Path(openssl.folder, "openssl.cnf").read_text()
            section = re.search(r"alg_section = (.*)", ours)[1]
            policy = f"[{section}]\ndefault_properties = fips=yes\n"
            Path("openssl.cnf").write_text(ours.replace("[default]", policy + "[default]", 1))
            line = "genpkey -algorithm ML-DSA-44"
            self.assertIn("unsupported", openssl.stock(line, status=1, env=Log(os.getcwd()).env))

    def test_only_some_names(self):
        wattle("keygen -s Falcon-512 -o other")
        for openssl in self.each():
            lines = openssl.ours("list -key-managers", settings="only = ml-dsa-6, HSS").splitlines()
            ours = "".join(line for line in lines if line.endswith("@ wattle") and "IDs" in line)
            self.assertEqual(ours.count("IDs"), 5)
            for name in "ML-DSA-65", "HSS", HYBRID:
                self.assertIn(name, ours)
            openssl.refuses("pkey -in wattle:other.key", "leaves out", settings="only = HSS")
            openssl.refuses("pkey -in wattle:other.key", "has 'MLDAS'", settings="only = MLDAS")

    def test_a_scheme_that_is_left_out_says_how_to_get_it(self):
        wattle("keygen -s Dilithium2 -o old")
        for openssl in self.each():
            sign = "pkeyutl -sign -rawin -inkey wattle:old.key -in message -out sig"
            openssl.refuses(sign, "superseded = yes")
            openssl.ours(sign, did="sign Dilithium2", settings="superseded = yes")
            openssl.refuses(sign, "'maybe'; expected yes or no", settings="broken = maybe")


class WithTheCommandLine(Case):
    def test_signatures_both_ways(self):
        for scheme in "ML-DSA-44", "Falcon-512", "HAETAE-2", "MLDSA65-Ed25519-SHA512":
            wattle(f"keygen -s {scheme} -o {scheme}")
            wattle(f"sign -k {scheme}.key message -o {scheme}.sig")
            for openssl in self.each():
                verify = f"pkeyutl -verify -rawin -pubin -inkey {scheme}.pub -sigfile {scheme}.sig"
                openssl.ours(f"{verify} -in message", did=f"verify {scheme}")
                openssl.refuses(f"{verify} -in {scheme}.pub", "Verification Failure")
                openssl.ours(f"genpkey -algorithm {scheme} -out new.key", did=f"keygen {scheme}")
                openssl.ours("pkey -in new.key -pubout -out new.pub")
                openssl.ours(
                    "pkeyutl -sign -rawin -inkey new.key -in message -out new.sig",
                    did=f"sign {scheme}",
                )
                wattle("verify -p new.pub message --signature new.sig")

    def test_x_wing_both_ways(self):
        for openssl in self.each(RECENT):
            openssl.ours("genpkey -algorithm X-Wing -out key -outpubkey pub")
            openssl.ours("pkeyutl -encap -pubin -inkey pub -out ct -secret sent", f"encap {X_WING}")
            wattle("decap -k key ct --secret received --force")
            self.assertEqual(read("sent"), read("received"))
            wattle("encap -p pub -o ct --secret sent --force")
            openssl.ours("pkeyutl -decap -inkey key -in ct -secret received", f"decap {X_WING}")
            self.assertEqual(read("sent"), read("received"))

    def test_encrypted_files_both_ways(self):
        Path("phrase").write_text("correct horse\n")
        wattle("keygen -s Falcon-512 -o sealed --encrypt --passphrase-file phrase")
        for openssl in self.each():
            for name in "sealed.key", "wattle:sealed.key":
                openssl.ours(f"pkey -in {name} -passin file:phrase -pubout -out found.pub")
                self.assertEqual(read("found.pub"), read("sealed.pub"))
        openssl.refuses("pkey -in wattle:sealed.key -passin pass:wrong", "wrong passphrase")
        openssl.ours("pkey -in sealed.key -passin file:phrase -out bare.key")
        openssl.ours("pkey -in bare.key -aes-128-cbc -passout file:phrase -out again.key")
        self.assertIn(b"BEGIN ENCRYPTED PRIVATE KEY", read("again.key"))
        wattle("sign -k again.key --passphrase-file phrase message -o sig")
        wattle("verify -p sealed.pub message --signature sig")

    def test_a_uri_that_names_no_key(self):
        for openssl in self.each():
            openssl.refuses("pkey -in wattle:missing", "missing: No such file")
            openssl.refuses("pkey -in wattle:message", ":message: ")


class WithStockOpenSSL(Case):
    def test_files_and_text_are_the_same(self):
        for openssl in self.each(RECENT):
            for scheme in STANDARD:
                openssl.ours(f"genpkey -algorithm {scheme} -out key", did=f"keygen {scheme}")
                for form in "", "-pubout":
                    self.assertEqual(
                        openssl.ours(f"pkey -in wattle:key -text {form}"),
                        openssl.stock(f"pkey -in key -text {form}"),
                    )

    def test_seed_settings(self):
        for openssl in self.each(RECENT):
            seeded = f"genpkey -algorithm ML-DSA-44 -pkeyopt hexseed:{'07' * 32}"
            results = set()
            for setting in "retain_seed=yes", "retain_seed=no", "output_formats=seed-only":
                line = f"{seeded} -provparam ml-dsa.{setting}"
                results.add(found := openssl.ours(line, did="keygen ML-DSA-44"))
                self.assertEqual(found, openssl.stock(line))
            self.assertEqual(len(results), 3)
            Path("key").write_text(found)
            openssl.refuses(
                "pkey -in wattle:key -provparam ml-dsa.input_formats=priv-only", "input_formats"
            )

    def test_signing_options_give_the_same_bytes(self):
        Path("mu").write_bytes(bytes(64))
        for openssl in self.each(RECENT):
            for scheme, options in (
                ("ML-DSA-65", "-in message -pkeyopt context-string:here"),
                ("ML-DSA-65", "-in message -pkeyopt message-encoding:0"),
                ("ML-DSA-65", f"-in message -pkeyopt hextest-entropy:{'01' * 32}"),
                ("ML-DSA-65", "-in mu -pkeyopt mu:1"),
                ("SLH-DSA-SHA2-128f", "-in message -pkeyopt context-string:here"),
                ("SLH-DSA-SHA2-128f", "-in message -pkeyopt message-encoding:0"),
            ):
                openssl.stock(f"genpkey -algorithm {scheme} -out key")
                line = f"pkeyutl -rawin -inkey key {options}"
                openssl.stock(f"{line} -sign -pkeyopt deterministic:1 -out theirs")
                openssl.ours(f"{line} -sign -pkeyopt deterministic:1 -out ours", f"sign {scheme}")
                self.assertEqual(read("ours"), read("theirs"), options)
                openssl.ours(f"{line} -verify -sigfile theirs", did=f"verify {scheme}")

    def test_encapsulation_both_ways(self):
        for openssl in self.each(RECENT):
            openssl.stock("genpkey -algorithm ML-KEM-1024 -out key")
            encap = "pkeyutl -encap -inkey key -out ciphertext -secret sent"
            decap = "pkeyutl -decap -inkey key -in ciphertext -secret received"
            openssl.ours(encap, did="encap ML-KEM-1024")
            openssl.stock(decap)
            self.assertEqual(read("sent"), read("received"))
            openssl.stock(encap)
            openssl.ours(decap, did="decap ML-KEM-1024")
            self.assertEqual(read("sent"), read("received"))

    def test_a_key_goes_to_the_provider_that_is_asked_for(self):
        for openssl in self.each(RECENT):
            openssl.stock("genpkey -algorithm ML-DSA-44 -out key")
            for name in "key", "wattle:key":
                line = f"pkeyutl -sign -inkey {name} -in message -out sig"
                openssl.ours(f"{line} -propquery ?provider=default")
                self.assertEqual(openssl.work, {})
                openssl.ours(
                    "pkeyutl -verify -inkey key -in message -sigfile sig", "verify ML-DSA-44"
                )


if __name__ == "__main__":
    unittest.main()
