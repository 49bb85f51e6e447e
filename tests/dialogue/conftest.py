"""An endpoint of the OpenAI protocol on loopback, which says what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Server(ThreadingHTTPServer):
    """`answer(prompt)` gives a reply, a choice as a dict, (status, body), or None to hang."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.redirect = [], [], ""
        self.answer, self.closing = lambda prompt: "e", threading.Event()

    def says(self, *answers):
        """These in turn, and then the last for ever."""
        left = list(answers)
        self.answer = lambda prompt: left.pop(0) if len(left) > 1 else left[0]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        answer = self.server.answer(request["messages"][-1]["content"])
        if answer is None:
            self.server.closing.wait()
            return
        if isinstance(answer, str):
            answer = {"message": {"content": answer}}
        if isinstance(answer, dict):
            usage = {"prompt_tokens": 100, "completion_tokens": 7}
            choices = [{"finish_reason": "stop"} | answer]
            answer = 200, json.dumps({"choices": choices, "usage": usage})
        status, body = answer
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body.encode())))
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", self.server.redirect)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    pytest.importorskip("openai")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    servers = []

    def serve():
        servers.append(server := Server())
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield serve
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def key(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-Zq81/wX4k+Vb7nR2jT9c")
    return "sk-Zq81/wX4k+Vb7nR2jT9c"
