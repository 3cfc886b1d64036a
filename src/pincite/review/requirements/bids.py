"""What a bid offers for a requirement, as code, the reader and the judge see it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.differences import differences
from pincite.facts.pairing.meaning import label_length
from pincite.language.folding import fold, plain
from pincite.model.document import Span
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.bounds import held_against
from pincite.review.requirements.finding import HARDLY, MOSTLY, Found, Index, is_shared, terms_of
from pincite.review.requirements.measures import measures_in
from pincite.review.requirements.offers import Case, Offer, Signals, judge_signals, number_pairing, number_signals
from pincite.review.requirements.requirement import WORDS, blanked
from pincite.review.requirements.responses import Piece, Response, responses_in
from pincite.review.requirements.wording import swap_in, wording_of
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument

_MOST_OFFERS, _MOST_READ = 3, 2
_FARTHEST_FIRST, _FARTHEST_RIVAL = 0.56, 0.25
_SEEN = ("both_negated", "opposite", "bearer_differs")


class Bid:
    def __init__(self, document: OpenDocument, every: Sequence[Asked]) -> None:
        self._document, self.index = document, Index(responses_in(document), every)

    def case_of(self, asked: Asked, model: ReaderModel | None) -> Case:
        offers, echo = list[Offer](), None
        for found in self.index.found(asked):
            if offers and found.signals["behind"] > 1:
                continue
            response, pieces = found.response, found.pieces
            own = [piece for piece in pieces if not asked.is_copied_by(piece.words)]
            own = [] if asked.is_copied_by("".join(piece.words for piece in pieces)) else own
            found = found if own == pieces else Found(response, own, {**found.signals, "quotes": 1.0})
            is_answer = found.signals["quotes"] >= MOSTLY
            if own or (is_answer and response.claim == "deviates" and not is_shared(asked, response)):
                offer = self._offer(asked, found)
                is_read = model and own and len(offers) < _MOST_READ and not _is_far(offer)
                offers.append(_read(asked, found, offer, model) if model and is_read else offer)
            elif is_answer and (pieces or response.claim == "complies"):
                echo = echo or ("copy" if pieces else "claim", response.span)
            if len(offers) == _MOST_OFFERS:
                break
        if model and not echo and not any(map(_is_answer, offers)):
            offers += self._sought(asked, offers, model)
        return Case("bid", offers, echo)

    def _sought(self, asked: Asked, offers: Sequence[Offer], model: ReaderModel) -> list[Offer]:
        """Before a bid is called silent, the reader looks through the sentences that are at all alike."""
        nearest = self.index.nearest(asked)
        reads = model.read(plain(asked.requirement.words), list(map(_passage, nearest)))
        if (best := max(reads, key=lambda at: reads[at].relevance, default=None)) is None:
            return []
        heard = (span for own in offers if "judged" in own.pairing for span in own.spans)
        if any(start <= nearest[best].pieces[0].start < end for start, end in heard):
            return []
        offer = _heard(asked, nearest[best], self._offer(asked, nearest[best]), model)
        seen = {"relevance": reads[best].relevance, "sought_bears": offer.pairing.get("bears", 0.0)}
        return [replace(offer, pairing={**offer.pairing, **seen})]

    def _offer(self, asked: Asked, found: Found) -> Offer:
        response, pieces, found_by = found.response, found.pieces, found.signals
        pieces = (named := list(filter(asked.is_key_term_in, pieces))) or pieces
        folded = fold(words := " ".join(piece.words for piece in pieces))
        offered = [own for piece in pieces for own in measures_in(piece.words, piece.label)]
        held, wording = held_against(asked.measures, offered), wording_of(asked, folded)
        reserve, limit = (_unasked(name, asked, folded) for name in ("reservation", "limitation"))
        is_negative = bool(WORDS["negative"].search(asked.telling))
        shared, admits = is_shared(asked, response), response.claim == "deviates"
        # A row that quotes many requirements does not say which of its pieces answers this one.
        quotes = found_by["quotes"] * (wording.kept if shared else 1)
        pairing = {
            "bias": 1.0,
            **found_by,
            "quotes": quotes,
            "quotes_surely": float(quotes >= MOSTLY),
            "quotes_another": float(bool(response.quoted)) * (1 - max(found_by["quotes"], found_by["abridges"])),
            "coverage": self.index.share(asked.terms, terms_of(pieces)),
            "kept": wording.kept,
            "borrowed": wording.borrowed,
            "key_term": float(bool(named)),
            "quotes_other_numbers": float(not shared and asked.lacks_numbers_of(response.quoted)),
            "heading": float(response.is_heading),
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
            **self._differences(asked, response, folded),
            "admits": float(admits and not shared),
            "reserves": float(bool(reserve)),
            "limits": float(bool(limit) and not is_negative),
            "limits_as_asked": float(bool(limit) and is_negative),
            "nothing_lacking": float(not wording.lacking),
            "lacking": telling,
            "item_lacking": telling * wording.is_listed,
            "name_lacking": wording.kept * wording.is_name,
        }
        remark = ("lacks", wording.lacking) if telling > MOSTLY / 2 else None
        remark = ("swaps", swap) if swapped > MOSTLY / 2 else remark
        reserve = reserve or (None if is_negative else limit)
        remark = ("reserves", _clause_at(words, reserve.start())) if reserve else remark
        is_changed = max(swapped, telling * (wording.is_listed or wording.is_name)) > MOSTLY / 2
        is_doubted = (admits or is_changed or wording.kept < HARDLY) and stance["settled_by_numbers"] < 1
        spans = _merged(self._document.parse.text, pieces) or (response.span,)
        return Offer(spans, pairing, stance, held, remark, is_doubted)

    def _differences(self, asked: Asked, response: Response, folded: str) -> Signals:
        if (sentence := next(self._document.sentences(*response.span), None)) is None:
            return {}
        found = Evidence(self._document, sentence)
        seen = differences(asked.requirement.words, found, " " * label_length(found) + _of_supplier(folded), None, True)
        return {name: seen.get(name, 0.0) for name in _SEEN}


def _is_paired(offer: Offer) -> bool:
    return max(offer.pairing[name] for name in ("quotes", "coverage", "key_term")) >= MOSTLY


def _is_answer(offer: Offer) -> bool:
    return _is_paired(offer) or min(offer.pairing.get(name, 0.0) for name in ("relevance", "bears")) > 0


def _is_far(offer: Offer) -> bool:
    """Reading is slow, so it is left out where the words are much more like another requirement."""
    farthest = _FARTHEST_RIVAL if offer.pairing["behind"] else _FARTHEST_FIRST
    return not _is_paired(offer) and offer.pairing["more_like_another"] > farthest


def _read(asked: Asked, found: Found, offer: Offer, model: ReaderModel) -> Offer:
    """The reader says whether it is on the subject, and the judge whether it agrees, unless code has settled that."""
    if not _is_paired(offer):
        read = model.read(plain(asked.requirement.words), [_passage(found)])[0]
        offer = replace(offer, pairing={**offer.pairing, "read": 1.0, "relevance": read.relevance})
    return _heard(asked, found, offer, model)


def _passage(found: Found) -> tuple[str, str]:
    return found.response.setting, " ".join(plain(piece.words) for piece in found.pieces)


def _heard(asked: Asked, found: Found, offer: Offer, model: ReaderModel) -> Offer:
    pairing, stance, (_, words) = dict(offer.pairing), dict(offer.stance), _passage(found)
    if not (stance["admits"] or (pairing["key_term"] and stance["settled_by_numbers"] + stance["broken"] >= 1)):
        said, claim = f"{found.pieces[0].label} {fold(words)}".strip(), blanked("formality", asked.requirement.folded)
        if seen := model.judged([(_of_supplier(said), _of_supplier(claim))])[0]:
            pairing |= {"judged": 1.0, "bears": seen.bears}
            is_short = stance["broken"] or stance["lower"]  # and it cannot compare numbers
            stance |= {} if is_short else judge_signals(seen.bears, seen.agrees)
    return replace(offer, pairing=pairing, stance=stance)


def _unasked(pattern: str, asked: Asked, folded: str) -> re.Match[str] | None:
    found = WORDS[pattern].finditer(blanked("no_reservation", folded))
    return next((own for own in found if own[0] not in asked.requirement.folded), None)


def _of_supplier(folded: str) -> str:
    """A tender and a bid have many names for the one who bids."""
    return WORDS["bidder"].sub(lambda own: "the supplier" if own[0].isascii() else "供应商", folded)


def _clause_at(words: str, offset: int) -> str:
    clauses = (own for own in WORDS["clause"].finditer(fold(words)) if own.end() > offset)
    return next((words[slice(*own.span())].strip() for own in clauses), "")


def _merged(text: str, pieces: Sequence[Piece]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for piece in pieces:
        goes_on = spans and not text[spans[-1][1] : piece.start].strip()
        spans.append((spans.pop()[0] if goes_on else piece.start, piece.end))
    return tuple(spans)
