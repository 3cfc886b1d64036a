"""Find the operands that a calculation may need, and what speaks for each.

A question often names two things ("the fee plus the deposit"), and a share or a period names what it is reckoned from
("5% of the Price"). Each of those is asked for by itself, since a reader that is given the whole finds only one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log

from pincite.answer.operands import BARE, Operand, stated_operands, unitless_operands
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.facts.pairing.meaning import Finder
from pincite.language.folding import fold, has_han
from pincite.language.terms import terms, word_terms
from pincite.language.word_file import WordFile
from pincite.model.constraints import ValueKind
from pincite.model.document import Span
from pincite.router.query.search import build_search
from pincite.router.retrieval.sentences import context_of
from pincite.router.route import Evidence, Search

CUES = WordFile("arithmetic.toml")
_MOST_FOR_THE_QUESTION, _MOST_FOR_A_PART, _MOST_UNITLESS = 8, 2, 3  # operands
_MOST_PARTS, _MOST_ORIGINS, _SEEN_FOR_A_PART, _READ_FOR_A_PART = 3, 2, 24, 4
_SENTENCES_WITH_UNITLESS, _SEEN_AS_RECKONED = 3, 4
_LEAST_CHANCE, _BESIDE = 0.003, 60  # the reach is in Latin letters; a Chinese character takes the room of four
_ORIGINS: dict[str, ValueKind] = {"percent": "money", "duration": "date"}
_AMOUNTS: tuple[ValueKind, ...] = ("money", "date", "count", "duration", "percent")


@dataclass
class Candidate:
    operand: Operand
    signals: dict[str, float]
    parts: dict[int, float] = field(default_factory=dict)  # the chance that it is what each part of the question names
    origin_of: dict[Span, float] = field(default_factory=dict)  # and what the operand at each place is reckoned from


def candidates(scorer: Scorer, ranked: Sequence[Evidence], asked: Sequence[Operand]) -> list[Candidate]:
    """The likeliest answer to the whole question is first."""
    query, chances = scorer.query, _chances(scorer, ranked, _SENTENCES_WITH_UNITLESS)
    unitless = [own for own in chances if own.quantity.unit == BARE][:_MOST_UNITLESS]
    best = [*[own for own in chances if own.quantity.unit != BARE][:_MOST_FOR_THE_QUESTION], *unitless]
    found = {_place(own): Candidate(own, {}) for own in sorted(best, key=lambda own: -chances[own])}
    question = fold(query.asked)
    kinds: Sequence[ValueKind] = ["date"] if CUES["days_between"].search(question) else _AMOUNTS
    parts = [(words, kinds) for words in _parts(question, asked)]
    parts += [("", ["count"])] if CUES["per_head"].search(question) else []
    for number, part in enumerate(parts):
        for operand, chance in _asked_for(scorer, *part):
            found.setdefault(_place(operand), Candidate(operand, {})).parts[number] = chance
    reckoned = [(own, words) for own in best[:_SEEN_AS_RECKONED] if (words := _origin(own, asked))]
    for own, words in reckoned[:_MOST_ORIGINS]:
        for operand, chance in _asked_for(scorer, words, [_ORIGINS[own.kind]]):
            found.setdefault(_place(operand), Candidate(operand, {})).origin_of[own.span] = chance
    by_place = {_place(own): chance for own, chance in chances.items()}
    scorer.read(own.operand.evidence for own in found.values() if own.operand.evidence)
    for place, candidate in found.items():
        candidate.signals = _signals(scorer, candidate.operand, by_place.get(place, 0.0))
    return list(found.values())


def _place(operand: Operand) -> tuple[object, Span]:
    return operand.evidence and operand.evidence.document, operand.span


def _chances(scorer: Scorer, ranked: Sequence[Evidence], with_unitless: int) -> dict[Operand, float]:
    """Likeliest first. A sentence's chance is shared among its numbers, partly by how the reader marks them."""
    chances: dict[Operand, float] = {}
    shares = fitted.chances([found.score for found in ranked]).tolist() if ranked else []
    for order, (found, share) in enumerate(zip(ranked, shares, strict=True)):
        operands = [*stated_operands(found), *(unitless_operands(found) if order < with_unitless else ())]
        marks = [scorer.chance_of(found, own.span) + 0.05 for own in operands]
        chances |= {own: share * mark / sum(marks) for own, mark in zip(operands, marks, strict=True)}
    return dict(sorted(chances.items(), key=lambda entry: -entry[1]))


