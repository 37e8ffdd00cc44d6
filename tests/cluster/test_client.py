"""The etcd client against a real member, with a relay in between for the faults."""

import json
import os
import random
import socketserver
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from etcd import HOST, free_port, spawn, wait_for
from fixtures import running_etcd
from relay import Relay

GET, PUT, DELETE = range(3)
VERSION, CREATED, MODIFIED, VALUE = range(4)
EQUAL, NOT_EQUAL, LESS, GREATER = range(4)
MIB = 1 << 20


def error(code, message):
    return 503, json.dumps({"code": code, "message": message}).encode()


class ClientCase(unittest.TestCase):
    flags = ()

    @classmethod
    def setUpClass(cls):
        cls.cluster = cls.enterClassContext(running_etcd(flags=cls.flags))
        cls.member = cls.cluster.members[0]

    def setUp(self):
        self.connect(self.member.url)
        self.call("delete", prefix=True)

    def connect(self, *urls, **variables):
        self.probe = self.enterContext(
            subprocess.Popen(
                os.environ["WATTLE_PROBE"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "WATTLE_ETCD": ",".join(urls), **variables},
            )
        )

    def call(self, name, outcome="ok", says="", **fields):
        self.probe.stdin.write(json.dumps({"call": name, **fields}, default=bytes.hex).encode())
        self.probe.stdin.flush()
        answer = json.loads(self.probe.stdout.readline())
        if outcome is not None:
            self.assertEqual(answer["outcome"], outcome, answer["error"])
        self.assertIn(says, answer["error"])
        answer["keys"] = [bytes.fromhex(item[0]) for item in answer["items"]]
        return answer

    def put_all(self, pairs):
        self.call("txn", then=[{"verb": PUT, "key": k, "value": v} for k, v in pairs.items()])


