"""The closer look: how well each sentence of a passage answers the question."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import fsum
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pincite.language import lexicon
from pincite.language.folding import fold, is_chinese
from pincite.language.quantities import Quantity, agreement
from pincite.language.terms import is_character, is_pair, terms, word_terms
from pincite.model.constraints import ValueKind
from pincite.router.query import Evidence, Hit, Search, Target
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_PASSAGE, _OVERLAP, _SIGN, _VALUE, _HEADING, _DEFINITION = 0.6, 0.4, 0.4, 0.4, 0.1, 0.8
_INHERITED_SIGN, _GIVING_WAY, _TICKED, _OTHER_ITEM = 0.6, 0.15, 0.2, 0.3
_FROM_CONTEXT, _FROM_SYNONYM = 0.7, 0.8
# "How much?" may be answered by a share, and "when?" by a period.
_ALSO_ANSWERS: dict[ValueKind, tuple[ValueKind, ...]] = {
    "money": ("percent",),
    "date": ("duration",),
    "percent": ("count",),
}

_context_terms = lru_cache(maxsize=4096)(lambda words: frozenset(terms(fold(words))))


def values_of(sentence: Sentence, search: Search) -> list[Quantity]:
    """The quantities of the kind that the question wants."""
    if search.wanted is None or not sentence.quantities:
        return []
    counted = search.counted if search.wanted == "count" else "分"  # a share may be given in points
    fixed = any(topic.wants == search.wanted for topic in search.topics)  # a price ceiling is never a share
    kinds = (search.wanted, *(() if fixed else _ALSO_ANSWERS.get(search.wanted, ())))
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


def _lead_in(document: OpenDocument, sentence: Sentence) -> str:
    """The words that introduce the list in which a sentence stands."""
    tree = document.tree
    parent = tree.parent(sentence.section)
    words = tree.sections[parent].text_content if parent >= 0 else ""
    return fold(words[-300:]) if words.endswith((":", "：")) else ""


class _Setting(NamedTuple):
    """What stands around a passage, whatever the question."""

    words: str
    terms: frozenset[str]
    lead_in: str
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
    setting = _settings[first] = _Setting(words, _context_terms(words), _lead_in(document, first), _heading_terms(name))
    return setting


class SentenceScorer:
    def __init__(self, search: Search, rarity: dict[str, float]) -> None:
        """`rarity` holds the search's terms that the documents have."""
        self.search, self.rarity = search, rarity
        # A word counts for what its rarest form does; one that the documents lack in every form cannot be covered.
        self._own: dict[str, float] = {}
        for term, weight in search.own.items():
            forms = [rarity[form] for form in search.stand_ins.get(term, ()) if form in rarity]
            if value := rarity.get(term) or (fsum(forms) / len(forms) if forms else 0):
                self._own[term] = weight * value
        # Chinese pairs also span word boundaries, so even a well-put question has many that no document holds.
        words = [term for term in search.own if not is_character(term) and not is_pair(term)]
        worth = {term: 1.0 if term.isascii() else 1.5 for term in words}
        self.known_share = sum(worth[term] for term in words if term in self._own) / len(words) if words else 1.0
        # In a short question, a word of the trade that the documents lack in every form is what it was about.
        lacking = [term for term in words if term not in self._own]
        self.lacks_key_word = len(words) <= 5 and any(
            term in search.stand_ins and not term.isascii() for term in lacking
        )
        self._terms = frozenset(self._own)
        self._stand_ins = [(term, others) for term, others in search.stand_ins.items() if term in self._own]
        self._relevant = self._terms.union(*(others for _, others in self._stand_ins))
        self._coverages: dict[tuple[frozenset[str], frozenset[str]], float] = {}
        self._total = sum(self._own.values()) or 1.0
        self._words = frozenset(term for term in search.weights if not is_character(term) and not is_pair(term))
        self._defines = _defining(search.defined) if search.defined else None

    def hit(self, document: OpenDocument, passage: int, score: float, within: Sequence[Target] = ()) -> Hit:
        sentences = document.passage_sentences(passage)
        setting = _setting_of(document, sentences[0])
        surroundings, context = setting.words, self._relevant & setting.terms
        heading = len(setting.heading & self._words) / max(1, len(setting.heading))
        used = [self._relevant & sentence.terms for sentence in sentences]
        around = context.union(*used)
        evidence, is_heading = [], document.index.passage_headings[passage]
        inherited = _INHERITED_SIGN * self._sign(setting.lead_in)
        lead_in: frozenset[str] = frozenset()
        for sentence, own in zip(sentences, used, strict=True):
            if sentence.unticked or (within and not any(t.holds(document, sentence.end - 1) for t in within)):
                continue
            coverage, nearby = self._coverage(own, context | lead_in), self._coverage(own, around)
            lead_in = own if sentence.folded.endswith(":") else lead_in
            on_item = has_names(self.search, f"{surroundings},{sentence.folded}")
            surroundings += sentence.folded
            overlap, sign = (coverage + nearby) / 2, self._sign(sentence.folded)
            total = _PASSAGE * score + _OVERLAP * overlap + _SIGN * max(sign, inherited) + _HEADING * heading
            total += _VALUE * self._value_fit(sentence, context) * min(1.0, 2 * max(overlap, sign))
            if self._defines and self._defines.search(sentence.folded):
                total, sign = total + _DEFINITION, 1.0
            if self.search.wanted and sentence.gives_way:
                total -= _GIVING_WAY
            if "☑" in sentence.folded:
                total += _TICKED * overlap
            if sentence.is_example:
                total -= _GIVING_WAY
            total -= _OTHER_ITEM * (not on_item)
            if is_heading:
                total *= 0.7
            evidence.append(Evidence(document, sentence, total, max(coverage, 0.8 * nearby), sign, on_item))
        return Hit(document, passage, max((found.score for found in evidence), default=0.3 * score), tuple(evidence))

    def _sign(self, folded: str) -> float:
        return max([topic.strength(folded) for topic in self.search.topics]) if self.search.topics else 0.0

    def _coverage(self, own: frozenset[str], context: frozenset[str]) -> float:
        if (known := self._coverages.get((own, context))) is None:  # most sentences share the same few words
            known = self._coverages[own, context] = self._share(own, context)
        return known

    def _share(self, own: frozenset[str], context: frozenset[str]) -> float:
        """The share of the question that is in the words themselves or, for less, in a synonym or the context."""
        said = self._terms & own
        replaced = {term for term, others in self._stand_ins if not others.isdisjoint(own)} - said
        implied = (
            (self._terms & context | {t for t, others in self._stand_ins if not others.isdisjoint(context)})
            - said
            - replaced
        )
        weight = self._own.__getitem__
        # fsum, because the order of a set differs from process to process and a plain sum would too.
        shares = (
            fsum(map(weight, said)),
            _FROM_SYNONYM * fsum(map(weight, replaced)),
            _FROM_CONTEXT * fsum(map(weight, implied)),
        )
        return sum(shares) / self._total

    def topic_share(self, sentence: Sentence) -> float:
        """How much of the topics' vocabulary, in the sentence's language, it uses."""
        english = not is_chinese(sentence.folded)
        words = sorted(
            {term for topic in self.search.topics for term in word_terms(topic.words) if term.isascii() == english}
        )
        rarest = max(self.rarity.values())
        weights = {term: self.rarity.get(term, rarest) for term in words}
        return sum(weight for term, weight in weights.items() if term in sentence.terms) / (sum(weights.values()) or 1)

    def _value_fit(self, sentence: Sentence, context: frozenset[str]) -> float:
        """A value counts for more where the question's words stand beside it; a pointer or a blank stands for one."""
        search, text = self.search, sentence.folded
        fit, reach = 0.0, 100 if text[:40].isascii() else 24
        for value in values_of(sentence, search)[:6]:
            beside = _context_terms(text[max(0, value.start - reach) : value.end + reach // 2])
            fit = max(
                fit,
                (1.0 if value.kind == search.wanted else 0.85)
                * (0.4 + 0.6 * self._coverage(self._relevant & beside, context)),
            )
        if not fit and search.wanted:
            fit = 0.45 * sentence.stands_for_value
        if search.values:
            fit += 0.5 * any(agreement(a, b) == "same" for a in search.values for b in sentence.quantities)
        return fit


@lru_cache(maxsize=4096)
def _heading_terms(name: str) -> frozenset[str]:
    return frozenset(term for term in word_terms(name) if not term[0].isdigit())


def _defining(term: str) -> re.Pattern[str]:
    name = rf'"(?:\w+ )?{re.escape(term)}s?,?"'
    return re.compile(
        rf"{name}.{{0,120}}?(?:\bmean(?:s|ing)?\b|指)|(?:^|\) ){re.escape(term)}\W{{0,3}}(?:means|shall mean|[是系]?指)"
    )
