"""Find a value from an earlier turn again, however it is written."""

from collections.abc import Sequence
from itertools import islice

from pincite.language.folding import fold
from pincite.language.quantities import agreement, find_quantities
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_MOST_PLACES = 5


def find_value(value: str, documents: Sequence[OpenDocument]) -> list[Evidence]:
    folded = fold(value)
    wanted = find_quantities(folded)[:1]

    def states(sentence: Sentence) -> bool:
        if not wanted:
            return folded in sentence.folded
        if wanted[0].kind == "phone":  # grouped in any way
            return wanted[0].shown() in "".join(char for char in sentence.folded if char not in " -.()")
        return any(agreement(wanted[0], quantity) == "same" for quantity in sentence.quantities)

    found = (Evidence(document, s) for document in documents for s in document.sentences() if states(s))
    return list(islice(found, _MOST_PLACES))
