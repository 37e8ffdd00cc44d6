"""A bound key against one real etcd member: using it, its formats, and each refusal."""

import base64
import json
import os
import re
import shutil
import signal
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from etcd import HOST, free_port
from fixtures import running_etcd
from harness import WATTLE, read, write
from leaves import HSS, LMS, XMSSMT
from relay import Relay
from signers import (
    BoundCase,
    LineSigner,
    counter_fields,
    counter_key,
    counter_with,
    leaf,
    number,
    record_path,
    summed,
)


def setUpModule():
    BoundCase.cluster = unittest.enterModuleContext(running_etcd())


class Use(BoundCase):
    def test_copies_on_any_machine_share_the_range_and_the_parent_keeps_the_rest(self):
        self.bind(5)
        before = read("b.key")
        self.assertEqual([self.sign("b.key"), self.sign()], [2, 7])
        self.assertEqual(self.message, "")
        shutil.copy("b.key", "copy.key")
        self.move_to_machine("other")
        self.assertEqual([self.sign("copy.key"), self.sign("b.key")], [3, 4])
        shown = self.show("b.key")
        fields = [
            "remaining",
            "first_leaf",
            "next_leaf",
            "end_leaf",
            "seen_leaf",
            "counter",
            "etcd",
        ]
        self.assertEqual(
            [shown[name] for name in fields],
            ["2", "2", "5", "7", "5", "ready", self.cluster.endpoints],
        )
        self.assertEqual(shown["counter_key"].encode(), self.counter_key)
        files = [write(name, b"") for name in "xyz"]
        self.refused("sign -k b.key x y z", "3 signatures", "remaining signatures are 2")
        self.wattle("sign -k b.key", *files[:2], says=["remaining signatures: 0"])
        self.wattle("verify -p h.pub x y")
        self.refused("sign -k copy.key data", "exhausted")
        self.assertEqual(read("b.key"), before)

    def test_lines_with_other_schemes_and_a_passphrase(self):
        write("phrase", b"correct horse\n")
        for scheme, phrase in ((HSS, ["--passphrase-file", "phrase"]), (XMSSMT, [])):
            self.make(scheme, *phrase)
            self.wattle(f"key bind h.key -o {scheme[0]} -n all --etcd {self.cluster.endpoints}")
            self.assertEqual(self.show(scheme[0])["encrypted"], bool(phrase))
            lines = self.wattle(f"sign -k {scheme[0]} --lines", *phrase, input=b"line\n" * 40)
            leaves = [self.ledger.add(base64.b64decode(line)) for line in lines.splitlines()]
            self.assertEqual(leaves, list(range(40)))
            self.wattle(
                "verify -p h.pub --lines - --signature", write("sigs", lines), input=b"line\n" * 40
            )
            self.assertEqual(self.remaining(), "0")

    def test_the_file_store_cannot_sign_with_it_or_split_it(self):
        self.bind()
        self.refused("key split b.key -o c.key --count 1", "bound to a shared counter")
        self.refused("key bind b.key -o c.key --count 1", "bound to a shared counter")
        self.assertEqual(self.wattle("key public b.key"), read("h.pub"))

    def test_bad_requests_lose_no_leaf(self):
        self.bind()
        etcd, dead = f"--etcd {self.cluster.endpoints}", f"--etcd {HOST}:{free_port()}"
        self.refused(f"key bind h.key -o c.key -n 1 {dead} --etcd-timeout 1", "out of reach")
        self.refused("key bind h.key -o c.key -n 1", "no etcd endpoints")
        self.refused(f"key bind h.key -o c.key -n 11 {etcd}", "it has 10 left")
        self.refused(f"key bind h.key -o b.key -n 1 {etcd}", "b.key")
        self.refused(f"key bind s.key -o c.key -n 1 {etcd}", "has no state")
        self.refused(f"sign -k h.key data {etcd}", "go with a bound key")
        self.refused("key advance h.key --to 3", "not bound")
        self.refused("key advance b.key --to 23", "from 2 to 22")
        self.refused(f"sign -k b.key data {dead} --etcd-timeout 1", "out of reach")
        self.assertEqual(self.show_anyway(*dead.split(), "--etcd-timeout=1")["seen_leaf"], "2")
        self.assertEqual([self.sign("b.key"), self.sign()], [2, 22])

    def test_the_firmware_guides_recipe_gives_each_job_its_own_leaf(self):
        guide = (Path(__file__).resolve().parents[2] / "docs/firmware.md").read_text()
        binding, job = re.findall(r"```sh\n(.*?)```", guide.split("Sign in CI")[1], re.S)[:2]
        variables = {
            "PATH": f"{os.path.dirname(WATTLE)}:{os.environ['PATH']}",
            "MEMBERS": self.cluster.endpoints,
            "CI_PASSPHRASE": "secret",
        }

        def shell(script, folder):
            return subprocess.run(
                ["sh", "-ec", script],
                cwd=folder,
                env=os.environ | variables,
                stdout=subprocess.PIPE,
                check=True,
            ).stdout.decode()

        self.wattle(
            "keygen -s LMS-SHA256-H15-W1 -o firmware --passphrase-env CI_PASSPHRASE", env=variables
        )
        variables["CI_KEY"] = shell(binding, ".")
        for turn in range(3):
            os.mkdir(folder := f"job{turn}")
            self.move_to_machine(f"{folder}/state")
            for name in ("ci.key.cache", "firmware.pub"):
                shutil.copy(name, folder)
            shutil.copy("data", f"{folder}/app.bin")
            self.assertRegex(shell(job, folder), rf"seen_leaf\W+{turn + 1}\n")
            self.assertEqual(number(read(f"{folder}/app.bin.sig")[:4]), turn)
            (row,) = json.loads(read(f"{folder}/signed.json"))
            self.assertEqual((row["leaf"], row["name"]), (str(turn), "app.bin"))

    def test_an_old_copy_of_the_parent_skips_the_range_or_cannot_bind_it_again(self):
        self.make(LMS)
        shutil.copy("h.key", "old.key")
        etcd = f"--etcd {self.cluster.endpoints}"
        self.wattle(f"key bind h.key -o b.key -n 10 {etcd}")
        self.wattle(f"key bind h.key -o c.key -n 10 {etcd}")
        self.move_to_machine("other")
        self.refused(f"key bind h.key -o d.key -n 1 {etcd}", "wattle key adopt")
        self.wattle("key adopt old.key --only-copy")
        self.refused(f"key bind old.key -o d.key -n 1 {etcd}", "leaves 0 up to 10", "bound already")
        self.move_to_machine("state")
        self.assertEqual([self.sign(key) for key in ("old.key", "c.key", "b.key")], [20, 10, 0])

    def test_of_two_bindings_of_the_same_leaves_at_once_only_one_gets_a_counter(self):
        self.make(LMS)
        shutil.copy("h.key", "old.key")
        variables = {**os.environ, "XDG_STATE_HOME": os.path.abspath("other")}
        self.wattle("key adopt old.key --only-copy", env=variables)

        def rival():
            command = f"key bind old.key -o c.key -n 5 --etcd {self.cluster.endpoints}"
            subprocess.run([WATTLE, *command.split()], env=variables, capture_output=True)

        with Relay(self.cluster.members[0]) as relay:
            relay.plan = [rival]
            self.wattle(f"key bind h.key -o b.key -n 5 --etcd {relay.url}", status=2)
            self.assertIn("bound already", self.message)
            self.refused("key advance b.key --to 0", "bound already")
        self.assertEqual(self.sign("c.key"), 0)

    def test_processes_of_one_account_never_take_each_other_for_a_rollback(self):
        self.bind(24)
        command = [WATTLE, "sign", "-k", "b.key", "data", "-o", "-"]
        with ThreadPoolExecutor(6) as threads:
            runs = list(
                threads.map(lambda _: subprocess.run(command, capture_output=True), range(24))
            )
        self.assertEqual([run.stderr for run in runs if run.returncode != 0], [])
        self.assertEqual(sorted(self.ledger.add(run.stdout) for run in runs), list(range(2, 26)))
        self.assertEqual(self.show("b.key")["seen_leaf"], "26")

    def test_only_a_bound_key_loads_libcurl(self):
        self.bind()
        for key, loads in (("s.key", False), ("h.key", False), ("b.key", True)):
            self.wattle(f"sign -k {key} data", env={"LD_DEBUG": "files"})
            self.assertEqual("libcurl" in self.message, loads)


