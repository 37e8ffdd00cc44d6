"""Files and keys go both ways between Wattle and the age program (1.3 or later) in $WATTLE_AGE."""

import os
import random
import shutil
import subprocess
import unittest

from harness import Case, give_up, read, write

AGE = shutil.which(os.environ.get("WATTLE_AGE", ""))
if AGE is None:
    give_up("WATTLE_AGE does not name an age program", "WATTLE_REQUIRE_AGE")
AGE = os.path.abspath(AGE)
CHUNK = 65536
BATCH = 8 * CHUNK
EDGES = [0, 1, 47, 48, 49] + [
    edge + step
    for edge in (CHUNK, 2 * CHUNK, BATCH, BATCH + CHUNK, 5 * BATCH)
    for step in (-1, 0, 1)
]


def age(line, data=b"", program=""):
    done = subprocess.run(
        [AGE + program, *line.split()], input=data, capture_output=True, check=False
    )
    assert done.returncode == 0, f"age {line}: {done.stderr.decode()}"
    return done.stdout


class Age(Case):
    def setUp(self):
        super().setUp()
        self.wattle("keygen -s MLKEM768-X25519 -o ours")
        self.wattle("key public ours.key --format age -o ours.recipient")
        self.wattle("key convert ours.key --format age -o ours.identity")
        age("-pq -o theirs.identity", program="-keygen")
        age("-y -o theirs.recipient theirs.identity", program="-keygen")

    def test_both_ways_at_the_edges_of_chunks(self):
        for size in EDGES:
            data = random.Random(size).randbytes(size)
            write("plain", data)
            for armor in ("", "-a"):
                with self.subTest(size=size, armor=armor):
                    ours = self.wattle(f"encrypt -p theirs.recipient {armor} plain")
                    self.assertTrue(age("-d -i theirs.identity", ours) == data)
                    theirs = age(f"-R ours.recipient {armor}", data)
                    self.assertTrue(self.wattle("decrypt -k ours.key", input=theirs) == data)
                    self.assertEqual(len(ours), len(theirs))

    def test_keys_are_written_as_age_writes_them(self):
        self.assertEqual(age("-y ours.identity", program="-keygen"), read("ours.recipient"))
        self.assertEqual(
            self.wattle("key public theirs.identity --format age"), read("theirs.recipient")
        )
        self.wattle("key convert theirs.identity -o theirs.key")
        again = self.wattle("key convert theirs.key --format age -o -")
        self.assertTrue(read("theirs.identity").endswith(again))

    def test_each_of_several_recipients_opens_it(self):
        write("both", read("ours.recipient") + read("theirs.recipient"))
        for made in (age("-R both data"), self.wattle("encrypt -p both data")):
            for identity in ("ours.identity", "theirs.identity"):
                self.assertEqual(age(f"-d -i {identity}", made), read("data"))
                self.assertEqual(self.wattle(f"decrypt -k {identity}", input=made), read("data"))

    def test_classical_keys_and_files_get_advice(self):
        age("-o old.identity", program="-keygen")
        age("-y -o old.recipient old.identity", program="-keygen")
        age("-R old.recipient -o old.age data")
        self.refused("encrypt -p old.recipient data -o x", "X25519 recipient", "age-keygen -pq")
        self.refused("decrypt -k old.identity old.age -o x", "X25519 identity", "line 3")
        self.assertNotIn(read("old.identity").split()[-1].decode()[20:], self.message)
        self.refused("decrypt -k ours.key old.age -o x", "type X25519", "age -d")


unittest.main()
