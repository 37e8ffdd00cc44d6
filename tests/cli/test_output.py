"""Output is all written or not at all, and never costs the user a key or an input."""

import itertools
import os
import random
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
            self.refused("sign -k s.key data -o plain", "does not look like a signature")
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
                    self.refused(line, "does not look like")
        self.refused(secrets[0], "does not look like a shared secret")
        self.wattle(others[0] + " --force")
        self.wattle("key convert s.key -o raw.seed --format raw")
        self.refused("decap -k k.key ct --secret raw.seed", "already exists")

    def test_swapped_arguments_cost_no_file(self):
        self.wattle("encap -p k.pub -o ct --secret ss")
        noise = random.Random(1).randbytes
        files = [noise(size) for size in (1, 33, 1024, 2421, 4096, 3 << 20)]
        files += [fill * size for fill in (b"\0", b"x") for size in (32, 768, 2420)]
        files += [b"\xff" * 2420, pem_of(b"SIGNATURE", noise(2420))]
        for contents in files:
            write("mine", contents)
            for line in (
                "sign -k s.key -o mine data",
                "encap -p k.pub -o mine --secret ss",
                "encap -p k.pub -o ct --secret mine",
                "decap -k k.key ct --secret mine",
            ):
                self.refused(line, "mine already exists", "--force")
        write("data.sig", b"notes")
        self.refused("sign -k s.key data", "data.sig already exists")
        self.wattle("sign -k s.key data --force")
        self.refused("sign -k s.key data -o ct", "not look like a signature")
        self.refused("encap -p k.pub -o data.sig --secret ss", "not look like a ciphertext")

    def test_no_raw_key_passes_for_an_earlier_output(self):
        for scheme in ("ML-KEM-1024", "ML-DSA-87", "Falcon-512", "Falcon-1024"):
            self.wattle(f"keygen -s {scheme} -o x --force")
            for line in ("key public x.key", "key convert x.key --form expanded"):
                self.wattle(f"{line} --format raw -o raw --force")
                self.refused("sign -k s.key data -o raw", "already exists")
                self.refused("encap -p k.pub --secret ss -o raw", "already exists")

    def test_earlier_outputs_of_any_scheme_are_replaced_without_force(self):
        write("data.sig", b"")
        for scheme in (
            *("ML-DSA-87", "Falcon-512", "Falcon-padded-1024", "SLH-DSA-SHA2-128f", "Hawk-512"),
            *("HAETAE-2", "LMS-SHA256_192-H5-W8", "HSS-SHA256-H5-W1/H5-W2", "XMSSMT-SHA2_20/4_256"),
        ):
            state = {"XDG_STATE_HOME": os.path.abspath("state")}
            self.wattle(f"keygen -s {scheme} -o x --force --allow-broken", env=state)
            self.wattle("sign -k x.key data --allow-broken", env=state)
            self.wattle("sign -k s.key data")
        self.wattle("keygen -s ML-KEM-1024 -o big")
        for key in ("big", "big", "k", "k"):
            self.wattle(f"encap -p {key}.pub -o ct --secret ss")
            self.wattle(f"decap -k {key}.key ct --secret ss")

    def test_a_falcon_signature_as_long_as_a_secret_key_is_replaced(self):
        write("data.sig", b"\x3a" + random.Random(2).randbytes(1279) + b"\x80")
        self.wattle("keygen -s Falcon-1024 -o f")
        self.wattle("sign -k f.key data")
        self.wattle("verify -p f.pub data")

    def test_nothing_goes_to_the_keys_cache(self):
        state = {"XDG_STATE_HOME": os.path.abspath("state")}
        self.wattle("keygen -s LMS-SHA256-H5-W2 -o h", env=state)
        os.symlink("h.key", "current")
        os.symlink("h.key.cache", "link")
        for key in ("h.key", "current"):
            for target in ("h.key.cache", "./h.key.cache1", "link"):
                self.refused(f"sign -k {key} data -o {target} --force", "its cache", env=state)
        self.refused("key public h.key -o h.key.cache --force", "its cache", env=state)
        self.refused("key split h.key -n 1 -o h.key.cache1", "its cache", env=state)
        self.refused("sign -k s.key data -o h.key.cache", "already exists")
        self.wattle("sign -k h.key data -o h.key.cache.sig", env=state)

    def test_a_passphrase_is_an_input_by_any_name(self):
        with open(write("phrase", b"secret\n"), "rb") as phrase:
            fd = phrase.fileno()
            line = f"key convert s.key -o phrase --force --passphrase-fd {fd}"
            self.refused(line, "is an input", pass_fds=[fd])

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
            self.refused(f"encap -p k.pub -o {ciphertext} --secret {secret} --force", "two outputs")

    def test_modes(self):
        os.chmod(write("ss", b""), 0o666)
        self.wattle(f"keygen -s {SIGNER} -o new", umask=0o002)
        self.wattle("encap -p k.pub -o ct --secret ss", umask=0o027)
        self.wattle("key convert s.key -o raw --format raw", umask=0)
        modes = [mode_of(path) for path in ("new.key", "new.pub", "ct", "ss", "raw")]
        self.assertEqual(modes, [0o600, 0o664, 0o640, 0o600, 0o600])
        self.wattle("encap -p k.pub -o ct --secret ss", umask=0)
        self.assertEqual(mode_of("ct"), 0o640)

    def test_a_secret_is_not_given_to_the_owner_of_the_file_that_it_replaces(self):
        other = 12345 if os.geteuid() == 0 else os.geteuid()  # only root can give files away
        for path in (write("ct", b""), write("ss", b""), "k.key"):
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

    def test_an_implied_name_is_never_a_pipe_or_a_device(self):
        for make in (os.mkfifo, lambda path: os.symlink(os.devnull, path)):
            for path, line in (
                ("data.sig", "sign -k s.key data"),
                ("data.sig", "sign -k s.key data --force"),
                ("data.sig", "verify -p s.pub data"),
                ("data.sig", "verify -p s.pub data --lines"),
                ("new.key", f"keygen -s {SIGNER} -o new"),
                ("new.pub", f"keygen -s {SIGNER} -o new"),
            ):
                make(path)
                self.refused(line, f"{path} is a pipe or a device")
                os.unlink(path)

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