class Formats(BoundCase):
    def test_the_layouts_and_that_etcd_gets_nothing_else(self):
        self.make(LMS)
        self.sign()
        with Relay(self.cluster.members[0]) as relay:
            self.wattle(f"key bind h.key -o b.key -n 9 --etcd {relay.url}")
            self.wattle("key advance b.key --to 3")
            self.assertEqual(self.sign("b.key"), 3)
        parent, file, name = read("h.key"), read("b.key"), counter_key("b.key")
        self.assertEqual(
            file,
            summed(
                b"wattle-statekey\n\0\0\0\1\0\0\0\2"
                + parent[24:32]
                + file[32:48]
                + b"\0\0\0\1"
                + b"".join(map(leaf, (1, 1, 10, 10)))
                + parent[180:-32]
                + parent[32:48]
                + f"wattle-etcd 1 {relay.url}".encode()
            ),
        )
        fields = counter_fields(self.cluster.items(name)[name])
        status = self.cluster.call("maintenance/status", {})
        self.assertEqual(
            fields,
            {"name": b"wattle-leafnext\n", "version": 1, "halt": 0, "epoch": fields["epoch"]}
            | {"cluster": int(status["header"]["cluster_id"]), "term": int(status["raftTerm"])}
            | {"index": int(status["raftIndex"]) - 1}
            | {"first": leaf(1), "base": leaf(3), "next": leaf(4), "end": leaf(10)},
        )
        self.assertEqual(
            read(record_path("b.key")),
            summed(b"wattle-leafseen\n\0\0\0\1" + file[32:48] + fields["epoch"] + leaf(4)),
        )
        secret = file[188 + number(file[180:184]) :][9:41]
        puts = [op["request_put"] for b in relay.bodies for op in json.loads(b).get("success", [])]
        self.assertEqual([base64.b64decode(put["key"]) for put in puts], [name] * 3)
        for put in puts:
            value = base64.b64decode(put["value"])
            counter_fields(value)
            self.assertFalse(any(secret[i : i + 8] in value for i in range(24)))

    def test_later_versions_are_refused_and_left_alone(self):
        self.bind()
        self.sign("b.key")
        value, record = self.counter(), read(record_path("b.key"))
        self.cluster.put(self.counter_key, counter_with(value, version=2))
        self.refused("sign -k b.key data", "counter in etcd is from a later release")
        self.refused("key advance b.key --to 9", "later release")
        self.assertEqual(self.counter(), counter_with(value, version=2))
        write(record_path("b.key"), summed(record[:19] + b"\2" + record[20:-32]))
        self.refused("sign -k b.key data", "record", "is from a later release")
        write("b.key", summed(read("b.key")[:-32].replace(b"wattle-etcd 1", b"wattle-etcd 2")))
        self.refused("sign -k b.key data", "bound by a later release")


