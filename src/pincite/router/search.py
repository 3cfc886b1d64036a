"""Turn a question's words into weighted search terms."""

import re
from functools import cache
from typing import cast

from pincite.language import glossary, lexicon
from pincite.language.folding import HAN_RUN
from pincite.language.glossary import Topic
from pincite.language.quantities import find_quantities
from pincite.language.terms import is_character, is_pair, terms, word_terms
from pincite.model.constraints import ValueKind
from pincite.router.query import Search

_CHARACTER, _PAIR = 0.35, 0.4
_SYNONYM, _TOPIC_WORD = 0.5, 0.6
_OWN_BESIDE_TOPIC = 0.6
_ENGLISH_WORD = re.compile("[a-z]+")


def subject_of(text: str) -> str:
    """A folded question without the words that only frame it."""
    asking = lexicon.words("asking")
    text = _ENGLISH_WORD.sub(lambda word: "" if word[0] in asking else word[0], text)
    return " ".join(lexicon.pattern("asking_zh").sub(",", text).split()).strip(" ,.?!。")


def wanted_kind(text: str) -> ValueKind | None:
    found = (kind for kind, pattern in lexicon.patterns("wanted").items() if pattern.search(text))
    return cast(ValueKind | None, next(found, None))


def build_search(text: str, *, extra: str = "", guess: bool = False) -> Search:
    """`text` is a folded question without its places; `extra` are words that help but need not be found."""
    subject, topics = subject_of(text), glossary.topics_of(text) or (glossary.likely_topics(text) if guess else [])
    own = {term: _weight(term) for term in terms(lexicon.pattern("kind_words").sub(",", subject)) or terms(subject)}
    own |= {run: 1.0 for run in HAN_RUN.findall(subject) if len(run) == 1}
    damping = _OWN_BESIDE_TOPIC if any(topic.is_clause for topic in topics) else 1.0
    weights = {term: _weight(term) for term in terms(subject)} | own
    weights = {term: weight * damping for term, weight in weights.items()}
    stand_ins: dict[str, frozenset[str]] = {}
    names = []
    for phrase, others in glossary.synonyms(text).items():
        # 投标保证金 and 履约保证金 share most of their characters, and so do "bid bond" and "performance bond".
        if (
            phrase in text
            and (" " in phrase if phrase.isascii() else len(phrase) > 2)
            and glossary.is_term_of_art(phrase)
        ):
            names.append((phrase, *others))
        _add(weights, terms(", ".join(others)), _SYNONYM * damping)
        stand_ins |= dict.fromkeys([*terms(phrase), *phrase.split()], word_terms(", ".join(others)))
    _add(weights, terms(extra), _SYNONYM)
    for topic in topics:
        for term in _topic_terms(topic):
            weights[term] = weights.get(term, 0) + _weight(term) * _TOPIC_WORD / len(topics) ** 0.5
    wanted = wanted_kind(text) or next((topic.wants for topic in topics if topic.wants), None)
    definition = lexicon.pattern("definition").search(text)
    defined = next((group.strip() for group in definition.groups() if group), None) if definition else None
    counted = lexicon.pattern("counted").search(text)
    values = tuple(find_quantities(text))
    return Search(
        subject,
        own,
        weights,
        stand_ins,
        tuple(topics),
        wanted,
        counted[1] if counted else None,
        defined,
        values,
        tuple(names),
    )


@cache
def _topic_terms(topic: Topic) -> list[str]:
    return [term for term in dict.fromkeys(terms(topic.words)) if not is_character(term)]


def _add(weights: dict[str, float], added: list[str], factor: float) -> None:
    for term in added:
        if not is_character(term):
            weights.setdefault(term, _weight(term) * factor)


def _weight(term: str) -> float:
    return _CHARACTER if is_character(term) else _PAIR if is_pair(term) else 1.0
