"""Replies of a language model that names sentences by their words, for a scripted server to play."""

import json
import re

from tests.servers import streamed

CHAT = "/v1/chat/completions"


class Holding(str):
    """Stands for the id of the first sentence in the prompt that holds these words."""


def prompt_of(request):
    return request["messages"][1]["content"]


def replying(kind, *citing, finish="stop", logprob=-0.1, **fields):
    def reply(request):
        def resolved(value):
            if isinstance(value, Holding):
                return [*re.findall(rf"^\[(S\d+)\] .*{re.escape(value)}", prompt_of(request), re.MULTILINE), "S9999"][0]
            if isinstance(value, dict):
                return {name: resolved(own) for name, own in value.items()}
            return list(map(resolved, value)) if isinstance(value, list) else value

        said = resolved({"ids": list(map(Holding, citing)), "kind": kind, **fields})
        return streamed(json.dumps(said), finish, logprob)

    return reply


def words(text, sentence=None):
    return {"id": Holding(sentence or text), "words": text}


def step(operation, *operands):
    return {"operation": operation, "operands": list(operands)}


def pair(first, second, agree):
    return {"first": first, "second": second, "agree": agree}
