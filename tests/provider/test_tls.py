"""Handshakes on loopback between the provider and stock OpenSSL, nginx, curl, Go and Chromium."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import unittest
from pathlib import Path

from programs import (
    ALL,
    GREETING,
    HYBRID,
    NGINX,
    RECENT,
    WATTLE,
    Case,
    Log,
    certify,
    nginx,
    run,
    s_server,
    wait_until,
)

GROUPS = {
    HYBRID: HYBRID,
    "SecP256r1MLKEM768": "SecP256r1MLKEM768",
    "SecP384r1MLKEM1024": "SecP384r1MLKEM1024",
    "MLKEM512": "ML-KEM-512",
    "MLKEM768": "ML-KEM-768",
    "MLKEM1024": "ML-KEM-1024",
}
SERVERS = [openssl for openssl in ALL if openssl.nginx]
GO = shutil.which(os.environ.get("WATTLE_GO", ""))


def s_client(server, options=""):
    return (
        f"s_client -connect 127.0.0.1:{server.port} -CAfile server-root.crt "
        f"-verify_return_error -verify_hostname localhost {options}"
    )


def curl(server, env=None):
    url = f"https://127.0.0.1:{server.port}/"
    options = ["-q", "-sS", "--noproxy", "*", "--cacert", "server-root.crt"]
    return run([NGINX.beside("curl"), *options, url], env=env)


class WithStockOpenSSL(Case):
    def test_each_group_in_both_roles(self):
        for openssl in self.each(ALL if RECENT else []):
            peer = RECENT[0]
            certify(peer.stock, "P-256")
            log = Log(openssl.folder)
            everything = "-groups " + ":".join(GROUPS)
            with s_server(openssl, everything, log.env) as server:
                for group in GROUPS:
                    self.assertIn(group, peer.stock(s_client(server, f"-groups {group}")))
            self.assertEqual(log.counts(), {f"encap {name}": 1 for name in GROUPS.values()})
            with s_server(peer, everything) as server:
                for group, name in GROUPS.items():
                    openssl.ours(s_client(server, f"-groups {group}"))
                    # An ephemeral key is never prepared.
                    self.assertEqual(openssl.work, {f"keygen {name}": 1, f"decap {name}": 1})

    def test_each_signature_from_both_sides(self):
        for openssl in self.each(RECENT):
            for kind in "ML-DSA-44", "ML-DSA-65", "ML-DSA-87":
                certify(openssl.stock, kind)
                asks = "-Verify 2 -verify_return_error -CAfile server-root.crt"
                shows = "-cert server.crt -key server.key"
                both = [f"sign {kind}", f"verify {kind}"]
                log = Log(openssl.folder)
                with s_server(openssl, asks, log.env) as server:
                    openssl.stock(s_client(server, shows))
                    wait_until(lambda: all(log.counts()[work] for work in both), both)  # noqa: B023
                with s_server(openssl, asks) as server:
                    openssl.ours(s_client(server, shows), did=both)

    def test_nothing_that_openssl_offers_is_lost(self):
        for openssl in self.each(RECENT):
            for what in "-tls-groups", "-tls-signature-algorithms":
                stock, ours = (
                    set(program(f"list {what}").lower().strip().split(":"))
                    for program in (openssl.stock, openssl.ours)
                )
                self.assertEqual(ours, stock)

    def test_classical_peers_are_still_served(self):
        for openssl in self.each():
            certify(openssl.stock, "P-256")
            with s_server(openssl, env=Log(openssl.folder).env) as server:
                for options in "-groups X25519", "-groups P-384:P-256", "-tls1_2":
                    self.assertIn("Verification: OK", openssl.stock(s_client(server, options)))
            with s_server(openssl, "-groups P-256") as server:
                openssl.ours(s_client(server), did=f"keygen {HYBRID}")

    def test_a_malformed_key_share_is_named(self):
        """Python's ssl writes the ClientHello, whose X25519 share is then swapped for ours."""

        def vector(size, data):
            return len(data).to_bytes(size, "big") + data

        def hello(share):
            outgoing = ssl.MemoryBIO()
            client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            client.check_hostname = False
            with self.assertRaises(ssl.SSLWantReadError):
                client.wrap_bio(ssl.MemoryBIO(), outgoing).do_handshake()
            body = outgoing.read()[9:]
            at = 34
            for size in 1, 2, 1:  # the session, the cipher suites and the compression
                at += size + int.from_bytes(body[at : at + size], "big")
            head, rest, extensions = body[:at], body[at + 2 :], b""
            ours = {10: vector(2, b"\x11\xec"), 51: vector(2, b"\x11\xec" + vector(2, share))}
            while rest:
                kind, end = int.from_bytes(rest[:2], "big"), 4 + int.from_bytes(rest[2:4], "big")
                extensions += rest[:2] + vector(2, ours.get(kind, rest[4:end]))
                rest = rest[end:]
            return b"\x16\x03\x01" + vector(2, b"\x01" + vector(3, head + vector(2, extensions)))

        point = b"\x09" + bytes(31)
        shares = {
            bytes(1184) + point: None,
            bytes(1184) + point[:31]: f"{HYBRID} public key of 1215 bytes",
            b"\xff" * 1184 + point: "out of range",
            bytes(1184 + 32): "a point of small order",
        }
        for openssl in self.each():
            certify(openssl.stock, "P-256")
            with s_server(openssl, env=Log(openssl.folder).env) as server:
                for share, cause in shares.items():
                    with socket.create_connection(("127.0.0.1", server.port)) as connection:
                        connection.sendall(hello(share))
                        handshake, alert = b"\x16", b"\x15"
                        self.assertEqual(connection.recv(1), alert if cause else handshake)
                    said = Path("server.txt").read_text
                    wait_until(lambda: not cause or cause in said(), cause)  # noqa: B023


