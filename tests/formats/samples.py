"""What the tests of stored formats share. They work on copies: the samples never change."""

import gzip
import json
import os
import shutil
from pathlib import Path

from harness import Case, read, write

SAMPLES = Path(__file__).resolve().parent


class SampleCase(Case):
    """Starts each test beside copies of the files in `folder`."""

    folder = None

    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES / self.folder, ".", dirs_exist_ok=True)


class LedgerSampleCase(SampleCase):
    folder = "ledger"

    def unpack(self, name):
        os.mkdir(name)
        write(f"{name}/ledger.db", gzip.decompress(read(f"{name}.db.gz")))

    def json(self, line):
        return json.loads(self.wattle(f"ledger {line} --json"))

    def balances(self, folder):
        return [account["balance"] for account in self.json(f"balances {folder}")]
