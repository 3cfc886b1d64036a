"""Changes that were not applied to an answer, and yet might touch it."""

from collections.abc import Iterator
from dataclasses import replace

from pincite.answer.amended.quotes import words_of
from pincite.answer.amended.superseded import change_note
from pincite.answer.decision import Decision
from pincite.answer.parts import Considered
from pincite.answer.readers.reading import Reading
from pincite.answer.values import Stated, stated_value
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.facts.amendments.figures import likeness, subject_terms
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.router.route import Evidence

_MIGHT, _PROBABLY = -2.0, 0.0  # the reader's logit that a passage answers
_MIGHT_COVER, _PROBABLY_COVERS = 0.3, 0.6  # without a model: the share of the question that it speaks of
_AS_GOOD, _RIVALLING = 2.0, 4.0  # logits behind the best sentence
_ALIKE, _MOST_NOTES = 0.4, 5


def cautioned(amendments: Amendments, considered: Considered) -> Considered:
    """Note the changes that might touch the answer and were not applied to it."""
    reading = considered.reading
    chinese, cited = considered.route.query.chinese, list(map(words_of, reading.trail.evidence))
    stated = reading.stated if not reading.replaced else None
    rivals = changed_twins(amendments, stated, reading) if stated else ()
    twins = [Words.of(twin.evidence.document, twin.span) for twin, _ in rivals]
    notes, doubt = [], False
    for change in amendments.changes:
        if any(map(change.words.shared, cited)) and considered.decision.status != "not_found":
            continue
        if any(edit.alters and edit.old.shared(own) for edit in change.edits for own in cited):
            notes.append(change_note("also_changed", amendments, change.words, chinese))
        elif not change.placed:
            named = change.kind != "insert" and any(p.shared(own) for p in change.places for own in cited)
            said = subject_terms(fold(amendments.printed(change.new or change.words)))
            alike = any(likeness(said, subject_terms(e.sentence.folded)) > _ALIKE for e in reading.trail.evidence)
            bearing = max(
                bearing_of(change, reading), named * (1 + _gives_such_a_value(amendments, change, stated)), 2 * alike
            )
            doubt |= bearing > 1 and change.kind != "insert" and not reading.replaced
            doubt |= bool(bearing) and _counts_the_same_thing(amendments, change, reading.stated)
            notes += [change_note("unplaced_change", amendments, change.words, chinese)] * bool(bearing)
        elif any(edit.old.shared(twin) for edit in change.edits for twin in twins):
            doubt = True
            notes.append(change_note("related_change", amendments, change.words, chinese))
    considered = replace(considered, reading=replace(reading, notes=(*reading.notes, *notes[:_MOST_NOTES])))
    return doubted(considered) if doubt else considered


def changed_twins(amendments: Amendments, stated: Stated, reading: Reading) -> Iterator[tuple[Stated, bool]]:
    """The same value, changed in another sentence that may answer too; and does that sentence answer equally well?"""
    if amendments.amends(stated.evidence.document):
        return
    evidence = sorted((found for hit in reading.hits for found in hit.evidence), key=lambda found: -found.score)
    lead = next((found for found in evidence if words_of(found).shared(words_of(stated.evidence))), stated.evidence)
    edits = [(change, edit) for change in amendments.changes for edit in change.edits if edit.is_value and edit.alters]
    for found in (own for own in evidence if own.score > lead.score - _RIVALLING):
        for change, edit in edits:
            if edit.old.shared(words_of(found)) and not edit.old.shared(words_of(lead)):
                twin = stated_value(found, edit.old.span, None)
                if twin and twin.value.normal == stated.value.normal and found.coverage >= 0.8 * lead.coverage:
                    is_equal = found.score > lead.score - _AS_GOOD and found.coverage >= lead.coverage
                    yield twin, is_equal and not change.is_local


def _gives_such_a_value(amendments: Amendments, change: Change, stated: Stated | None) -> bool:
    new = find_quantities(fold(amendments.printed(change.new))) if change.new else []
    return any(stated and own.kind == stated.value.kind for own in new)


def _counts_the_same_thing(amendments: Amendments, change: Change, stated: Stated | None) -> bool:
    """A unit such as 台 says what is counted, as that of a period or an amount does not."""
    if not (stated and change.new) or stated.evidence.document is amendments.document(change.words):
        return False
    new = find_quantities(fold(amendments.printed(change.new)))
    return any(own.kind == "count" and own.unit == stated.value.unit for own in new)


def bearing_of(change: Change, reading: Reading) -> int:
    """2 if a change probably bears on the question, 1 if it might, and else 0."""
    found = [own for hit in reading.hits for own in hit.evidence if change.words.shared(words_of(own))]
    return max(map(_likelihood, found), default=0)


def _likelihood(found: Evidence) -> int:
    if (relevance := found.signals.get("relevance")) is not None:
        is_its_own = found.signals.get("cited", 0.0) > _MIGHT
        return (relevance > _MIGHT) + (relevance > _PROBABLY and is_its_own)
    return (found.coverage > _MIGHT_COVER) + (found.coverage > _PROBABLY_COVERS)


def doubted(considered: Considered) -> Considered:
    decision = considered.decision
    if decision.status != "answered":
        return considered
    return replace(considered, decision=Decision("needs_review", round((decision.confidence or 0.0) / 2, 3)))
