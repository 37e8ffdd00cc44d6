"""sign --lines and verify --lines."""

import base64
import re
import select
import signal
import subprocess
import time
import unittest

from harness import WATTLE, Case, read, write
from leaves import HSS, LMS, XMSSMT, StatefulCase, next_leaf_in

LIMIT = 1 << 20


class Session:
    """The program at the other end of two pipes."""

    def __init__(self, case, line):
        pipe = subprocess.PIPE
        self.process = case.enterContext(
            subprocess.Popen(
                [WATTLE, *line.split()], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0
            )
        )
        case.addCleanup(self.process.kill)

    def ask(self, data):
        """The answer has to come while the input is still open."""
        self.process.stdin.write(data)
        answer = b""
        while not answer.endswith(b"\n"):
            assert select.select([self.process.stdout], [], [], 60)[0], "no answer"
            more = self.process.stdout.read(1 << 16)
            assert more, self.process.stderr.read()
            answer += more
        return answer

    def finish(self):
        rest, messages = self.process.communicate(timeout=60)
        assert rest == b"", rest
        return self.process.returncode, messages.decode()


def numbered(count):
    return b"".join(b"order %d\n" % number for number in range(count))


class Lines(Case):
    def verify(self, data, signatures, *more, **options):
        write("lines", data)
        write("lines.sig", signatures)
        return self.wattle("verify -p s.pub --lines lines", *more, **options)

    def test_what_a_line_is(self):
        data = b"plain\ncrlf\r\n\n\0\xff\rin\r\r\nlast\r"
        messages = [b"plain", b"crlf", b"", b"\0\xff\rin\r", b"last\r"]
        signatures = self.wattle("sign -k s.key --lines --pool 256", input=data)
        for message, line in zip(messages, signatures.splitlines(), strict=True):
            write("one", message)
            self.wattle(
                "verify -p s.pub one --signature -", input=base64.b64decode(line, validate=True)
            )
        answers = self.verify(data, signatures.replace(b"\n", b"\r\n")[:-2])
        self.assertEqual(answers, b"".join(b"line %d: OK\n" % n for n in range(1, 6)))

    def test_no_lines(self):
        self.assertEqual(self.wattle("sign -k s.key --lines"), b"")
        for signatures in (b"", b"\n"):
            self.verify(b"", signatures, status=2, says=["nothing was verified"])

    def test_signatures_as_editors_and_shells_save_them(self):
        text = self.wattle("sign -k s.key --lines", input=numbered(3)).decode()
        for saved in (
            text.encode("utf-8-sig"),
            text.replace("\n", "\r\n").encode("utf-16"),
            text.encode() + b"\n \r\n",
        ):
            self.assertEqual(self.verify(numbered(3), saved).count(b": OK\n"), 3)

    def test_the_limit(self):
        data = b"x" * LIMIT + b"\r\n" + b"y" * LIMIT
        self.verify(data, self.wattle("sign -k s.key --lines", input=data))
        says = ["line 2 is longer than 1048576 bytes"]
        write("long", b"a\n" + b"x" * (LIMIT + 1) + b"\nb\n")
        signatures = self.wattle("sign -k s.key --lines long", status=2, says=says)
        self.verify(b"a\n", signatures)
        self.verify(read("long"), signatures * 3, status=2, says=says)
        self.wattle("sign -k s.key --lines /dev/zero", status=2, says=["line 1 is longer"])

    def test_each_answer_comes_at_once_and_the_pool_refills(self):
        signer = Session(self, "sign -k s.key --lines --pool 64 --stats")
        data = numbered(60)
        signatures = []
        for line in data.splitlines(keepends=True):
            signer.process.stdin.write(line[:3])
            signatures.append(signer.ask(line[3:]))
            time.sleep(0.003)
        status, messages = signer.finish()
        self.assertEqual(status, 0)
        self.assertIn("lines signed: 60;", messages)
        self.assertGreater(int(re.search(r"entries spent: (\d+)", messages)[1]), 64)

        write("lines", data)
        verifier = Session(self, "verify -p s.pub --lines lines --signature -")
        signatures[7] = signatures[8]
        for number, signature in enumerate(signatures, 1):
            verdict = b"INVALID" if number == 8 else b"OK"
            self.assertEqual(verifier.ask(signature), b"line %d: %s\n" % (number, verdict))
        self.assertEqual(verifier.finish()[0], 1)

    def test_faults_in_a_stream(self):
        data = numbered(3)
        signatures = self.wattle("sign -k s.key --lines --context a", input=data)
        a, b, c = signatures.splitlines(keepends=True)
        self.assertEqual(self.verify(data, signatures, "--context", "a", "-q"), b"")
        self.verify(data, signatures, status=1, says=["line 1: signature invalid"])
        for lines, damaged, message in (
            (data, a + b, "line 3 has no signature"),
            (numbered(2), signatures, "signature 3 has no line"),
            (data, a + b"?\n" + c, "line 2: signature invalid: line 2 of lines.sig holds text"),
            (data, a + b[4:] + c, "has 2417 bytes"),
            (data, a + b[:8] + b"=" + b[9:] + c, "line 2 of lines.sig holds text"),
            (data, a + b"\n" + c, "has 0 bytes"),
        ):
            self.verify(lines, damaged, "--context", "a", status=1, says=[message])

    def test_there_is_no_pool_unless_one_is_asked_for(self):
        signer = Session(self, "sign -k s.key --lines --stats")
        for line in numbered(5).splitlines(keepends=True):
            signer.ask(line)
        self.assertIn("from the pool: 0; entries spent: 0; pool capacity: 0", signer.finish()[1])

    def test_without_a_pool(self):
        line = "sign -k s.key --lines --deterministic"
        self.refused(f"{line} --pool 8", "cannot be deterministic")
        signature = self.wattle(line, input=b"release 1.0")
        self.assertEqual(self.wattle(f"{line} --pool 0", input=b"release 1.0"), signature)
        whole = self.wattle("sign -k s.key - --deterministic", input=b"release 1.0")
        self.assertEqual(signature, base64.b64encode(whole) + b"\n")
        self.wattle("keygen -s SLH-DSA-SHA2-128f -o s --force")
        self.verify(b"a\nb\n", self.wattle("sign -k s.key --lines", input=b"a\nb\n"))
        self.refused("sign -k s.key --lines --pool 9", "--pool does not apply to SLH-DSA")

    def test_misuse(self):
        self.refused("sign -k s.key data --pool 9", "go with --lines")
        self.refused("sign -k s.key --lines -o out", "takes no -o")
        self.refused("sign -k s.key --lines data data", "one argument too many")
        self.refused("sign -k s.key --lines --pool 1048577", "from 0 to 1048576")
        self.refused("sign -k - --lines", "cannot carry both")
        self.refused("sign -k s.key --lines absent", "absent: cannot open")
        self.refused("verify -p s.pub --lines", "name its signature with --signature")
        self.refused("verify -p s.pub --lines --signature -", "cannot carry both")
        with open("data", "ab") as same:
            self.refused("sign -k s.key --lines data", "the data", stdout=same)
        with open("/dev/full", "wb") as full:
            self.refused("sign -k s.key --lines data", "No space left", stdout=full)


