"""Choose the few sentences that answer, or decide that none does."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.language import lexicon
from pincite.router.query import Evidence, Hit, Search
from pincite.router.scoring import SentenceScorer, values_of

_CLOSE_TO_BEST = 0.9
_MOST_SENTENCES = 3
_MOST_CONTINUATIONS = 3


def select(hits: Sequence[Hit], search: Search) -> list[Evidence]:
    ranked = sorted((found for hit in hits[:12] for found in hit.evidence), key=lambda found: -found.score)
    if not ranked:
        return []
    best = ranked[0]
    # A value is stated once; a kind of clause may take several sentences.
    closeness = 0.97 if values_of(best.sentence, search.wanted) and not search.topics else _CLOSE_TO_BEST
    distinct = {found.sentence.folded: found for found in reversed(ranked) if found.score >= closeness * best.score}
    chosen = sorted(distinct.values(), key=ranked.index)[:_MOST_SENTENCES]
    completed = [best, *continuation(best), *chosen[1:]]
    return list({(id(found.document), found.sentence.number): found for found in completed}.values())


def continuation(lead: Evidence) -> list[Evidence]:
    """A heading, or a sentence that ends in a colon, is completed by what follows it."""
    document, sentence = lead.document, lead.sentence
    section = document.tree.sections[sentence.section]
    is_heading = document.tree.is_heading(sentence.section)
    if not (is_heading or sentence.folded.endswith(":")):
        return []
    end = section.rows[sentence.row].end if sentence.row >= 0 else section.subtree_end
    following: list[Evidence] = []
    for after in document.sentences(sentence.end, min(end, sentence.end + 4000)):
        if len(following) == _MOST_CONTINUATIONS:
            break
        if not after.unticked:
            following.append(replace(lead, sentence=after))
            if "☑" in after.folded and not after.folded.endswith(":"):
                break
    return following


def is_absent(hits: Sequence[Hit], chosen: Sequence[Evidence], scorer: SentenceScorer) -> bool:
    """Do the documents lack the kind of clause asked for, or any word of the question's subject?"""
    search = scorer.search
    if not chosen:
        return True
    evidence = [found for hit in hits for found in hit.evidence]
    if search.topics and all(topic.required for topic in search.topics):
        return not any(found.sign for found in evidence)
    if not scorer.rarity:
        return True
    return False


def is_blank(evidence: Sequence[Evidence]) -> bool:
    return bool(evidence) and all(lexicon.pattern("blank").search(found.sentence.folded) for found in evidence)
