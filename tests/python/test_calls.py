"""Arguments, buffers, files, batches, threads and pools."""

import array
import copy
import io
import mmap
import os
import pickle
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import wattle
from support import Case

KEY = wattle.generate("ML-DSA-44")
PUBLIC = KEY.public_key()


class Arguments(Case):
    def test_mistakes_are_named(self):
        kem = wattle.generate("ML-KEM-512")
        for kind, words, mistake in (
            (TypeError, "data must be bytes-like or a binary file.*str", lambda: KEY.sign("text")),
            (TypeError, "context must be bytes-like", lambda: KEY.sign(b"", "use")),
            (TypeError, "signature must be bytes-like", lambda: PUBLIC.verify(None, b"")),
            (TypeError, "unexpected keyword argument 'ctx'", lambda: KEY.sign(b"", ctx=b"")),
            (TypeError, "multiple values for argument 'data'", lambda: KEY.sign(b"", data=b"")),
            (TypeError, "missing required argument 'data'", lambda: PUBLIC.verify(b"")),
            (TypeError, "at most 2 positional", lambda: KEY.sign(b"", b"", True)),
            (TypeError, "cannot create", wattle.PrivateKey),
            (BufferError, "contiguous", lambda: KEY.sign(memoryview(b"data")[::2])),
            (ValueError, "longer than 255", lambda: KEY.sign(b"", bytes(256))),
            (ValueError, "'MD5' is no hash", lambda: KEY.sign(b"", prehash="MD5")),
            (ValueError, "weaker.*allow_broken", lambda: KEY.sign(b"", prehash="SHA2-224")),
            (ValueError, "prehashed needs", lambda: KEY.sign(bytes(32), prehashed=True)),
            (ValueError, "wrong length", lambda: KEY.sign_mu(bytes(63))),
            (ValueError, "ciphertext has the wrong length", lambda: kem.decapsulate(b"short")),
            (wattle.InvalidKey, "length", lambda: wattle.from_public_bytes("ML-DSA-44", b"")),
            (wattle.InvalidSignature, "not valid", lambda: PUBLIC.verify(b"", b"")),
        ):
            self.refused(kind, words, mistake)

    def test_signing_is_hedged_unless_asked(self):
        self.assertNotEqual(KEY.sign(b""), KEY.sign(b""))
        self.assertEqual(KEY.sign(b"", deterministic=True), KEY.sign(data=b"", deterministic=True))

    def test_any_buffer_serves_and_is_let_go(self):
        data = os.urandom(64)
        signature = bytearray(KEY.sign(data, bytearray(b"use")))
        with mmap.mmap(-1, len(data)) as mapping:
            mapping.write(data)  # its position is now at the end, and does not count
            for buffer in (bytearray(data), memoryview(data), array.array("I", data), mapping):
                PUBLIC.verify(signature, buffer, memoryview(b"use"))
        signature.clear()

    def test_nothing_is_copied_or_leaked(self):
        data = bytearray(1 << 20)
        signature = KEY.sign(data)
        references = sys.getrefcount(signature), sys.getrefcount(PUBLIC)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        PUBLIC.verify(signature, data)
        for _ in range(100):
            wattle.verify_batch([(PUBLIC, KEY.sign(io.BytesIO(bytes(2000))), bytes(2000))])
            self.assertRaises(wattle.InvalidSignature, PUBLIC.verify, signature, bytes(2000))
            wattle.generate("ML-KEM-1024").public_key().encapsulate()
        self.assertLess(tracemalloc.get_traced_memory()[1], 100_000)
        self.assertEqual((sys.getrefcount(signature), sys.getrefcount(PUBLIC)), references)

    def test_secrets_stay_inside(self):
        self.assertEqual(repr(KEY), "<wattle.PrivateKey ML-DSA-44>")
        self.assertNotIn("hunter", repr(wattle.BestAvailableEncryption("hunter")))
        self.refused(TypeError, "cannot be pickled", pickle.dumps, KEY)
        self.assertIs(copy.deepcopy(KEY), KEY)
        self.assertEqual({pickle.loads(pickle.dumps(PUBLIC))}, {PUBLIC})
        self.assertNotEqual(wattle.generate("ML-DSA-44").public_key(), PUBLIC)

    def test_a_key_prepares_itself_at_its_eighth_use(self):
        key = wattle.from_seed_bytes("ML-DSA-44", KEY.private_bytes_raw())
        made = [(key.sign(b"", deterministic=True), key.prepared) for _ in range(9)]
        self.assertEqual(made, [(made[0][0], use >= 8) for use in range(1, 10)])


