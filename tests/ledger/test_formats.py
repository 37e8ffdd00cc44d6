"""The stored formats are promised for good: no digest or statement here may ever change."""

import os
import shutil
import sqlite3
import unittest
from contextlib import closing

import model
from harness import read, write
from ledgers import LedgerCase, query

EXPORT_DIGESTS = {
    model.COMPACT: "8ee05726515cbdc24a546e48ad4785f2d09cacbb4fef9652f33ede3531fda7e1",
    model.FULL_KEYS: "be5e587a84f7c594464393c4be3fa05825848ea06495f2809ff9cb0dc773521b",
}

TABLES_OF_VERSION_1 = """
PRAGMA application_id = 1467239527;
PRAGMA user_version = 1;
CREATE TABLE blocks (height INTEGER PRIMARY KEY, header BLOB NOT NULL, body BLOB NOT NULL);
CREATE TABLE transactions (height INTEGER, position INTEGER, id BLOB NOT NULL UNIQUE,
 terms BLOB NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (height, position)) WITHOUT ROWID;
CREATE TABLE pending (turn INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, terms BLOB NOT NULL,
 signer BLOB NOT NULL, bytes BLOB NOT NULL);
CREATE INDEX pending_terms ON pending (turn, terms, signer);
CREATE TABLE dropped (id BLOB NOT NULL UNIQUE, terms BLOB NOT NULL, size INTEGER NOT NULL,
 reason BLOB NOT NULL);
CREATE TABLE named_keys (id BLOB NOT NULL UNIQUE, scheme INTEGER NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE accounts (number INTEGER PRIMARY KEY, address BLOB NOT NULL UNIQUE,
 key_id BLOB NOT NULL, balance INTEGER NOT NULL, nonce INTEGER NOT NULL);
CREATE INDEX rekeyed_accounts ON accounts (key_id) WHERE key_id != address;
CREATE TABLE keys (id BLOB NOT NULL UNIQUE, scheme INTEGER NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE pages (level INTEGER, number INTEGER, children BLOB NOT NULL,
 PRIMARY KEY (level, number)) WITHOUT ROWID;
"""

ADDED_IN_VERSION_2 = [
    "CREATE INDEX transactions_by_sender ON transactions (substr(terms, 35, 8))",
    "CREATE INDEX transactions_by_target ON transactions (substr(terms, 67, 8))",
    "CREATE TABLE leaves (key_id BLOB, leaf BLOB, id BLOB NOT NULL, PRIMARY KEY (key_id, leaf))"
    " WITHOUT ROWID",
]


