"""One history in both layouts: its database, its export file, and what the commands said of it.

Alice (Falcon) and Dave (LMS) open with 1,000 and 50, and pay Bob 250 and 10 in block 1. Alice moves
to carol.key in block 2, and pays Bob 40 in block 3. Her payment of 7 was dropped, and Bob's of 5 to
Dave is queued.
"""

import json
import unittest

from harness import read, write
from ledgers import query
from samples import LedgerSampleCase

LAYOUTS = ("compact", "full-keys")


class Ledgers(LedgerSampleCase):
    def assert_says(self, folder, layout, commands):
        """Later releases may add fields."""
        recorded = json.loads(read(f"{layout}.json"))
        for command in commands:
            found, expected = self.json(f"{command} {folder}"), recorded[command]
            if command == "status":
                found, expected = [found], [expected]
            for now, then in zip(found, expected, strict=True):
                self.assertEqual(now, now | then, command)

    def test_a_database_opens_whole_and_goes_on(self):
        for layout in LAYOUTS:
            self.unpack(layout)
            self.assertEqual(self.json(f"verify {layout}")["transactions"], 4)
            self.assertEqual(self.balances(layout), [710, 40, 300])
            self.assert_says(layout, layout, ("status", "blocks", "balances", "transactions"))
            self.assertEqual(self.wattle(f"ledger export {layout} -o -"), read(f"{layout}.blocks"))
            self.json(f"send {layout} -k carol.key --to bob.pub --amount 10")
            self.assertEqual(self.json(f"seal {layout}")["block"]["transactions"], 2)
            self.assertEqual(self.balances(layout), [700, 45, 305])
            self.assertEqual(self.json(f"verify {layout}")["height"], 4)

    def test_a_database_is_read_as_it_is_and_upgraded_by_a_writer(self):
        for layout in LAYOUTS:
            self.unpack(layout)
            history = f"transactions {layout} --account bob.pub"
            before = read(f"{layout}/ledger.db"), self.json(history)
            self.json(f"send {layout} -k carol.key --to bob.pub --amount 10 --dry-run")
            self.assertEqual(read(f"{layout}/ledger.db"), before[0])
            self.json(f"seal {layout}")
            self.assertEqual(query(layout, "PRAGMA user_version"), [(2,)])
            self.assertEqual(query(layout, "SELECT count(*) FROM leaves"), [(1,)])
            ids = [sorted(each["id"] for each in rows) for rows in (self.json(history), before[1])]
            self.assertEqual((ids[0], len(ids[0])), (ids[1], 5))

    def test_an_export_file_makes_the_same_ledger(self):
        for layout in LAYOUTS:
            self.assertEqual(self.json(f"import {layout} {layout}.blocks")["imported"], 4)
            self.assert_says(layout, layout, ("blocks", "balances"))
            self.json(f"rekey {layout} -k bob.key --new-key s.key")
            self.assertEqual(self.json(f"seal {layout}")["block"]["height"], 4)

    def test_later_versions_are_refused_and_left_alone(self):
        write("later.blocks", b"\2" + read("compact.blocks")[1:])
        self.refused("ledger import new later.blocks", "file is of version 2")
        self.unpack("compact")
        query("compact", "PRAGMA user_version = 3")
        before = read("compact/ledger.db")
        for line in ("seal compact", "import compact compact.blocks", "node compact --leave"):
            self.refused(f"ledger {line}", "database is of version 3")
        self.assertEqual(read("compact/ledger.db"), before)


unittest.main()
