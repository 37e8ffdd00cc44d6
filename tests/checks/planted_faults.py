"""Each rule of scripts/checks must catch a fault planted in a small project, and only that."""

import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import objects
import sources


class Planted(unittest.TestCase):
    def plant(self, files):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        for name, text in {"src/base/sound.c": "int sound;", **files}.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text + "\n")

    def compile(self, compiler="gcc", level="-O2"):
        entries = []
        for source in self.root.rglob("*.c"):
            command = [compiler, level, "-ffreestanding", "-o", f"{source}.o", "-c", str(source)]
            subprocess.run(command, check=True)
            entries.append({"directory": "/", "file": str(source), "command": shlex.join(command)})
        (self.root / "compile_commands.json").write_text(json.dumps(entries))

    def assert_finds(self, script, arguments, *expected):
        run = subprocess.run(
            [sys.executable, "-B", script.__file__, *arguments], capture_output=True, text=True
        )
        found = sorted(run.stderr.splitlines())
        self.assertEqual(len(found), len(expected), found)
        for line, start in zip(found, sorted(expected), strict=True):
            self.assertTrue(line.startswith(start), f"{line!r} should start with {start!r}")
        self.assertEqual(run.returncode, 1 if expected else 0)

    def assert_sources(self, *expected):
        self.assert_finds(sources, [self.root], *expected)

    def assert_objects(self, rule, *expected):
        self.assert_finds(objects, [rule, self.root, self.root], *expected)

    def test_a_sound_project_passes(self):
        self.plant({})
        self.compile()
        self.assert_sources()
        for rule in objects.RULES:
            self.assert_objects(rule)

    def test_includes(self):
        self.plant(
            {
                "src/hash/h.h": "",
                "src/schemes/shared.h": "",
                "src/schemes/one/one.h": '#include "schemes/shared.h"\n#include <stdint.h>',
                "src/api/fine.c": '#include "schemes/one/one.h"\n/*\n#include <stdio.h> */',
                "src/base/upward.c": '#include "hash/h.h"',
                "src/schemes/two/sideways.c": '\n#include "../one/one.h"',
                "src/hash/hosted.c": "#include <stdio.h>",
                "src/stray/new.c": '#include "hash/h.h"',
                "apps/tool/main.c": '#include <wattle.h>\n#include "../../src/hash/h.h"',
            }
        )
        self.assert_sources(
            "src/base/upward.c:1: includes hash/h.h",
            "src/schemes/two/sideways.c:2: includes ../one/one.h",
            "src/hash/hosted.c:1: includes stdio.h",
            "src/stray/new.c:1: includes hash/h.h, but stray has no place",
            "apps/tool/main.c:2: includes ../../src/hash/h.h",
        )

    def test_programs(self):
        self.plant(
            {
                "apps/kit/k.h": "",
                "apps/wattle/w.h": '#include "kit/k.h"',
                "apps/ledger/commands/c.c": '#include "wattle/w.h"',
                "apps/stray/s.c": '#include "kit/k.h"',
            }
        )
        self.assert_sources(
            "apps/ledger/commands/c.c:1: includes wattle/w.h, but ledger/commands/ may not",
            "apps/stray/s.c:1: includes kit/k.h, but stray has no place",
        )

    def test_conditionals_and_intrinsics(self):
        self.plant(
            {
                "src/hash/kernels/fine.c": "#if X\n__m256i x;\n#endif",
                "src/hash/guard.h": "/* #if */\n#ifndef A_H\n#define A_H\n#ifdef X\n#endif\n#endif",
                "src/schemes/one/vector.c": "int x = _mm_popcnt_u32(1);",
            }
        )
        self.assert_sources("src/hash/guard.h:4: #ifdef", "src/schemes/one/vector.c:1: _mm_popcnt")

    def test_divisions(self):
        self.plant(
            {
                "src/schemes/one/a.c": "unsigned rest(unsigned a, unsigned b) { return a % b; }",
                "src/hash/a.c": "__int128 wide(__int128 a, __int128 b) { return a / b; }",
                "src/merkle/a.c": "double real(double a, double b) { return a / b; }",
                "src/base/a.c": "unsigned public_var(unsigned a, unsigned b) { return a / b; }",
            }
        )
        for compiler in ("gcc", "clang"):
            for level in ("-O2", "-Os"):
                self.compile(compiler, level)
                self.assert_objects(
                    "divisions",
                    "src/schemes/one/a.c: rest divides",
                    "src/hash/a.c: wide divides",
                    "src/merkle/a.c: real divides",
                )

    def test_only_falcons_inversion_may_divide_reals(self):
        inversion = "double invert_normal(double a) { return 1 / a; }"
        kernels = "src/schemes/falcon/kernels"
        self.plant(
            {
                f"{kernels}/fine.c": inversion,
                f"{kernels}/renamed.c": inversion.replace("invert_normal", "invert"),
                f"{kernels}/integer.c": "int invert_normal(int a, int b) { return a / b; }",
                f"{kernels}/root.c": inversion.replace("1 / a", "__builtin_sqrt(a)"),
                "src/schemes/one/kernels/elsewhere.c": inversion,
            }
        )
        self.compile()
        self.assert_objects(
            "divisions",
            f"{kernels}/renamed.c: invert divides",
            f"{kernels}/integer.c: invert_normal divides",
            f"{kernels}/root.c: invert_normal divides",
            "src/schemes/one/kernels/elsewhere.c: invert_normal divides",
        )

    def test_symbols(self):
        def calls(name):
            return f"int {name}(void); int calls_{name}(void) {{ return {name}(); }}\n"

        def defines(name):
            return f"int {name}(void) {{ return 0; }}\n"

        self.plant(
            {
                "src/host/a.c": defines("wt_system_entropy") + defines("wt_heap"),
                "src/hash/a.c": calls("wt_system_entropy") + calls("wt_heap") + calls("getpid"),
                "src/schemes/one/a.c": defines("wt_one") + defines("wt_inner"),
                "src/schemes/two/a.c": calls("wt_one"),
                "src/api/a.c": defines("wattle_call"),
                "apps/tool/a.c": calls("wattle_call") + calls("wt_inner"),
            }
        )
        self.compile()
        self.assert_objects("freestanding", "src/hash/a.c: needs getpid")
        self.assert_objects(
            "order",
            "src/hash/a.c: uses wt_heap",
            "src/schemes/two/a.c: uses wt_one",
            "apps/tool/a.c: uses wt_inner",
        )


if __name__ == "__main__":
    unittest.main()
