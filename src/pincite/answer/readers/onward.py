"""Whether the answer is in the best sentence, or in what it refers to: another clause, the data sheet, a definition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log1p

from pincite.answer.readers import stating
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.language import lexicon
from pincite.language.folding import has_han
from pincite.language.terms import word_terms
from pincite.router.query.search import build_search
from pincite.router.retrieval.ranking import Ranking, rank
from pincite.router.retrieval.references import Reference, references_in
from pincite.router.route import Evidence

Row = tuple[Evidence | None, dict[str, float]]  # None stands for staying
_MOST_POINTERS, _CLOSE = 2, 2.0  # sentences, and logits
_MOST_READ, _OF_A_REFERENCE = 4, 2  # passages
_SUBJECT = 70  # Latin letters around a reference; a Chinese character takes the room of four
_CUES = ("pointer", "bare_pointer")
_OF_THE_TARGET = ("relevance", "cited", "coverage", "holds_value", "wanted_value", "lacks_value", "no_value_of_its_own")


def referred(scorer: Scorer, ranked: Sequence[Evidence]) -> tuple[Evidence | None, float]:
    """The likeliest sentence that is referred to, with its pointer as `via`; and the chance that one such answers."""
    if len(rows := onward_rows(scorer, ranked)) < 2:
        return None, 0.0
    chances = fitted.chances([fitted.logit("onward", signals) for _, signals in rows])
    return rows[1 + int(chances[1:].argmax())][0], float(1 - chances[0])


def led_by(target: Evidence, ranked: Sequence[Evidence]) -> list[Evidence]:
    """It comes first, and its pointer is no longer a rival."""
    gone = {target.sentence, target.via[0].sentence}
    return [replace(target, score=ranked[0].score), *(found for found in ranked if found.sentence not in gone)]


def onward_rows(scorer: Scorer, ranked: Sequence[Evidence]) -> list[Row]:
    """Staying is first. Nothing is read where the best sentence gives a number."""
    query, lead = scorer.query, ranked[0]
    stated, sure = stating.stated(scorer, lead)
    if not scorer.model or (stated and stated.value.kind != "text"):
        return []
    pointers = [found for found in ranked[:_MOST_POINTERS] if found.score >= lead.score - _CLOSE]
    references = [(own, each) for own in pointers for each in references_in(own, query.documents)]
    if query.form != "value":  # nearly every English sentence has a defined term, and few questions turn on it
        references = [(own, each) for own, each in references if each.kind != "term" or _is_asked(scorer, own, each)]
    if not references:
        return []
    ranking = rank(query.search, query.documents)
    reached = sorted((own for pair in references for own in _reached(scorer, ranking, *pair)), key=_promise)
    passages = list(dict.fromkeys((found.document, found.sentence.passage) for found, _ in reached))[:_MOST_READ]
    reached = [(found, signals) for found, signals in reached if (found.document, found.sentence.passage) in passages]
    scorer.read(found for found, _ in reached)
    staying = {
        "stays": 1.0,
        "stays_stated": sure * bool(stated),
        "stays_relevance": lead.signals["relevance"],
        "stays_holding_value": lead.signals["holds_value"],
        **{f"stays_for_{form}": query.forms.get(form, 0.0) for form in ("value", "yes_no", "list")},
    }
    rows: list[Row] = [(None, staying)]
    for found, signals in ((scorer.scored(found), signals) for found, signals in reached):
        value, chance = stating.stated(scorer, found)
        signals |= {name: found.signals[name] for name in _OF_THE_TARGET}
        signals |= {"behind": max(-8.0, found.score - lead.score), "pointer_behind": found.via[0].score - lead.score}
        signals |= {"stated": chance * bool(value), "stated_number": float(bool(value and value.value.kind != "text"))}
        rows.append((found, signals))
    return rows


def _is_asked(scorer: Scorer, pointer: Evidence, term: Reference) -> bool:
    return word_terms(pointer.sentence.folded[slice(*term.span)]) <= {*scorer.query.search.own}


def _reached(
    scorer: Scorer, ranking: Ranking, pointer: Evidence, reference: Reference
) -> Iterator[tuple[Evidence, dict[str, float]]]:
    """The sentences there that best fit the question, or the words around the reference."""
    text, (start, end) = pointer.sentence.folded, reference.span
    reach = _SUBJECT // (4 if has_han(text) else 1)
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    subject, named = word_terms(f"{before},{after}"), word_terms(text[start:end])
    hits = ranking.best(reference.targets, count=3 * _OF_A_REFERENCE)[:_OF_A_REFERENCE]
    if reference.kind == "part":
        by_subject = rank(build_search(f"{before},{after}"), scorer.query.documents).best(reference.targets, count=4)
        hits += [ranking.hit(own.document, own.passage) for own in by_subject[:1]]
    is_cued = any(lexicon.pattern(cue).search(f"{before[-reach // 3 :]} {after[: reach // 3]}") for cue in _CUES)
    signals = {
        reference.kind: 1.0,
        "cued": float(is_cued and reference.kind != "term"),
        "bare": float(pointer.sentence.stands_for_value and reference.kind != "term"),
        "pointer_length": log1p(len(pointer.sentence.terms)),
        "reference_asked": len(named.intersection(scorer.query.search.own)) / max(1, len(named)),
        "term_length": log1p(len(named)) * (reference.kind == "term"),
        "size": log1p(sum(target.end - target.start for target in reference.targets)) * (reference.kind != "term"),
    }
    for found in {own.sentence: own for hit in hits for own in hit.evidence}.values():
        is_inside = any(target.holds(found.document, found.sentence.end - 1) for target in reference.targets)
        if is_inside and not (found.signals["header_row"] or found.signals["heading"]):
            fit = len(subject & found.sentence.terms) / max(1, len(subject))
            yield replace(found, via=(pointer,)), signals | {"subject": fit, "by_words": found.score - hits[0].score}


def _promise(reached: tuple[Evidence, dict[str, float]]) -> tuple[bool, float]:
    """Places are few and were meant as pointers, so they are read before terms."""
    found, signals = reached
    return "term" in signals, -found.score
