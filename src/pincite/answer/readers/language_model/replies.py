"""The shapes in which the model replies, and the JSON schemas that hold it to them."""

import json
import re
from typing import Any, Literal, TypeVar, get_args

import msgspec

from pincite.backends.chat.replies import Reply
from pincite.model.answer import Verdict
from pincite.model.constraints import Operation

Look = Literal["search", "open", "outline"]
Kind = Literal["value", "yes", "no", "text", "list", "calculation", "blank", "absent", "comparison"]
Weight = Literal["yes", "no", "absent", "unsure"]
_MOST_IDS, _MOST_PAIRS, _MOST_STEPS, _MOST_OPERANDS = 80, 12, 8, 12
_STRING = r'"((?:[^"\\]|\\u[dD][89abAB]\w\w\\u\w{4}|\\u(?![dD][89abAB])\w{4}|\\[^u])*)'
_PREVIEW = re.compile(rf'"kind"\s*:\s*"text".*?"says"\s*:\s*{_STRING}', re.DOTALL)
_CHOSEN = re.compile(rf'"(?:words|says)"\s*:\s*{_STRING}|"ids"\s*:\s*\[([^\]]*)')


class Words(msgspec.Struct):
    id: str = ""
    words: str = ""


class Step(msgspec.Struct):
    operation: Operation
    operands: list[Words]


class Answered(msgspec.Struct):
    kind: Literal[Kind, Look]
    ids: list[str] = []
    words: str | None = None
    steps: list[Step] | None = None
    says: str | None = None
    missing: str | None = None


class Compared(msgspec.Struct):
    first: Words
    second: Words
    agree: bool


class Judged(msgspec.Struct):
    """For "overridden", `ids` has the clause that says which place prevails, and `words` the value that does."""

    kind: Literal[Verdict, "unsure", "other", Look]
    pairs: list[Compared] = []
    ids: list[str] = []
    words: str | None = None


class Weighed(msgspec.Struct):
    kind: Literal[Weight, Look]
    ids: list[str] = []
    words: str | None = None


Shape = Answered | Judged | Weighed
Said = TypeVar("Said", Answered, Judged, Weighed)


def decoded(reply: Reply, shape: type[Said]) -> Said | None:
    """None for a reply that is not whole. A server that enforces no schema may wrap it in a fence or in words."""
    text = reply.text[reply.text.find("{") : reply.text.rfind("}") + 1]
    try:
        return msgspec.json.decode(text, type=shape) if reply.finish_reason == "stop" else None
    except (msgspec.MsgspecError, ValueError):
        return None


def preview(partial: str) -> str:
    try:
        return str(json.loads(f'"{found[1]}"', strict=False)) if (found := _PREVIEW.search(partial)) else ""
    except ValueError:
        return ""


def least_logprob(reply: Reply) -> float:
    """The lowest mean of a field that the model chose. The tokens around those are forced, and say nothing."""
    means = [0.0]
    for found in _CHOSEN.finditer(reply.text):
        start, end = found.span(found.lastindex or 0)
        own = [logprob for offset, logprob in reply.logprobs if start <= offset < end]
        means += [sum(own) / len(own)] if own else []
    return min(means)


def schema(shape: type[Shape], may_look: bool) -> dict[str, Any]:
    """Evidence comes first, so that the model chooses it first. Ids are no enum: OpenAI takes only 1,000 values."""
    text, looks = {"type": "string"}, get_args(Look) * may_look
    ids, words = _array({"type": "string", "pattern": "^S[0-9]{1,6}$"}, _MOST_IDS), _object(id=text, words=text)
    if shape is Judged:
        pairs = _array(_object(first=words, second=words, agree={"type": "boolean"}), _MOST_PAIRS)
        return _object(pairs=pairs, kind=_one_of(*get_args(Verdict), "unsure", "other", *looks), ids=ids, words=text)
    if shape is Weighed:
        return _object(ids=ids, kind=_one_of(*get_args(Weight), *looks), words=text)
    step = _object(operation=_one_of(*get_args(Operation)), operands=_array(words, _MOST_OPERANDS))
    kind = _one_of(*get_args(Kind), *looks)
    return _object(ids=ids, kind=kind, words=text, steps=_array(step, _MOST_STEPS), says=text, missing=text)


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _array(items: dict[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "maxItems": most}


def _one_of(*names: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(names)}
