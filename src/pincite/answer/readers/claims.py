"""Read the model's claims, and hold each against the sentences that it cites."""

import json
import re
from collections.abc import Sequence

import msgspec

from pincite.backends.vllm import Reply
from pincite.language.folding import fold
from pincite.language.quantities import agreement, find_quantities
from pincite.router.route import Evidence

_TEXT_FIELD = re.compile(r'"text"\s*:\s*"((?:[^"\\]|\\u[dD][89abAB]\w\w\\u\w{4}|\\u(?![dD][89abAB])\w{4}|\\[^u])*)')
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")


class Claim(msgspec.Struct):
    text: str
    ids: list[str] = []


class Claims(msgspec.Struct):
    claims: list[Claim]
    verdict: str | None = None


def read_claims(reply: Reply) -> Claims | None:
    """None for a reply that is not whole. Running out of tokens comes as HTTP 200 with broken JSON."""
    try:
        return msgspec.json.decode(reply.text, type=Claims) if reply.finish_reason == "stop" else None
    except msgspec.MsgspecError:
        return None


def text_so_far(partial: str) -> str:
    try:
        return " ".join(json.loads(f'"{found[1]}"', strict=False) for found in _TEXT_FIELD.finditer(partial))
    except ValueError:
        return ""


def mean_logprobs(reply: Reply) -> list[float]:
    """Of each claim's own words. The tokens around them are forced by the schema, and say nothing of confidence."""
    means = []
    for found in _TEXT_FIELD.finditer(reply.text):
        own = [logprob for offset, logprob in reply.logprobs if found.start(1) <= offset < found.end(1)]
        means.append(sum(own) / len(own) if own else 0.0)
    return means


def unsupported_numbers(claim: str, cited: Sequence[Evidence]) -> list[str]:
    """The claim's numbers that its sentences do not state in any form. Clause numbers may come from their headings."""
    folded = fold(claim)
    stated = [quantity for found in cited for quantity in found.sentence.quantities]
    words = [found.sentence.folded for found in cited]
    paths = [fold(name) for found in cited for name in found.document.tree.path(found.sentence.section)]
    digits = {number.replace(",", "") for text in words + paths for number in _DIGITS.findall(text)}
    missing = []
    for quantity in find_quantities(folded):
        written = _DIGITS.findall(folded, quantity.start, quantity.end)
        # A table may leave the unit to its header.
        bare = not any(other.kind == quantity.kind for other in stated) and written and {*written} <= digits
        if not bare and not any(agreement(quantity, other) == "same" for other in stated):
            missing.append(claim[quantity.start : quantity.end])
        folded = folded[: quantity.start] + " " * (quantity.end - quantity.start) + folded[quantity.end :]
    return missing + [number for number in _DIGITS.findall(folded) if number.replace(",", "") not in digits]
