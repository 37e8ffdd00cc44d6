"""Keys, signatures and ciphertexts cross to pyca/cryptography and back."""

import unittest

import wattle

try:
    from cryptography.hazmat.primitives import serialization as theirs
    from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem
except ImportError:
    mldsa = None


@unittest.skipUnless(mldsa, "there is no pyca/cryptography with ML-DSA")
class Pyca(unittest.TestCase):
    def pairs(self, scheme, kind):
        """One key on both sides, made first here and then there."""
        ours = wattle.generate(scheme)
        yield ours, theirs.load_pem_private_key(ours.private_bytes(), None)
        other = kind.generate()
        der = other.private_bytes(
            theirs.Encoding.DER, theirs.PrivateFormat.PKCS8, theirs.NoEncryption()
        )
        ours = wattle.load(der)
        self.assertEqual(ours.private_bytes_raw(), other.private_bytes_raw())
        pem = other.public_key().public_bytes(
            theirs.Encoding.PEM, theirs.PublicFormat.SubjectPublicKeyInfo
        )
        self.assertEqual(ours.public_key().public_bytes(), pem)
        yield ours, other

    def test_signatures(self):
        for size in (44, 65, 87):
            kind = getattr(mldsa, f"MLDSA{size}PrivateKey")
            for ours, other in self.pairs(f"ML-DSA-{size}", kind):
                public = ours.public_key()
                for context in (None, b"use"):
                    other.public_key().verify(ours.sign(b"data", context), b"data", context)
                    public.verify(other.sign(b"data", context), b"data", context)
                with self.assertRaises(wattle.InvalidSignature):
                    public.verify(other.sign(b"data", b"use"), b"data")

    def test_shared_secrets(self):
        for size in (768, 1024):
            kind = getattr(mlkem, f"MLKEM{size}PrivateKey")
            for ours, other in self.pairs(f"ML-KEM-{size}", kind):
                for sender, receiver in ((ours, other), (other, ours)):
                    secret, ciphertext = sender.public_key().encapsulate()
                    self.assertEqual(receiver.decapsulate(ciphertext), secret)

    def test_encrypted_keys(self):
        key = wattle.generate("ML-DSA-44")
        der = key.private_bytes(
            wattle.Encoding.DER, wattle.PrivateFormat.PKCS8, wattle.BestAvailableEncryption(b"pw")
        )
        pem = theirs.load_der_private_key(der, b"pw").private_bytes(
            theirs.Encoding.PEM, theirs.PrivateFormat.PKCS8, theirs.BestAvailableEncryption(b"new")
        )
        self.assertEqual(wattle.load(pem, b"new").private_bytes_raw(), key.private_bytes_raw())

    def test_their_encryption_is_not_taken_for_none(self):
        with self.assertRaisesRegex(TypeError, "wattle.BestAvailableEncryption"):
            wattle.generate("ML-DSA-44").private_bytes(
                encryption_algorithm=theirs.BestAvailableEncryption(b"pw")
            )
