"""The rows of stateful schemes, and what the file store's row leaves behind."""

import os
import tempfile
import unittest

from harness import BenchTest, rows_of

# 32 leaves, so that signing uses up several keys.
SMALL = "LMS-SHA256-H5-W2"


class Stateful(BenchTest):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.places = dict.fromkeys(("TMPDIR", "HOME", "XDG_STATE_HOME"), self.folder)

    def test_rows(self):
        schemes = (SMALL, "HSS-SHA256-H5-W2/H5-W2", "XMSSMT-SHA2_20/4_256")
        document = self.measure(" ".join(f"-s {name}" for name in schemes), **self.places)
        for scheme in schemes:
            self.assertEqual(
                {name: row["quoted"] for name, row in rows_of(document, scheme).items()},
                dict.fromkeys(("keygen", "verify", "store-reserve"), "p50")
                | dict.fromkeys(("sign", "sign-online"), "mean"),
            )
        for name in ("sign", "sign-online"):
            self.assertGreater(rows_of(document, SMALL)[name]["samples"], 32)
        self.assertEqual(rows_of(document, SMALL)["sign-online"]["pool_entries"], 1)
        self.assertEqual(os.listdir(self.folder), [])

    def test_only_a_few_sets_run_unasked(self):
        document = self.measure("-s LMS --operation store-reserve", **self.places)
        self.assertIn("LMS-SHA256-H10-W4", [row["scheme"] for row in document["results"]])
        self.assertLess(len(document["results"]), 8)

    def test_a_missing_temporary_folder_is_named(self):
        missing = os.path.join(self.folder, "absent")
        self.assert_refused(
            f"{missing}: No such file", f"-s {SMALL} --operation store-reserve", TMPDIR=missing
        )


if __name__ == "__main__":
    unittest.main()
