"""What can be seen of a sentence without a model: the words that it shares with the question, and its values."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import fsum, log1p
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pincite.backends import fitted
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, agreement
from pincite.language.terms import is_character, is_pair, terms, word_terms
from pincite.model.constraints import ValueKind
from pincite.router.retrieval.paraphrases import Paraphrases
from pincite.router.retrieval.typical import Scores
from pincite.router.route import Evidence, Hit, Search, Target
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

# "How much?" may be answered by a share, and "when?" by a period.
_ALSO_ANSWERS: dict[ValueKind, tuple[ValueKind, ...]] = {
    "money": ("percent",),
    "date": ("duration",),
    "percent": ("count",),
}
_NEVER = -50.0  # the logit of a passage with nothing to cite

_context_terms = lru_cache(maxsize=4096)(lambda words: frozenset(terms(fold(words))))


def values_of(sentence: Sentence, search: Search) -> list[Quantity]:
    """The quantities of the kind that the question wants."""
    if search.wanted is None or not sentence.quantities:
        return []
    counted = search.counted if search.wanted == "count" else "分"  # a share may be given in points
    kinds = (search.wanted, *_ALSO_ANSWERS.get(search.wanted, ()))
    found = [q for q in sentence.quantities if q.kind in kinds and (q.kind != "count" or counted in (None, q.unit))]
    return [quantity for quantity in found if not only_mentions(sentence, quantity, search)]


def only_mentions(sentence: Sentence, value: Quantity, search: Search) -> bool:
    """In "15 days after the warranty period ends", the 15 days are not the warranty period."""
    if value.unit not in ("hour", "day", "working_day") or not search.text.rstrip(",?。 ").endswith(
        ("期", "期限", "period")
    ):
        return False
    return bool(lexicon.pattern("period_ends").search(sentence.folded))


def has_names(search: Search, folded: str) -> bool:
    """Does the text use one of the question's terms of art, if it has any?"""
    if not search.names:
        return True
    folded = folded.replace(" ", "")
    return any(name.replace(" ", "") in folded for names in search.names for name in names)


def context_of(document: OpenDocument, sentence: Sentence) -> str:
    """The words that tell what a sentence is about without being in it."""
    tree = document.tree
    parent = tree.parent(sentence.section)
    names = [tree.titles[above] for above in tree.headings_over(parent)[:2]]
    if sentence.row >= 0:
        names += [tree.row_key(sentence.section, sentence.row), tree.column_name(sentence.section)]
    elif parent >= 0 and not tree.is_heading(parent):
        names.append(tree.title(parent)[:100])
    return ",".join(names)


class _Setting(NamedTuple):
    """What stands around a passage, whatever the question."""

    words: str
    terms: frozenset[str]
    heading: frozenset[str]  # the words of the nearest heading, or of the row's key


_settings: WeakKeyDictionary[Sentence, _Setting] = WeakKeyDictionary()  # they go when their shard does


def _setting_of(document: OpenDocument, first: Sentence) -> _Setting:
    if setting := _settings.get(first):
        return setting
    tree, words = document.tree, fold(context_of(document, first))
    if first.row >= 0:
        name = fold(tree.row_key(first.section, first.row))
    else:
        name = next((tree.titles[above] for above in tree.headings_over(first.section)), "")
    setting = _settings[first] = _Setting(words, _context_terms(words), _heading_terms(name))
    return setting