class StatefulLines(StatefulCase):
    def check(self, data, signatures):
        write("lines", data)
        self.wattle("verify -p h.pub --lines lines --signature -", input=signatures)
        return [self.ledger.add(base64.b64decode(line)) for line in signatures.splitlines()]

    def test_a_file_of_lines_loses_nothing(self):
        for scheme in (HSS, XMSSMT):
            self.make(scheme)
            signatures = self.wattle("sign -k h.key --lines", write("orders", numbered(40)))
            self.assertEqual(self.message, "")
            self.assertEqual(self.check(numbered(40), signatures), list(range(40)))
            self.assertEqual(next_leaf_in("h.key"), 40)

    def test_without_a_pool_a_pause_loses_no_leaf(self):
        self.make(HSS)
        signer = Session(self, "sign -k h.key --lines")
        signatures = signer.ask(b"a\n") + signer.ask(b"b\n")
        self.assertEqual(signer.finish(), (0, ""))
        self.assertEqual(self.check(b"a\nb\n", signatures), [0, 1])
        self.assertEqual(self.sign(), 2)

    def test_an_interrupt_tells_the_loss_and_signs_no_half_line(self):
        self.make(HSS)
        for run, number in enumerate((signal.SIGINT, signal.SIGTERM), 1):
            # A shell's background job starts with SIGINT ignored, and would pass that on.
            self.addCleanup(signal.signal, number, signal.signal(number, signal.SIG_DFL))
            signer = Session(self, "sign -k h.key --lines --pool 10")
            self.check(b"a\n", signer.ask(b"a\nhalf"))
            signer.process.send_signal(number)
            signer.process.wait(60)
            status, messages = signer.finish()
            self.assertEqual(status, 2)
            self.assertRegex(messages, r"interrupted after 1 lines\n.*now lost: 9\n")
            self.assertEqual(next_leaf_in("h.key"), 10 * run)

    def test_every_leaf_is_used_before_the_key_is_exhausted(self):
        for pool in ("", "--pool 0", "--pool 5", "--pool 100"):
            self.make(LMS)
            says = ["the key is exhausted", "line 33 and any after it were not signed"]
            signatures = self.wattle(
                f"sign -k h.key --lines {pool}", input=numbered(40), status=2, says=says
            )
            self.assertNotIn("lost", self.message)
            self.assertEqual(sorted(self.check(numbered(32), signatures)), list(range(32)))

    def test_a_failed_write_tells_the_loss(self):
        self.make(LMS)
        with open("/dev/full", "wb") as full:
            self.wattle(
                "sign -k h.key --lines",
                write("orders", numbered(5)),
                stdout=full,
                status=2,
                says=["No space left", "now lost: 4"],
            )


if __name__ == "__main__":
    unittest.main()
