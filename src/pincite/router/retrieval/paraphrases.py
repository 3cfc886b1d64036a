"""How much of a question a sentence says, in the question's words or in those that they stand for."""

from collections.abc import Mapping
from math import fsum, sqrt

from pincite.language.terms import is_character, is_pair
from pincite.router.route import Search


class Paraphrases:
    def __init__(self, search: Search, rarity: Mapping[str, float]) -> None:
        """`rarity` holds the search's terms that the documents have."""
        self._own = frozenset(term for term in search.own if not is_character(term) and not is_pair(term))
        self._units = _units(frozenset(search.own))
        self._meanings = [
            (
                meaning.asked,
                {own: max(map(rarity.__getitem__, own)) for own in meaning.wordings if rarity.keys() >= own},
            )
            for meaning in search.meanings
        ]
        self._most = fsum(max(wordings.values(), default=0.0) for _, wordings in self._meanings) or 1.0
        self._anywhere = self._explained(frozenset(rarity))

    def signals(self, said: frozenset[str], around: frozenset[str]) -> dict[str, float]:
        meant = self._meant(both := said | around)
        return {
            "meant": meant / self._most,
            "meant_strength": sqrt(meant),
            "meant_here": self._meant(said) / self._most,
            "explained": self._explained(both),
            "explained_anywhere": self._anywhere,
        }

    def _meant(self, held: frozenset[str]) -> float:
        return fsum(
            max((rarity for own, rarity in wordings.items() if own <= held), default=0.0)
            for _, wordings in self._meanings
        )

    def _explained(self, held: frozenset[str]) -> float:
        """Unlike coverage, this counts the words that the documents lack, which is how an unanswerable one shows."""
        meant = (asked for asked, wordings in self._meanings if any(own <= held for own in wordings))
        return len(self._units & _units((self._own & held).union(*meant))) / max(1, len(self._units))


def _units(terms: frozenset[str]) -> frozenset[str]:
    """English stems and Chinese characters."""
    return frozenset(unit for term in terms if not is_pair(term) for unit in ([term] if term.isascii() else term))
