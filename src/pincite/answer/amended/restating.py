"""The answer that one statement of an amendment gives: its words, their value or yes or no, and what they replace."""

from dataclasses import replace

from pincite.answer.amended.bearing import Bearing
from pincite.answer.amended.candidates import Candidate
from pincite.answer.amended.quotes import Quotes, words_of
from pincite.answer.readers.polarity import polarity
from pincite.answer.readers.reading import Reading
from pincite.backends import fitted
from pincite.backends.reader.model import ReaderModel
from pincite.context.passages import shown
from pincite.context.scoring import Scorer
from pincite.facts.amendments.changes import WORDS, Words
from pincite.facts.amendments.current import Amendments
from pincite.language.claims import as_claim
from pincite.language.folding import fold, is_chinese, plain
from pincite.router.route import Evidence, Query, Trail

YES = "amendments/yes"
# Chances. The quote is right without a short answer, and wrong under a wrong one.
_SURE_OF_VALUE, _SURE_OF_YES_OR_NO = 0.7, 0.75
_SHORT = (160, 450)  # characters that are quoted whole, in Chinese and in English
_FAR = 4.0  # logits


class Restater:
    def __init__(self, amendments: Amendments, model: ReaderModel | None, query: Query, bearing: Bearing) -> None:
        self._amendments, self._quotes, self._model, self._query = amendments, Quotes(amendments), model, query
        self._bearing = bearing

    def reading(self, candidate: Candidate, base: Reading) -> Reading:
        option, chance = self._bearing.values[candidate.change]
        stated = option.stated if option and chance >= _SURE_OF_VALUE and self._query.form != "yes_no" else None
        words = Words.of(stated.evidence.document, stated.span) if stated else None
        evidence = self._quotes.new_words(words)[:1] if words else self._sentences(candidate)
        return Reading(
            Trail("found", tuple(evidence)),
            base.hits,
            base.function,
            stated=stated and replace(stated, evidence=evidence[0]),
            yes=self._yes(candidate),
            replaced=tuple(self._quotes.before(candidate.change, words, candidate.old)),
        )

    def _sentences(self, candidate: Candidate) -> list[Evidence]:
        """All of a short statement but a bidder's question and the old words, or else its best sentence."""
        change, words = candidate.change, candidate.shown
        if words != change.words:
            return self._quotes.new_words(words)
        start = change.new.start if change.new else words.start
        if not change.new and (answer := WORDS["answer"].search(fold(self._amendments.printed(words)))):
            start += answer.end()
        sentences = self._quotes.new_words(Words(words.parse_id, start, words.end))
        is_english = not is_chinese(self._amendments.printed(words))
        is_short = sum(words_of(own).size for own in sentences) <= _SHORT[is_english]
        return sentences if is_short or not candidate.read else [_most_cited(candidate, sentences)]

    def _yes(self, candidate: Candidate) -> bool | None:
        if not (self._model and self._query.form == "yes_no"):
            return None
        chance = fitted.chance(YES, self.yes_signals(candidate))
        return chance > 0.5 if max(chance, 1 - chance) >= _SURE_OF_YES_OR_NO else None

    def yes_signals(self, candidate: Candidate) -> dict[str, float]:
        """What its words say, in the old ones' place; and what those said, since a deletion turns that around."""
        assert self._model and candidate.read
        change, old, read = candidate.change, candidate.old, candidate.read
        lead = _most_cited(candidate, self._sentences(candidate))
        alone, in_place = Scorer(self._model, self._query), Scorer(self._model, self._query)
        alone.read_alone(lead, shown(old.document, old.sentence.passage).setting if old else "")
        in_place.read([old] if old else [])
        words = self._amendments.printed(change.new if change.quoted and change.new else candidate.shown)
        (stance,) = self._model.judged([(plain(words), as_claim(self._query.asked))])
        new, before = _bounded(polarity(alone, lead)), _bounded(polarity(in_place, old)) if old else 0.0
        deletes = change.kind == "delete"
        return {
            **self._bearing.of_the_asked_value(candidate),
            "bias": 1.0,
            "deletes": float(deletes),
            "adds": float(change.kind == "insert"),
            "new": new * (not deletes),
            "deleting_words": new * deletes,
            "deleted": before * deletes,
            "replaced": before * (not deletes),
            "read": _bounded(read.yes),
            "agrees": _bounded(stance.agrees) if stance else 0.0,
        }


def _most_cited(candidate: Candidate, sentences: list[Evidence]) -> Evidence:
    assert candidate.read
    cited = candidate.read.cited
    return max(sentences, key=lambda own: cited[candidate.tokens_of(words_of(own))].max(initial=-_FAR))


def _bounded(logit: float) -> float:
    return max(-_FAR, min(_FAR, logit))