class Calls(ClientCase):
    def test_ranges_agree_with_a_sorted_dictionary(self):
        rng = random.Random(1)

        def key(least):
            return bytes(rng.choices(b"\x00a\xfe\xff", k=rng.randint(least, 4)))

        model = {key(1): rng.randbytes(rng.randrange(7)) for _ in range(120)}
        self.put_all(model)
        self.assertEqual(self.cluster.items(), model)
        for _ in range(25):
            prefix, limit = key(0)[:2], rng.randint(1, 30)
            wanted = sorted(k for k in model if k.startswith(prefix))
            page = self.call("range", key=prefix, prefix=True, limit=limit)
            self.assertEqual(
                [item[:2] for item in page["items"]],
                [[k.hex(), model[k].hex()] for k in wanted[:limit]],
            )
            self.assertEqual((page["matched"], page["more"]), (len(wanted), len(wanted) > limit))
        between = sorted(k for k in model if b"a" <= k < b"\xfea")
        found = self.call("range", key=b"a", end=b"\xfea", keys_only=True)
        self.assertEqual([item[:2] for item in found["items"]], [[k.hex(), ""] for k in between])
        removal = {"verb": DELETE, "key": b"a", "end": b"\xfea"}
        self.assertEqual(self.call("txn", then=[removal])["deleted"], len(between))

    def test_every_comparison(self):
        self.call("put", key=b"k", value=b"4")
        self.call("put", key=b"k", value=b"5")
        _, _, created, modified, version = self.call("range", key=b"k")["items"][0]
        self.assertEqual((modified - created, version), (1, 2))
        numbers = {VERSION: version, CREATED: created, MODIFIED: modified, VALUE: 5}
        for target, actual in numbers.items():
            for given in (actual - 1, actual, actual + 1):
                truths = [actual == given, actual != given, actual < given, actual > given]
                for relation, truth in enumerate(truths):
                    when = {"key": b"k", "target": target, "relation": relation}
                    when |= {"number": given, "value": b"%d" % given}
                    answer = self.call("txn", when=[when], otherwise=[{"verb": GET, "key": b"k"}])
                    self.assertEqual(answer["succeeded"], truth, when)
                    self.assertEqual(answer["keys"], [] if truth else [b"k"])
        self.assertTrue(self.call("txn", when=[{"key": b"missing"}])["succeeded"])

    def test_limits_are_enforced_before_sending_and_etcd_takes_all_below_them(self):
        most = 3 * MIB // 2 - 16 * 1024
        share = most // 128 - 3
        self.put_all({b"%03d" % i: bytes(share) for i in range(128)})
        sent = self.call("put", key=bytes(1024), value=bytes(MIB))["requests"]
        self.call("put", "refused", "limit is 1048576", key=b"k", value=bytes(MIB + 1))
        self.call("put", "refused", "limit is 1024", key=bytes(1025))
        self.call("txn", "refused", "limit is 128", then=[{"verb": GET, "key": b"k"}] * 129)
        puts = [{"verb": PUT, "key": key, "value": bytes(most // 2)} for key in (b"a", b"b")]
        self.assertEqual(
            self.call("txn", "refused", f"limit is {most}", then=puts)["requests"], sent
        )


class Faults(ClientCase):
    def setUp(self):
        super().setUp()
        self.relay = self.enterContext(Relay(self.member))
        self.dead = f"http://{HOST}:{free_port()}"

    def write(self, *expected, **fields):
        """How often the write was applied."""
        self.cluster.delete(b"k")
        self.call("txn", *expected, then=[{"verb": PUT, "key": b"k"}], **fields)
        return sum(item[4] for item in self.call("range", key=b"k")["items"])

    def test_a_write_passes_over_a_dead_endpoint_and_stays_with_the_next(self):
        self.connect(self.dead, self.member.url)
        self.assertEqual(self.write(), 1)
        self.assertEqual(self.call("range", key=b"k")["retries"], 1)

    def test_a_write_is_sent_again_only_if_it_was_not_applied_or_may_be_repeated(self):
        self.connect(self.relay.url)
        cases = [
            ("drop", "unknown", 1),
            ("lose", "unknown", 0),
            (error(14, "etcdserver: no leader"), "ok", 1),
            (error(8, "etcdserver: too many requests"), "ok", 1),
            (error(14, "etcdserver: request timed out"), "unknown", 0),
            (error(7, "etcdserver: permission denied"), "refused", 0),
            ((200, b'{"succeeded":true}'), "unknown", 0),
            ((502, b"Bad Gateway"), "unknown", 0),
            ((404, b"not found"), "refused", 0),
        ]
        for step, outcome, applied in cases:
            with self.subTest(step):
                self.call("range", key=b"k")  # libcurl would resend on a connection used before
                self.relay.plan = [step]
                self.assertEqual(self.write(outcome), applied)
        self.relay.plan = ["drop"]
        self.assertEqual(self.write(repeatable=True), 2)
        self.relay.plan = ["drop", error(7, "etcdserver: permission denied")]
        self.assertEqual(self.write("unknown", repeatable=True), 1)

    def test_time_outs(self):
        self.connect(self.dead, WATTLE_ETCD_TIMEOUT="1")
        self.call("put", "unavailable", f"gave up after 1 s [{self.dead}: ", key=b"k")
        self.connect(self.relay.url, WATTLE_ETCD_TIMEOUT="1")
        self.relay.plan = ["hang"] * 100
        # On a slow machine the time can run out before anything is sent.
        while (answer := self.call("put", None, key=b"k"))["outcome"] == "unavailable":
            self.assertEqual(self.relay.bodies, [])
        self.assertEqual(answer["outcome"], "unknown")
        self.assertIn("timed out", answer["error"])

    def test_a_response_that_is_too_large_is_refused(self):
        self.put_all({b"a": b"", b"b": b"", b"c": b""})
        self.connect(self.relay.url)
        self.relay.path, self.relay.plan = "/v3/kv/range", [(200, b" " * (32 * MIB + 1))]
        self.call("range", "too large", "larger than 32 MiB", prefix=True)
        self.assertEqual(self.call("range", prefix=True)["keys"], [b"a", b"b", b"c"])

    def test_the_counters_match_what_the_endpoint_saw(self):
        self.connect(self.relay.url)
        self.call("put", key=b"small")
        self.call("put", key=b"k", value=bytes(300_000))
        answer = self.call("range", key=b"k")
        self.assertEqual(
            (answer["requests"], answer["sent"], answer["received"]),
            (3, self.relay.bytes_in, self.relay.bytes_out),
        )

    def test_a_member_of_3_4_that_is_configured_by_a_file(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        url, peer = (f"http://{HOST}:{free_port()}" for _ in range(2))
        settings = {"name": "a", "data-dir": f"{folder}/data", "initial-cluster": f"a={peer}"}
        settings |= {"listen-client-urls": url, "advertise-client-urls": url}
        settings |= {"listen-peer-urls": peer, "initial-advertise-peer-urls": peer}
        # Later versions have the gateway on unless they are told.
        settings |= {"enable-grpc-gateway": False}
        Path(folder, "etcd.yml").write_text(json.dumps(settings))
        member = spawn(["etcd", f"--config-file={folder}/etcd.yml"], stderr=subprocess.DEVNULL)
        self.addCleanup(member.wait)
        self.addCleanup(member.kill)
        self.connect(url)
        self.call("range", "refused", "needs 'enable-grpc-gateway: true'", key=b"k")

    def test_a_port_that_speaks_only_grpc(self):
        """Such a server sends HTTP/2's SETTINGS frame, or over TLS may hang up at once."""
        answers = [bytes([0, 0, 6, 4, 0, 0, 0, 0, 0, 0, 5, 0, 0, 64, 0])]

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                self.request.recv(4096)
                self.request.sendall(answers[0])

        server = self.enterContext(socketserver.TCPServer((HOST, 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.shutdown)
        url = f"http://{HOST}:{server.server_address[1]}"
        self.connect(url)
        self.call("range", "refused", "--listen-client-http-urls", key=b"k")
        answers[0] = b""
        self.connect(url, WATTLE_ETCD_TIMEOUT="1")
        wait_for("the hint", lambda: "-http-urls" in self.call("range", None, key=b"k")["error"])

    def test_endpoints(self):
        self.connect(f" {HOST}:{self.member.port}/, HTTP://127.0.0.2,")
        answer = self.call("put", "refused", key=bytes(2000))
        self.assertEqual(answer["endpoints"], f"{self.member.url},http://127.0.0.2:2379")
        for endpoints, variables, says in [
            ("", {}, "no etcd endpoints"),
            (f"ftp://{HOST}", {}, "not an etcd endpoint"),
            (f"{self.dead}/v3", {}, "not an etcd endpoint"),
            (f"http://me:secret@{HOST}", {}, "no user or password"),
            (",".join([self.dead] * 17), {}, "more than 16"),
            (self.dead, {"WATTLE_ETCD_TIMEOUT": "0"}, "WATTLE_ETCD_TIMEOUT takes a number"),
            (self.dead, {"WATTLE_ETCD_CACERT": __file__}, "would not use TLS"),
            (self.dead, {"WATTLE_ETCD_CACERT": "absent.pem"}, "absent.pem: cannot read"),
            (self.dead, {"WATTLE_ETCD_KEY": __file__}, "without its certificate"),
        ]:
            done = subprocess.run(
                os.environ["WATTLE_PROBE"],
                input="",
                text=True,
                capture_output=True,
                env={**os.environ, "WATTLE_ETCD": endpoints, **variables},
            )
            self.assertEqual(done.returncode, 2)
            self.assertIn(says, done.stderr)
            self.assertNotIn("secret", done.stderr)


class Quota(ClientCase):
    flags = [f"--quota-backend-bytes={MIB}"]

    def test_a_full_store_is_named_and_still_reads_and_deletes(self):
        before = self.call("status")
        self.assertFalse(before["no_space"])
        self.call("put", key=b"k")
        self.call("put", "no space", "quota is used up", key=b"large", value=bytes(MIB))
        after = self.call("status")
        self.assertEqual((after["no_space"], after["corrupt"]), (True, False))
        self.assertGreater(after["index"], before["index"])
        self.assertTrue(0 < after["size_in_use"] <= after["size"])
        self.assertEqual(self.call("range", key=b"k")["keys"], [b"k"])
        self.call("delete", key=b"k")
        self.assertEqual(self.call("range", key=b"k")["keys"], [])


if __name__ == "__main__":
    unittest.main()
