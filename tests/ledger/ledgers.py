"""What the ledger's tests share."""

import json
import os
import sqlite3
import tempfile
from contextlib import closing

import model
from harness import Case, read

SEEDS = {"alice": ("ML-DSA-44", 1), "bob": ("ML-DSA-65", 2), "carol": ("ML-DSA-44", 3)}


def query(folder, *statements):
    """The rows of the last statement."""
    with closing(sqlite3.connect(f"{folder}/ledger.db")) as database, database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def downgrade(folder):
    """Leaves the database as version 1 had it."""
    indexes = [f"DROP INDEX transactions_by_{role}" for role in ("sender", "target")]
    query(folder, *indexes, "DROP TABLE leaves", "PRAGMA user_version = 1")


class LedgerCase(Case):
    """Starts each test with the wallets of SEEDS, which are the same in every run."""

    files = {}
    signatures = {}

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        os.environ["XDG_STATE_HOME"] = f"{folder.name}/state"
        for name, contents in self.files.items():
            with open(name, "wb") as file:
                file.write(contents)
        for name, (scheme, seed) in SEEDS.items() if not self.files else ():
            self.wattle(f"keygen -s {scheme} -o {name} --seed {f'{seed:02x}' * 32}")
            self.wattle(f"key public {name}.key --format raw -o {name}.raw")
        self.files.update({name: read(name) for name in os.listdir()})
        self.alice, self.bob, self.carol = map(self.model_key, SEEDS)

    def model_key(self, name):
        def sign(message):
            if (name, message) not in self.signatures:
                line = f"sign -k {name}.key --deterministic -"
                self.signatures[name, message] = self.wattle(line, input=message)
            return self.signatures[name, message]

        return model.Key(SEEDS[name][0], read(f"{name}.raw"), sign)

    def ledger(self, line, *more, **options):
        return self.wattle(f"ledger {line}", *more, **options)

    def json(self, line, *more, **options):
        return json.loads(self.ledger(f"{line} --json", *more, **options))

    def balances(self, line="c"):
        return [account["balance"] for account in self.json(f"balances {line}")]

    def unchanged(self, line, *says, status=2, folder="c", **options):
        """This exit status, these phrases, and the ledger's file as it was."""
        before = read(f"{folder}/ledger.db")
        self.ledger(line, status=status, says=says, **options)
        self.assertEqual(read(f"{folder}/ledger.db"), before)

    def schemes(self):
        return {row["name"] for row in json.loads(self.wattle("list --all --json"))}
