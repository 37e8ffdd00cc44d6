"""The commands, as a user meets them."""

import os
import unittest

import model
from harness import read, write
from ledgers import LedgerCase, query

PAY_BOB = "send c -k alice.key --to bob.pub --amount"


class Commands(LedgerCase):
    def test_a_chain_from_start_to_copy(self):
        self.ledger("init c alice.pub=1000")
        first = self.ledger(f"{PAY_BOB} 250").decode().strip()
        carol = model.address_text(self.carol.id)
        second = self.json(f"send c -k bob.key --to {carol.upper()} --amount 50")[0]
        self.assertEqual(self.balances(), [1000])
        self.assertIsNone(second.pop("line"))
        self.assertEqual(self.json("transactions c --pending")[1], second)
        sealed = self.json("seal c --transactions 1")
        self.assertEqual((sealed["block"]["transactions"], sealed["pending"]), (1, 1))
        self.assertIn(b"sealed block 2", self.ledger("seal c"))
        self.assertEqual(self.ledger("seal c"), b"nothing to seal\n")
        self.assertEqual(self.balances(), [750, 200, 50])
        self.assertEqual(self.balances(f"c {carol} alice.key"), [50, 750])
        self.assertEqual(self.balances(f"c {model.address_text(bytes(32))}"), [0])
        self.assertRegex(self.ledger("balances c").decode(), rf"{carol} +50 +0  -\n")
        self.assertEqual(self.json("blocks c")[1], sealed["block"])
        self.assertEqual(self.json("blocks c --first 1 --last 1"), [self.json("blocks c 1")])
        expected = {**second, "status": "sealed", "block": 2, "position": 0}
        self.assertEqual(self.json(f"transactions c {second['id'][:8]}"), expected)
        self.assertEqual(self.json("transactions c --block 2"), [expected])
        self.assertEqual(self.json("transactions c --account carol.pub"), [expected])
        self.assertEqual(
            [t["id"] for t in self.json("transactions c --account alice.pub")], [first]
        )
        self.assertEqual(self.json("transactions c --pending"), [])
        self.ledger("export c --last 1 -o start")
        self.ledger("export c -o all")
        self.assertEqual(self.json("import d start")["imported"], 2)
        self.assertEqual(self.json("import d all")["known"], 2)
        for line in ("status", "balances", "transactions", "verify"):
            self.assertEqual(self.json(f"{line} d"), self.json(f"{line} c"))
        self.assertEqual(self.json("status d")["supply"], 1000)

    def test_slips_change_nothing(self):
        self.ledger("init c alice.pub=1000 -s ML-DSA-44")
        address = model.address_text(self.carol.id)
        mistyped = address[:9] + ("0" if address[9] != "0" else "1") + address[10:]
        pay = "send c -k alice.key --amount 1 --to"
        for line, says in (
            ("init c bob.pub=1", "a ledger is there already"),
            (f"{pay} {mistyped}", "mistyped"),
            (f"{pay} {address[:-1]}", "72 hex digits"),
            (f"{pay} {self.carol.id.hex()}", "begins with wt"),
            (f"{pay} dave.pub", "neither an address nor a key's file"),
            (f"{pay} bob.pub", "does not permit ML-DSA-65"),
            ("send c -k alice.key --to carol.pub --amount 1001", "overspending"),
            ("send c -k alice.key --to carol.pub --amount 0", "at least 1"),
            ("send c -k alice.key --to carol.pub --amount 1.5", "has a fraction"),
            (f"send c -k alice.key --to carol.pub --amount {2**63}", "overflow"),
            ("send c -k alice.key --to carol.pub", "give either"),
            ("send c -k alice.pub --to carol.pub --amount 1", "expected a private key"),
            ("send c -k carol.key --to alice.pub --amount 1", "unknown sender"),
            ("send c -k carol.key --from alice.pub --to carol.pub --amount 1", "wrong key"),
            ("rekey c -k alice.key --new-key bob.key", "does not permit ML-DSA-65"),
            ("rekey c -k alice.key --new-key alice.key", "current one"),
            ("export c -o c/ledger.db", "is an input"),
            ("export c -o alice.key", "already exists"),
            ("export c --first 1 -o x", "from 0 to 0"),
            ("blocks c 1", "from 0 to 0"),
            ("transactions c abcdef", "no transaction has"),
            ("balance c", "did you mean 'ledger balances'"),
            ("seal", "missing DIR"),
            ("seal nowhere", "no ledger is there"),
            ("init d alice.pub=1 alice.key=2", "opening balance already"),
            (f"init d alice.pub={2**63 - 1} bob.pub=1", "overflow"),
            ("init d alice.pub", "WHO=AMOUNT"),
            ("init d", "needs opening balances"),
            ("init d alice.pub=1 -s ML-DSA-65", "does not permit ML-DSA-44"),
            ("init d alice.pub=1 -s ML-KEM-512", "not a set of a signature scheme"),
            ("init d alice.pub=1 --layout small", "compact or full-keys"),
        ):
            self.unchanged(line, says)
        self.assertFalse(os.path.exists("d"))

    def test_a_folders_name_stays_a_name(self):
        for folder in ("file:x?mode=memory", "a'; DROP TABLE blocks; --", "caf\u00e9 \n"):
            self.ledger("init", folder, "alice.pub=5")
            self.assertTrue(os.path.exists(f"{folder}/ledger.db"))
            self.assertEqual(self.ledger("verify", folder).count(b"\n"), 1)

    def test_moving_to_another_key_and_scheme(self):
        self.wattle("keygen -s ML-DSA-87 -o last --passphrase-env P", env={"P": "secret"})
        for layout in ("compact", "full-keys"):
            self.ledger(f"init {layout} alice.pub=100 carol.pub=0 --layout {layout}")
            pay = f"send {layout} --to carol.pub --amount 1 -k"
            self.ledger(f"{pay} alice.key")
            self.ledger(f"rekey {layout} -k alice.key --new-key bob.key")
            self.unchanged(f"{pay} alice.key", "has moved to another key", folder=layout)
            self.ledger(f"{pay} bob.key")
            self.ledger(f"send {layout} -k carol.key --to bob.pub --amount 2")
            self.assertEqual(self.json(f"seal {layout}")["block"]["transactions"], 4)
            account = self.json(f"balances {layout} bob.pub")[0]
            self.assertEqual(
                [account[field] for field in ("address", "balance", "nonce", "scheme")],
                [model.address_text(self.alice.id), 100, 3, "ML-DSA-65"],
            )
        line = "rekey compact -k bob.key --new-key last.key --new-passphrase-env P"
        self.ledger(line, env={"P": "secret"})
        self.ledger("seal compact")
        line = "send compact -k carol.key --to bob.pub --amount 1"
        self.unchanged(line, "has moved on from it", folder="compact")
        self.assertEqual(self.json("verify compact")["transactions"], 5)

    def test_a_key_of_two_accounts(self):
        self.ledger("init c alice.pub=10 bob.pub=20")
        self.ledger("rekey c -k alice.key --new-key bob.key")
        pay = "send c -k bob.key --to carol.pub --amount 3"
        self.unchanged(pay, "the key of 2 accounts", "--from")
        self.ledger(f"{pay} --from {model.address_text(self.alice.id)}")
        self.ledger("seal c")
        self.assertEqual(self.balances(), [7, 20, 3])

    def test_full_keys_needs_the_recipients_key(self):
        self.ledger("init c alice.pub=10 --layout full-keys")
        by_address = f"send c -k alice.key --amount 1 --to {model.address_text(self.bob.id)}"
        self.unchanged(by_address, "name that key's file")
        self.ledger(f"{PAY_BOB} 1")
        self.ledger(by_address)
        self.assertEqual(
            self.json("seal c")["block"]["bytes"], 118 + 2 * (119 + 1312 + 1952 + 2420)
        )

    def test_imported_blocks_settle_or_void_what_waits(self):
        self.ledger("init c alice.pub=100")
        self.ledger("import d -", input=self.ledger("export c -o -"))
        same = self.json(f"{PAY_BOB} 10")[0]["id"]
        void = self.json(f"{PAY_BOB} 20")[0]["id"]
        for amount in (10, 30):
            self.ledger(f"send d -k alice.key --to bob.pub --amount {amount}")
        self.ledger("seal d")
        self.ledger("import c -", input=self.ledger("export d -o -"))
        self.assertEqual(self.json(f"transactions c {same}")["status"], "sealed")
        self.assertEqual(self.json(f"{PAY_BOB} 5")[0]["nonce"], 2)
        sealed = self.json("seal c", says=[f"dropped transaction {void}: replayed nonce"])
        self.assertEqual(sealed["dropped"], [{"id": void, "reason": "replayed nonce"}])
        self.assertEqual(self.json(f"transactions c {void}")["reason"], "replayed nonce")
        self.assertEqual(self.balances(), [55, 45])

    def test_sealing_checks_the_queues_signatures(self):
        self.ledger("init c alice.pub=100")
        self.ledger(f"{PAY_BOB} 10")
        query(
            "c", "UPDATE pending SET bytes = CAST(substr(bytes, 1, 3751) || zeroblob(100) AS BLOB)"
        )
        self.assertIsNone(self.json("seal c", says=["bad signature"])["block"])

    def test_every_family_shares_a_chain(self):
        present = self.schemes()
        wanted = "Falcon-512 Hawk-512 HAETAE-2 Dilithium2 SLH-DSA-SHA2-128f LMS-SHA256-H5-W2"
        schemes = [name for name in wanted.split() if name in present]
        schemes += ["HSS-SHA256-H5-W2/H5-W1", "HSS-SHA256-H5-W1"]
        for i, scheme in enumerate(schemes):
            self.wattle(f"keygen -s {scheme} -o k{i} --allow-broken")
        opening = " ".join(f"k{i}.pub=10" for i in range(len(schemes)))
        if "Hawk-512" in present:
            self.ledger(f"init c {opening}", status=2, says=["--allow-broken"])
            self.ledger("init c alice.pub=1 -s Hawk-512", status=2, says=["--allow-broken"])
        self.ledger(f"init c {opening} --allow-broken")
        write("twice.csv", b"alice.pub,1\nalice.pub,2\n")
        for i, scheme in enumerate(schemes):
            if scheme == "Hawk-512":
                self.unchanged(f"send c -k k{i}.key --csv twice.csv", "--allow-broken")
            self.ledger(f"send c -k k{i}.key --csv twice.csv --allow-broken")
        self.ledger("seal c")
        self.ledger("verify c")
        self.assertEqual("broken" in self.message, "Hawk-512" in present)
        self.assertEqual(self.balances(), [7] * len(schemes) + [3 * len(schemes)])

    def test_an_export_replaces_only_an_export(self):
        for folder in "cd":
            self.ledger(f"init {folder} alice.pub=10")
        self.unchanged("export c -o d/ledger.db", "does not look like an export", folder="d")
        self.refused("ledger export c -o " + write("notes", b"wattle-ledger"), "--force")
        blocks = self.ledger("export c -o -")
        for line in (
            write("empty", b""),
            write("old", self.ledger("export d -o -")),
            "notes --force",
        ):
            self.ledger(f"export c -o {line}")
            self.assertEqual(read(line.split()[0]), blocks)

    def test_an_accounts_history_has_no_other_accounts(self):
        """The index has only the first 8 bytes of an address."""
        first, second = (model.address_text(bytes(31) + bytes([i])) for i in (1, 2))
        self.ledger("init c alice.pub=100")
        rows = f"{first},1\n{second},2\nalice.pub,3\n{first},4\n".encode()
        self.ledger("send c -k alice.key --csv -", input=rows)
        self.ledger("seal c --transactions 3")
        self.ledger("seal c")
        self.ledger(f"send c -k alice.key --to {first} --amount 5")
        for who, amounts in ((first, [1, 4, 5]), (second, [2]), ("alice.pub", [1, 2, 3, 4, 5])):
            found = self.json(f"transactions c --account {who}")
            self.assertEqual([each["amount"] for each in found], amounts)
        found = self.json(f"transactions c --account {first} --block 2")
        self.assertEqual([each["amount"] for each in found], [4])

    def test_lost_output_is_not_taken_for_a_lost_payment(self):
        self.ledger("init c alice.pub=10")
        with open("/dev/full", "wb") as full:
            self.ledger(f"{PAY_BOB} 1", stdout=full, status=2, says=["do not send it again"])
        self.assertEqual(self.json("status c")["pending"], 1)


if __name__ == "__main__":
    unittest.main()
