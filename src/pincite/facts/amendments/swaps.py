"""Which of an instruction's values are the new ones, and which old value each takes the place of."""

from collections.abc import Callable
from functools import cached_property

from pincite.facts.amendments.changes import WORDS, Instruction, Words
from pincite.facts.amendments.figures import Figure, figures_in, paired
from pincite.facts.amendments.wording import Text
from pincite.language.quantities import Quantity
from pincite.model.document import Span
from pincite.shards.document import OpenDocument

_BEFORE = 16  # characters that may say what a value is
_BARE, _ALIKE = 2, 2  # terms: of a name that says nothing, and that two names of one thing share


class Swaps:
    """`stood` tells whether an earlier document states a value."""

    def __init__(self, document: OpenDocument, text: Text, said: Instruction, stood: Callable[[Figure], bool]) -> None:
        self._document, self._text, self._said, self._stood = document, text, said, stood
        self._given = self._figures(said.new)

    @cached_property
    def news(self) -> list[Figure]:
        """Of "up by 2, from 5 to 7", the 7. A year or a starting day beside other values only says when they hold."""
        plain = [own for own in self._given if not self._follows(own, "old_value", "step_value")]
        kinds = {own.kind for own in plain}
        news = [own for own in self._given if own in plain or own.kind not in kinds]
        dated = [own for own in news if own.kind == "date" and (_is_year(own) or self._follows(own, "starting"))]
        return [own for own in news if own not in dated] or news

    @cached_property
    def pairs(self) -> list[tuple[Figure, Figure]]:
        """The old values that it recites, each with its new one."""
        said = self._said
        beside = [own for own in self._given if own not in self.news and self._follows(own, "old_value")]
        leading = [self._recited(span) for span in reversed(said.about[:-1] if said.implied else said.about)]
        found = (list(paired(olds, self.news)) for olds in (self._figures(said.old), beside, *leading))
        return next(filter(None, found), [])

    def _recited(self, span: Span) -> list[Figure]:
        kinds = {new.kind for new in self.news}
        olds = (own for own in self._figures(span) if own.kind in kinds and not self._follows(own, "recites"))
        olds = (own for own in olds if not self._said.implied or any(_answers(new, own) for new in self.news))
        return [own for own in olds if not self._follows(own, "step_value") and self._stood(own)]

    def _figures(self, span: Span | None) -> list[Figure]:
        return figures_in(self._text.folded[slice(*span)], Words.of(self._document, span)) if span else []

    def _follows(self, figure: Figure, *patterns: str) -> bool:
        before = self._text.folded[max(0, figure.words.start - _BEFORE) : figure.words.start]
        return any(WORDS[name].search(before) for name in patterns)


def _answers(new: Figure, asked: Figure) -> bool:
    """Without a verb of change, an answer's value may be of another thing than the one in the question."""
    return new.unit == asked.unit and (len(new.name) <= _BARE or len(new.name & asked.name) >= _ALIKE)


def _is_year(figure: Figure) -> bool:
    return isinstance(figure.value, Quantity) and figure.value.unit == "year"
