"""A stand-in for Ollama's HTTP API on this machine."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def ollama(monkeypatch, answer, models=("qwen3:8b",)):
    """Gives the list of requests, each a path and a body. `answer` turns a prompt into the model's text."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, asked))
            is_known = asked["model"] in models
            self.send_response(200 if is_known else 404)
            self.end_headers()
            reply = {"response": answer(asked["prompt"])} if is_known else {"error": "model not found"}
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield requests
        finally:
            server.shutdown()
