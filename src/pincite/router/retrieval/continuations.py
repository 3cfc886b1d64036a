"""What completes a heading or a lead-in, and whether that is only a blank."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.language import lexicon
from pincite.router.route import Evidence

_MOST_CONTINUATIONS = 3
_LONGEST_FIELD = 20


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


def is_blank(evidence: Sequence[Evidence]) -> bool:
    return bool(evidence) and all(lexicon.pattern("blank").search(found.sentence.folded) for found in evidence)


def is_empty_form(evidence: Sequence[Evidence]) -> bool:
    """Is there nothing but fields to fill in, and pointers? A redacted clause or a lead-in still says something."""
    lead = evidence[0].sentence.folded
    is_field = "*" not in lead and (not lead.endswith(":") or len(lead) <= _LONGEST_FIELD)
    return is_field and all(found.sentence.stands_for_value for found in evidence)
