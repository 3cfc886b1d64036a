"""Turn a question's words into search terms."""

import re
from collections.abc import Iterator, Mapping
from typing import cast

from pincite.language import glossary, lexicon
from pincite.language.everyday import meanings
from pincite.language.numerals import parse_number
from pincite.language.quantities import find_quantities
from pincite.language.terms import terms, word_terms
from pincite.language.topics import topics_of
from pincite.model.constraints import ValueKind
from pincite.router.query.clause_types import clause_types
from pincite.router.route import Search

_ENGLISH_WORD = re.compile("[a-z]+")
_CHINESE_DIGITS = "一二三四五六七八九十"


def subject_of(text: str) -> str:
    """A folded question without the words that only frame it."""
    asking = lexicon.words("asking")
    text = _ENGLISH_WORD.sub(lambda word: "" if word[0] in asking else word[0], text)
    return " ".join(lexicon.pattern("asking_zh").sub(",", text).split()).strip(" ,.?!。")


def wanted_kind(text: str) -> ValueKind | None:
    found = (kind for kind, pattern in lexicon.patterns("wanted").items() if pattern.search(text))
    return cast(ValueKind | None, next(found, None))


def build_search(text: str, *, extra: str = "", learned: Mapping[str, float] | None = None) -> Search:
    """`text` is a folded question without its places; `extra` are words that help but need not be found."""
    subject = subject_of(text)
    own = dict.fromkeys(terms(lexicon.pattern("kind_words").sub(",", subject)) or terms(subject))
    related, stand_ins, names = set(word_terms(f"{extra},{subject}")), dict[str, frozenset[str]](), []
    for phrase, others in [*glossary.synonyms(text).items(), *_other_ordinals(text)]:
        # 投标保证金 and 履约保证金 share most of their characters, and so do "bid bond" and "performance bond".
        is_long = " " in phrase if phrase.isascii() else len(phrase) > 2
        if phrase in text and is_long and glossary.is_term_of_art(phrase):
            names.append((phrase, *others))
        related |= (replacements := word_terms(", ".join(others)))
        stand_ins |= dict.fromkeys([*terms(phrase), *phrase.split()], replacements)
    definition = lexicon.pattern("definition").search(text)
    counted = lexicon.pattern("counted").search(text)
    return Search(
        text=subject,
        own=tuple(own),
        related=tuple(sorted(related - own.keys())),
        stand_ins=stand_ins,
        learned=learned or {},
        wanted=wanted_kind(text),
        counted=counted[1] if counted else None,
        defined=next((group.strip() for group in definition.groups() if group), None) if definition else None,
        values=tuple(find_quantities(text)),
        names=tuple(names),
        topics=(topics := topics_of(text)),
        meanings=(meant := meanings(text)),
        types=clause_types(text, meant, topics),
    )


def _other_ordinals(text: str) -> Iterator[tuple[str, list[str]]]:
    """A table may call year 5 "Fifth", "5th" or 第五."""
    words = {number: word for word, number in lexicon.table("ordinals").items() if word.isascii()}
    for found in lexicon.pattern("ordinal").findall(text):
        bare = re.sub(r"^第\s?|(?<=\d)(?:st|nd|rd|th)$", "", found)
        number = lexicon.table("ordinals").get(bare) or str(parse_number(bare))
        if number in words:
            yield found, [number, words[number], f"第{_CHINESE_DIGITS[int(number) - 1]}"]
