"""The words of two judged sentences that a reader should look at."""

from pincite.facts.extraction import Fact
from pincite.facts.judging.differences import is_comparable, limbs_of, values_in
from pincite.facts.judging.statements import Match, Outcome
from pincite.facts.pairing.meaning import label_length
from pincite.facts.pairing.values import Pair
from pincite.language.quantities import Agreement, agreement
from pincite.language.terms import word_terms
from pincite.model.document import Span
from pincite.router.route import Evidence

JUDGED = "judged"  # the kind of a fact that is a stretch of words, not one value
_AGREEMENTS: dict[Outcome, Agreement] = {"agrees": "same", "conflicts": "different"}
_SHOWN_WHOLE = 160  # bytes, which makes it about as many words in either language


def pair_of(match: Match, leaning: Outcome) -> Pair:
    """Two values where those decide it, and else two limbs."""
    assert match.stated
    stated, found, wanted = match.stated, match.evidence, _AGREEMENTS.get(leaning, "unsure")
    start, end = (edge - found.sentence.start for edge in match.deciding)
    ours, theirs = values_in(stated.sentence.folded), values_in(found.sentence.folded)
    if wanted == "different":
        ours, theirs = (
            [a for a in own if all(agreement(a, b) != "same" for b in other)]
            for own, other in ((ours, theirs), (theirs, ours))
        )
    theirs.sort(key=lambda value: not (value.start < end and start < value.end))
    values = ((a, b) for b in theirs for a in ours if is_comparable(a, b) and agreement(a, b) == wanted)
    if both := next(values, None):
        spans = [(value.start, value.end) for value in both]
    else:
        second = _around(found, (start, end))
        words = word_terms(found.sentence.folded[slice(*second)])
        limbs = limbs_of(stated.sentence.folded)
        best = max(reversed(limbs), key=lambda limb: len(words & word_terms(stated.sentence.folded[slice(*limb)])))
        spans = [_around(stated, best), second]
    first, other = (
        Fact(own.document, own.sentence, *span, JUDGED, own.sentence.folded[slice(*span)])
        for own, span in zip((stated, found), spans, strict=True)
    )
    return Pair(first, other, judged=wanted)


def _around(found: Evidence, span: Span) -> Span:
    """All of a short sentence or of a row's last cell; of a long one, the limbs that the span touches."""
    text = found.sentence.folded.rstrip("。.;\t ")
    start = max(label_length(found), text.rfind("\t", 0, max(span[1], text.find("\t") + 1)) + 1)
    if len(text[start:].encode()) > _SHOWN_WHOLE:
        touched = [limb for limb in limbs_of(text) if limb[0] < span[1] and span[0] < limb[1]] or [span]
        start, text = max(start, touched[0][0]), text[: touched[-1][1]]
    return min(len(text) - len(text[start:].lstrip()), len(text) - 1), len(text)
