"""The words of a review's reports."""

from typing import Self

from pincite.language.folding import is_chinese
from pincite.model.review import REVIEW_OUTCOMES, Review, ReviewRow
from pincite.reports.text import Words, words_in


class ReviewWords(Words):
    words = words_in("review.toml")

    @classmethod
    def for_review(cls, review: Review) -> Self:
        quotes = (result.requirement.cited_text for row in review.rows[:5] for result in row.results[:50])
        return cls(is_chinese(" ".join(quotes) or " ".join(review.requirements)))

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
