"""The files of `./dev amalgamate`, built by bare commands into one program, on the vectors."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VECTORS = Path(os.environ.get("WATTLE_VECTORS", ROOT.parent / "shared/vectors"))
FAMILIES = ("lms", "xmss", "slhdsa", "mldsa", "falcon")
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]
WARNINGS = ("all", "extra", "pedantic", "conversion", "shadow", "error")
STRICT = ["-std=c11", "-ffreestanding", *(f"-W{name}" for name in WARNINGS)]
OK, BAD_SIGNATURE = 0, 1

# All five headers in one file. The last call of each is by the name that the first header chose.
CALLER = "".join(f'#include "wattle_{family}.h"\n' for family in FAMILIES) + "".join(
    f"""
int verify_{family}(uint64_t scheme, const uint8_t *key, size_t key_len, const uint8_t *signature,
        size_t signature_len, const uint8_t *message, size_t message_len, const uint8_t *context,
        size_t context_len, int prehash) {{
    const wattle_options options = {{.context = context, .context_len = context_len,
        .prehash = (wattle_hash_id)prehash, .flags = prehash ? WATTLE_MESSAGE_IS_DIGEST : 0}};
    wattle_boot boot;
    wattle_status status = wattle_boot_begin_{family}(&boot, scheme, key, key_len, signature,
                                                      signature_len, &options);
    for (size_t at = 0; status == WATTLE_OK && at < message_len; at += 7) {{
        const size_t left = message_len - at;
        status = wattle_boot_update_{family}(&boot, message + at, left < 7 ? left : 7);
    }}
    return (int)(status == WATTLE_OK ? wattle_boot_finish(&boot) : status);
}}"""
    for family in FAMILIES
)


def run(*command, cwd=None):
    ran = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, ""), f"{command}: {ran.stderr[:3000]}"
    return ran.stdout


def amalgamate(*arguments):
    return [sys.executable, "-B", ROOT / "scripts/amalgamate", *arguments]


def records(name):
    for block in (VECTORS / name).read_text().split("\n\n"):
        fields = dict(re.findall(r"^(\w+) = ?(.*)$", block, re.MULTILINE))
        if "sig" in fields and fields.get("mode") not in ("internal", "mu"):
            yield fields


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


class Verifiers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(cls.build, FAMILIES))
        (cls.folder / "caller.c").write_text(CALLER + "\n")
        cls.libraries = []
        for compiler in COMPILERS:
            objects = [f"{compiler}_{family}.o" for family in FAMILIES]
            library = cls.folder / f"{compiler}.so"
            link = ["-shared", "-fPIC", "-Wl,--no-undefined", "-o", library]
            run(compiler, *STRICT, *link, "caller.c", *objects, cwd=cls.folder)
            cls.libraries.append(ctypes.CDLL(library))
        header = (cls.folder / "wattle_lms.h").read_text()
        numbers = re.findall(r"WATTLE_(\w+) (?:UINT64_C\(|= )(\d\w*)", header)
        cls.numbers = {n.replace("_", ""): int(v, 0) for n, v in numbers}

    @classmethod
    def build(cls, family):
        """For speed with one compiler, and for size with the other, which is other code."""
        run(*amalgamate(family, cls.folder))
        for compiler, level in zip(COMPILERS, ("-O2", "-Os"), strict=False):
            flags = [*STRICT, level, "-fPIC", "-fno-stack-protector", "-c", f"wattle_{family}.c"]
            run(compiler, *flags, "-o", f"{compiler}_{family}.o", cwd=cls.folder)

    def number(self, name):
        """XMSS keys state their own set."""
        name = name.split("-")[0] if name.startswith("XMSS") else name
        return self.numbers[re.sub(r"\W", "", name.upper())]

    def assert_verdict(self, verdict, family, record, **changes):
        fields = {name: bytes.fromhex(record.get(name, "")) for name in ("pk", "sig", "msg", "ctx")}
        if "hash" in record:
            fields["msg"] = bytes.fromhex(record["digest"])
        arguments = [ctypes.c_uint64(self.number(changes.pop("scheme", record["scheme"])))]
        for name, data in fields.items():
            data = changes[name](data) if name in changes else data
            arguments += [data, ctypes.c_size_t(len(data))]
        arguments.append(self.number(record["hash"]) if "hash" in record else 0)
        for library in self.libraries:
            found = getattr(library, f"verify_{family}")(*arguments)
            self.assertEqual(found, verdict, (library, record["scheme"], record.get("id"), changes))

    def check_file(self, family, name):
        """Returns the valid records, each of which it has also spoiled."""
        valid = []
        for record in records(name):
            if record.get("result", "valid") != "valid":
                self.assert_verdict(BAD_SIGNATURE, family, record)
                continue
            valid.append(record)
            self.assert_verdict(OK, family, record)
            for change in (lambda sig: flipped(sig, len(sig) // 2), lambda sig: sig[:-1]):
                self.assert_verdict(BAD_SIGNATURE, family, record, sig=change)
        pure = next(record for record in valid if "hash" not in record)
        self.assert_verdict(BAD_SIGNATURE, family, pure, msg=lambda msg: msg + b"!")
        return valid

    def test_lms(self):
        self.check_file("lms", "lms/hss-sigver.txt")
        record = self.check_file("lms", "lms/sigver.txt")[0]
        as_hss = {"scheme": "HSS", "pk": lambda pk: b"\0\0\0\1" + pk}
        self.assert_verdict(OK, "lms", record, **as_hss, sig=lambda sig: bytes(4) + sig)
        self.assert_verdict(BAD_SIGNATURE, "lms", record, **as_hss)
        self.assert_verdict(BAD_SIGNATURE, "lms", record, sig=lambda sig: bytes(4) + sig)

    def test_xmss(self):
        self.check_file("xmss", "xmss/sigver.txt")
        self.check_file("xmss", "xmss/sign.txt")

    def test_slhdsa(self):
        self.check_file("slhdsa", "slh-dsa/sigver.txt")

    def test_mldsa(self):
        self.check_file("mldsa", "ml-dsa/sigver.txt")
        self.check_file("mldsa", "dilithium-r3/kat.txt")

    def test_falcon(self):
        self.check_file("falcon", "falcon/kat.txt")

    def test_a_file_gives_three_calls_and_needs_four(self):
        for family in FAMILIES:
            listing = run("nm", "-g", self.folder / f"{COMPILERS[0]}_{family}.o")
            calls = {f"wattle_boot_{call}_{family}" for call in ("begin", "update", "finish")}
            self.assertEqual(set(re.findall(r" [A-TV-Z] (\w+)", listing)), calls)
            needs = set(re.findall(r" U (\w+)", listing)) - {"_GLOBAL_OFFSET_TABLE_"}
            self.assertLessEqual(needs, {"memcpy", "memmove", "memset", "memcmp"})

    def test_a_file_holds_no_signer_and_no_hash_that_it_does_not_use(self):
        unused = {"lms": "sha512", "mldsa": "sha256", "falcon": "sha256"}
        for family in FAMILIES:
            text = (self.folder / f"wattle_{family}.c").read_text()
            code = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
            for word in ("wt_random_bytes", "atomic_", f"wt_{unused.get(family, 'lanes_begin')}"):
                self.assertFalse(word in code, f"{family} has {word}")

    def test_an_unknown_family_is_refused_with_the_choices(self):
        folder = self.folder / "hawk"
        ran = subprocess.run(amalgamate("hawk", folder), capture_output=True, text=True)
        self.assertEqual(ran.returncode, 1)
        self.assertIn(", ".join(FAMILIES), ran.stderr)
        self.assertFalse(folder.exists())


if __name__ == "__main__":
    if not VECTORS.is_dir() and not os.environ.get("WATTLE_REQUIRE_VECTORS"):
        print(f"SKIPPED: there is no conformance data in {VECTORS}")
    else:
        unittest.main()