class Files(Case):
    def test_the_rest_of_a_file_is_the_message(self):
        data = os.urandom(150_000)
        for key in (KEY, wattle.generate("SLH-DSA-SHA2-128f")):
            file = io.BytesIO(b"head" + data)
            file.seek(4)
            signature = key.sign(file, deterministic=True)
            self.assertEqual(signature, key.sign(data, deterministic=True))
            key.public_key().verify(signature, io.BytesIO(data))
            with self.assertRaises(wattle.InvalidSignature):
                key.public_key().verify(signature, io.BytesIO(data[:-1]))

    def test_a_pipe_is_not_read_twice_nor_taken_to_end_when_it_waits(self):
        key = wattle.generate("SLH-DSA-SHA2-128f")
        reading, writing = os.pipe()
        with open(reading, "rb", 0) as pipe:
            os.set_blocking(reading, False)
            self.refused(TypeError, "NoneType", KEY.sign, pipe)
            os.write(writing, b"data")
            os.close(writing)
            self.refused(wattle.InvalidArgument, "cannot seek", key.sign, pipe)
            signature = key.sign(pipe, prehash="SHA2-256")
        key.public_key().verify(signature, b"data", prehash="SHA2-256")

    def test_a_failed_read_gives_no_signature(self):
        class Failing(io.BytesIO):
            def read(self, size):
                return super().read(size) or 1 / 0

        self.refused(ZeroDivisionError, "", KEY.sign, Failing(b"data"))
        self.refused(TypeError, "binary mode", KEY.sign, io.StringIO("text"))


class Batches(Case):
    def test_every_invalid_item_is_listed(self):
        falcon = wattle.generate("Falcon-512")
        items = [(PUBLIC, KEY.sign(bytes(i), b"use"), bytes(i), b"use") for i in range(20)]
        items.append((falcon.public_key(), falcon.sign(b"data"), b"data"))
        wattle.verify_batch(iter(items))
        items[3], items[20] = items[3][:3], (*items[20][:2], b"date")
        error = self.refused(wattle.InvalidSignature, "2 of 21", wattle.verify_batch, items)
        self.assertEqual(error.indices, (3, 20))
        self.refused(ValueError, "no context", wattle.verify_batch, [(*items[20], b"use")])
        self.refused(TypeError, "Key", wattle.verify_batch, [items[0], (b"key", b"", b"")])


class Threads(Case):
    def test_long_work_releases_the_gil_and_holds_the_buffer(self):
        data, met = bytearray(1 << 20), threading.Event()

        def sign():
            for _ in range(2000):
                met.is_set() or KEY.sign(data)

        # This thread can find the buffer in use only while the other has let go of the GIL.
        worker = threading.Thread(target=sign)
        worker.start()
        while worker.is_alive():
            try:
                data.append(data.pop())
                os.sched_yield()
            except BufferError:
                met.set()
                worker.join()
        self.assertTrue(met.is_set())

    def test_they_share_keys_and_pools(self):
        key = wattle.generate("ML-DSA-44")
        public, messages = key.public_key(), [bytes(i) for i in range(100)]
        with ThreadPoolExecutor(4) as threads:
            signatures = list(threads.map(key.sign, messages))
            with wattle.Pool(key) as pool:
                pool.start()
                signatures += threads.map(pool.sign, messages)
            self.assertEqual(len(list(threads.map(public.verify, signatures, messages * 2))), 200)


class Pools(Case):
    def test_its_life(self):
        with wattle.Pool(KEY, fallback=False) as pool:
            self.refused(wattle.PoolEmpty, "run out", pool.sign, b"")
            pool.fill(16)
            self.assertEqual(repr(pool), "<wattle.Pool with 16 of 512 entries>")
            pool.fill()
            PUBLIC.verify(pool.sign(b"data", b"use"), b"data", b"use")
            self.assertEqual(pool.info()[2:], (1, 1, None))
            for copier in (copy.copy, copy.deepcopy, pickle.dumps):
                self.refused(TypeError, "cannot be pickled or copied", copier, pool)
        for use in (lambda: pool.sign(b""), pool.fill, pool.start):
            self.refused(ValueError, "closed", use)
        self.refused(ValueError, "at most 1,048,576", wattle.Pool, KEY, 2**70)
        self.refused(ValueError, "operation", wattle.Pool, wattle.generate("ML-KEM-512"))

    def test_closing_waits_for_a_call_in_progress(self):
        class Closing:
            def __bool__(self):
                pool.close()
                return False

        pool = wattle.Pool(KEY)
        pool.fill()
        PUBLIC.verify(pool.sign(b"data", prehashed=Closing()), b"data")
        self.assertEqual(pool.info().capacity, 0)