def _parts(question: str, asked: Sequence[Operand]) -> list[str]:
    """The things that it names side by side. One that comes with its own number needs no looking up."""
    for own in asked:
        question = question.replace(fold(own.text), "§")
    parts = [CUES["only_arithmetic"].sub(" ", part).strip() for part in CUES["between_operands"].split(question)]
    named = [part for part in parts if word_terms(build_search(part).text) or "§" in part]
    return [part for part in named if "§" not in part][:_MOST_PARTS] if len(named) > 1 or not asked else []


def _origin(operand: Operand, asked: Sequence[Operand]) -> str:
    """The words for what a share or a period is reckoned from, unless the question gives that."""
    kind = _ORIGINS.get(operand.kind)
    if not (kind and operand.evidence) or any(own.kind == kind for own in asked):
        return ""
    text, (start, end) = operand.evidence.sentence.folded, in_its_sentence(operand)
    found = CUES[f"origin_of_{operand.kind}"].search(f"{text[:start]}§{text[end:]}")
    return found[found.lastindex or 0].strip() if found else ""


def in_its_sentence(operand: Operand) -> Span:
    assert operand.evidence
    return operand.span[0] - operand.evidence.sentence.start, operand.span[1] - operand.evidence.sentence.start


def _asked_for(scorer: Scorer, words: str, kinds: Sequence[ValueKind]) -> Iterator[tuple[Operand, float]]:
    """Only passages that hold such a value are read."""
    assert scorer.model
    frame = CUES.tables["asking_for"][kinds[0] if len(kinds) == 1 else "money"][scorer.query.chinese]
    finder = Finder(scorer.model, frame.format(words), "value", scorer.query.documents, scorer.pulse)

    def holds(found: Evidence) -> bool:
        return any(own.kind in kinds for own in stated_operands(found))

    ranked = finder.best_holding(holds, _SEEN_FOR_A_PART, _READ_FOR_A_PART)
    chances = ((own, chance) for own, chance in _chances(finder.scorer, ranked, 0).items() if own.kind in kinds)
    for operand, chance in list(chances)[:_MOST_FOR_A_PART]:
        assert operand.evidence
        yield operand, chance * float(fitted.chances([operand.evidence.signals["relevance"], -2.0])[0])


def _signals(scorer: Scorer, operand: Operand, chance: float) -> dict[str, float]:
    assert operand.evidence
    found, search = scorer.scored(operand.evidence), scorer.query.search
    others = [own for own in stated_operands(found) if own.kind == operand.kind and own.span != operand.span]
    beside = _shared(search, _words_beside(operand))
    return {
        "chance": log(chance + _LEAST_CHANCE),
        "relevance": found.signals["relevance"],
        "cited": found.signals["cited"],
        "marked": log(scorer.chance_of(found, operand.span) + _LEAST_CHANCE),
        "beside": beside,
        "beside_another": max([0.0, *(_shared(search, _words_beside(own)) - beside for own in others)]),
        "around": _shared(search, f"{fold(context_of(found.document, found.sentence))},{found.sentence.folded}"),
        "unitless": float(operand.quantity.unit == BARE),
        "in_table": float(found.sentence.row >= 0),
    }


def _words_beside(operand: Operand) -> str:
    """Up to the neighbouring numbers of its kind; for a cell, also its row's and its column's names."""
    assert operand.evidence
    document, sentence = operand.evidence.document, operand.evidence.sentence
    text, (start, end) = sentence.folded, in_its_sentence(operand)
    reach = _BESIDE // (4 if has_han(text) else 1)
    alike = [own for own in sentence.quantities if own.kind == operand.kind]
    first = max([0, start - 2 * reach, *(own.end for own in alike if own.end <= start)])
    after = re.split(r"[,;。、]", text[end : min([end + reach, *(own.start for own in alike if own.start >= end)])])[0]
    words = f"{text[first:start]},{after}"
    if sentence.row < 0:
        return words
    tree = document.tree
    return fold(
        f"{tree.row_key(sentence.section, sentence.row)},{tree.column_name(sentence.section, operand.span[0])},{words}"
    )


def _shared(search: Search, folded: str) -> float:
    held, own = set(terms(folded)), [term for term in search.own if not term[0].isdigit()]
    shared = sum(term in held or not held.isdisjoint(search.stand_ins.get(term, ())) for term in own)
    return shared / max(1, len(own))
