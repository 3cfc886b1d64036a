"""Questions that go to a vLLM server, which the test can take down."""

import json
from contextlib import closing

import pytest

from tests.service.peers import Peer, json_reply
from tests.service.processes import eventually
from tests.service.samples import CONTRACT, PAYMENT

COMPLETIONS = "/v1/chat/completions"


def complete(finish):
    says = "Invoices are paid after receipt." if finish else "Half a"
    text = json.dumps({"ids": ["S1"], "kind": "text", "says": says})
    chunks = [{"choices": [{"delta": {"content": text}, "finish_reason": "stop" if finish else None}]}]
    chunks.append({"choices": [], "usage": {"prompt_tokens": 300, "completion_tokens": 20}})
    body = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return 200, {"content-type": "text/event-stream"}, body.encode()


@pytest.fixture
def model():
    def reply(call):
        if call.path == "/v1/models":
            return json_reply({"data": [{"id": "test", "max_model_len": 8192}]})
        return peer.complete(call) if call.path == COMPLETIONS else json_reply({}, 404)

    with closing(Peer(reply)) as peer:
        yield peer


@pytest.mark.services
def test_a_short_outage_is_ridden_out_and_a_long_one_fails_clearly(celery, model):
    celery.environment |= {"PINCITE_LLM_URL": f"{model.url}/v1", "PINCITE_LLM_RETRIES": "0"}
    celery.launch("worker", "--queue", "parse"), celery.launch("worker", "--queue", "questions")
    celery.serve()
    api, other = celery.tenant(), celery.tenant()

    model.complete = lambda call: json_reply({}, 503)
    document = api.add("a.txt", CONTRACT)
    failed = api.job(api.ask(PAYMENT, document), 60)
    assert (failed["status"], failed["error"]["code"]) == ("failed", "llm_unavailable")
    assert len(model.calls_to(COMPLETIONS)) == 3

    model.complete = lambda call: complete(finish=len(model.calls_to(COMPLETIONS)) > 4)
    job = api.ask(PAYMENT, document)
    assert api.result(job)["answer"].startswith("Invoices are paid after receipt.")
    texts = [data.get("text") for _, kind, data in api.events(job) if kind in ("text", "restart")]
    assert texts == ["Half a", None, "Invoices are paid after receipt."]
    eventually(lambda: 'pincite_llm_tokens_total{kind="prompt"} 300.0' in api.get("/metrics").text)

    other.result(other.ask(PAYMENT, other.add("a.txt", CONTRACT)))
    *own, others = (call.json()["cache_salt"] for call in model.calls_to(COMPLETIONS))
    assert len(set(own)) == 1 and others != own[0]
