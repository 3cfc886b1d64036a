"""Pairs of sentences that differ only in what turns a yes into a no. The reader learns negation fastest from these."""

import random
import re
from collections.abc import Iterator

from pincite.language.folding import has_han, plain
from training.corpus import Corpus, Example

_LONGEST = 240  # Latin letters; a Chinese character takes the room of three
_DENIALS = re.compile(
    r"不(?![得能应]?(?:[少低高多晚迟早]于|超过|限于))|[无禁拒免未非否]|没有|(?i:\b(?:no|not|neither|nor|never|none|cannot|without)\b)"
)
_PERMITTED = {
    "不得": ("可以", "有权", "可"),
    "不能": ("可以", "能"),
    "严禁": ("允许",),
    "禁止": ("允许",),
    "无权": ("有权",),
    "无需": ("须", "应"),
    "无须": ("须",),
    "不再": ("应",),
    "不予": ("予以",),
    "不": ("",),
    "shall not be": ("shall be",),
    "shall not": ("may",),
    "may not": ("may",),
    "will not": ("will",),
    "cannot": ("can",),
    "does not": ("does",),
    "do not": ("do",),
    "is not": ("is",),
    "are not": ("are",),
    "have no": ("have the",),
    "has no": ("has the",),
    "Neither": ("Either",),
    "neither": ("either",),
}
_DENIED = {
    "可以": ("不得", "不可以"),
    "有权": ("无权", "不得"),
    "允许": ("不允许", "禁止"),
    "必须": ("无须", "不必"),
    "应当": ("无需",),
    "应": ("无需", "不得"),
    "须": ("无须",),
    "可": ("不得",),
    "接受": ("不接受",),
    "包含": ("不包含",),
    "包括": ("不包括",),
    "负责": ("不负责",),
    "组织": ("不组织",),
    "含": ("不含",),
    "may": ("may not", "shall not"),
    "shall have the right": ("shall have no right",),
    "shall": ("shall not",),
    "must": ("need not",),
    "will": ("will not",),
    "agrees to": ("is not obliged to",),
    "includes": ("excludes",),
    "is": ("is not",),
    "are": ("are not",),
}
_INSIDE_WORDS = re.compile(
    "不[得能应]?(?:[少低高多晚迟早限]于|超过)|包括但|[供响相对适]应|应[急用对]|[许认]可|不?可[能靠用抗]|须知|负责人|组织机"
)
_SWAPS = (("甲方", "乙方"), ("采购人", "供应商"), ("Landlord", "Tenant"), ("Buyer", "Seller"), ("Owner", "Contractor"))
_NAMES_A_PARTY = re.compile("[甲乙]方|采购人|供应商|房东|租客|(?i:landlord|tenant|buyer|seller|owner|contractor)")


def contrasts(corpus: Corpus, example: Example) -> Iterator[tuple[str, str]]:
    """Each is a sentence that answers the question with yes, and the same sentence answering with no."""
    if example.yes is None or len(example.evidence[0]) > 1 or re.search(r"\d", example.question):
        return
    sentence = plain(corpus.document(example.file).parse.text[slice(*example.evidence[0][0])])
    if len(sentence) * (3 if has_han(sentence) else 1) > _LONGEST:
        return
    denials = len(_DENIALS.findall(sentence))
    if denials == 1 and (example.form == "yes_no" or example.yes) and (turned := _turned(sentence, _PERMITTED)):
        yield (sentence, turned) if example.yes else (turned, sentence)
    if not denials and example.yes and (turned := _turned(sentence, _DENIED)):
        yield sentence, turned
    if example.yes and _NAMES_A_PARTY.search(example.question):
        for first, second in (pair for pair in _SWAPS if pair[0] in sentence or pair[1] in sentence):
            yield sentence, first.join(part.replace(first, second) for part in sentence.split(second))


def _turned(sentence: str, opposites: dict[str, tuple[str, ...]]) -> str | None:
    """Only where one word can be turned, since of several the wrong one might be."""
    words = "|".join(rf"\b{word}\b" if word.isascii() else word for word in opposites)
    found = list(re.finditer(words, _INSIDE_WORDS.sub(lambda word: " " * len(word[0]), sentence)))
    if len(found) != 1:
        return None
    return sentence[: found[0].start()] + random.choice(opposites[found[0][0]]) + sentence[found[0].end() :]
