"""How much of the gold evidence an answer shows. Only letters and digits count, so layout never decides."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from pincite.evaluation.question_set import Gold
from pincite.language.folding import has_han
from pincite.model.answer import Answer

_PASSAGE_BUDGET = 2000


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _shared(text: str, others: Sequence[str]) -> int:
    """The characters of `text` in runs that another text has too, and that are too long to be chance."""
    marked = set[int]()
    for other in others:
        least = min(len(text), max(4, len(other)), 8 if has_han(text) else 30)
        for block in SequenceMatcher(None, text, other, autojunk=False).get_matching_blocks():
            marked.update(range(block.a, block.a + block.size) if block.size >= least else ())
    return len(marked)


def recall(evidence: Sequence[Gold], texts: Sequence[str]) -> float:
    shown = [letters(text) for text in texts]
    best = [
        max(((_shared(quote, shown), len(quote)) for quote in map(letters, gold.quotes)), key=_share)
        for gold in evidence
    ]
    return _share((sum(found for found, _ in best), sum(total for _, total in best)))


def passage_recall(evidence: Sequence[Gold], answer: Answer) -> float:
    texts, room = [], _PASSAGE_BUDGET
    for passage in answer.passages:
        texts.append(" ".join(passage.text.split())[:room])
        room -= len(texts[-1])
    return recall(evidence, [text for text in texts if text])


def citation_f1(evidence: Sequence[Gold], answer: Answer) -> float:
    cited = [letters(citation.cited_text) for citation in answer.citations]
    gold = [letters(quote) for each in evidence for quote in each.quotes]
    found = recall(evidence, cited)
    precision = _share((sum(_shared(quote, gold) for quote in cited), sum(map(len, cited))))
    return 2 * precision * found / (precision + found) if found else 0.0


def _share(counts: tuple[int, int]) -> float:
    return counts[0] / max(1, counts[1])
