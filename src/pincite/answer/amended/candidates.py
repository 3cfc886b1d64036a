"""Read the statements of the amendments that are nearest to a question, each with the sentence that it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pincite.answer.amended.quotes import Quotes, words_of
from pincite.backends.reader.judge import Stance
from pincite.backends.reader.model import Read, ReaderModel
from pincite.context.passages import said
from pincite.context.scoring import Scorer
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.language.claims import as_claim
from pincite.language.folding import is_chinese, plain
from pincite.router.retrieval.ranking import CLOSELY_READ, rank
from pincite.router.retrieval.sentences import context_of
from pincite.router.route import Evidence, Query, Target

_MOST_READ = 10  # statements
_MOST_KEPT = 3  # of those that retrieval likes best, that the reader does, and that a reading has led to
_MOST_JUDGED, _WORTH_JUDGING = 2, -6.0  # the reader's logit
_LONGEST_READ = (250, 700)  # characters, in Chinese and in English
_LEAD_IN, _LONGEST_PLACE = 120, 3000  # characters


@dataclass(frozen=True)
class Candidate:
    change: Change
    olds: Sequence[Words]  # what it changes, also by way of earlier amendments
    retrieved: Sequence[Evidence]  # its own sentences, the best first
    shown: Words  # all of it, or the best sentence of a long one
    old: Evidence | None  # the best sentence of those that it changes, or else of the clause that it names
    read: Read | None = None  # of `shown`
    stance: Stance | None = None

    def touches(self, words: Words) -> bool:
        return any(map(words.shared, (self.change.words, *self.olds)))

    def tokens_of(self, words: Words) -> NDArray[np.bool_]:
        offsets = self.read.offsets + self.shown.start if self.read else np.zeros((0, 2))
        return np.asarray((offsets[:, 1] > words.start) & (offsets[:, 0] < words.end))

    @property
    def own_relevance(self) -> float:
        return self.read.relevance if self.read else 0.0

    @property
    def relevance(self) -> float:
        """A change by address alone says nothing of its subject, and the old words do."""
        return max(self.own_relevance, self.old.signals.get("relevance", 0.0)) if self.old else self.own_relevance


def candidates_for(amendments: Amendments, scorer: Scorer, leads: Sequence[Evidence]) -> list[Candidate]:
    """`leads` are the sentences that readings of the documents have put first."""
    query, model = scorer.query, scorer.model
    olds = {
        change: [edit.old for edit in amendments.sources(change)]
        for change in (*amendments.changes, *amendments.remarks)
        if amendments.document(change.words) in query.documents
    }
    places = {change: [change.words, *(own or _named(change))] for change, own in olds.items()}
    found = _retrieved(amendments, query, places)
    asked = [Words.of(own.document, (own.start, own.end)) for own in query.within]
    inside = [own for own in places if not asked or _overlap(asked, [*places[own], *own.places])]
    ranked = list(dict.fromkeys(own for each in found for own in inside if _overlap([words_of(each)], places[own])))
    led_to = [own for own in ranked if _overlap(list(map(words_of, leads)), places[own])][:_MOST_KEPT]
    later = {own: _replacing(amendments, own) for own in (*ranked[:_MOST_READ], *led_to)}
    chosen = dict.fromkeys([*later, *(own for each in later.values() for own in each if own in olds)])
    read = [_candidate(amendments, change, olds[change], found) for change in chosen]
    if model and read:
        reads = model.read(query.asked, [_as_shown(amendments, own) for own in read])
        read = [replace(own, read=reads[at]) for at, own in enumerate(read)]
    liked = [own.change for own in sorted(read, key=lambda own: -own.own_relevance)]
    likely = {*ranked[:_MOST_KEPT], *liked[:_MOST_KEPT], *led_to}
    kept = [own for own in read if own.change in likely or any(own.change in later.get(each, ()) for each in likely)]
    scorer.read(own.old for own in kept if own.old)
    kept = [replace(own, old=own.old and scorer.scored(own.old)) for own in kept]
    return _judged(amendments, model, query, kept) if model else kept


def _replacing(amendments: Amendments, change: Change) -> list[Change]:
    """Those that have since changed its words. They must be heard too, however they rank, or a stale value answers."""
    since = amendments.current(amendments.document(change.new), change.new.span) if change.new else []
    return [own.change for own in since if own.alters]


def _named(change: Change) -> list[Words]:
    return [place for place in change.places if place.size <= _LONGEST_PLACE and change.kind != "insert"]


def _overlap(first: Sequence[Words], second: Sequence[Words]) -> bool:
    return any(ours.shared(theirs) for ours in first for theirs in second)


def _retrieved(amendments: Amendments, query: Query, places: Mapping[Change, Sequence[Words]]) -> list[Evidence]:
    """The sentences in those places, the best first."""
    spans = ((amendments.document(words), words.span) for own in places.values() for words in own)
    targets = [Target(own, each.start, each.end, -1) for own, span in spans for each in own.sentences(*span)]
    hits = rank(query.search, query.documents).best(targets, count=2 * CLOSELY_READ) if targets else []
    return sorted((found for hit in hits for found in hit.evidence), key=lambda found: -found.score)


def _candidate(amendments: Amendments, change: Change, olds: Sequence[Words], found: Sequence[Evidence]) -> Candidate:
    own = [each for each in found if change.words.shared(words_of(each))]
    earlier = [each for each in found if _overlap([words_of(each)], olds or _named(change))]
    shown = change.words
    if shown.size > _LONGEST_READ[not is_chinese(amendments.printed(shown))]:
        sentences = [words_of(each) for each in Quotes(amendments).sentences(change.new or change.words)]
        shown = next((words for each in own for words in sentences if words.shared(words_of(each))), sentences[0])
    return Candidate(change, olds, own, shown, next(iter(earlier), None))


def _as_shown(amendments: Amendments, candidate: Candidate) -> tuple[str, str]:
    """Alone, since its passage may hold other changes too, and under the headings of the clause that it changes."""
    old, words, shown = candidate.old, candidate.change.words, candidate.shown
    lead_in = amendments.printed(Words(words.parse_id, words.start, shown.start))[:_LEAD_IN]
    headings = context_of(old.document, old.sentence) if old and not amendments.amends(old.document) else ""
    return plain(" > ".join(filter(None, [headings, lead_in]))), plain(amendments.printed(shown))


def _judged(amendments: Amendments, model: ReaderModel, query: Query, every: Sequence[Candidate]) -> list[Candidate]:
    """The judge reads the likeliest after the sentence that each changes."""
    ranked = sorted(every, key=lambda own: -own.relevance)
    best = [own for own in ranked[:_MOST_JUDGED] if own.relevance > _WORTH_JUDGING]
    sayings = [
        " ".join([*([said(own.old.document, [own.old.sentence])] if own.old else []), _as_shown(amendments, own)[1]])
        for own in best
    ]
    stances = model.judged([(saying, as_claim(query.asked)) for saying in sayings])
    return [*(replace(own, stance=stance) for own, stance in zip(best, stances, strict=True)), *ranked[len(best) :]]
