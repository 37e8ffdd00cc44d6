"""A sheet pays what it says, or nothing."""

import os
import subprocess
import unittest

import model
from harness import WATTLE, read, write
from ledgers import LedgerCase

SEND = "send c -k alice.key --csv -"


class Spreadsheets(LedgerCase):
    def setUp(self):
        super().setUp()
        self.ledger("init c alice.pub=1000000000")
        self.to = model.address_text(self.carol.id)

    def test_forms_of_one_file(self):
        to = self.to
        plain = f"to,amount\nbob.pub,1234567\n{to},20\n"
        write("m\u00fcller.pub", read("bob.pub"))
        os.mkdir("folder")
        write("folder/b.pub", read("bob.pub"))
        forms = [plain.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32")]
        forms += [f"to;amount;memo\nbob.pub;1\xa0234\xa0567\xa0;\xe9\n{to};20;".encode("cp1252")]
        forms += [plain.replace("bob", "m\u00fcller").encode(name) for name in ("utf-8", "cp1252")]
        forms += [
            text.encode()
            for text in (
                plain.replace("\n", "\r\n"),
                plain.replace("\n", "\r"),
                plain.replace(",", "\t"),
                plain.replace("bob", "b"),
                f"bob.pub,1234567\n\n,\n {to} , 20",
                f"bob.pub;1.234.567,00\n{to};20,00\n",
                f"sep=;\r\nRecipient;Amount (units);\r\nbob.pub;1\u00a0234\u00a0567;\r\n{to};20;",
                f'"bob.pub","1,234,567"\n"{to}","20.0"\n',
                f'Payroll, May,,\n\nAmount,Memo,To\n1234567,"a, ""b""\nc",bob.pub\n20,,{to}\n',
                f"# May\n,to,amount\n,bob.pub,1234567\n,to,amount\n,{to},20\n",
            )
        ]
        expected = [(model.address_text(self.bob.id), 1234567), (to, 20)]
        for form in forms:
            sent = self.json("send c -k alice.key --csv " + write("folder/pay.csv", form))
            self.assertEqual([(each["recipient"], each["amount"]) for each in sent], expected, form)

    def test_nothing_is_guessed(self):
        for text, *says in (
            (
                'to,amount\nbob.pub,1\nbob.pub,"1,234"\n',
                "line 3",
                "'1,234' is ambiguous",
                "be 1234, or 1",
            ),
            ("bob.pub;1.000\nbob.pub;-1\n", "line 1", "ambiguous", "line 2", "negative"),
            ("to,amount\nbob.pub,1,234\n", "line 2", "1234 if '1,234' is split"),
            ("to,amount\nbob.pub,1,rent\n", "line 2", "no column in the header"),
            ("to,amount,memo\nbob.pub,1,000\n", "line 2", "split over two cells"),
            ("to,amount,memo\nbob.pub,1,500,\n", "line 2", "'1,500' is split"),
            ("to,amount,memo\nbob.pub,12,500.00,\n", "'12,500.00' is split"),
            ("to,gross,amount,memo\nbob.pub,1,500,20,\n", "'1,500' is split"),
            ("bob.pub,1,234\n", "line 1", "may be 1,", "or 1234"),
            ("bob.pub,1,rent\n", "line 1", "not just an account and an amount"),
            ('to,amount,memo\nbob.pub,1,"a\nb"\nbob.pub,1E+06,\n', "line 4", "scientific"),
            ('to,amount,memo\nbob.pub,1,"open\nbob.pub,2,\n', "line 2", "quotation mark"),
            ("to,amount\nbob.pub,\n", "line 2", "is empty"),
            ("to,amount\n,5\n", "line 2", "has no account"),
            ("bob.pub,5\nto,amount\nbob.pub,5\n", "line 1", "above the header"),
            ("bob.key,5\nto,amount\nbob.pub,5\n", "line 1", "above the header"),
            ("5,rent,bob\namount,memo,to\n5,,bob.pub\n", "line 1", "above the header"),
            ("to,amount,value\nbob.pub,5,6\n", "'5' under 'amount', or '6' under 'value'"),
            ("from,to,amount\ncarol.pub,bob.pub,5\n", "'from' would be ignored"),
            ("an,betrag\nbob.pub,5\n", "name its columns 'to' and 'amount'"),
            ("to,amount\n", "no row has"),
            ("", "no row has"),
            ("PK\3\4", "save its sheet as CSV"),
            ("bob.pub,1\0\0,2\n", "not text", "--encoding"),
            ("to,amount,memo\nbob.pub,1,\nto,balance,payment\nbob.pub,9,1\n", "line 3"),
            ("to,amount,amount\nbob.pub,5,6\n", "rename one"),
            ("bob.pub,1\n" * 100_001, "more than 100000 rows"),
        ):
            self.unchanged("send c -k alice.key --csv -", *says, input=text.encode())

    def amounts(self, text, options=""):
        return [each["amount"] for each in self.json(f"{SEND} {options}", input=text.encode())]

    def test_two_readings_are_refused_until_a_flag_chooses(self):
        memo, written = "to,amount,memo\n", "--as-written"
        ditto = 'bob.pub,200,"\ncarol.pub,300,"\n'
        for text, says, options, amounts in (
            (memo + "bob.pub,7,\ncarol.pub,1,500", ("line 3", "be 1,", "1500"), written, [7, 1]),
            (memo + "bob.pub,12,50", ("line 2", "be 12,", "or 12.50"), written, [12]),
            (memo + "bob.pub,1 200,5", ("'1 200,5' is split",), written, [1200]),
            (memo + "bob.pub,1,500 EUR", ("'1,500 EUR' is split",), written, [1]),
            ("to,amount,a,b\nbob.pub,1,00,000", ("'1,00' is split",), written, [1]),
            ("to,fee,amount,memo\nbob.pub,1,500,20", ("be 500, or 20",), written, [500]),
            (memo + ditto, ("line 2", "line 3 may also", "300 for carol.pub"), written, [200]),
            ('memo;to;amount\n";bob.pub;2\n";carol.pub;3', ("2 for bob.pub",), written, [3]),
            ('to,memo,amount\nbob.pub,",2\ncarol.pub,",3', ("2 for bob.pub",), written, [3]),
            (memo + ditto.replace("carol", "bob"), ("300 for bob.pub",), written, [200]),
            ('to,amount,"\nbob.pub,2,"\ncarol.pub,3,', ("2 for bob.pub",), written, [3]),
            ("bob.pub,5,\ncarol.pub,,6", ("line 2", "not in the column"), written, [5, 6]),
            ("x,to,amount\n,bob.pub,5\nTotal,carol.pub,5", ("totals row",), written, [5, 5]),
            (
                "Name,Wallet,Balance,Payment\nBob,bob.pub,900,5",
                ("line 2", "'900' under 'Balance'", "'5' under 'Payment'", "--amount-column"),
                "--amount-column payment",
                [5],
            ),
            ("Wallet,Balance,Payment\nbob.pub,900,", ("''",), "--amount-column Balance", [900]),
            ("to,value,Betrag\nbob.pub,900,5", ("'Betrag'",), "--amount-column Betrag", [5]),
            ("to,amount,NetPay\nbob.pub,9,$7.50", ("'$7.50'",), "--amount-column amount", [9]),
            ("to,Amount (k)\nbob.pub,9", ("scaled",), "--amount-column=Amount (k)", None),
            (
                "Account,Beneficiary,Amount\ncarol.pub,bob.pub,5",
                ("'carol.pub' under 'Account', or 'bob.pub' under 'Beneficiary'",),
                "--to-column Beneficiary",
                [5],
            ),
            (
                "An;Betrag\nbob.pub;5",
                ("--to-column",),
                "--to-column an --amount-column betrag",
                [5],
            ),
        ):
            with self.subTest(text):
                self.unchanged(SEND, *says, input=text.encode())
                self.ledger("init d --csv -", input=text.encode(), status=2, says=says)
                self.assertFalse(os.path.exists("d"))
                if amounts is not None:
                    self.assertEqual(self.amounts(text, options), amounts)
                else:
                    self.assertEqual(self.json(SEND, options, input=text.encode())[0]["amount"], 9)

    def test_flags_choose_only_what_they_name(self):
        rows = b"Wallet,Balance,Payment,Memo\nbob.pub,9000.00,1,500"
        self.unchanged(f"{SEND} --amount-column Payment", "1500", input=rows)
        self.unchanged(f"{SEND} --as-written", "under 'Balance'", input=rows)
        self.unchanged(f"{SEND} --amount-column Pay", "titles 'to' and 'Pay'", input=rows)
        self.unchanged("send c -k alice.key --to bob.pub --amount 1 --as-written", "with --csv")
        rows = b"Account,Beneficiary,Amount\ncarol.pub,bob.pub,5"
        sent = self.json(f"{SEND} --to-column Beneficiary", input=rows)
        self.assertEqual(sent[0]["recipient"], model.address_text(self.bob.id))
        sent = self.json(f"{SEND} --encoding UTF-16BE", input="bob.pub,8".encode("utf-16-be"))
        self.assertEqual(sent[0]["amount"], 8)

    def test_ordinary_sheets_need_no_flag(self):
        for text in (
            "to,amount,memo\nbob.pub,12,5000",
            "to,amount,memo\nbob.pub,12,500 eggs",
            "to,amount,memo\nbob.pub,12,00",
            "to,amount,date\nbob.pub,12,10/05/2024",
            'to,amount,memo\nbob.pub,12,"50"',
            "to;amount;memo\nbob.pub;12;500;",
            'to,amount,memo\nbob.pub,12,"1 High Street\nLeeds, West Yorkshire"',
            "No.,Wallet,Balance,Invoice number\n1,bob.pub,12,4711",
            "to,amount,Payment method,Payment ID,Paid,fee\nbob.pub,12,,7001,no,3",
            "Wallet,Balance,Payment\nbob.pub,12.00,12",
            "Wallet,Payment\nbob.pub,12",
        ):
            self.assertEqual(self.amounts(text), [12], text)

    def test_a_totals_row_is_named(self):
        for last in ("Total,12", "GRAND TOTAL:,13", ",12", 'Summe,"1,200"'):
            for header in ("to,amount\n", ""):
                rows = f"{header}bob.pub,5\ncarol.pub,7\n{last}\n".encode()
                self.unchanged(SEND, "totals row", "add up to 12", input=rows)
        rows = b"name,to,amount\nBob,bob.pub,5\nSubtotal,,6\n"
        self.unchanged(f"{SEND} --as-written", "line 3", "totals row", input=rows)

    def test_a_cell_opens_only_a_regular_file(self):
        os.mkfifo("pipe.pub")
        for name in ("pipe.pub", "/dev/null", "/dev/stdin", "."):
            write("pay.csv", f"bob.pub,1\n{name},2\n".encode())
            with open("bob.pub", "rb") as key:
                for line in ("send c -k alice.key --csv pay.csv", "init d --csv pay.csv"):
                    self.unchanged(line, "not a regular file", "line 2", stdin=key)

    def test_a_huge_row_is_refused_before_its_end(self):
        line = [WATTLE, "ledger", *SEND.split()]
        pipes = dict.fromkeys(("stdin", "stderr"), subprocess.PIPE)
        with subprocess.Popen(line, bufsize=0, **pipes) as sender:
            with self.assertRaises(BrokenPipeError):
                sender.stdin.write(b"to,amount,memo\nbob.pub,1,")
                for _ in range(16):
                    sender.stdin.write(b"x" * 2**20)
            self.assertIn(b"line 2: the row is longer than 1 MiB", sender.stderr.read())
        start = "to,amount,memo\nbob.pub,1,"
        self.unchanged(SEND, "1 MiB", input=(start + '"' + "x\n" * 2**19 + '"').encode())
        self.unchanged(SEND, "1 MiB", input=(start + "x" * (2**20 - 10)).encode())
        self.assertEqual(self.amounts(start + "x" * (2**20 - 11)), [1])

    def test_the_sender_sees_each_payment_and_the_total(self):
        write("b\x1b.pub", read("bob.pub"))
        rows = f"to,amount\nb\x1b.pub,250\n{self.to},75\n".encode()
        before = read("c/ledger.db")
        self.assertEqual(
            self.ledger(f"{SEND} --dry-run", input=rows).decode().splitlines()[:3],
            [
                f"line 2: 250 to b\\x1b.pub ({model.address_text(self.bob.id)})",
                f"line 3: 75 to {self.to}",
                "total: 325 in 2 payments",
            ],
        )
        planned = self.json(f"{SEND} --dry-run", input=rows)
        self.unchanged(f"{SEND} --dry-run", "overspending", input=b"bob.pub,1000000001")
        self.assertEqual(read("c/ledger.db"), before)
        ids = self.ledger(SEND, input=rows).decode().split()
        self.assertEqual(
            self.message.splitlines(),
            [
                f"line 2: 250 to b\\x1b.pub: transaction {ids[0]} is queued",
                f"line 3: 75 to {self.to}: transaction {ids[1]} is queued",
                "total: 325 in 2 payments",
            ],
        )
        queued = self.json("transactions c")
        self.assertEqual(
            planned, [each | {"status": "planned", "line": n} for n, each in enumerate(queued, 2)]
        )

    def test_full_keys_are_kept_from_a_sheet(self):
        self.ledger("init d --csv - --layout full-keys", input=b"alice.pub,9\nbob.pub,0\n")
        rows = f"{model.address_text(self.bob.id)},1\ncarol.pub,2\n{self.to},3\n".encode()
        self.unchanged("send d -k alice.key --csv - --dry-run", status=0, folder="d", input=rows)
        self.ledger("send d -k alice.key --csv -", input=rows)
        self.ledger("seal d")
        self.assertEqual(self.balances("d"), [3, 1, 5])

    def test_opening_balances(self):
        write("open.csv", f"Account;Balance\r\nbob.pub;5\r\n{self.to};0\r\n".encode("utf-16"))
        self.ledger("init d alice.pub=7 --csv open.csv")
        self.assertEqual(self.balances("d"), [7, 5, 0])


if __name__ == "__main__":
    unittest.main()
