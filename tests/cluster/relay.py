"""An endpoint on loopback that passes requests on to an etcd member, and spoils chosen ones."""

import http.client
import http.server
import threading

from etcd import HOST, PATIENCE, wait_for


class Gate:
    """A step for a relay: holds a request until it is opened."""

    def __init__(self, then=None):
        self.reached, self.opened, self.then = threading.Event(), threading.Event(), then

    def __call__(self):
        self.reached.set()
        self.opened.wait(PATIENCE)
        return self.then

    def wait(self):
        wait_for("a request at the gate", self.reached.is_set)


class Relay:
    """`plan` holds what to do with the next requests to `path`; the rest pass unchanged.

    "drop": applied, and the connection closes. "hang": applied, and never answered. "lose": not
    applied, and the connection closes. A status and a body: not applied, and answered so. A
    function: called first, and its result is the step.
    """

    def __init__(self, member):
        self.plan, self.path = [], "/v3/kv/txn"
        self.bodies = []
        self.bytes_in = self.bytes_out = 0
        self.closing = threading.Event()
        relay = self

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                relay.bodies.append(body)
                relay.bytes_in += len(self.raw_requestline) + 2 + len(body)
                relay.bytes_in += sum(len(f"{k}: {v}\r\n") for k, v in self.headers.items())
                step = relay.plan.pop(0) if relay.plan and self.path == relay.path else None
                step = step() if callable(step) else step
                answer = step if isinstance(step, tuple) or step == "lose" else self.pass_on(body)
                step = "lose" if answer is None else step
                if step == "hang":
                    relay.closing.wait()
                if isinstance(step, str):
                    self.close_connection = True
                    return
                head = b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n" % (answer[0], len(answer[1]))
                relay.bytes_out += len(head) + len(answer[1])
                try:
                    self.wfile.write(head + answer[1])
                except OSError:
                    self.close_connection = True

            def pass_on(self, body):
                connection = http.client.HTTPConnection(HOST, member.port)
                try:
                    connection.request("POST", self.path, body)
                    response = connection.getresponse()
                    return response.status, response.read()
                except (OSError, http.client.HTTPException):
                    return None
                finally:
                    connection.close()

        self.server = http.server.ThreadingHTTPServer((HOST, 0), Handler)
        self.url = f"http://{HOST}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
