"""Choose the few sentences that answer, or decide that none does."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.language import lexicon
from pincite.language.folding import is_chinese
from pincite.router.query import Evidence, Hit, Outcome, Search
from pincite.router.scoring import SentenceScorer, values_of

_CLOSE_TO_BEST = 0.9
_MOST_SENTENCES = 3
_LEAST_KNOWN, _WELL_KNOWN, _LIKE_THE_TOPIC = 0.26, 0.4, 0.35
_LEAST_COVERED = 0.3  # of the question; below this, about half of the best sentences are beside the point
_MOST_CONTINUATIONS = 3
_LONGEST_FIELD = 20


def select(hits: Sequence[Hit], search: Search) -> list[Evidence]:
    ranked = sorted((found for hit in hits[:12] for found in hit.evidence), key=lambda found: -found.score)
    if not ranked:
        return []
    best = ranked[0]
    if search.wanted and not best.sentence.stands_for_value:
        best = next((e for e in ranked if values_of(e.sentence, search) and e.score >= 0.85 * best.score), best)
    others = [found for found in ranked if found is not best and found.score >= _CLOSE_TO_BEST * best.score]
    # A value is stated once; a kind of clause may take several sentences.
    if not any(topic.is_clause for topic in search.topics) and any(
        _settles(e, search) for e in [best, *continuation(best)]
    ):
        others = [found for found in others if _settles(found, search) and found.score >= 0.97 * best.score]
    distinct = {found.sentence.folded: found for found in reversed([best, *others])}
    others = [found for found in others if distinct[found.sentence.folded] is found][: _MOST_SENTENCES - 1]
    chosen = [best, *continuation(best), *others]
    return list({(id(found.document), found.sentence.number): found for found in chosen}.values())


def _settles(found: Evidence, search: Search) -> bool:
    return bool(values_of(found.sentence, search)) or "☑" in found.sentence.folded


def continuation(lead: Evidence, most: int = _MOST_CONTINUATIONS) -> list[Evidence]:
    """A heading, or a sentence that ends in a colon, is completed by what follows it."""
    document, sentence = lead.document, lead.sentence
    section = document.tree.sections[sentence.section]
    is_heading = document.tree.is_heading(sentence.section)
    if not (is_heading or sentence.folded.endswith(":")):
        return []
    end = section.rows[sentence.row].end if sentence.row >= 0 else section.subtree_end
    following: list[Evidence] = []
    for after in document.sentences(sentence.end, min(end, sentence.end + 4000)):
        if len(following) == most:
            break
        if not after.unticked:
            following.append(replace(lead, sentence=after))
            if "☑" in after.folded and not after.folded.endswith(":"):
                break
    return following


def presence(hits: Sequence[Hit], chosen: Sequence[Evidence], scorer: SentenceScorer) -> Outcome:
    """Do the documents have the kind of clause asked for, or any of the words of the question's subject?"""
    search = scorer.search
    if not chosen or not scorer.rarity:
        return "absent"
    if not chosen[0].on_item and search.wanted and chosen[0].sign < 1:
        return "doubtful"
    faint = not chosen[0].sign and chosen[0].coverage * min(1.0, scorer.known_share) < _LEAST_COVERED
    if not search.topics:
        # Across languages few words can be known, and it is the fingerprint that found the text.
        across = chosen[0].document.embedder and is_chinese(search.text) != is_chinese(chosen[0].sentence.folded)
        if chosen[0].sign < 1 and scorer.known_share < _LEAST_KNOWN:
            return "doubtful" if across else "absent"
        unsure = scorer.lacks_key_word or (scorer.known_share < _WELL_KNOWN and chosen[0].sign < 1 and not across)
        return "doubtful" if unsure or (faint and not across) else "found"
    # A mere mention of the subject will not do where a value is asked for.
    signs = (
        e
        for hit in hits
        for e in hit.evidence
        if e.sign == 1 or (e.sign and (not search.wanted or e.sentence.quantities))
    )
    if not all(topic.required for topic in search.topics) or any(signs):
        unsure = faint or (scorer.lacks_key_word and not chosen[0].sign)
        return "doubtful" if unsure and any(topic.signs for topic in search.topics) else "found"
    # No pattern knows every wording: a sentence with much of such a clause's vocabulary is for a person to judge.
    likeness = max(scorer.topic_share(found.sentence) for hit in hits[:12] for found in hit.evidence)
    return "doubtful" if likeness >= _LIKE_THE_TOPIC else "absent"


def is_blank(evidence: Sequence[Evidence]) -> bool:
    return bool(evidence) and all(lexicon.pattern("blank").search(found.sentence.folded) for found in evidence)


def is_empty_form(evidence: Sequence[Evidence]) -> bool:
    """Is there nothing but fields to fill in, and pointers? A redacted clause or a lead-in still says something."""
    lead = evidence[0].sentence.folded
    is_field = "*" not in lead and (not lead.endswith(":") or len(lead) <= _LONGEST_FIELD)
    return is_field and all(found.sentence.stands_for_value for found in evidence)
