"""Each refusal, by its name. The forged blocks' roots are right unless they are the fault."""

import copy
import shutil
import unittest
from dataclasses import replace

import model
from harness import write
from ledgers import LedgerCase, query


class Refusals(LedgerCase):
    def start(self, layout=model.COMPACT):
        """After block 1 alice has 900 and nonce 1, and bob 100 and nonce 0."""
        self.chain = chain = model.Chain([(self.alice.id, 1000)], layout)
        self.first = chain.payment(self.alice, self.bob, 100, 0)
        chain.seal(self.first)
        self.ledger("import c -", input=chain.export())
        self.good = chain.payment(self.bob, self.alice, 1, 0)
        return chain

    def refuses(self, chain, *says, status=1):
        self.unchanged("import c -", *says, status=status, input=chain.export(2))

    def refuses_last(self, reason, *transactions):
        chain = copy.copy(self.chain)
        chain.accounts, chain.blocks = copy.deepcopy((chain.accounts, chain.blocks))
        chain.seal(self.good, *transactions)
        place = f"block 2, transaction {len(transactions)} ({transactions[-1].id.hex()})"
        self.refuses(chain, f"{place}: {reason}:")

    def test_transactions(self):
        chain, alice, bob, carol = self.start(), self.alice, self.bob, self.carol
        usual = chain.payment(alice, bob, 5, 1)
        signature = usual.signatures[0]
        flipped = bytes([signature[0] ^ 1]) + signature[1:]
        for signatures in ((flipped,), (signature[:-1],), (b"",)):
            self.refuses_last("bad signature", replace(usual, signatures=signatures))
        self.refuses_last("bad signature", replace(usual, amount=6))
        self.refuses_last("bad signature", usual.signed_by(carol))
        self.refuses_last("replayed nonce", self.first)
        self.refuses_last("replayed nonce", usual, usual)
        self.refuses_last("skipped nonce", chain.payment(alice, bob, 5, 2))
        self.refuses_last("overspending", chain.payment(alice, bob, 902, 1))
        self.refuses_last("overspending", chain.payment(alice, alice, 902, 1))
        self.refuses_last("overflow", chain.payment(alice, bob, 2**64 - 1, 1))
        self.refuses_last("another chain", replace(usual, chain=bytes(32)).signed_by(alice))
        self.refuses_last("unknown sender", chain.payment(carol, bob, 1, 0))
        self.refuses_last("non-canonical encoding", chain.payment(alice, bob, 0, 1))
        self.refuses_last("non-canonical encoding", replace(usual, keys=self.first.keys))
        self.refuses_last("oversized encoding", replace(usual, signatures=(bytes(2**17 + 1),)))
        self.refuses_last("scheme not permitted", replace(usual, keys=(b"\4", b"\0")))
        opening = chain.payment(alice, carol, 5, 1)
        self.refuses_last("wrong key", opening, chain.payment(alice, bob, 1, 0, sender=carol.id))

    def test_the_earliest_fault_is_named(self):
        chain = self.start()
        chain.seal(self.good.signed_by(self.alice), self.first)
        self.refuses(chain, "block 2, transaction 0 (", "bad signature")

    def test_full_keys_must_be_the_right_ones(self):
        chain = self.start(model.FULL_KEYS)
        usual = chain.payment(self.alice, self.bob, 5, 1)
        other = chain.carried(self.carol)
        self.refuses_last("wrong key", replace(usual, keys=(usual.keys[0], other)))
        self.refuses_last("wrong key", chain.payment(self.carol, self.bob, 5, 1, self.alice.id))
        self.refuses_last("non-canonical encoding", replace(usual, keys=(usual.keys[0], b"\0")))

    def test_old_and_new_key_within_one_block(self):
        chain, old, new, bob = self.start(), self.alice, self.carol, self.bob
        move = chain.rekey(old, new, 1)
        self.refuses_last("bad signature", move, chain.payment(old, bob, 5, 2))
        self.refuses_last("bad signature", chain.payment(new, bob, 5, 1, sender=old.id))
        self.refuses_last("bad signature", move.signed_by(old, old))
        self.refuses_last("bad signature", move.signed_by(new, new))
        self.refuses_last("wrong key", replace(move, keys=(b"\0", chain.carried(bob))))
        self.refuses_last("wrong key", chain.rekey(old, old, 1))
        # By now the old key is prepared in the cache.
        before = [chain.payment(old, bob, 5, nonce) for nonce in (1, 2)]
        move = chain.rekey(old, new, 3)
        self.refuses_last("bad signature", *before, move, chain.payment(old, bob, 5, 4))
        chain.seal(*before, move, chain.payment(new, bob, 5, 4, sender=old.id))
        self.ledger("import c -", input=chain.export())
        self.assertEqual(self.balances(), [885, 115])

    def test_blocks(self):
        chain = self.start()
        good = chain.seal(self.good)
        for reason, changes in (
            ("wrong parent", {"parent": chain.id}),
            ("wrong height", {"height": 3}),
            ("wrong Merkle root", {"merkle_root": bytes(32)}),
            ("wrong state root", {"state_root": chain.blocks[1].state_root}),
            ("wrong state root", {"accounts": 3}),
            ("non-canonical encoding", {"body": good.body + b"\0"}),
            ("non-canonical encoding", {"transactions": 0, "body": b""}),
            ("oversized encoding", {"transactions": 100_001}),
        ):
            chain.blocks[2] = replace(good, **changes)
            self.refuses(chain, f"block 2: {reason}:")
        for body in (good.body[:-1], good.body[:50], b"\2" + good.body[1:]):
            chain.blocks[2] = replace(good, body=body)
            self.refuses(chain, "block 2, transaction 0", "non-canonical encoding")
        huge = chain.export(2)[:64] + model.number(2**26 + 1, 4)
        self.unchanged("import c -", "block 2: oversized encoding", status=1, input=huge)

    def test_first_blocks(self):
        alice, bob = self.alice.id, self.bob.id
        for reason, chain in (
            ("overflow", model.Chain([(alice, model.MOST_MONEY), (bob, 1)])),
            ("non-canonical encoding", model.Chain([(alice, 1), (alice, 1)])),
            ("non-canonical encoding", model.Chain([(alice, 1)], layout=3)),
            ("non-canonical encoding", model.Chain([(alice, 1)], schemes={"ML-KEM-512": 0x0101})),
        ):
            self.ledger("import c -", input=chain.export(), status=1, says=[f"block 0: {reason}"])
        chain = model.Chain([(alice, 1)])
        file = chain.export()
        self.ledger("import c -", input=file[:-1] + b"\2", status=1, says=["wrong state root"])
        damaged = file.replace(b"\1\2\11ML", b"\1\xfe\11ML")
        self.ledger("import c -", input=damaged, status=1, says=["wrong Merkle root"])

    def test_export_files(self):
        chain = self.start()
        fork = model.Chain([(self.alice.id, 1000)])
        fork.seal(fork.payment(self.alice, self.bob, 101, 0))
        self.unchanged("import c -", "block 1: conflicting block", status=1, input=fork.export())
        other = model.Chain([(self.alice.id, 1000)], salt=bytes(32))
        self.unchanged("import c -", "another chain", status=1, input=other.export())
        self.unchanged("import c alice.pub", "not a file of blocks")
        self.unchanged("import c -", "more bytes follow", input=chain.export() + b"\n")
        chain.seal(self.good)
        chain.seal(chain.payment(self.bob, self.alice, 1, 1))
        self.unchanged("import c -", "export with --first 2", input=chain.export(3))
        self.ledger("import d -", input=chain.export(1), status=2, says=["needs the blocks from 0"])
        write("cut", chain.export()[:-1])
        self.ledger("import c cut", status=2, says=["cut short in block 3", "kept (1 new)"])
        self.assertEqual(self.json("verify c")["height"], 2)

    def test_verify_finds_what_was_changed_in_the_database(self):
        self.start()
        self.chain.seal(self.good)
        self.ledger("import c -", input=self.chain.export())
        flip = "CAST(substr(body, 1, length(body) - 200) || zeroblob(200) AS BLOB)"
        for statement, block, reason in (
            (f"UPDATE blocks SET body = {flip} WHERE height = 1", 1, "bad signature"),
            ("UPDATE blocks SET header = x'00' WHERE height = 2", 2, "non-canonical encoding"),
            ("UPDATE blocks SET body = x'00' WHERE height = 0", 0, "non-canonical encoding"),
            ("DELETE FROM blocks WHERE height = 1", 1, "damaged database"),
            ("DELETE FROM blocks WHERE height = 2", 1, "damaged database"),
            ("UPDATE accounts SET balance = balance + 1 WHERE number = 1", 2, "damaged database"),
            ("DELETE FROM keys WHERE rowid = 1", 2, "damaged database"),
            ("UPDATE pages SET children = zeroblob(32) WHERE level = 1", 2, "damaged database"),
            ("UPDATE transactions SET size = 1 WHERE height = 1", 1, "damaged database"),
        ):
            shutil.copytree("c", "d", dirs_exist_ok=True)
            query("d", statement)
            found = self.json("verify d", status=1, says=[f"d: block {block}", reason])
            self.assertEqual(
                (found["valid"], found["block"], found["reason"]), (False, block, reason)
            )

    def test_no_block_is_made_or_judged_on_a_changed_state(self):
        """Alice is in the second page of leaves, so her proof has two levels and the root."""
        others = [(bytes([i]) * 32, 1) for i in range(20)]
        chain = model.Chain([*others, (self.alice.id, 1000)])
        self.ledger("import whole -", input=chain.export())
        self.ledger("send whole -k alice.key --to bob.pub --amount 1")
        honest = b"".join(chain.leaves()[16:])
        richer = b"".join(model.Chain([*others, (self.alice.id, 1001)]).leaves()[16:])
        chain.seal(chain.payment(self.alice, self.bob, 5, 0))
        raise_balance = "UPDATE accounts SET balance = 1001 WHERE number = 20"

        def page(level, number, children):
            place = f"level = {level} AND number = {number}"
            return f"UPDATE pages SET children = x'{children.hex()}' WHERE {place}"

        for *statements, says in (
            (raise_balance, "an account is not"),
            ("UPDATE accounts SET nonce = 1 WHERE number = 20", "an account is not"),
            ("UPDATE accounts SET key_id = zeroblob(32) WHERE number = 20", "an account is not"),
            (raise_balance, page(0, 1, richer), "tree is not the one"),
            (page(0, 1, bytes(32) + honest[32:]), "tree is not the one"),
            (page(1, 0, bytes(64)), "tree is not the one"),
            (page(2, 0, bytes(32)), "tree is not the one"),
        ):
            shutil.copytree("whole", "c", dirs_exist_ok=True)
            query("c", *statements)
            for line in ("seal c", "import c -", "send c -k alice.key --to bob.pub --amount 1"):
                self.unchanged(line, "the database is damaged", says, input=chain.export())
        self.ledger("import whole -", input=chain.export())

    def test_the_checked_tree_grows_by_a_level(self):
        self.ledger("init c alice.pub=1000")
        for accounts in (16, 17, 256, 257, 258):
            new = range(self.json("status c")["accounts"], accounts)
            rows = "".join(f"{model.address_text(i.to_bytes(32, 'big'))},1\n" for i in new)
            self.ledger("send c -k alice.key --csv -", input=rows.encode())
            self.assertEqual(self.json("seal c")["block"]["accounts"], accounts)
        self.ledger("verify c")

    def test_a_prehash_key_has_no_address(self):
        self.wattle("keygen -s ML-DSA-44 -o pure")
        der = self.wattle("key public pure.pub --format der")
        write("hash.pub", der.replace(b"\x04\x03\x11", b"\x04\x03\x20", 1))
        self.refused("ledger address hash.pub", "implies a pre-hash")

    def test_a_damaged_key_makes_no_block_invalid(self):
        chain = self.start()
        chain.seal(chain.payment(self.alice, self.bob, 5, 1))
        query("c", "UPDATE keys SET bytes = zeroblob(1312)")
        self.refuses(chain, "the database is damaged", status=2)


if __name__ == "__main__":
    unittest.main()
