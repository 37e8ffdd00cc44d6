"""Output is all written or not at all, and never costs the user a key or an input."""

import itertools
import os
import resource
import stat
import unittest

from harness import SIGNER, Case, Terminal, der_of, folder_contents, pem_of, read, write

WRITERS = (
    f"keygen -s {SIGNER} -o new",
    f"keygen -s {SIGNER} -o s --force",
    "sign -k s.key data",
    "encap -p k.pub -o ct --secret ss",
    "decap -k k.key ct --secret ss",
    "key public k.key -o out --force",
    "key convert s.key -o s.key --force --form both",
)


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


class Failures(Case):
    def setUp(self):
        super().setUp()
        self.wattle("sign -k s.key data")
        self.wattle("encap -p k.pub -o ct --secret ss")

    def test_a_full_disk_at_every_step_changes_nothing(self):
        preload = {"LD_PRELOAD": os.environ["WATTLE_FAULTS"], "FAULT_CALLS": "write sync rename"}
        for line in WRITERS:
            before = folder_contents()
            for step in itertools.count(1):
                self.wattle(line, status=None, env={**preload, "FAULT_AT": str(step)})
                if "fault injected" not in self.message:
                    break
                self.assertEqual((self.status, folder_contents()), (2, before), f"{line}: {step}")
                self.assertIn("No space left", self.message)
            self.assertEqual(self.status, 0)
            self.assertGreater(step, 3, "a write, its sync and the folder's sync")
            self.assertFalse([name for name in os.listdir() if name.startswith(".")])

    def test_a_write_that_stops_halfway_changes_nothing(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

        for line in WRITERS:
            self.refused(line, "File too large", preexec_fn=limit)

    def test_failed_standard_output_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open("/dev/full", "wb") as full, open(writer, "wb") as broken:
            for line in (
                "sign -k s.key data -o -",
                "list",
                "key show s.key --json",
                "key public s.key",
            ):
                self.refused(line, "standard output", "No space left", stdout=full)
                self.refused(line, "Broken pipe", stdout=broken)
                self.refused(line, "standard output", preexec_fn=lambda: os.close(1))
        self.refused("encap -p k.pub -o ct --secret /dev/full", "No space left")

    def test_a_failed_signing_keeps_the_earlier_signature(self):
        self.refused("sign -k k.key data")
        self.refused("sign -k s.key missing -o data.sig", "missing")
        self.refused("sign -k s.key data -o nowhere/sig", "nowhere/")
        self.refused("sign -k s.key data -o .", "Is a directory")


class Protection(Case):
    def test_a_key_is_replaced_only_with_force(self):
        self.refused(f"keygen -s {SIGNER} -o s", "s.key already exists", "--force")
        os.rename("k.pub", "only.pub")
        self.refused(f"keygen -s {SIGNER} -o only", "only.pub already exists")
        self.refused("key public s.key -o k.key", "--force")
        self.refused("key convert s.key -o s.key", "--force")
        raw = self.wattle("key convert k.key -o - --format raw --form expanded")
        for key in (
            read("k.key"),
            der_of(read("k.key")),
            der_of(read("k.key")).hex().encode(),
            raw,
        ):
            write("plain", key)
            self.refused("sign -k s.key data -o plain", "looks like a key")
        self.wattle("sign -k s.key data -o plain --force")
        self.wattle("verify -p s.pub data --signature plain")

    def test_a_seed_is_replaced_only_with_force(self):
        self.wattle("encap -p k.pub -o ct --secret ss")
        others = ("sign -k s.key data -o seed", "encap -p k.pub --secret ss -o seed")
        secrets = ("encap -p k.pub -o ct --secret seed", "decap -k k.key ct --secret seed")
        for key in ("s.key", "k.key"):
            for format_, lines in (("hex", others + secrets), ("raw", others)):
                self.wattle(f"key convert {key} -o seed --force --format {format_}")
                for line in lines:
                    self.refused(line, "looks like a key")
        self.wattle(others[0] + " --force")

    def test_earlier_outputs_are_replaced_without_force(self):
        write("data.sig", pem_of(b"SIGNATURE", bytes(2420)))
        for _ in range(2):
            self.wattle("sign -k s.key data")
            self.wattle("encap -p k.pub -o ct --secret ss")
            self.wattle("decap -k k.key ct --secret ss")
        self.wattle("verify -p s.pub data")
        for label in (b"RSA PRIVATE KEY", b"CERTIFICATE"):
            write("data.sig", pem_of(b"SIGNATURE", b"first") + pem_of(label, b"second"))
            self.refused("sign -k s.key data", "looks like a key")

    def test_an_input_is_never_replaced(self):
        os.link("data", "hard")
        os.symlink("s.key", "soft")
        for target in ("data", "./hard", "s.key", "soft"):
            self.refused(f"sign -k s.key data -o {target} --force", "is an input")
        self.refused("key public s.key -o s.key --force", "is an input")
        with open("data", "rb") as data:
            self.refused("sign -k s.key - -o data", "is an input", stdin=data)
        with open("s.key", "ab") as key:
            self.refused("sign -k s.key data -o -", "is an input", stdout=key)

    def test_a_bundle_is_not_rewritten_in_place(self):
        os.symlink("bundle", "link")
        for other in (read("k.pub"), read("s.pub"), pem_of(b"EC PARAMETERS", b"\x05\x00")):
            write("bundle", read("s.key") + other)
            for target in ("bundle", "link"):
                self.refused(f"key convert bundle -o {target} --force", "other PEM blocks")
            self.wattle("key convert bundle -o single --force")
            self.assertEqual(read("single"), read("s.key"))

    def test_two_outputs_cannot_be_one_file(self):
        for ciphertext, secret in (("x", "./x"), ("-", "-"), ("data", "data")):
            self.refused(f"encap -p k.pub -o {ciphertext} --secret {secret}", "two outputs")

    def test_modes(self):
        os.chmod(write("ss", b"old"), 0o666)
        self.wattle(f"keygen -s {SIGNER} -o new", umask=0o002)
        self.wattle("encap -p k.pub -o ct --secret ss", umask=0o027)
        self.wattle("key convert s.key -o raw --format raw", umask=0)
        modes = [mode_of(path) for path in ("new.key", "new.pub", "ct", "ss", "raw")]
        self.assertEqual(modes, [0o600, 0o664, 0o640, 0o600, 0o600])
        self.wattle("encap -p k.pub -o ct --secret ss", umask=0)
        self.assertEqual(mode_of("ct"), 0o640)

    def test_a_secret_is_not_given_to_the_owner_of_the_file_that_it_replaces(self):
        other = 12345 if os.geteuid() == 0 else os.geteuid()  # only root can give files away
        for path in (write("ct", b"old"), write("ss", b"old"), "k.key"):
            os.chown(path, other, -1)
        self.wattle("encap -p k.pub -o ct --secret ss")
        self.wattle("key convert k.key -o k.key --force")
        owners = [os.stat(path).st_uid for path in ("ct", "ss", "k.key")]
        self.assertEqual(owners, [other, os.geteuid(), other])

    def test_binary_stays_off_the_terminal(self):
        terminal = Terminal("sign -k s.key data -o -")
        self.assertEqual(terminal.finish(), 2)
        self.assertIn(b"is a terminal", terminal.shown)


class Destinations(Case):
    def test_links_are_followed_and_kept(self):
        os.mkdir("links")
        os.symlink("../target", "links/sig")
        for _ in ("dangling", "leading to a file"):
            self.wattle("sign -k s.key data -o links/sig")
            self.assertTrue(os.path.islink("links/sig"))
            self.wattle("verify -p s.pub data --signature target")
        os.symlink("loop", "loop")
        self.refused("sign -k s.key data -o loop", "symbolic links")

    def test_pipes_and_devices_are_written_directly(self):
        os.mkfifo("fifo")
        with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
            self.wattle("key public s.key -o fifo")
            self.assertEqual(reader.read(), read("s.pub"))
        self.assertTrue(stat.S_ISFIFO(os.stat("fifo").st_mode))
        with open(write("log", b"earlier\n"), "ab") as log:
            self.wattle("key public s.key -o /dev/stdout", stdout=log)
            self.wattle(f"key public s.key -o /dev/fd/{log.fileno()}", pass_fds=[log.fileno()])
        self.assertEqual(read("log"), b"earlier\n" + 2 * read("s.pub"))


unittest.main()