class Formats(LedgerCase):
    def sample(self, layout):
        """The accounts pass 256 in block 1, where their tree grows a level."""
        alice, bob, carol = self.alice, self.bob, self.carol
        others = [(model.sha(b"%d" % i), i) for i in range(255)]
        chain = model.Chain([(alice.id, 1000), *others], layout)
        chain.seal(chain.payment(alice, bob, 250, 0), chain.payment(bob, alice, 5, 0))
        chain.seal(chain.rekey(alice, carol, 1), chain.payment(carol, bob, 7, 2, sender=alice.id))
        return chain

    def test_blocks_and_export_files(self):
        for layout, digest in EXPORT_DIGESTS.items():
            chain = self.sample(layout)
            self.assertEqual(model.sha(chain.export()).hex(), digest)
            self.ledger(f"import c{layout} -", input=chain.export())
            self.assertEqual(self.json(f"verify c{layout}")["head"], chain.blocks[-1].hash.hex())
            self.assertEqual(self.ledger(f"export c{layout} -o -"), chain.export())
            self.assertEqual(self.ledger(f"export c{layout} --first 2 -o -"), chain.export(2))

    def test_the_program_writes_what_the_model_does(self):
        for layout, name in ((model.COMPACT, "compact"), (model.FULL_KEYS, "full-keys")):
            self.ledger(f"init {name} alice.pub=9 -s ML-DSA --layout {name}")
            salt = query(name, "SELECT substr(body, 3, 32) FROM blocks")[0][0]
            chain = model.Chain([(self.alice.id, 9)], layout, salt=salt)
            sent = []
            for nonce in range(2):
                shown = self.ledger(f"send {name} -k alice.key --to bob.pub --amount 4")
                payment = chain.payment(self.alice, self.bob, 4, nonce)
                self.assertEqual(shown.decode(), payment.id.hex() + "\n")
                payment.signatures = (query(name, "SELECT bytes FROM pending")[-1][0][-2420:],)
                sent.append(payment)
            chain.seal(*sent)
            self.ledger(f"seal {name}")
            self.assertEqual(self.ledger(f"export {name} -o -"), chain.export())

    def test_an_address(self):
        expected = "wt26531888a3bd0163ec26a7cb2d1b338f5d103e4e45580ee7731a5abba7599f5592eb3bc4"
        self.assertEqual(model.address_text(self.alice.id), expected)
        for key in ("alice.key", "alice.pub", "alice.raw -s ML-DSA-44"):
            self.assertEqual(self.ledger(f"address {key}").decode(), expected + "\n")

    def test_a_database_of_version_1_goes_on(self):
        alice, bob = self.alice, self.bob
        chain = model.Chain([(alice.id, 1000)])
        sealed, waiting = (chain.payment(alice, bob, 250, nonce) for nonce in range(2))
        chain.seal(sealed)
        rows = {
            "blocks": [(block.height, block.header(), block.body) for block in chain.blocks],
            "transactions": [(1, 0, sealed.id, sealed.terms(), len(bytes(sealed)))],
            "pending": [(1, waiting.id, waiting.terms(), alice.id, bytes(waiting))],
            "accounts": [(0, alice.id, alice.id, 750, 1), (1, bob.id, bob.id, 250, 0)],
            "keys": [(alice.id, 0x0102, alice.public)],
            "pages": [(0, 0, b"".join(chain.leaves())), (1, 0, chain.state_root())],
        }
        os.mkdir("c")
        with closing(sqlite3.connect("c/ledger.db")) as database, database:
            database.executescript(TABLES_OF_VERSION_1.replace("\n ", " "))
            for table, values in rows.items():
                marks = ",".join("?" * len(values[0]))
                database.executemany(f"INSERT INTO {table} VALUES ({marks})", values)
        for line in ("verify c", "status c", "transactions c --account bob.pub", "export c -o -"):
            self.unchanged(line, status=0)
        self.unchanged("import c -", status=0, input=chain.export())
        self.unchanged("send c -k alice.key --to bob.pub --amount 501", "overspending")
        self.assertEqual(self.json("seal c")["block"]["hash"], chain.seal(waiting).hash.hex())
        self.ledger("verify c")
        self.ledger("init new alice.pub=1")
        for statement in ("SELECT sql FROM sqlite_master", "PRAGMA application_id"):
            self.assertEqual(query("new", statement), query("c", statement))
        self.assertEqual(query("c", "PRAGMA user_version"), [(2,)])
        added = query("c", "SELECT sql FROM sqlite_master WHERE sql NOTNULL")[10:]
        self.assertEqual([text for (text,) in added], ADDED_IN_VERSION_2)

    def test_a_database_with_sql_of_its_own_is_refused(self):
        def redefine(table, old, new):
            change = f"UPDATE sqlite_master SET sql = replace(sql, '{old}', '{new}')"
            return "PRAGMA writable_schema = ON", f"{change} WHERE name = '{table}'"

        self.ledger("init whole alice.pub=9")
        query("whole", "ANALYZE", "VACUUM")
        self.ledger("send whole -k alice.key --to bob.pub --amount 1")
        huge = "AS (length(hex(zeroblob(30000000))))"
        for *statements, says in (
            (*redefine("pending", "signer BLOB", "signer BLOB CHECK (0)"), "table 'pending'"),
            (*redefine("accounts", "nonce INTEGER NOT NULL", f"nonce {huge}"), "table 'accounts'"),
            ("CREATE INDEX extra ON accounts (hex(balance))", "index 'extra'"),
            ("CREATE VIEW replica AS SELECT 1", "view 'replica'"),
            ("CREATE TRIGGER t INSERT ON pending BEGIN SELECT 1; END", "trigger 't'"),
            ("PRAGMA user_version = 1", "was added or changed"),
            ("DROP TABLE leaves", "lacks: CREATE TABLE leaves"),
        ):
            shutil.copytree("whole", "c", dirs_exist_ok=True)
            query("c", *statements)
            for line in ("status c", "verify c", "send c -k alice.key --to bob.pub --amount 1"):
                self.unchanged(line, "schema", says)
        os.remove("c/ledger.db")
        os.mkfifo("c/ledger.db")
        self.ledger("status c", status=2, says=["not a regular file"])

    def test_later_versions_get_no_verdict(self):
        chain = model.Chain([(self.alice.id, 1)])
        file = chain.export()
        self.ledger("import c -", input=b"\2" + file[1:], status=2, says=["of version 2"])
        later = file.replace(bytes(chain.blocks[0]), b"\2" + bytes(chain.blocks[0])[1:])
        self.ledger("import c -", input=later, status=2, says=["chain is of version 2"])
        self.ledger("import c -", input=file)
        query("c", "PRAGMA user_version = 3")
        self.unchanged("verify c", "database is of version 3")
        query("c", "PRAGMA application_id = 7")
        self.unchanged("init c alice.pub=1", "another program's database")
        write("c/ledger.db", read("alice.pub"))
        self.unchanged("status c", "not a database")

    def test_a_scheme_that_the_build_lacks_is_status_2(self):
        chain = model.Chain([(self.alice.id, 9)], schemes={**model.NUMBERS, "Future-9": 0x01FE})
        chain.seal(chain.payment(self.alice, self.bob, 1, 0))
        lacks = "permits Future-9, which this build of Wattle lacks"
        self.ledger("import c -", input=chain.export(), status=2, says=[lacks])
        self.assertFalse(os.path.exists("c"))
        self.ledger("init c alice.pub=9")
        first = chain.blocks[0]
        query("c", f"UPDATE blocks SET header = x'{first.header().hex()}'")
        query("c", f"UPDATE blocks SET body = x'{first.body.hex()}'")
        for line in ("verify c", "seal c", "send c -k alice.key --to bob.pub --amount 1"):
            self.unchanged(line, lacks)


if __name__ == "__main__":
    unittest.main()
