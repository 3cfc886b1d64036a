"""How much of a question some words speak of."""

from collections.abc import Set
from math import log1p

from pincite.language.folding import fold
from pincite.language.terms import is_character, is_pair, word_terms
from pincite.router.retrieval.sentences import context_of
from pincite.router.route import Evidence, Query
from pincite.shards.keywords import term_keys


class Overlap:
    """Words that are rare in the longest document count most."""

    def __init__(self, query: Query) -> None:
        index = max((document.index for document in query.documents), key=lambda own: own.passage_count)
        own = [term for term in query.search.own if not (is_pair(term) or is_character(term))]
        counts = index.keywords.counts(term_keys(own)).tolist()
        self._weights = {term: log1p(index.passage_count / (1 + n)) for term, n in zip(own, counts, strict=True)}
        self._stand_ins = query.search.stand_ins

    def share(self, terms: Set[str], beyond: Set[str] = frozenset()) -> float:
        """What `terms` speak of, and `beyond` do not."""
        held = (w for term, w in self._weights.items() if self._says(terms, term) and not self._says(beyond, term))
        return sum(held) / (sum(self._weights.values()) or 1.0)

    def _says(self, terms: Set[str], term: str) -> bool:
        return term in terms or not terms.isdisjoint(self._stand_ins.get(term, ()))


def terms_around(found: Evidence | None) -> frozenset[str]:
    """A sentence's, with those of its headings."""
    words = f"{found.sentence.folded},{fold(context_of(found.document, found.sentence))}" if found else ""
    return word_terms(words)