@unittest.skipUnless(NGINX, "nginx is not installed")
class WithNginx(Case):
    def setUp(self):
        super().setUp()
        certify(NGINX.stock, "ML-DSA-65")

    def test_nginx_on_the_provider_serves_stock_curl(self):
        log = Log(NGINX.folder)
        with nginx(NGINX, log.env) as server:
            for _ in range(4):
                self.assertEqual(curl(server), f"{GREETING} {HYBRID}")
        work = {f"encap {HYBRID}": 4, "sign ML-DSA-65": 4, "prepare ML-DSA-65": 1}
        self.assertEqual(log.counts(), work)

    def test_stock_nginx_serves_curl_on_the_provider(self):
        log = Log(NGINX.folder)
        with nginx(NGINX) as server:
            self.assertEqual(curl(server, log.env), f"{GREETING} {HYBRID}")
        work = {f"keygen {HYBRID}": 1, f"decap {HYBRID}": 1, "verify ML-DSA-65": 2}
        self.assertEqual(log.counts(), work)


@unittest.skipUnless(len(SERVERS) > 1, "nginx is not installed for two OpenSSLs")
class WithOtherImplementations(Case):
    """nginx gets no options about groups: the provider's openssl.cnf is all that it needs."""

    @unittest.skipUnless(GO, "Go is not installed")
    def test_go(self):
        # Without optimising, its standard library takes far less time to compile.
        source = Path(__file__).with_name("client.go")
        env = os.environ | {"GOTOOLCHAIN": "local", "CGO_ENABLED": "0", "GOGC": "800"}
        hasty = "-gcflags=all=-N -l -dwarf=false"
        subprocess.run([GO, "build", hasty, "-o", "client", source], env=env, check=True)
        certify(NGINX.stock, "P-256")
        for openssl in self.each(SERVERS):
            log = Log(openssl.folder)
            with nginx(openssl, log.env) as server:
                answer = run(["./client", f"127.0.0.1:{server.port}", "server-root.crt"])
            self.assertEqual(answer, "HTTP/1.1 200 OK\n")
            self.assertEqual(log.counts(), {f"encap {HYBRID}": 1})

    @unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")
    def test_chromium(self):
        certify(NGINX.stock, "P-256")
        NGINX.stock("pkey -in server.key -pubout -outform DER -out server.der")
        NGINX.stock("dgst -sha256 -binary -out server.hash server.der")
        pin = NGINX.stock("base64 -in server.hash").strip()
        for openssl in self.each(SERVERS):
            log = Log(openssl.folder)
            with nginx(openssl, log.env) as server:
                page = run(
                    [
                        *("chromium", "--headless", "--disable-gpu", "--disable-quic"),
                        *("--no-first-run", "--disable-background-networking", "--disable-sync"),
                        *("--disable-component-update", "--no-proxy-server"),
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        *(["--no-sandbox"] if os.geteuid() == 0 else []),
                        f"--user-data-dir={os.getcwd()}/profile",
                        f"--ignore-certificate-errors-spki-list={pin}",
                        *("--dump-dom", f"https://127.0.0.1:{server.port}/"),
                    ]
                )
            self.assertRegex(page, f"{GREETING} ({HYBRID}|0x11ec)")
            self.assertEqual(set(log.counts()), {f"encap {HYBRID}"})


class Benchmark(Case):
    def test_every_row_is_measured(self):
        for openssl in self.each():
            folder = os.path.dirname(WATTLE) if openssl.is_system else openssl.folder
            found = json.loads(run([f"{folder}/wattle-handshake", "--rounds", "1", "--json"]))
            ours = [row for row in found["handshakes"] if row["provider"] == "wattle"]
            kinds = ["P-256", "ML-DSA-65"] if openssl.is_recent else ["P-256"]
            self.assertEqual([row["certificate"] for row in ours], kinds)
            self.assertEqual(
                [row["server_gain"] is not None for row in ours], [len(ours) > 1] * len(ours)
            )
            operations = [row["operation"] for row in found["calls"]]
            self.assertEqual(operations, ["sign", "verify", "encap", "decap"])


if __name__ == "__main__":
    unittest.main()
