"""Another system's server, on loopback and in a thread of this process."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))

    @property
    def json(self):
        return json.loads(self.body)


def _filled(status, content="", headers=None):
    return status, content, headers or {}


class Stub:
    """`answer` gives a status, and may add a page or a JSON value, and then headers."""

    host = "127.0.0.1"
    tls = None

    def answer(self, asked):
        return (200, "<!doctype html><title>Stub</title>")

    def __enter__(self):
        stub, self.asked, self.was_asked = self, [], threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                address = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                asked = Asked(
                    self.command, address.path, dict(parse_qsl(address.query)), headers, body
                )
                stub.asked.append(asked)
                stub.was_asked.set()
                status, content, more = _filled(*stub.answer(asked))
                is_page = isinstance(content, str)
                self.send_response(status)
                self.send_header("content-type", "text/html" if is_page else "application/json")
                for name, value in more.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write((content if is_page else json.dumps(content)).encode())

            do_GET = do_POST = respond  # noqa: N815

            def log_message(self, *_):
                pass

        ThreadingHTTPServer.request_queue_size = 128
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if self.tls:
            self.server.socket = self.tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"http://{self.host}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
