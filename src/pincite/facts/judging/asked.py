"""What a question of consistency is about, and how it describes a side that is no known place."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.facts.judging.words import WORDS
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.router.query.amendment_names import own_names
from pincite.router.query.comparing import narrowed_to_subject
from pincite.router.route import Evidence, Query, Target
from pincite.shards.document import OpenDocument

_MOST_OF_A_HEADING, _LONGEST_HEADING, _MOST_HEADINGS = 0.5, 50, 6
_OPENING = 1500  # characters: a cover, a preamble


def subject_asked(query: Query) -> str:
    """What is left of the question without its places and its frame; nothing if it asks about whole places."""
    question, left = fold(query.question), fold(query.asked)
    # Where sides are described, the subject may stand in either, and the longest run of words would lose it.
    is_spread = halves_asked(query) and not WORDS["on_a_subject"].search(question)
    parts = _content(left if is_spread else narrowed_to_subject(left, question))
    subject = ", ".join(_beside_titles(parts, query) or parts)
    return subject if query.search.own else ""


def halves_asked(query: Query) -> list[str]:
    """The words for each side that is not a known place: "the rate in the memo", and "the one for overtime"."""
    if len(query.places) > 1 or len(query.documents) > 1:
        return []
    text = WORDS["on_a_subject"].sub("", fold(query.question))
    for place in query.places:
        text = text.replace(place.label, "§")
    joints = [found for pattern in ("between_sides", "and") for found in WORDS[pattern].finditer(text)]
    if not joints:
        return []
    joint = max(joints, key=lambda found: (found.re is WORDS["between_sides"], found.start()))
    halves = (half for half in (text[: joint.start()], text[joint.end() :]) if "§" not in half)
    asking = lexicon.pattern("compare")
    described = (", ".join(_beside_titles(_content(asking.sub(",", half)), query)) for half in halves)
    return [words for words in described if words]


class Half:
    def __init__(self, words: str) -> None:
        self._terms, self._is_opening = word_terms(words), bool(WORDS["opening"].search(words))

    def headed(self, place: Sequence[Target]) -> list[Target]:
        """The parts of the place whose headings it names."""
        found = []
        for target in place:
            tree = target.document.tree
            named = sorted(tree.titles, key=lambda section: -self._names(target.document, section))[:_MOST_HEADINGS]
            sections = [tree.sections[own] for own in named if self._names(target.document, own) >= _MOST_OF_A_HEADING]
            spans = [(own.start, own.subtree_end) for own in sections] + [(0, _OPENING)] * self._is_opening
            found += [replace(target, start=max(a, target.start), end=min(b, target.end)) for a, b in spans]
        return [target for target in found if target.start < target.end]

    def heads(self, found: Evidence) -> float:
        """How much it has of the best-named heading over a sentence."""
        above = found.document.tree.headings_over(found.sentence.section)
        opens = self._is_opening and found.sentence.start < _OPENING
        return max([float(opens), *(self._names(found.document, section) for section in above)])

    def share_in(self, found: Evidence) -> float:
        """How much of it is in a sentence or over it."""
        tree = found.document.tree
        over = word_terms(
            ",".join(tree.title(section)[:_LONGEST_HEADING] for section in tree.lineage(found.sentence.section))
        )
        return len(self._terms & (over | found.sentence.terms)) / max(1, len(self._terms))

    def _names(self, document: OpenDocument, section: int) -> float:
        title = document.tree.titles[section]
        own = word_terms(title) if len(title) <= _LONGEST_HEADING else frozenset()
        return len(own & self._terms) / max(1, len(own))


def _content(words: str) -> list[str]:
    parts = []
    for part in words.translate(str.maketrans('?!。、:;《》"', ",,,,,,,,,")).split(","):
        while (shorter := _unframed(part)) != part:
            part = shorter
        parts.append(part)
    return [part for part in parts if word_terms(part)]


def _beside_titles(parts: Sequence[str], query: Query) -> list[str]:
    """What is left of "the reseller agreement" names a document."""
    titles = word_terms(",".join(name for document in query.documents for name in own_names(document)))
    return [part for part in parts if not word_terms(part) <= titles]


def _unframed(words: str) -> str:
    words = words.strip(" .'-()").removeprefix("s ")
    edges = [found for found in WORDS["frame"].finditer(words) if not found.start() or found.end() == len(words)]
    return words[: edges[0].start()] + words[edges[0].end() :] if edges else words
