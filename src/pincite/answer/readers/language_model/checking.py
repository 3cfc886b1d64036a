"""Hold what the model wrote against the sentences that it cites."""

import re
from collections.abc import Sequence

from pincite.answer.readers.language_model import figures
from pincite.answer.values import quantities_in
from pincite.context.clauses import WORDS
from pincite.language.folding import fold
from pincite.language.quantities import agreement, find_quantities
from pincite.model.document import Note, Span
from pincite.router.route import Evidence

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_OWN_MARK = re.compile(r"\s*[\[(]S?\d+\]|\s*\(S\d+\)")


def own_note(code: str, chinese: bool, **values: object) -> Note:
    return Note(code, WORDS.tables["messages"][code][chinese].format(**values))


def located(words: str, found: Evidence) -> Span | None:
    """Where the words stand in the sentence. A number may be spelled another way, but is never part of a longer one."""
    if span := find_words(words, found.sentence.folded):
        return found.sentence.start + span[0], found.sentence.start + span[1]
    if len(wanted := find_quantities(fold(words))) != 1:
        return None
    return next((span for span, own in quantities_in(found) if agreement(wanted[0], own) == "same"), None)


def find_words(words: str, folded: str) -> Span | None:
    if not (characters := [char for char in fold(words) if not char.isspace() and char != "|"]):
        return None
    before = r"(?<!\d)(?<!\d[.,])" if characters[0].isdigit() else ""
    after = r"(?!\d|\.\d|,\d{3})" if characters[-1].isdigit() else ""
    found = re.search(before + r"[\s|]*".join(map(re.escape, characters)) + after, folded)
    return found.span() if found else None


def without_marks(words: str | None) -> str:
    """Only code numbers the citations."""
    return " ".join(_OWN_MARK.sub("", words or "").split())


def unsupported_numbers(claim: str, cited: Sequence[Evidence], question: str = "") -> list[str]:
    """The claim's numbers that its sentences do not state in any form. Clause numbers may come from their headings."""
    folded = fold(claim)
    stated = [quantity for found in cited for quantity in found.sentence.quantities] + find_quantities(fold(question))
    texts = [fold(question), *(found.sentence.folded for found in cited)]
    paths = [fold(name) for found in cited for name in found.document.tree.path(found.sentence.section)]
    digits = {number.replace(",", "") for text in texts + paths for number in _DIGITS.findall(text)}
    missing = []
    for quantity in find_quantities(folded):
        written = _DIGITS.findall(folded, quantity.start, quantity.end)
        # A table may leave the unit to its header.
        bare = not any(other.kind == quantity.kind for other in stated) and written and {*written} <= digits
        words = claim[quantity.start : quantity.end]
        is_figure = any(figures.printed(words, found, False) for found in cited)
        if not (bare or is_figure or any(agreement(quantity, other) == "same" for other in stated)):
            missing.append(words)
        folded = folded[: quantity.start] + " " * (quantity.end - quantity.start) + folded[quantity.end :]
    return missing + [number for number in _DIGITS.findall(folded) if number.replace(",", "") not in digits]
