"""A sentence or table row in memory, with the analyses that ranking and comparing ask of it."""

from dataclasses import dataclass
from functools import cached_property

from pincite.language import lexicon
from pincite.language.quantities import Quantity, find_quantities
from pincite.language.terms import terms


@dataclass(frozen=True, eq=False)
class Sentence:
    number: int
    start: int
    end: int
    section: int
    row: int  # -1 outside tables
    unticked: bool
    passage: int
    folded: str  # the words of an unticked option inside it are blanked out

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.folded))

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        """Their spans count from the start of the sentence."""
        return tuple(find_quantities(self.folded))

    @cached_property
    def stands_for_value(self) -> bool:
        """Is it a pointer, a blank or a lead-in, which holds no value of its own?"""
        return any(lexicon.pattern(name).search(self.folded) for name in ("bare_pointer", "blank"))

    @cached_property
    def gives_way(self) -> bool:
        return lexicon.pattern("yields").search(self.folded) is not None

    @cached_property
    def is_example(self) -> bool:
        return lexicon.pattern("example").match(self.folded) is not None
