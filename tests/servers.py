"""A local HTTP server whose replies a test scripts, and the replies of a real vLLM server to play through it."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Reply = tuple[int, str | bytes]
Script = Reply | Callable[[Any], Reply]


@dataclass
class Server:
    url: str = ""
    replies: dict[str, list[Script]] = field(default_factory=dict)  # played in order; the last one repeats
    requests: list[tuple[str, Any]] = field(default_factory=list)

    def sent(self, path: str) -> list[Any]:
        return [body for requested, body in self.requests if requested == path]


@contextmanager
def scripted_server() -> Iterator[Server]:
    server = Server()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
            server.requests.append((self.path, body))
            scripts = server.replies.get(self.path, [(404, "{}")])
            script = scripts.pop(0) if len(scripts) > 1 else scripts[0]
            status, text = script(body) if callable(script) else script
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode() if isinstance(text, str) else text)

        do_GET = do_POST  # noqa: N815

        def log_message(self, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        server.url = f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        http.shutdown()


def recorded(name: str) -> Reply:
    """A reply of vLLM 0.32 serving SmolLM2-135M-Instruct."""
    exchange = json.loads((Path(__file__).parent / f"backends/vllm_replies/{name}.json").read_text(encoding="utf-8"))
    return exchange["status"], exchange["body"]


def streamed(text: str, finish: str | None = "stop", logprob: float = -0.1, usage: Any = None) -> Reply:
    """Any text, in the chunks of the recorded stream."""
    first, token, *_, last = (json.loads(line[6:]) for line in recorded("stream")[1].split("\n\n") if "{" in line)
    choices = [
        {"delta": {"content": text[at : at + 3]}, "logprobs": {"content": [{"logprob": logprob}]}}
        for at in range(0, len(text), 3)
    ]
    chunks = [first, *(token | {"choices": [choice]} for choice in choices)]
    if finish:
        chunks += [
            token | {"choices": [{"delta": {}, "finish_reason": finish}]},
            last | {"usage": usage or last["usage"]},
        ]
    return 200, "".join(f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
