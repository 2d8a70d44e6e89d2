"""A real HTTP server on loopback."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Response:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    target: str
    path: str
    query: dict
    at: float
    handler: BaseHTTPRequestHandler
    status: int | None = None

    def json(self):
        return json.loads(self.handler.rfile.read(int(self.handler.headers["Content-Length"])))


class Server:
    """A route is a body, a Response, a list of them served in turn, or a function of the Request."""

    def __init__(self, tls=None):
        self.routes, self.requests = {}, []
        self.stopping = threading.Event()
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server._answer(self)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.handle_error = lambda *_: None  # Clients hang up on purpose.
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def hits(self, path):
        return [request for request in self.requests if request.path == path]

    def close(self):
        self.stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, handler):
        parts = urlsplit(handler.path)
        request = Request(handler.path, parts.path, dict(parse_qsl(parts.query)), time.monotonic(), handler)
        self.requests.append(request)
        reply = self.routes.get(parts.path, Response(status=404))
        if isinstance(reply, list):
            reply = reply.pop(0) if reply[1:] else reply[0]
        if callable(reply):
            reply = reply(request)
        if reply is None:  # The route wrote to the socket itself.
            return
        reply = reply if isinstance(reply, Response) else Response(reply)
        body = json.dumps(reply.body) if isinstance(reply.body, dict | list) else reply.body
        body = body.encode() if isinstance(body, str) else body
        if reply.headers.get("ETag", "") == handler.headers["If-None-Match"]:
            reply, body = Response(status=304), b""
        request.status = reply.status
        handler.send_response(reply.status)
        for name, value in ({"Content-Length": len(body)} | reply.headers).items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(body)


def moved_to(path):
    return Response(status=301, headers={"Location": path})
