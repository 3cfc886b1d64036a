"""Find the words of a bid that may answer a requirement: by the requirement that a row quotes, and by words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import fsum, log

import numpy as np

from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.likeness import Likeness
from pincite.review.requirements.offers import Signals
from pincite.review.requirements.requirement import blanked
from pincite.review.requirements.responses import Piece, Response

MOSTLY, HARDLY = 0.75, 0.12  # shares of a requirement's words
_MOST_FOUND, _MOST_PIECES, _LONGEST_TOPIC = 6, 6, 30


@dataclass(frozen=True)
class Found:
    response: Response
    pieces: Sequence[Piece]
    signals: Signals


class Index:
    """A bid was written to answer these requirements, so what answers one of them seldom answers another."""

    def __init__(self, responses: Sequence[Response], every: Sequence[Asked]) -> None:
        self._responses, self._terms = responses, cache(word_terms)
        self._own: dict[str, list[Response]] = defaultdict(list)
        self._quoting: dict[str, list[Response]] = defaultdict(list)
        self._weight, self._total = cache(self._rarity), cache(lambda terms: fsum(map(self._weight, terms)) or 1.0)
        for response in responses:
            for term in terms_of(response.pieces):
                self._own[term].append(response)
            for term in self._terms(response.quoted):
                self._quoting[term].append(response)
        self._pieces = [(response, piece) for response in responses for piece in response.pieces]
        self._place = {piece: at for at, (_, piece) in enumerate(self._pieces)}
        self._likeness = Likeness([own.telling for own in every], [_in_its_row(*own) for own in self._pieces])

    def quotes(self, asked: Asked) -> bool:
        return max(self._shares(asked, self._quoting).values(), default=0.0) >= MOSTLY

    def share(self, wanted: frozenset[str], held: Iterable[str]) -> float:
        return fsum(map(self._weight, wanted.intersection(held))) / self._total(wanted)

    def found(self, asked: Asked) -> Iterator[Found]:
        """The likeliest first. Where rows quote this very requirement, those that quote another answer that one."""
        likeness, alike = self._likeness.to(asked.telling), defaultdict[Response, float](float)
        for at in np.argsort(likeness, kind="stable")[-_MOST_FOUND * _MOST_PIECES :]:
            alike[self._pieces[at][0]] = float(likeness[at])
        own, quoted = self._shares(asked, self._own), self._shares(asked, self._quoting)
        for response in self._responses if asked.is_key_term else ():
            own[response] += any(map(asked.is_key_term_in, response.pieces))
        fit = {each: self.share(asked.setting, self._terms(each.setting)) for each in {**own, **quoted, **alike}}
        rows = [each for each, share in quoted.items() if share >= MOSTLY and asked.is_within(each.quoted)]
        # Two products may have the same requirement, and only what they stand under tells them apart.
        rows = [each for each in rows if fit[each] == max(fit[other] for other in rows)]
        found = [each for each in fit if not each.quoted or each in rows or not rows]
        abridged = {each: self.share(self._terms(each.quoted), asked.all_terms) * bool(quoted[each]) for each in found}
        score = {
            each: (max(own[each], quoted[each], (abridged[each] * quoted[each]) ** 0.5) + alike[each])
            * (1 + fit[each] / 3)
            for each in found
            if own[each] or quoted[each] or alike[each] >= HARDLY / 2
        }
        for each in sorted(score, key=lambda each: (each not in rows, -score[each], each.span))[:_MOST_FOUND]:
            places = [self._place[piece] for piece in each.pieces]
            ours, greatest = likeness[places].tolist(), self._likeness.greatest[places].tolist()
            chosen = self._chosen(asked, each, ours, greatest)
            best = max(chosen, key=ours.__getitem__, default=None)
            signals = {
                "quotes": quoted[each],
                "abridges": abridged[each],
                "behind": max(score.values()) - score[each],
                "fit": fit[each],
                "beside_own_row": float(bool(rows) and each not in rows),
                "likeness": 0.0 if best is None else ours[best],
                "more_like_another": 0.0 if best is None else 1 - ours[best] / (greatest[best] or 1),
            }
            yield Found(each, [each.pieces[at] for at in chosen], signals)

    def nearest(self, asked: Asked) -> list[Found]:
        """Single pieces, however little alike: an answer in other words may share only a character or two."""
        likeness, found = self._likeness.to(asked.telling), []
        for at in np.argsort(-likeness, kind="stable")[:_MOST_FOUND]:
            (response, piece), alike = self._pieces[at], float(likeness[at])
            if alike and not asked.is_copied_by(piece.words):
                signals = {
                    "quotes": self.share(asked.terms, self._terms(response.quoted)),
                    "abridges": 0.0,
                    "sought": 1.0,
                    "likeness": alike,
                    "sought_more_like_another": 1 - alike / max(alike, float(self._likeness.greatest[at])),
                }
                found.append(Found(response, [piece], signals))
        return found

    def _rarity(self, term: str) -> float:
        return log((len(self._responses) + 2) / (len(self._own.get(term, ())) + 1))

    def _shares(self, asked: Asked, postings: dict[str, list[Response]]) -> dict[Response, float]:
        shares: dict[Response, float] = defaultdict(float)
        for term in sorted(asked.terms):
            weight = self._weight(term) / self._total(asked.terms)
            for response in postings.get(term, ()):
                shares[response] += weight
        return shares

    def _chosen(self, asked: Asked, response: Response, ours: list[float], greatest: list[float]) -> list[int]:
        """All of a row's answer to this one requirement. Of any other, the pieces that belong to it."""
        pieces, every = response.pieces, range(len(response.pieces))
        if not pieces or (response.quoted and not is_shared(asked, response)):
            return list(every)
        owned = [at for at in every if ours[at] > MOSTLY * greatest[at]]
        nearly_best = [at for at in owned if ours[at] > max(ours) / 2]
        chosen = list(dict.fromkeys(self._covering(asked, pieces, ours) + nearly_best[:_MOST_PIECES]))
        for at in chosen:  # which grows. What follows a semicolon and is like no requirement may take something back.
            goes_on = pieces[at].words.endswith(("；", ";")) and at + 1 in every and greatest[at + 1] < 2 * HARDLY
            for near in (at + 1, at - 1):
                if (near in owned or (goes_on and near > at)) and near not in chosen and len(chosen) < _MOST_PIECES:
                    chosen.append(near)
        return sorted(chosen)

    def _covering(self, asked: Asked, pieces: Sequence[Piece], likeness: list[float]) -> list[int]:
        """The most alike, and then each that adds some of the requirement's words."""
        chosen, wanted = [at for at, piece in enumerate(pieces) if asked.is_key_term_in(piece)], asked.terms
        while len(chosen) < _MOST_PIECES:
            shares = [self.share(asked.terms, wanted & piece.terms) for piece in pieces]
            if max(shares) <= HARDLY * bool(chosen) and (chosen or max(likeness) < HARDLY / 2):
                break
            gains = [round(share + alike * (not chosen), 2) for share, alike in zip(shares, likeness, strict=True)]
            best = (at for at, gain in enumerate(gains) if gain == max(gains))
            chosen.append(max(best, key=lambda at: asked.answers_numbers(pieces[at])))
            wanted -= pieces[chosen[-1]].terms
        return chosen


def is_shared(asked: Asked, response: Response) -> bool:
    """Does it quote other requirements besides, as one row does for all the parameters of a product?"""
    return len(response.quoted) > 1.3 * len(asked.requirement.words) + 12


def terms_of(pieces: Sequence[Piece]) -> frozenset[str]:
    return frozenset[str]().union(*(piece.terms for piece in pieces))


def _in_its_row(response: Response, piece: Piece) -> str:
    topic = response.quoted if len(response.quoted) <= _LONGEST_TOPIC else ""
    return blanked("frame", f"{piece.label},{topic},{fold(piece.words)}")
