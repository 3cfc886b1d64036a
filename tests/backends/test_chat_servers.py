"""Stand-ins for what each server is documented or was recorded to do, and for servers that are stuck."""

import json
import socket
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest

from pincite.backends.chat.client import ChatClient, PromptTooLongError
from pincite.model.errors import SetupError, UnavailableError
from pincite.model.settings import Settings
from tests.servers import scripted_server, streamed
from tests.service.peers import Peer, json_reply

CHAT, HI, SCHEMA = "/v1/chat/completions", [{"role": "user", "content": "hi"}], {"type": "object"}
STANDARD = {"model", "messages", "stream", "stream_options", "temperature", "max_tokens", "response_format"}


@pytest.fixture
def server():
    with scripted_server() as server:
        server.replies["/v1/models"] = [listing(id="m", owned_by="library")]
        yield server


def listing(**entry):
    return 200, json.dumps({"data": [entry]})


def refusal(message, status=400, **more):
    return status, json.dumps({"error": {"message": message, **more}})


def event(**choice):
    return f"data: {json.dumps({'choices': [choice]})}\n\n"


def client(url, **settings):
    return ChatClient(Settings(llm_url=url, **{"llm_retries": 0, **settings}), sleep=lambda seconds: None)


def complete(own, messages=HI, **options):
    return own.complete(messages, schema=SCHEMA, max_tokens=8, tenant="t", **options)


@pytest.mark.parametrize(
    ("entry", "told", "window", "extras"),
    [
        ({"owned_by": "vllm", "max_model_len": 32_768}, {}, 32_768, {"cache_salt", "logprobs"}),
        ({"owned_by": "sglang", "max_model_len": 32_768}, {"context_tokens": 9000}, 9000, set()),
        ({"owned_by": "library"}, {}, 4096, set()),
        ({"owned_by": "openai"}, {"context_tokens": 128_000}, 128_000, set()),
    ],
)
def test_a_small_window_is_assumed_and_only_vllm_gets_its_extras(server, entry, told, window, extras):
    server.replies = {"/v1/models": [listing(id="m", **entry)], CHAT: [streamed("x")]}
    own = client(server.url, **told)
    complete(own), own.count_tokens(HI)
    assert (own.window(), server.sent(CHAT)[0].keys() - STANDARD) == (window, extras)
    assert len(server.sent("/tokenize")) == bool(extras)


def test_llama_cpp_as_recorded(server):
    """Build 9222, serving SmolLM2-135M-Instruct with `-c 2048`."""

    def recorded(name):
        exchange = json.loads((Path(__file__).parent / f"llama_cpp_replies/{name}.json").read_text(encoding="utf-8"))
        return exchange["status"], exchange["body"]

    server.replies = {"/v1/models": [recorded("models")], CHAT: [recorded("stream"), recorded("overlong")]}
    own = client(server.url)
    reply = complete(own)
    assert (own.window(), reply.text, reply.finish_reason, reply.usage.prompt_tokens) == (
        2048,
        "Hello! I",
        "length",
        33,
    )
    assert server.sent(CHAT)[0].keys() == STANDARD
    with pytest.raises(PromptTooLongError):
        complete(own)


def test_a_reasoning_model_of_openai_is_learnt_once(server):
    def openai(request):
        if "max_tokens" in request:
            return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return refusal("'temperature' does not support 0") if "temperature" in request else streamed("x")

    server.replies[CHAT] = [openai]
    own = client(server.url)
    assert complete(own).text == complete(own).text == "x"
    assert [request.get("max_completion_tokens") for request in server.sent(CHAT)] == [None, 8, 8, 8]


def test_deepseek_gets_a_json_object(server):
    server.replies[CHAT] = [refusal("This response_format type is unavailable now"), streamed("{}")]
    complete(client(server.url))
    assert [request["response_format"]["type"] for request in server.sent(CHAT)] == ["json_schema", "json_object"]


@pytest.mark.parametrize("path", ["/api/paas/v4", "/openai/v1", "/compatible-mode/v1", "/v1beta/openai"])
def test_a_base_path_is_kept_and_a_named_model_needs_no_list(server, path):
    server.replies[f"{path}/chat/completions"] = [streamed("x")]
    assert complete(client(f"{server.url}{path}/", llm_model="mine")).text == "x"


def test_a_model_that_is_not_listed_is_tried_before_it_is_called_missing(server):
    server.replies[CHAT] = [streamed("x"), refusal("model not found", 404)]
    own = client(server.url, llm_model="deployment")
    assert complete(own).text == "x"
    with pytest.raises(SetupError, match="one of: m"):
        complete(own)


