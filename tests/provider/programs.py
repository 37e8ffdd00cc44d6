"""Real programs on each OpenSSL that the provider was built for, with it and without.

The build folder, where $WATTLE is, lists them in provider/builds.txt as VERSION,PROGRAM,FOLDER. A
run on the provider writes the provider's log, from which the tests see that it did the work.
"""

import collections
import contextlib
import http.server
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

WATTLE = os.path.abspath(os.environ["WATTLE"])
HYBRID = "X25519MLKEM768"
GREETING = "hello from nginx"
PATIENCE = 60


def give_up(reason):
    print(f"SKIPPED: {reason}")
    sys.exit(77)


def run(command, status=0, env=None, **more):
    done = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=PATIENCE,
        check=False,
        **more,
    )
    output = done.stdout + done.stderr
    assert done.returncode == status or (status is None and done.returncode > 0), (command, output)
    return output


def wattle(line, **more):
    return run([WATTLE, *line.split()], **more)


class Log:
    """A configuration that loads the provider with a log of its own."""

    def __init__(self, folder, settings=""):
        handle, self.path = tempfile.mkstemp(".log", dir=os.getcwd())
        os.close(handle)
        config = Path(self.path).with_suffix(".cnf")
        config.write_text(f".include {folder}/openssl.cnf\nlog = {self.path}\n{settings}\n")
        self.env = {"OPENSSL_CONF": str(config)}

    def lines(self):
        """Each is a process, an operation and an algorithm."""
        return [line.split() for line in Path(self.path).read_text().splitlines()]

    def counts(self):
        return collections.Counter(f"{operation} {name}" for _, operation, name in self.lines())


class OpenSSL:
    def __init__(self, description):
        version, self.program, self.folder = description.split(",")
        self.version = tuple(map(int, version.split(".")))
        self.is_recent = self.version >= (3, 5)
        self.work = None
        self.is_system = self.folder.endswith("/system")
        self.nginx = self.beside("nginx")
        if self.is_system:
            self.nginx = shutil.which(os.environ.get("WATTLE_SYSTEM_NGINX", ""))

    def __repr__(self):
        return "OpenSSL {}.{}".format(*self.version)

    def beside(self, name):
        return shutil.which(name, path=os.path.dirname(self.program))

    def stock(self, line, **more):
        return run([self.program, *line.split()], **more)

    def ours(self, line, did=(), settings="", **more):
        """Runs on the provider, which must have done all of `did`. `work` then counts it."""
        log = Log(self.folder, settings)
        output = run([self.program, *line.split()], env=log.env, **more)
        self.work = log.counts()
        for expected in [did] if isinstance(did, str) else did:
            assert self.work[expected] > 0, (self, line, expected, self.work)
        return output

    def refuses(self, line, cause, **more):
        output = self.ours(line, status=None, **more)
        assert cause in output, (self, line, cause, output)


os.environ.pop("OPENSSL_CONF", None)
BUILDS = Path(WATTLE).parent / "provider/builds.txt"
ALL = [OpenSSL(description) for description in BUILDS.read_text().splitlines()]
RECENT = [openssl for openssl in ALL if openssl.is_recent]
NGINX = next((openssl for openssl in RECENT if openssl.nginx), None)


def certify(make, kind, name="server"):
    """A root and a certificate for localhost under it, both of one kind of key."""
    key = "ec -pkeyopt ec_paramgen_curve:P-256" if kind == "P-256" else kind
    common = f"req -x509 -noenc -days 2 -newkey {key}"
    make(f"{common} -subj /CN=root -keyout {name}-root.key -out {name}-root.crt")
    make(
        f"{common} -subj /CN=localhost -keyout {name}.key -out {name}.crt "
        f"-CA {name}-root.crt -CAkey {name}-root.key -addext basicConstraints=CA:FALSE "
        "-addext subjectAltName=DNS:localhost,IP:127.0.0.1"
    )


def free_port():
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as holder:
        return holder.server_port


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, what
        time.sleep(0.02)


@contextlib.contextmanager
def serving(command, port, env=None):
    """Runs a server until the block ends. Its messages go to server.txt."""

    def listens():
        assert process.poll() is None, Path("server.txt").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with open("server.txt", "w") as messages:
        process = subprocess.Popen(
            command,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=messages,
            stderr=messages,
        )
    try:
        wait_until(listens, "the server did not start")
        process.port = port
        yield process
    finally:
        process.terminate()
        process.wait(PATIENCE)


def s_server(openssl, options="", env=None):
    port = free_port()
    line = f"s_server -www -accept 127.0.0.1:{port} -cert server.crt -key server.key {options}"
    return serving([openssl.program, *line.split()], port, env)


def nginx(openssl, env=None, workers=1, more=""):
    """Says nothing of groups or signatures, and answers with the group that was agreed."""
    port = free_port()
    temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    Path("nginx.conf").write_text(f"""
        {"user root root;" if os.geteuid() == 0 else ""}
        daemon off; pid nginx.pid; error_log stderr warn; worker_processes {workers};
        events {{}}
        http {{
            access_log off;
            {" ".join(f"{name}_temp_path {name};" for name in temporary)}
            server {{
                listen 127.0.0.1:{port} ssl;
                ssl_certificate server.crt; ssl_certificate_key server.key;
                ssl_protocols TLSv1.2 TLSv1.3; {more}
                location / {{ return 200 "{GREETING} $ssl_curve"; }}
            }}
        }}""")
    here = os.getcwd()
    command = [openssl.nginx, "-p", here, "-c", f"{here}/nginx.conf", "-e", "stderr"]
    return serving(command, port, env)


def enter_scratch_folder(stack):
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    stack.callback(os.chdir, os.getcwd())
    os.chdir(folder)
    os.environ["XDG_STATE_HOME"] = f"{folder}/state"


class Case(unittest.TestCase):
    def setUp(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        enter_scratch_folder(stack)
        Path("message").write_bytes(b"a message\n" * 1000)

    def each(self, builds=ALL):
        """A failure names the OpenSSL that it happened on."""
        if not builds:
            self.skipTest("there is no OpenSSL 3.5 or later")
        for openssl in builds:
            print("on", openssl, file=sys.stderr)
            yield openssl
