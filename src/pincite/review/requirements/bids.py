"""Find what a bid offers for a requirement: by the requirement that a row quotes, by words, and then by the reader."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from math import fsum, log

from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.differences import differences
from pincite.facts.pairing.meaning import label_length
from pincite.language.folding import fold, plain
from pincite.language.terms import word_terms
from pincite.model.document import Span
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.bounds import held_against
from pincite.review.requirements.measures import measures_in
from pincite.review.requirements.offers import Case, Offer, Signals, number_pairing, number_signals
from pincite.review.requirements.requirement import WORDS, blanked
from pincite.review.requirements.responses import Piece, Response, responses_in
from pincite.review.requirements.wording import does_what_is_forbidden, swap_in, wording_of
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument

_MOST_OFFERS, _MOST_READS, _MOST_PIECES = 3, 2, 6
_MOSTLY, _HARDLY = 0.75, 0.12  # shares of a requirement's words
_SEEN = (
    "negation_differs_wholly",
    "both_negated",
    "consent_differs",
    "nothing_against_some",
    "opposite",
    "bearer_differs",
)


class Bid:
    def __init__(self, document: OpenDocument) -> None:
        self._document, self._responses, self._terms = document, responses_in(document), cache(word_terms)
        self._own: dict[str, list[Response]] = defaultdict(list)
        self._quoting: dict[str, list[Response]] = defaultdict(list)
        self._weight, self._total = cache(self._rarity), cache(lambda terms: fsum(map(self._weight, terms)) or 1.0)
        for response in self._responses:
            for term in _terms_of(response.pieces):
                self._own[term].append(response)
            for term in self._terms(response.quoted):
                self._quoting[term].append(response)

    def quotes(self, asked: Asked) -> bool:
        return max(self._shares(asked, self._quoting).values(), default=0.0) >= _MOSTLY

    def case_of(self, asked: Asked, model: ReaderModel | None) -> Case:
        offers, echo = list[Offer](), None
        for response, found_by in self._candidates(asked):
            if offers and found_by["behind"] > _MOSTLY:
                continue
            pieces = self._chosen(asked, response)
            own = [piece for piece in pieces if not asked.is_copied_by(piece.words)]
            own = [] if asked.is_copied_by("".join(piece.words for piece in pieces)) else own
            found_by = {**found_by, "quotes": 1.0} if own != pieces else found_by
            is_answer = found_by["quotes"] >= _MOSTLY
            if own or (is_answer and response.claim == "deviates" and not _is_shared(asked, response)):
                offer, reads = (
                    self._offer(asked, response, own, found_by),
                    sum("read" in each.pairing for each in offers),
                )
                offers.append(self._read(asked, response, own, offer, model if reads < _MOST_READS else None))
            elif is_answer and (pieces or response.claim == "complies"):
                echo = echo or ("copy" if pieces else "claim", response.span)
            if len(offers) == _MOST_OFFERS:
                break
        return Case("bid", offers, echo)

    def _candidates(self, asked: Asked) -> list[tuple[Response, Signals]]:
        """The likeliest first. Where rows quote this very requirement, those that quote another answer that one."""
        own, quoted = self._shares(asked, self._own), self._shares(asked, self._quoting)
        for response in self._responses if asked.is_key_term else ():
            own[response] += any(map(asked.is_key_term_in, response.pieces))
        fit = {each: self._share(asked.setting, self._terms(each.setting)) for each in {**own, **quoted}}
        rows = [each for each, share in quoted.items() if share >= _MOSTLY and asked.is_within(each.quoted)]
        # Two products may have the same requirement, and only what they stand under tells them apart.
        rows = [each for each in rows if fit[each] == max(fit[other] for other in rows)]
        found = [each for each in fit if not each.quoted or each in rows or not rows]
        abridged = {each: self._share(self._terms(each.quoted), asked.all_terms) * bool(quoted[each]) for each in found}
        score = {
            each: max(own[each], quoted[each], abridged[each] * _MOSTLY) + fit[each] / 2
            for each in found
            if own[each] or quoted[each]
        }
        found = sorted(score, key=lambda each: (each not in rows, -score[each], each.span))[: 2 * _MOST_OFFERS]
        return [
            (
                each,
                {
                    "quotes": quoted[each],
                    "abridges": abridged[each],
                    "behind": max(score.values()) - score[each],
                    "fit": fit[each],
                    "beside_own_row": float(bool(rows) and each not in rows),
                },
            )
            for each in found
        ]

    def _rarity(self, term: str) -> float:
        return log((len(self._responses) + 2) / (len(self._own.get(term, ())) + 1))

    def _share(self, wanted: frozenset[str], held: Iterable[str]) -> float:
        return fsum(map(self._weight, wanted.intersection(held))) / self._total(wanted)

    def _shares(self, asked: Asked, postings: dict[str, list[Response]]) -> dict[Response, float]:
        shares: dict[Response, float] = defaultdict(float)
        for term in sorted(asked.terms):
            weight = self._weight(term) / self._total(asked.terms)
            for response in postings.get(term, ()):
                shares[response] += weight
        return shares

    def _chosen(self, asked: Asked, response: Response) -> list[Piece]:
        """All of a short response. Of one that answers several requirements, the pieces with this one's words."""
        pieces = list(response.pieces)
        is_short = sum(len(piece.words) for piece in pieces) <= 2 * len(asked.requirement.words) + 30
        if not _is_shared(asked, response) and (response.quoted or is_short):
            return pieces
        chosen, wanted = list(filter(asked.is_key_term_in, pieces)), asked.terms
        while pieces and len(chosen) < _MOST_PIECES:
            shares = [self._share(asked.terms, wanted & piece.terms) for piece in pieces]
            if max(shares) <= _HARDLY * bool(chosen):
                break
            best = [piece for piece, share in zip(pieces, shares, strict=True) if share == max(shares)]
            chosen.append(max(best, key=asked.answers_numbers))
            wanted -= chosen[-1].terms
        return sorted(set(chosen), key=lambda piece: piece.start)

    def _offer(self, asked: Asked, response: Response, pieces: Sequence[Piece], found_by: Signals) -> Offer:
        words = " ".join(piece.words for piece in pieces)
        folded, held_terms = fold(words), _terms_of(pieces)
        named = list(filter(asked.is_key_term_in, pieces))
        offered = [own for piece in named or pieces for own in measures_in(piece.words, piece.label)]
        held, wording = held_against(asked.measures, offered), wording_of(asked, folded)
        reserve = next(
            (own for own in WORDS["reservation"].finditer(folded) if own[0] not in asked.requirement.folded), None
        )
        is_shared, admits = _is_shared(asked, response), response.claim == "deviates"
        # A row that quotes many requirements does not say which of its pieces answers this one.
        quotes = found_by["quotes"] * (wording.kept if is_shared else 1)
        pairing = {
            "bias": 1.0,
            **found_by,
            "quotes": quotes,
            "quotes_surely": float(quotes >= _MOSTLY),
            "quotes_another": float(bool(response.quoted)) * (1 - max(found_by["quotes"], found_by["abridges"])),
            "coverage": self._share(asked.terms, held_terms),
            "with_setting": self._share(asked.terms, held_terms | self._terms(response.setting)),
            "kept": wording.kept,
            "borrowed": wording.borrowed,
            "key_term": float(bool(named)),
            **number_pairing(held),
        }
        # A word that is lacking means little in a free rewording, and much in what is otherwise a copy.
        telling = wording.kept * wording.borrowed * bool(wording.lacking)
        numbers, (swapped, swap) = number_signals(held), swap_in(asked, words)
        clauses = len(WORDS["clause"].findall(blanked("field_name", asked.requirement.folded)))
        stance = {
            "bias": 1.0,
            **numbers,
            "settled_by_numbers": numbers["all_kept"] * min(1.0, len(held) / max(1, clauses)),
            "swapped": swapped * (not held),
            "swapped_beside_numbers": swapped * bool(held),
            "forbidden": float(does_what_is_forbidden(asked, folded)),
            **self._differences(asked, response, folded),
            "admits": float(admits and not is_shared),
            "reserves": float(bool(reserve)),
            "nothing_lacking": float(not wording.lacking),
            "lacking": telling,
            "item_lacking": telling * wording.is_listed,
            "name_lacking": wording.kept * wording.is_name,
        }
        remark = ("lacks", wording.lacking) if telling > _MOSTLY / 2 else None
        remark = ("swaps", swap) if swapped > _MOSTLY / 2 else remark
        remark = ("reserves", _clause_at(words, reserve.start())) if reserve else remark
        is_changed = max(swapped, telling * (wording.is_listed or wording.is_name)) > _MOSTLY / 2
        is_doubted = (admits or is_changed or wording.kept < _HARDLY) and stance["settled_by_numbers"] < 1
        spans = _merged(self._document.parse.text, pieces) or (response.span,)
        return Offer(spans, pairing, stance, held, remark, is_doubted)

    def _differences(self, asked: Asked, response: Response, folded: str) -> Signals:
        if (sentence := next(self._document.sentences(*response.span), None)) is None:
            return {}
        found = Evidence(self._document, sentence)
        folded = WORDS["bidder"].sub(lambda own: "supplier" if own[0].isascii() else "供应商", folded)
        seen = differences(asked.requirement.words, found, " " * label_length(found) + folded, None, True)
        return {name: seen.get(name, 0.0) for name in _SEEN}

    @staticmethod
    def _read(
        asked: Asked, response: Response, pieces: Sequence[Piece], offer: Offer, model: ReaderModel | None
    ) -> Offer:
        """Reading is slow, so it is left out where the numbers or the words have decided, or little is shared."""
        pairing, stance = offer.pairing, offer.stance
        is_paired = max(pairing["quotes"], pairing["abridges"], pairing["coverage"], pairing["key_term"]) >= _MOSTLY
        is_judged = stance["settled_by_numbers"] >= _MOSTLY or stance["broken"] or stance["admits"]
        is_far = pairing["coverage"] < (_MOSTLY / 2 if pairing["behind"] else _HARDLY)
        if model is None or not pieces or (is_judged if is_paired else is_far):
            return offer
        passage = (response.setting, " ".join(plain(piece.words) for piece in pieces))
        read = model.read(plain(asked.requirement.words), [passage])[0]
        said = {"read": 1.0, "yes": read.yes, "yes_in_words": read.yes * (not is_judged)}
        return replace(offer, pairing={**pairing, "read": 1.0, "relevance": read.relevance}, stance={**stance, **said})


def _is_shared(asked: Asked, response: Response) -> bool:
    """Does it quote other requirements besides, as one row does for all the parameters of a product?"""
    return len(response.quoted) > 1.3 * len(asked.requirement.words) + 12


def _terms_of(pieces: Sequence[Piece]) -> frozenset[str]:
    return frozenset[str]().union(*(piece.terms for piece in pieces))


def _clause_at(words: str, offset: int) -> str:
    clauses = (own for own in WORDS["clause"].finditer(fold(words)) if own.end() > offset)
    return next((words[slice(*own.span())].strip() for own in clauses), "")


def _merged(text: str, pieces: Sequence[Piece]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for piece in pieces:
        goes_on = spans and not text[spans[-1][1] : piece.start].strip()
        spans.append((spans.pop()[0] if goes_on else piece.start, piece.end))
    return tuple(spans)
