"""encrypt and decrypt. tests/interop/test_age.py holds them to the age program."""

import base64
import os
import random
import re
import signal
import subprocess
import textwrap
import unittest
from pathlib import Path

from harness import WATTLE, Case, Terminal, folder_contents, read, write

CHUNK = 65536
SEALED = CHUNK + 16
VERSION = b"age-encryption.org/v1\n"
MAC_LINE = b"--- " + b"A" * 43 + b"\n"


def payload_start(file):
    return file.index(b"\n--- ") + 1 + len(MAC_LINE) + 16


def flipped(file, at):
    return file[:at] + bytes([file[at] ^ 1]) + file[at + 1 :]


class EncryptionCase(Case):
    def setUp(self):
        super().setUp()
        self.wattle("keygen -s MLKEM768-X25519 -o a")
        self.wattle("keygen -s X-Wing -o b")

    def encrypted(self, data, options=""):
        return self.wattle(f"encrypt -p a.pub {options}", input=data)

    def recipient(self, name):
        return self.wattle(f"key public {name}.pub --format age")

    def opens(self, file, key):
        self.wattle(f"decrypt -k {key}", input=file, status=None)
        return self.status == 0


class Files(EncryptionCase):
    def test_files_and_pipes_of_any_size(self):
        for size in (0, 1, CHUNK, CHUNK + 1, 8 * CHUNK, 8 * CHUNK + 1, 3_000_000):
            data = random.Random(size).randbytes(size)
            write("plain", data)
            for armor in ("", "--armor"):
                self.wattle(f"encrypt -p a.pub plain -o sealed --force {armor}")
                self.assertTrue(self.wattle("decrypt -k a.key -", input=read("sealed")) == data)
                write("sealed", self.encrypted(data, armor))
                self.wattle("decrypt -k a.key sealed -o opened --force")
                self.assertTrue(read("opened") == data)
        self.assertEqual(os.stat("opened").st_mode & 0o777, 0o600)

    def test_nothing_repeats_between_two_encryptions(self):
        first, second = (self.encrypted(bytes(100)) for _ in range(2))
        start = payload_start(first)
        for piece in (slice(50, 90), slice(start - 16, start), slice(start, start + 16)):
            self.assertNotEqual(first[piece], second[piece])

    def test_no_file_is_replaced_unasked_and_no_input_at_all(self):
        write("sealed", self.encrypted(b"x"))
        self.refused("encrypt -p a.pub data -o sealed", "already exists")
        self.refused("decrypt -k a.key sealed -o data", "already exists")
        self.refused("encrypt -p a.pub data -o data --force", "is an input")
        self.refused("encrypt -p a.pub -p b.pub data -o a.pub --force", "is an input")
        self.refused("decrypt -k a.key -k b.key sealed -o a.key --force", "is an input")
        self.refused("decrypt -k -", "standard input cannot carry both")
        self.refused("encrypt -p a.pub . -o x", "Is a directory")
        self.refused("encrypt -p a.pub data -o /dev/full", "No space left")

    def test_a_terminal_gets_only_armour(self):
        write("sealed", self.encrypted(b"\x1b[2J"))
        for line in ("encrypt -p a.pub data", "decrypt -k a.key sealed"):
            terminal = Terminal(line)
            self.assertEqual(terminal.finish(), 2)
            self.assertIn(b"is a terminal", terminal.shown)
        terminal = Terminal("encrypt -p a.pub data --armor")
        self.assertEqual(terminal.finish(), 0)
        self.assertEqual(self.wattle("decrypt -k a.key", input=terminal.shown), read("data"))

    def test_a_terminal_shows_progress(self):
        terminal = Terminal("encrypt -p a.pub -o sealed")
        for _ in range(1000):
            terminal.process.stdin.write(bytes(CHUNK))
            if terminal.watch(0.05):
                break
        self.assertEqual(terminal.finish(), 0)
        self.assertRegex(terminal.shown, rb"encrypting: \d+ MiB")

    def test_a_long_pipe_takes_little_memory(self):
        pipe = subprocess.PIPE
        first = subprocess.Popen([WATTLE, "encrypt", "-p", "a.pub"], stdin=pipe, stdout=pipe)
        second = subprocess.Popen(
            [WATTLE, "decrypt", "-k", "a.key"], stdin=first.stdout, stdout=subprocess.DEVNULL
        )
        first.stdout.close()

        def peaks_after(mebibytes):
            for _ in range(mebibytes):
                first.stdin.write(bytes(2**20))
            texts = (Path(f"/proc/{each.pid}/status").read_text() for each in (first, second))
            return [int(re.search(r"VmHWM:\s*(\d+) kB", text)[1]) for text in texts]

        early, late = peaks_after(24), peaks_after(100)
        first.stdin.close()
        self.assertEqual((first.wait(60), second.wait(60)), (0, 0))
        for before, after in zip(early, late, strict=False):
            self.assertLess(after - before, 16_000)

    def test_an_interrupt_of_a_stalled_pipe_leaves_nothing(self):
        before = folder_contents()
        with subprocess.Popen(
            [WATTLE, "encrypt", "-p", "a.pub", "-o", "sealed"],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            process.stdin.write(bytes(3_000_000))
            process.stdin.flush()
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertEqual(folder_contents(), before)


class Damage(EncryptionCase):
    def damaged(self, file, *says):
        write("damaged", file)
        before = folder_contents()
        self.wattle("decrypt -k a.key damaged -o data --force", status=1, says=says)
        self.assertEqual(folder_contents(), before)

    def test_any_change_or_cut_of_a_small_file(self):
        for file in (self.encrypted(b"0123456789"), self.encrypted(b"0123456789", "--armor")):
            places = [*range(0, 44, 3), *range(44, len(file), 211), *range(-125, -1, 5)]
            for at in (place % len(file) for place in places):
                with self.subTest(at):
                    self.damaged(flipped(file, at))
                    self.damaged(file[:at])
            self.damaged(file + b"x")

    def test_a_pipe_gets_exactly_the_authentic_chunks(self):
        data = random.Random(1).randbytes(20 * CHUNK)
        file = self.encrypted(data)
        start = payload_start(file)
        chunks = [file[at : at + SEALED] for at in range(start, len(file), SEALED)]
        cases = [
            (flipped(file, start + n * SEALED + 9), n, "altered") for n in (0, 7, 8, 13, 19)
        ] + [
            (file[: start + 16 * SEALED], 15, "it is cut short"),
            (file[:-1], 19, "altered or cut short"),
            (file + b"\n", 19, "stray bytes follow"),
            (file[:start] + b"".join(chunks[:9] + chunks[10:]), 9, "altered"),
            (file[:start] + b"".join([chunks[1], chunks[0], *chunks[2:]]), 0, "altered"),
        ]
        for damaged, count, cause in cases:
            says = (cause, f"after {count * CHUNK} bytes")
            written = self.wattle("decrypt -k a.key", input=damaged, status=1, says=says)
            self.assertTrue(written == data[: count * CHUNK])
            self.damaged(damaged, cause)

    def test_the_header_is_authenticated_whole(self):
        file = self.wattle("encrypt -p a.pub -p b.pub data")
        lines = file.split(b"\n")
        self.damaged(b"\n".join(lines[:3] + lines[5:]), "header was altered")
        self.damaged(VERSION + b"-> other\n\n" + file[len(VERSION) :], "header was altered")
        self.damaged(self.wattle("encrypt -p b.pub data"), "for other keys")

    def test_the_cause_is_named(self):
        file, armored = self.encrypted(b"x"), self.encrypted(b"x", "--armor")
        self.damaged(b"", "empty")
        self.damaged(read("data"), "does not begin like an age file")
        self.damaged(file.replace(b"\n", b"\r\n"), "line endings")
        self.damaged(file.replace(b"/v1", b"/v2"), "another version")
        self.damaged(armored.decode().encode("utf-16"), "UTF-16")
        self.damaged(armored[:-40], "cut short")
        self.damaged(armored * 2, "follows the END line")
        self.damaged(VERSION + b"-> scrypt a 18\n\n" + file[len(VERSION) :], "mixes a passphrase")

    def test_armour_as_editors_leave_it(self):
        armored = self.encrypted(read("data"), "--armor")
        for saved in (
            b"\xef\xbb\xbf" + armored.replace(b"\n", b"\r\n"),
            b"\n\n" + textwrap.indent(armored.decode(), "    ").encode() + b"\n \n",
            armored.rstrip(),
        ):
            self.assertEqual(self.wattle("decrypt -k a.key", input=saved), read("data"))

    def test_other_recipients_and_limits(self):
        for stanzas, says in (
            (b"-> scrypt c2FsdA 18\n\n", ("passphrase", "age -d")),
            (b"-> ssh-ed25519 a b\n\n", ("ssh-ed25519", "age1pq")),
            (b"-> x\n\n" * 1025, ("1,024 recipients",)),
            (b"-> x\n" + base64.b64encode(bytes(48)).ljust(65, b"\n") * 33000 + b"\n", ("2 MiB",)),
        ):
            write("other", VERSION + stanzas + MAC_LINE + bytes(32))
            self.refused("decrypt -k a.key other -o x", *says)


class Keys(EncryptionCase):
    def test_every_form_of_a_key(self):
        secret = {"P": "open sesame"}
        self.wattle("key convert a.key -o a.identity --format age")
        self.wattle("key convert a.key -o locked.key --new-passphrase-env P", env=secret)
        self.assertEqual(os.stat("a.identity").st_mode & 0o777, 0o600)
        self.refused(
            "key convert locked.key -o x --format age --passphrase-env P",
            "--no-passphrase",
            env=secret,
        )
        typed = self.recipient("a").decode().strip()
        for public in (typed, "a.key", "a.identity"):
            write("sealed", self.wattle(f"encrypt -p {public} data"))
            for key in ("a.identity", "b.key -k a.key"):
                self.assertEqual(self.wattle(f"decrypt -k {key} sealed"), read("data"))
        opened = self.wattle("decrypt -k locked.key --passphrase-env P sealed", env=secret)
        self.assertEqual(opened, read("data"))
        self.assertEqual(self.wattle("key convert a.identity -o -"), read("a.key"))
        shown = self.show("a.identity")
        self.assertEqual((shown["format"], shown["type"]), ("age", "private"))

    def test_recipients_as_people_save_them(self):
        a, b = self.recipient("a").decode(), self.recipient("b").decode()
        for saved in (
            f"# team\r\n\r\n{a}{b}".replace("\n", "\r\n").encode("utf-8-sig"),
            (a + b).encode("utf-16"),
            f"Public key: {a}  '{b.strip()}' # second".encode(),
            f"{textwrap.fill(a, 76)}\n{textwrap.fill(b.upper(), 60)}".encode(),
        ):
            write("team", saved)
            file = self.wattle("encrypt -p team data")
            self.assertTrue(self.opens(file, "a.key") and self.opens(file, "b.key"))
        self.refused("key show team", "one key too many")

    def test_a_recipient_that_is_commented_out_gets_nothing(self):
        write("team", b"# " + self.recipient("a") + self.recipient("b"))
        file = self.wattle("encrypt -p team data")
        self.assertEqual((self.opens(file, "a.key"), self.opens(file, "b.key")), (False, True))
        write("team", b"# " + self.recipient("a"))
        self.refused("encrypt -p team data -o x")

    def test_at_most_1024_recipients(self):
        write("many", self.recipient("b") * 511)
        file = self.wattle("encrypt -p many -p many -p b.pub -p a.pub data")
        self.assertEqual(self.wattle("decrypt -k a.key", input=file), read("data"))
        self.refused("encrypt -p a.pub -p many -p many -p many data -o x", "at most 1024")

    def test_a_wrong_key_gets_advice(self):
        advice = "wattle keygen -s MLKEM768-X25519"
        recipient = self.recipient("a")
        write("sealed", self.encrypted(b"x"))
        self.refused("encrypt -p k.pub data -o x", "ML-KEM-512", "X25519 half", advice)
        self.refused("encrypt -p s.pub data -o x", "for signatures", advice)
        self.refused("decrypt -k k.key sealed -o x", advice)
        self.refused("decrypt -k a.pub sealed -o x", "found a public key")
        self.refused("decrypt -k sealed a.key -o x", "found an encrypted file")
        self.refused("key public k.pub --format age", advice)
        for contents, says in (
            (b"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 name\n", ("SSH", advice)),
            (recipient + b"age1yubikey1qqqqqqqqqqqqqqqqqqqqqqqq\n", ("line 2", "plugins", advice)),
            (recipient[:900] + b"\n" + recipient, ("line 1", "900 characters; expected 1959")),
            (recipient[:7] + recipient[8:-1] + b"q", ("checksum",)),
        ):
            write("wrong", contents)
            self.refused("encrypt -p wrong data -o x", *says)

    def test_no_secret_is_taken_or_shown_by_mistake(self):
        identity = self.wattle("key convert a.key --format age -o -").split()[-1].decode()
        self.refused(f"decrypt -k {identity} data -o x", "can see an identity")
        self.assertNotIn(identity[20:], self.message)
        write("x25519", random.Random(1).randbytes(32).hex().encode())
        self.refused("encrypt -s X-Wing -p x25519 data -o x", "length of a seed")
        self.refused("encap -s X-Wing -p x25519 -o x --secret y", "length of a seed")


unittest.main()
