"""Which of the values in an amendment's statement is the one that is asked for, if any."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from pincite.answer.amended.candidates import Candidate
from pincite.answer.amended.overlap import Overlap
from pincite.answer.amended.quotes import Quotes, words_of
from pincite.answer.readers.stating import wants_a_name, wants_a_number
from pincite.answer.values import Stated, quantities_in, stated_value
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.facts.amendments.changes import Words
from pincite.facts.amendments.current import Amendments
from pincite.facts.amendments.figures import Figure, figures_in
from pincite.facts.judging.differences import is_comparable
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, agreement, find_quantities
from pincite.router.route import Evidence

_UNLIKELY = 0.02  # a chance


@dataclass(frozen=True)
class Option:
    figure: Figure
    stated: Stated
    signals: dict[str, float]

    @property
    def quantity(self) -> Quantity | None:
        return self.figure.value if isinstance(self.figure.value, Quantity) else None


class NewValues:
    """For one question. `before` is the value that answers it without the amendments."""

    def __init__(self, amendments: Amendments, scorer: Scorer, overlap: Overlap, before: Stated | None) -> None:
        self._amendments, self._scorer, self._overlap = amendments, scorer, overlap
        self._query, self.before = scorer.query, _quantity(before)
        self.function = f"amendments/value_{'with' if scorer.model else 'without'}_model"

    def likeliest(self, candidate: Candidate) -> tuple[Option | None, float]:
        """With its chance against the others, and against there being no short answer."""
        if not (options := self.options(candidate)):
            return None, 0.0
        chances = fitted.chances([*(fitted.logit(self.function, own.signals) for own in options), 0.0])
        best = options[int(chances[:-1].argmax())]
        same = (chance for own, chance in zip(options, chances, strict=False) if own.figure.equals(best.figure))
        return best, float(sum(same))

    def options(self, candidate: Candidate) -> list[Option]:
        """All that it prints, since its old words are not always told from its new ones."""
        if wants_a_name(self._query):
            return []
        figures = figures_in(fold(self._amendments.printed(candidate.shown)), candidate.shown)
        options = []
        for figure in figures:
            for found in Quotes(self._amendments).around(figure.words)[:1]:
                if stated := stated_value(found, figure.words.span, self._query.search.wanted):
                    options.append(Option(figure, stated, self._signals(candidate, figure, figures)))
        return options

    def asks_of(self, words: Sequence[Words]) -> bool:
        """Does the question itself name a value that these words give?"""
        given = find_quantities(fold(",".join(map(self._amendments.printed, words))))
        return any(agreement(ours, theirs) == "same" for ours in self._query.search.values for theirs in given)

    def _signals(self, candidate: Candidate, figure: Figure, figures: list[Figure]) -> dict[str, float]:
        change, query, words = candidate.change, self._query, figure.words
        quantity, wanted = figure.value if isinstance(figure.value, Quantity) else None, query.search.wanted
        news = [own for own in figures if any(map(own.words.shared, change.values))]
        rivals = [own for own in news if own.is_like(figure) and not own.equals(figure)]
        marked, named = self._marked(candidate, words), self._overlap.share(figure.name)
        edits = [edit for edit in change.edits if edit.is_value and edit.new and edit.new.shared(words)]
        return {
            "bias": 1.0,
            "new": float(figure in news),
            "in_new_words": float(bool(change.new and change.new.shared(words))),
            "only_new": float(news == [figure]),
            "rivals": log(1 + len(rivals)),
            "marked": marked,
            "log_marked": log(marked + _UNLIKELY) if candidate.read else 0.0,
            "old_marked": max((self._old_marked(candidate.old, edit.old) for edit in edits), default=0.0),
            "alters": float(any(edit.alters for edit in edits)),
            "named": named,
            "rival_named": max(0.0, max((self._overlap.share(own.name) for own in rivals), default=0.0) - named),
            "words_marked": self._marked(candidate, candidate.shown)
            - sum(self._marked(candidate, own.words) for own in figures),
            "asks_number": float(wants_a_number(query)),
            "wants_value": query.forms.get("value", 0.0),
            "wanted_kind": float(figure.kind == wanted),
            "other_kind": float(wanted not in (None, figure.kind)),
            "like_the_answer": float(bool(quantity and self.before and is_comparable(quantity, self.before))),
            "is_the_answer": float(bool(quantity and self.before and agreement(quantity, self.before) == "same")),
        }

    def _marked(self, candidate: Candidate, words: Words) -> float:
        """The reader's chance that the value starts or ends in these words."""
        if not (read := candidate.read):
            return 0.0
        tokens = candidate.tokens_of(words)
        return float(max(np.exp(read.starts[tokens]).sum(), np.exp(read.ends[tokens]).sum()))

    def _old_marked(self, old: Evidence | None, words: Words) -> float:
        return self._scorer.chance_of(old, words.span) if old and words.shared(words_of(old)) else 0.0


def _quantity(stated: Stated | None) -> Quantity | None:
    if not stated:
        return None
    start, end = stated.span
    return next((own for span, own in quantities_in(stated.evidence) if span[0] < end and start < span[1]), None)
