"""Read the changes that are nearest to a question, each with the sentence that it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pincite.answer.amended.quotes import Quotes, words_of
from pincite.answer.readers import stating
from pincite.answer.values import Stated, stated_value
from pincite.backends.reader.model import ReaderModel
from pincite.context.scoring import Scorer
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.language.folding import fold, plain
from pincite.language.quantities import find_quantities
from pincite.router.retrieval.ranking import CLOSELY_READ, rank
from pincite.router.route import Evidence, Query, Target

_MOST_READ = 4  # changes that retrieval finds, and as many that a reading has led to
_LEAD_IN = 120  # characters of an instruction that are shown before its sentence


@dataclass(frozen=True)
class Candidate:
    change: Change
    olds: Sequence[Words]  # what it changes, also by way of earlier amendments
    retrieved: Sequence[Evidence]  # its own sentences
    said: Evidence  # the one of them that was read
    old: Evidence | None  # the changed sentence that was read
    stated: Stated | None  # the new value that would answer
    old_value_chance: float  # that the reader marks any of the old words

    def touches(self, words: Words) -> bool:
        return any(map(words.shared, (self.change.words, *self.olds)))


def candidates_for(
    amendments: Amendments, model: ReaderModel | None, query: Query, leads: Sequence[Evidence]
) -> list[Candidate]:
    """`leads` are the sentences that readings of the documents have put first."""
    places = {
        change: [change.words, *(edit.old for edit in amendments.sources(change))]
        for change in (*amendments.changes, *amendments.remarks)
        if amendments.document(change.words) in query.documents and amendments.holds(change)
    }
    found = _retrieved(amendments, query, places)
    named = [Words.of(own.document, (own.start, own.end)) for own in query.within]
    inside = [own for own in places if not named or _overlap(named, [*places[own], *own.places])]
    ranked = list(dict.fromkeys(own for each in found for own in inside if _overlap([words_of(each)], places[own])))
    led_to = [own for own in ranked if _overlap(list(map(words_of, leads)), places[own])]
    chosen = dict.fromkeys([*ranked[:_MOST_READ], *led_to[:_MOST_READ]])
    return [_read(amendments, model, query, change, places[change][1:], found) for change in chosen]


def _overlap(first: Sequence[Words], second: Sequence[Words]) -> bool:
    return any(ours.shared(theirs) for ours in first for theirs in second)


def _retrieved(amendments: Amendments, query: Query, places: Mapping[Change, Sequence[Words]]) -> list[Evidence]:
    """The sentences in those places, the best first."""
    spans = ((amendments.document(words), words.span) for own in places.values() for words in own)
    targets = [Target(own, each.start, each.end, -1) for own, span in spans for each in own.sentences(*span)]
    hits = rank(query.search, query.documents).best(targets, count=2 * CLOSELY_READ) if targets else []
    return sorted((found for hit in hits for found in hit.evidence), key=lambda found: -found.score)


def _read(
    amendments: Amendments,
    model: ReaderModel | None,
    query: Query,
    change: Change,
    olds: Sequence[Words],
    found: Sequence[Evidence],
) -> Candidate:
    own = [each for each in found if change.words.shared(words_of(each))]
    new = (each for each in own if change.new and change.new.shared(words_of(each)))
    said = next(new, None) or Quotes(amendments).sentences(change.new or change.words)[0]
    old = next((each for each in found if _overlap([words_of(each)], olds)), None)
    # Its passage may hold other changes too, so a change is read alone.
    alone, in_place = Scorer(model, query), Scorer(model, query)
    alone.read_alone(said, plain(said.document.parse.text[change.words.start : said.sentence.start][:_LEAD_IN]))
    in_place.read([old] if old else [])
    said, old = alone.scored(said), old and in_place.scored(old)

    def old_chance(among: Sequence[Words]) -> float:
        return max((in_place.chance_of(old, w.span) for w in among if old and w.shared(words_of(old))), default=0.0)

    def chance(value: Words) -> float:
        return alone.chance_of(said, value.span) + old_chance([edit.old for edit in change.edits if edit.new == value])

    likeliest = max(_wanted(amendments, change, query), key=chance, default=None)
    stated = _value(query, change, said, stating.stated(alone, said)[0], likeliest)
    return Candidate(change, olds, own, said, old, stated, old_chance(olds))


def _wanted(amendments: Amendments, change: Change, query: Query) -> Sequence[Words]:
    """Its new values, or those of them that are of the kind that is asked for."""
    kinds = {own: {each.kind for each in find_quantities(fold(amendments.printed(own)))} for own in change.values}
    return [own for own in change.values if query.search.wanted in kinds[own]] or change.values


def _value(query: Query, change: Change, said: Evidence, marked: Stated | None, figure: Words | None) -> Stated | None:
    """A reader may mark the old value, or a step. Words that it marks hold where no quantity is asked for."""
    if query.form not in ("value", "calculation") or not change.new:
        return None
    marked = marked if marked and change.new.shared(Words.of(said.document, marked.span)) else None
    if not figure or (marked and marked.value.kind == "text" and not query.search.wanted):
        return marked
    sentence = next(said.document.sentences(*figure.span), said.sentence)
    return stated_value(Evidence(said.document, sentence), figure.span, query.search.wanted)