class Refusals(BoundCase):
    def test_a_missing_or_damaged_counter(self):
        self.bind()
        self.sign("b.key")
        self.cluster.delete(self.counter_key)
        self.assert_stopped("missing", "the counter is missing")
        self.refused("key advance b.key --to 2", "own record is at leaf 3")
        self.wattle("key advance b.key --to 3")
        self.assertEqual(self.sign("b.key"), 3)
        for value in (self.counter()[:-1], counter_with(self.counter(), end=leaf(30))):
            self.cluster.put(self.counter_key, value)
            self.assert_stopped("damaged", "the counter in etcd is damaged")
        self.wattle("key advance b.key --to 10")
        self.wattle("key advance b.key --to 5")
        self.assertEqual(self.sign("b.key"), 10)

    def test_a_counter_behind_one_record_stops_every_signer(self):
        self.bind()
        earlier = self.counter()
        self.sign("b.key")
        self.cluster.put(self.counter_key, earlier)
        self.assert_stopped("behind", "at leaf 2, behind this signer's record of 3")
        self.move_to_machine("other")
        self.assert_stopped("behind", "a signer has found the counter")
        self.wattle("key advance b.key --to 3")
        self.assertEqual(self.sign("b.key"), 3)
        self.move_to_machine("state")
        self.assertEqual(self.sign("b.key"), 4)

    def test_a_signer_that_the_operator_forgot_tells_even_after_the_counter_has_passed_it(self):
        self.bind()
        self.sign("b.key")
        self.cluster.delete(self.counter_key)
        self.move_to_machine("other")
        self.wattle("key advance b.key --to 2")
        self.wattle("sign -k b.key", write("x", b""), write("y", b""))
        self.move_to_machine("state")
        self.assert_stopped("behind", "may have signed twice")

    def test_a_running_signer_remembers_without_its_record(self):
        self.bind()
        earlier = self.counter()
        signer = LineSigner("b.key", "--pool", "0")
        self.assertEqual(len(signer.sign([b"one"])), 1)
        record_path("b.key").unlink()
        self.cluster.put(self.counter_key, earlier)
        self.assertEqual(signer.sign([b"two"]), [])
        self.assertIn("behind this signer's record of 3", signer.finish()[1])

    def test_a_record_that_is_damaged_or_cannot_be_written_costs_no_leaf(self):
        self.bind()
        self.sign("b.key")
        write(record_path("b.key"), read(record_path("b.key"))[:-1])
        self.refused("sign -k b.key data", "the signer's record", "is damaged")
        self.move_to_machine("data/below")
        self.refused("sign -k b.key data", "the signer's record", "cannot be written")
        self.move_to_machine("other")
        self.assertEqual(self.sign("b.key"), 3)

    def test_a_full_store(self):
        self.bind()
        member = self.cluster.call("maintenance/status", {})["header"]["member_id"]
        alarm = {"memberID": member, "alarm": "NOSPACE"}
        self.cluster.call("maintenance/alarm", alarm | {"action": "ACTIVATE"})
        try:
            self.refused("sign -k b.key data", "quota is used up")
            self.refused(f"key bind h.key -o c.key -n 1 --etcd {self.cluster.endpoints}", "quota")
        finally:
            self.cluster.call("maintenance/alarm", alarm | {"action": "DEACTIVATE"})
        self.assertEqual(self.sign("b.key"), 2)

    def test_an_unknown_outcome_wastes_the_range_if_it_was_applied(self):
        self.bind()
        with Relay(self.cluster.members[0]) as relay:
            for step, expected in (("drop", 3), ("lose", 4)):
                relay.plan = [step]
                self.assertEqual(self.sign("b.key", "--etcd", relay.url), expected)
                self.assertIn("leaves that may be lost: 1", self.message)
            relay.plan = ["hang"] * 100
            while len(relay.plan) == 100:  # on a slow machine a read may run out of time first
                self.refused(f"sign -k b.key data --etcd {relay.url} --etcd-timeout 1", "etcd")
            self.assertIn("did not say whether it applied a write", self.message)

    def test_the_loser_of_a_race_takes_the_next_leaves(self):
        self.bind()

        def rival():
            subprocess.run([WATTLE, "sign", "-k", "b.key", "data"])

        with Relay(self.cluster.members[0]) as relay:
            relay.plan = [rival]
            self.assertEqual(self.sign("b.key", "--etcd", relay.url), 3)
        self.assertEqual(self.ledger.add(read("data.sig")), 2)


