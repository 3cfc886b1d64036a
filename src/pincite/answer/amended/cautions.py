"""Changes that were not applied to an answer, and yet might touch it."""

from collections.abc import Mapping
from dataclasses import replace

from pincite.answer.amended.quotes import words_of
from pincite.answer.amended.superseded import change_note
from pincite.answer.decision import SURE_ENOUGH, Decision
from pincite.answer.parts import Considered
from pincite.answer.readers.reading import Reading
from pincite.facts.amendments.changes import Change
from pincite.facts.amendments.current import Amendments
from pincite.router.route import Evidence

_MIGHT, _PROBABLY = -2.0, 0.0  # the reader's logit that a passage answers
_MIGHT_COVER, _PROBABLY_COVERS = 0.3, 0.6  # without a model: the share of the question that it speaks of
_WORTH_A_NOTE = 0.3  # the chance that a change is what was asked about
_MOST_NOTES = 5


def cautioned(amendments: Amendments, considered: Considered, chances: Mapping[Change, float]) -> Considered:
    """With a note for each such change. `chances` are those of the changes that were weighed for the question."""
    reading = considered.reading
    cited = list(map(words_of, reading.trail.evidence)) if considered.decision.status != "not_found" else []
    restored = (own.by for own in amendments.withdrawn if any(e.old.shared(c) for e in own.change.edits for c in cited))
    chinese = considered.route.query.chinese
    notes = [change_note("withdrawn_change", amendments, own.words, chinese) for own in dict.fromkeys(restored)]
    for change in (
        *sorted(chances, key=lambda own: -chances[own]),
        *(own for own in amendments.changes if own not in chances),
    ):
        is_likely = chances.get(change, 0.0) > _WORTH_A_NOTE
        if any(map(change.words.shared, cited)):
            continue
        if any(edit.alters and edit.old.shared(own) for edit in change.edits for own in cited):
            code = "also_changed"
        elif not (change.placed or change.implied) and amendments.holds(change):
            named = any(place.shared(own) for place in change.places for own in cited)
            code = "unplaced_change" if is_likely or named or bearing_of(change, reading) else ""
        else:
            code = "related_change" if is_likely else ""
        notes += [change_note(code, amendments, change.words, chinese)] if code else []
    return replace(considered, reading=replace(reading, notes=(*reading.notes, *notes[:_MOST_NOTES])))


def bearing_of(change: Change, reading: Reading) -> int:
    """2 if a change probably bears on the question, 1 if it might, and else 0."""
    found = [own for hit in reading.hits for own in hit.evidence if change.words.shared(words_of(own))]
    return max(map(_likelihood, found), default=0)


def _likelihood(found: Evidence) -> int:
    if (relevance := found.signals.get("relevance")) is not None:
        is_its_own = found.signals.get("cited", 0.0) > _MIGHT
        return (relevance > _MIGHT) + (relevance > _PROBABLY and is_its_own)
    return (found.coverage > _MIGHT_COVER) + (found.coverage > _PROBABLY_COVERS)


def doubted(considered: Considered, chance: float = 0.5) -> Considered:
    """`chance` is that the answer holds in spite of the doubt."""
    decision = considered.decision
    if decision.status == "not_found" or decision.confidence is None:
        return considered
    confidence = round(decision.confidence * chance, 3)
    return replace(
        considered, decision=Decision(decision.status if confidence >= SURE_ENOUGH else "needs_review", confidence)
    )
