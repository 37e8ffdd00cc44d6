"""A bound key against a member that speaks TLS and demands a client certificate."""

import os
import subprocess
import unittest
from pathlib import Path

from etcd import HOST, Cluster, Tls
from fixtures import ALONE, running_etcd
from leaves import LMS
from signers import BoundCase


def certify(name, authority=None, subject="/O=Wattle tests", address=None, usage=None):
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-nodes", "-config", os.devnull, "-keyout", f"{name}.pem", "-out", f"{name}.crt"]
    command += ["-subj", f"{subject}/OU={name}"]
    command += ["-addext", f"basicConstraints=critical,CA:{str(authority is None).upper()}"]
    if authority:
        command += ["-CA", f"{authority}.crt", "-CAkey", f"{authority}.pem"]
    if address:
        command += ["-addext", f"subjectAltName=IP:{address}"]
    if usage:
        command += ["-addext", f"extendedKeyUsage={usage}"]
    subprocess.run(command, check=True, capture_output=True)
    return Path(f"{name}.crt").resolve(), Path(f"{name}.pem").resolve()


class Certificates(BoundCase):
    def test_both_sides_check_the_other(self):
        authority, _ = certify("ca")
        certify("other-ca")
        certify("stranger", "other-ca")
        tls = Tls(authority, *certify("server", "ca", address=HOST), *certify("client", "ca"))
        cluster = self.enterContext(running_etcd(tls=tls))
        self.make(LMS)
        self.wattle("key bind h.key -o b.key -n 9", env=cluster.environment())

        trust, client = "--etcd-cacert ca.crt", "--etcd-cert client.crt --etcd-key client.pem"
        port = cluster.members[0].port
        for options, says in [
            (trust, "alert"),
            (f"{trust} --etcd-cert stranger.crt --etcd-key stranger.pem", "alert"),
            (f"{trust} --etcd-cert client.crt --etcd-key stranger.pem", "private key"),
            (f"--etcd-cacert other-ca.crt {client}", "certificate problem"),
            (client, "certificate problem"),
            (f"{trust} {client} --etcd localhost:{port}", "host name"),
        ]:
            with self.subTest(options):
                self.refused(f"sign -k b.key data {options}", "was refused", "TLS: ", says)
        self.refused(f"sign -k b.key data --etcd http://{HOST}:{port} --etcd-timeout 1", "etcd")
        self.assertEqual(self.sign("b.key", *trust.split(), *client.split()), 0)
        self.assertEqual(self.sign("b.key", env=cluster.environment()), 1)

    def test_a_member_whose_certificate_is_only_for_servers(self):
        authority, _ = certify("ca")
        server = certify("server", "ca", address=HOST, usage="serverAuth")
        cluster = Cluster(Path("etcd"), 1, Tls(authority, *server, *certify("client", "ca")), ALONE)
        self.addCleanup(cluster.stop)
        cluster.launch(cluster.members[0])
        self.make(LMS)
        line, says = "key bind h.key -o b.key -n 9", ["allows only serverAuth", "add clientAuth"]
        self.wattle(line, status=2, says=says, env=cluster.environment())
        self.assertNotIn("quorum", self.message)


if __name__ == "__main__":
    unittest.main()