def test_ollama_with_no_models(server):
    server.replies["/v1/models"] = [(200, '{"object": "list", "data": null}')]
    with pytest.raises(SetupError, match="does not serve a model"):
        client(server.url).served_model()


@pytest.mark.parametrize(
    "reply",
    [
        refusal("Too many tokens. Reduce max_tokens.", code="context_length_exceeded"),
        refusal("Range of input length should be [1, 30720]"),
        (200, f"event: error\ndata: {refusal('The model is loaded with context length of only 4096 tokens')[1]}\n\n"),
        streamed("x", usage={"prompt_tokens": 2050}),
        streamed("x", usage={"prompt_tokens": 4096}),
    ],
)
def test_an_overflow_is_known_however_it_is_told(server, reply):
    server.replies[CHAT] = [reply]
    with pytest.raises(PromptTooLongError):
        complete(client(server.url), [{"role": "user", "content": "payment " * 3000}])


@pytest.mark.parametrize(
    "reply",
    [
        streamed("<think>{a}</think>{}"),
        streamed("so {a}</think>{}"),
        (200, event(delta={"reasoning_content": "{a}"}) + event(delta={"content": "{}"}, finish_reason="stop")),
    ],
)
def test_thinking_is_no_part_of_the_reply(server, reply):
    server.replies[CHAT] = [reply]
    assert complete(client(server.url)).text == "{}"


def test_a_model_that_thinks_its_reply_away_is_asked_not_to(server):
    server.replies[CHAT] = [(200, event(delta={"reasoning": "hm"}, finish_reason="length")), streamed("{}")]
    reply = complete(client(server.url))
    assert (reply.text, reply.usage.calls, server.sent(CHAT)[1]["reasoning_effort"]) == ("{}", 2, "none")


@pytest.mark.parametrize(
    "body", ["data: null\n\n", "data: [1\n\n", b'data: {"a": "\xe4\xb8"}\n\n', "<html>", event(delta={"content": 5})]
)
def test_an_odd_reply_is_one_line(server, body):
    server.replies[CHAT] = [(200, body)]
    with pytest.raises(UnavailableError, match=r"^[^\n]*failed 1 time \("):
        complete(client(server.url))


@pytest.mark.parametrize("key", [None, "own-key"])
def test_what_is_meant_for_openai_goes_to_no_other_server_and_no_key_is_shown(monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: theirs\nauthorization: theirs")
    with closing(Peer(lambda _: json_reply({"error": f"bad {key}"}, 401))) as peer, pytest.raises(SetupError) as error:
        client(peer.url, llm_api_key=key).served_model()
    assert "theirs" not in str(peer.calls[0].headers) and "own-key" not in str(error.value)
    assert peer.calls[0].headers.get("authorization") == (key and f"Bearer {key}")


class Stuck:
    """Takes one call, and then sends nothing, or only `beat` again and again."""

    def __init__(self, beat):
        self.called, self.hung_up, self._beat = threading.Event(), threading.Event(), beat
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with self._listener, self._listener.accept()[0] as listing:
            listing.recv(65536)
            listing.sendall(b"HTTP/1.0 404 Not Found\r\n\r\n")
            listing.close()
            with self._listener.accept()[0] as call, suppress(ConnectionError):
                call.recv(65536)
                call.sendall(b"HTTP/1.0 200 OK\r\n\r\n" * bool(self._beat))
                call.settimeout(0.05)
                self.called.set()
                while True:
                    call.sendall(self._beat)
                    with suppress(TimeoutError):
                        if not call.recv(65536):
                            break
        self.hung_up.set()


@pytest.mark.parametrize("beat", [b"", b": ping\n\n"])
def test_cancelling_closes_the_call(beat):
    stuck = Stuck(beat)

    def cancel():
        if stuck.called.is_set():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        complete(client(stuck.url, llm_model="m", llm_retries=3), pulse=cancel)
    assert stuck.hung_up.wait(60)


@pytest.mark.parametrize(
    ("beat", "limit", "cause"),
    [(b": ping\n\n", {"llm_timeout": 1}, "silent"), (event(delta={}).encode(), {"llm_deadline": 1}, "took over")],
)
def test_signs_of_life_do_not_keep_a_call_open_for_ever(beat, limit, cause):
    own = client(Stuck(beat).url, llm_model="m", **limit)
    with pytest.raises(UnavailableError, match=cause):
        complete(own, pulse=own.timed(lambda: None))
