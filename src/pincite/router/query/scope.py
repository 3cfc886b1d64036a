"""Which of the given documents a question means, when it names some by description."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.labels import find_labels
from pincite.language.terms import word_terms
from pincite.router.query.amendment_names import WORDS, is_bid, own_names
from pincite.router.query.places import find_places
from pincite.shards.document import OpenDocument

_MOST_DESCRIBED = 60  # reading every profile of a larger set would cost more than the question
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def scope_of(
    text: str, documents: Sequence[OpenDocument], compares: bool
) -> tuple[list[OpenDocument], list[OpenDocument], str]:
    """The documents that the question names, those to look in, and the question without their names."""
    by_kind, rest = _of_kinds(text, documents) if compares else _of_source(text, documents)
    described, rest = _described(rest, documents, compares)
    named = list(dict.fromkeys([*by_kind, *described])) if compares else described or by_kind
    if not named:
        return [], list(documents), rest
    places = find_places(rest, named, titles=compares)
    missing = {place.span for place in places if not place.targets}
    elsewhere = find_places(rest, documents, titles=compares) if missing or compares else []
    holding = [t.document for own in elsewhere if own.span in missing or len(places) < 2 for t in own.targets]
    scope = list(dict.fromkeys([*named, *holding]))
    # One document is not compared with itself unless two places in it are named, or the question says so.
    if compares and len(scope) < 2 and len(places) < 2 and not WORDS["within_one"].search(text):
        scope = list(dict.fromkeys([*named, *documents]))
    return named, scope, rest


def _of_kinds(text: str, documents: Sequence[OpenDocument]) -> tuple[list[OpenDocument], str]:
    """Those that 投标文件 or "the tender" means, in the order in which they are named."""
    found: list[tuple[int, OpenDocument]] = []
    for called, titled in WORDS.tables["kinds"].items() if 1 < len(documents) <= _MOST_DESCRIBED else ():
        if name := re.search(called, text):
            own = [document for document in documents if any(re.search(titled, n) for n in own_names(document))]
            if 0 < len(own) < len(documents):
                found += [(name.start(), document) for document in own]
                text = text[: name.start()] + "," * len(name[0]) + text[name.end() :]
    return [document for _, document in sorted(found, key=lambda own: own[0])], text


def _of_source(text: str, documents: Sequence[OpenDocument]) -> tuple[list[OpenDocument], str]:
    """Beside a bid, what is required is asked of the tender, and what is offered of the bid."""
    required, offered = (bool(WORDS[name].search(text)) for name in ("asks_required", "asks_offered"))
    if required == offered or not 1 < len(documents) <= _MOST_DESCRIBED:
        return [], text
    meant = [document for document in documents if is_bid(document) == offered]
    return (meant, WORDS["source"].sub(",", text)) if 0 < len(meant) < len(documents) else ([], text)


def _described(text: str, documents: Sequence[OpenDocument], compares: bool) -> tuple[list[OpenDocument], str]:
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
        if any(name.start() <= noun.start() < name.end() for name in WORDS["amendment"].finditer(text)):
            continue
        before = lexicon.pattern("description_before").search(text, 0, noun.start())
        after = lexicon.pattern("description_after").match(text, noun.end())
        start, end = before.start() if before else noun.start(), after.end() if after else noun.end()
        # In "附件九的合同期限", the address is a place and the noun begins the subject.
        if compares and (find_labels(text[start:end]) or WORDS["runs_on"].match(text, noun.end())):
            continue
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
