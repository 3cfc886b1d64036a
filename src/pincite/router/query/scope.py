"""Which of the given documents a question means, when it names some by description."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.shards.document import OpenDocument

_MOST_DESCRIBED = 60  # reading every profile of a larger set would cost more than the question
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def described_documents(text: str, documents: Sequence[OpenDocument]) -> tuple[list[OpenDocument], str]:
    """The documents that "the 2022 contract", 含山项目 or a file name picks out, and the text without those words."""
    if len(documents) < 2:
        return [], text
    named = [document for document in documents if fold(document.ref.name) in text]
    for document in named:
        text = text.replace(fold(document.ref.name), ",")
    if named or len(documents) > _MOST_DESCRIBED:
        return named, text
    profiles = [_profile_terms(document) for document in documents]
    shared = frozenset.intersection(*profiles)
    for noun in reversed(list(lexicon.pattern("document_word").finditer(text))):
        before = lexicon.pattern("description_before").search(text, 0, noun.start())
        after = lexicon.pattern("description_after").match(text, noun.end())
        start, end = before.start() if before else noun.start(), after.end() if after else noun.end()
        words = word_terms(text[start : noun.start()] + "," + text[noun.end() : end]) - shared
        fits = [len(words & profile) for profile in profiles]
        if 0 < max(fits) > min(fits):
            named += [d for d, fit in zip(documents, fits, strict=True) if fit == max(fits) and d not in named]
            text = f"{text[:start]},{text[end:]}"
    return [document for document in documents if document in named], text


def _profile_terms(document: OpenDocument) -> frozenset[str]:
    profile = document.parse.profile
    name = PurePath(document.ref.name).stem.replace("_", " ")
    words = fold(",".join([name, profile.title or "", *profile.parties]))
    return word_terms(words) | set(_YEAR.findall(f"{words} {profile.date}"))
