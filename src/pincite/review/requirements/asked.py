"""A requirement as it is looked for in a bid, and what is only a copy of it."""

from dataclasses import replace

from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.review.requirements.bounds import held_against, required_in
from pincite.review.requirements.measures import Measure, measures_in, without
from pincite.review.requirements.requirement import WORDS, Requirement, blanked
from pincite.review.requirements.responses import Piece

_KEY_TERMS = {"price": "money", "security": "money", "validity": "time", "term": "time"}  # and their dimensions
_LONGEST_FIELD = 16  # letters
_COPIES = 0.7  # of a requirement's letters


class Asked:
    def __init__(self, requirement: Requirement) -> None:
        self.requirement, self.measures = requirement, required_in(requirement.words)
        self.measures = self.measures if requirement.is_rule else list(map(_towards_buyer, self.measures))
        text = without(blanked("formality", requirement.folded), self.measures)
        self.telling = blanked("frame", text)  # those that count: not its numbers, and not 供应商须 or "shall be"
        self.all_terms = word_terms(requirement.folded)
        self.terms = word_terms(self.telling) or self.all_terms
        self.setting = word_terms(fold(requirement.setting)) - self.terms
        named = (name for name in _KEY_TERMS if WORDS[f"{name}_asked"].search(requirement.folded))
        self._term = next((name for name in named if _has(self.measures, _KEY_TERMS[name])), None)
        self._letters = {_letters(requirement.words), _letters(requirement.citation.cited_text)} - {""}

    @property
    def is_key_term(self) -> bool:
        return self._term is not None

    def is_key_term_in(self, piece: Piece) -> bool:
        """A bid answers 最高限价 with 投标总价, with which it has no word in common."""
        if not self._term or not WORDS[f"{self._term}_offered"].search(fold(f"{piece.label},{piece.words}")):
            return False
        return _has(measures_in(piece.words, piece.label), _KEY_TERMS[self._term])

    def answers_numbers(self, piece: Piece) -> int:
        return sum(bool(own.offered) for own in held_against(self.measures, measures_in(piece.words, piece.label)))

    def lacks_numbers_of(self, quoted: str) -> bool:
        """Two products may have one requirement with other bounds, and a row that quotes theirs is not for this one."""
        ours = {own.value for own in measures_in(self.requirement.words)}
        return any(own.bound and own.value not in ours for own in measures_in(quoted))

    def is_within(self, words: str) -> bool:
        own = _letters(words)
        return any(letters in own for letters in self._letters)

    def is_copied_by(self, words: str) -> bool:
        """An undertaking in the requirement's words is no copy, and nor is a bare value that it holds too."""
        own = _letters(words)
        for letters in self._letters:
            if own and own in letters and len(own) >= _COPIES * len(letters):
                return not self._states_value(words)
            if letters in own and len(letters) >= _COPIES * len(own):
                rest = own.replace(letters, "")
                return not (WORDS["own_voice"].search(rest) or any(map(str.isdigit, rest)))
        return False

    def _states_value(self, words: str) -> bool:
        """保额30万元 answers 保额30万元以上, and 质保期：3年 can be answered in no other way."""
        ours, theirs = ([own.bound for own in measures_in(each)] for each in (self.requirement.words, words))
        is_field = len(_letters(words)) <= _LONGEST_FIELD
        return bool(theirs) and not any(theirs) and (any(ours) or is_field)


def _has(measures: list[Measure], dimension: str) -> bool:
    return any(own.unit.dimension == dimension for own in measures)


def _towards_buyer(measure: Measure) -> Measure:
    """Where the buyer is to pay within 60 days, a bid that asks for 30 is the worse one."""
    is_credit = measure.unit.dimension == "time" and WORDS["buyer_pays"].search(measure.limb)
    return replace(measure, bound="min") if is_credit else measure


def _letters(words: str) -> str:
    return "".join(char for char in WORDS["serial"].sub("", fold(words)) if char.isalnum() or char in "≥≤<>%‰")