class Crashes(BoundCase):
    def killed_at(self, step, line):
        variables = {"LD_PRELOAD": os.environ["WATTLE_FAULTS"], "FAULT_KIND": "kill"}
        self.wattle(line, status=None, env=variables | {"FAULT_AT": str(step)})
        self.assertIn(self.status, (0, -signal.SIGKILL), self.message)
        return self.status != 0

    def test_binding_never_leaves_a_leaf_in_both_places(self):
        outcomes = set()
        for step in range(1, 100):
            Path("b.key").unlink(missing_ok=True)
            self.make(LMS)
            line = f"key bind h.key -o b.key -n 4 --etcd {self.cluster.endpoints}"
            if not self.killed_at(step, line):
                break
            parent = self.sign()
            if os.path.exists("b.key"):
                self.refused("sign -k b.key data", "the binding was interrupted")
                self.wattle("key advance b.key --to 0")
                self.assertEqual(self.sign("b.key"), 0)
            outcomes.add((parent, os.path.exists("b.key")))
        self.assertEqual(outcomes, {(0, False), (4, False), (4, True)})

    def test_binding_survives_an_unknown_outcome_and_a_refusal(self):
        self.make(LMS)
        with Relay(self.cluster.members[0]) as relay:
            relay.plan = ["drop"]
            self.wattle(f"key bind h.key -o b.key -n 4 --etcd {relay.url}")
            relay.plan = [(403, b'{"code":7,"message":"etcdserver: permission denied"}')]
            line = f"key bind h.key -o c.key -n 4 --etcd {relay.url}"
            self.wattle(line, status=2, says=["permission denied", "no leaf is lost", "--to 4"])
            self.wattle("key advance c.key --to 4")
            self.assertEqual([self.sign(key) for key in ("b.key", "c.key", "h.key")], [0, 4, 8])

    def test_no_signature_exists_before_the_record_covers_it(self):
        self.bind(30)
        self.sign("b.key")
        for step in range(1, 30):
            Path("data.sig").unlink(missing_ok=True)
            killed = self.killed_at(step, "sign -k b.key data")
            if os.path.exists("data.sig"):
                seen = number(read(record_path("b.key"))[52:84])
                self.assertEqual(self.ledger.add(read("data.sig")), seen - 1)
            if not killed:
                break
        self.wattle(
            "sign -k b.key data",
            env={"LD_PRELOAD": os.environ["WATTLE_FAULTS"], "FAULT_LOG": os.path.abspath("log")},
        )
        calls = [
            line.split()[0] + " " + Path(line).name for line in Path("log").read_text().splitlines()
        ]
        calls = [
            re.sub("-.*", "", call) for call in calls if not call.startswith(("link", "rename"))
        ]
        self.assertEqual(calls[:4], ["lock .lock", "write .wattle", "sync .wattle", "sync leases"])
        self.assertTrue(record_path("b.key").with_name(".lock").is_file())


if __name__ == "__main__":
    unittest.main()
