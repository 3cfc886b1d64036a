"""What every form of a review's report holds: for each document, a table with a line for each requirement."""

import tomllib
from pathlib import Path
from typing import Self

from pincite.language.folding import is_chinese
from pincite.model.review import REVIEW_OUTCOMES, Review, ReviewRow
from pincite.reports.text import Words

_WORDS = tomllib.loads((Path(__file__).parent / "data" / "review.toml").read_text(encoding="utf-8"))
COLUMNS = ("number", "mandatory", "requirement", "response", "outcome", "reason")
# The colours of a comparison's natures serve for outcomes too.
SHADES = {"deviates": "substantive", "missing": "substantive", "needs_review": "wording"}


class ReviewWords(Words):
    @classmethod
    def for_review(cls, review: Review) -> Self:
        quotes = (result.requirement.cited_text for row in review.rows[:5] for result in row.results[:50])
        return cls(is_chinese(" ".join(quotes) or " ".join(review.requirements)))

    def __call__(self, name: str, **values: object) -> str:
        return str(_WORDS[name][self.chinese]).format(**values) if name in _WORDS else super().__call__(name, **values)

    def against(self, review: Review) -> str:
        return self("against", names=self("joint").join(review.requirements))

    def tally(self, row: ReviewRow) -> str:
        counts = []
        for outcome in REVIEW_OUTCOMES:
            if own := [result for result in row.results if result.outcome == outcome]:
                mandatory = sum(result.mandatory for result in own) * (outcome != "met")
                of_them = self("of_them", count=mandatory) if mandatory else ""
                counts.append(self("count", outcome=self(outcome), count=len(own)) + of_them)
        return self.trouble(row) or self("joint").join(counts)
