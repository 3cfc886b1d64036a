import json
import threading

import pytest

from pincite.backends.chat.client import ChatClient, PromptTooLongError
from pincite.model.errors import InputError, SetupError, UnavailableError
from pincite.model.settings import Settings
from tests.servers import recorded, scripted_server, streamed

CHAT, HI = "/v1/chat/completions", [{"role": "user", "content": "hi"}]


@pytest.fixture
def server():
    with scripted_server() as server:
        server.replies["/v1/models"] = [recorded("models")]
        yield server


def client(server, **settings):
    return ChatClient(Settings.load(llm_url=f"{server.url}/v1", **settings), sleep=lambda seconds: None)


def complete(server, *replies, **settings):
    server.replies[CHAT] = list(replies)
    return client(server, **settings).complete(HI, max_tokens=8, tenant="default")


def test_a_real_stream(server):
    reply = complete(server, recorded("stream"))
    assert (reply.text, reply.finish_reason, reply.usage.prompt_tokens) == ("I'm", "length", 10)
    assert server.sent(CHAT)[0]["temperature"] == 0


def test_a_real_chinese_stream_with_empty_deltas(server):
    chunks = [json.loads(line[6:]) for line in recorded("stream_zh")[1].split("\n\n") if "{" in line]
    text = "".join(choice["delta"].get("content", "") for chunk in chunks for choice in chunk["choices"])
    assert complete(server, recorded("stream_zh")).text == text != ""


def test_the_cached_share(server):
    usage = json.loads(recorded("cache2")[1])["usage"]
    assert complete(server, streamed("a\u2028b", usage=usage)).usage.cached_share == round(512 / 543, 3)


def test_passing_faults_are_retried(server):
    def silent(request):
        threading.Event().wait(1.5)
        return 200, ""

    replies = silent, (429, "{}"), (503, "{}"), streamed("broken o", finish=None), streamed("whole")
    assert complete(server, *replies, llm_timeout=1, llm_retries=6).text == "whole"


def test_a_server_that_stays_down(server):
    with pytest.raises(UnavailableError, match=r"failed 4 times \(HTTP 502\)"):
        complete(server, (502, ""))


@pytest.mark.parametrize(("name", "error"), [("overlong", PromptTooLongError), ("badmodel", SetupError)])
def test_refusals_are_not_retried(server, name, error):
    with pytest.raises(error):
        complete(server, recorded(name))
    assert len(server.sent(CHAT)) == 1


def test_a_model_that_is_not_served_names_those_that_are(server):
    with pytest.raises(SetupError, match="SmolLM2"):
        client(server, llm_model="Qwen/Qwen3.5-27B").served_model()


def test_profiles(server):
    complete(server, streamed("x"), llm_profile="mine", llm_profiles={"mine": {"temperature": 0.4, "top_k": 5}})
    assert (server.sent(CHAT)[0]["temperature"], server.sent(CHAT)[0]["top_k"]) == (0.4, 5)
    with pytest.raises(InputError, match="greedy"):
        client(server, llm_profile="wild")


def test_tokens_are_counted_by_the_server_or_else_estimated(server):
    messages = [{"role": "user", "content": "付款 payment"}]
    lacking = client(server)
    assert lacking.count_tokens(messages) == lacking.count_tokens(messages) > 6
    assert len(server.sent("/tokenize")) == 1
    server.replies["/tokenize"] = [recorded("tokenize_prompt")]
    assert client(server).count_tokens(messages) == 6