class SentenceScorer:
    def __init__(
        self, search: Search, rarity: dict[str, float], typical: Mapping[str, Mapping[OpenDocument, Scores]]
    ) -> None:
        """`rarity` holds the search's terms that the documents have, and `typical` signals of each passage."""
        self.search, self._typical = search, typical
        words = [term for term in search.own if not is_character(term) and not is_pair(term)]
        # A word counts for what its rarest form does; one that the documents lack in every form cannot be covered.
        self._own: dict[str, float] = {}
        for term in words or search.own:
            forms = [rarity[form] for form in search.stand_ins.get(term, ()) if form in rarity]
            if value := rarity.get(term) or (fsum(forms) / len(forms) if forms else 0):
                self._own[term] = value
        self._known = len(self._own) / max(1, len(words or search.own))
        self._terms = frozenset(self._own)
        self._stand_ins = [(term, others) for term, others in search.stand_ins.items() if term in self._own]
        self._relevant = self._terms.union(*(others for _, others in self._stand_ins))
        self._coverages: dict[frozenset[str], float] = {}
        self._total = fsum(self._own.values()) or 1.0
        self._words = frozenset([*words, *search.related])
        self._paraphrases = Paraphrases(search, rarity)
        self._defines = _defining(search.defined) if search.defined else None

    def hit(self, document: OpenDocument, passage: int, score: float, within: Sequence[Target] = ()) -> Hit:
        """`score` is the passage's logit, less that of the best one."""
        sentences, search = document.passage_sentences(passage), self.search
        setting, first = _setting_of(document, sentences[0]), sentences[0]
        surroundings, context = setting.words, self._relevant & setting.terms
        used = [self._relevant & sentence.terms for sentence in sentences]
        shared = {
            **{name: float(own[document][passage]) for name, own in self._typical.items()},
            "passage": score,
            "known": self._known,
            "nearby": self._coverage(context.union(*used)),
            "under_heading": len(setting.heading & self._words) / max(1, len(setting.heading)),
            "heading": float(document.index.passage_headings[passage]),
            "topic_heading": float(any(topic.heads(setting.words) for topic in search.topics)),
            "header_row": float(first.row >= 0 and document.tree.sections[first.section].rows[first.row].header),
        }
        evidence, around = [], setting.terms
        for sentence, own in zip(sentences, used, strict=True):
            if sentence.unticked or (within and not any(t.holds(document, sentence.end - 1) for t in within)):
                continue
            coverage, surroundings = self._coverage(own | context), f"{surroundings},{sentence.folded}"
            signals = shared | {
                "said": self._coverage(own),
                "coverage": coverage,
                "other_item": float(not has_names(search, surroundings)),
                "defines": float(bool(self._defines and self._defines.search(sentence.folded))),
                "sign": max((topic.strength(sentence.folded) for topic in search.topics), default=0.0),
                "gives_way": float(sentence.gives_way),
                "example": float(sentence.is_example),
                "ticked": coverage * ("☑" in sentence.folded),
                "lead_in": float(sentence.folded.endswith(":")),
                "no_value_of_its_own": float(sentence.stands_for_value),
                "length": log1p(len(sentence.terms)),
                **self._value_signals(sentence, context),
                **self._paraphrases.signals(sentence.terms, around),
            }
            around = around | sentence.terms if sentence.folded.endswith(":") else around
            context |= own if sentence.folded.endswith(":") else frozenset()
            evidence.append(Evidence(document, sentence, fitted.logit("sentences", signals), signals))
        return Hit(document, passage, max((found.score for found in evidence), default=_NEVER), tuple(evidence))

    def _coverage(self, held: frozenset[str]) -> float:
        """The share of the question that is in these terms, or in their synonyms."""
        if (known := self._coverages.get(held)) is None:  # most sentences share the same few words
            said = self._terms & held | {term for term, others in self._stand_ins if not others.isdisjoint(held)}
            # fsum, because the order of a set differs from process to process and a plain sum would too.
            known = self._coverages[held] = fsum(map(self._own.__getitem__, said)) / self._total
        return known

    def _value_signals(self, sentence: Sentence, context: frozenset[str]) -> dict[str, float]:
        search, text = self.search, sentence.folded
        values, reach = values_of(sentence, search)[:6], 100 if text[:40].isascii() else 24
        beside = (_context_terms(text[max(0, value.start - reach) : value.end + reach // 2]) for value in values)
        return {
            "wanted_value": float(any(value.kind == search.wanted for value in values)),
            "lacks_value": float(bool(search.wanted) and not values),
            "words_beside_value": max((self._coverage(self._relevant & own | context) for own in beside), default=0.0),
            "asked_value": float(any(agreement(a, b) == "same" for a in search.values for b in sentence.quantities)),
        }


@lru_cache(maxsize=4096)
def _heading_terms(name: str) -> frozenset[str]:
    return frozenset(term for term in word_terms(name) if not term[0].isdigit())


def _defining(term: str) -> re.Pattern[str]:
    name = rf'"(?:\w+ )?{re.escape(term)}s?,?"'
    return re.compile(
        rf"{name}(?: ?[:\t]|.{{0,120}}?(?:\bmean(?:s|ing)?\b|指))"
        rf"|(?:^|\) ){re.escape(term)}\W{{0,3}}(?:means|shall mean|[是系]?指)"
    )
