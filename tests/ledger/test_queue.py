"""What `send` acknowledges is sealed, whatever imported blocks have done to the queue before it."""

import unittest

from ledgers import LedgerCase


class StaleSigners(LedgerCase):
    def setUp(self):
        super().setUp()
        self.ledger("init c alice.pub=100")
        self.ledger("import d -", input=self.ledger("export c -o -"))

    def pay(self, folder, wallet, amount):
        return self.json(f"send {folder} -k {wallet}.key --to bob.pub --amount {amount}")[0]

    def rekey(self, folder):
        self.ledger(f"rekey {folder} -k alice.key --new-key carol.key")

    def import_from_d(self):
        self.ledger("seal d")
        self.ledger("import c -", input=self.ledger("export d -o -"))

    def assert_next_payment_is_sealed(self, wallet, nonce, balances):
        sent = self.pay("c", wallet, 40)
        self.assertEqual(sent["nonce"], nonce)
        self.ledger("seal c", says=["dropped transaction"])
        self.assertEqual(self.json(f"transactions c {sent['id']}")["status"], "sealed")
        self.assertEqual(self.balances(), balances)

    def test_an_imported_rekeying_voids_the_old_keys_payments(self):
        for amount in (1, 2, 70):
            self.pay("c", "alice", amount)
        self.rekey("d")
        self.import_from_d()
        self.assert_next_payment_is_sealed("carol", 1, [60, 40])

    def test_a_displaced_rekeying_voids_the_new_keys_payments(self):
        self.rekey("c")
        self.pay("c", "carol", 2)
        self.pay("d", "alice", 5)
        self.import_from_d()
        self.assert_next_payment_is_sealed("alice", 1, [55, 45])

    def test_a_payment_whose_key_is_still_right_keeps_its_nonce(self):
        self.pay("c", "alice", 1)
        self.rekey("c")
        self.pay("c", "carol", 2)
        self.rekey("d")
        self.pay("d", "carol", 5)
        self.import_from_d()
        self.assert_next_payment_is_sealed("carol", 3, [53, 47])


if __name__ == "__main__":
    unittest.main()
