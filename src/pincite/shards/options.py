"""Which text belongs to an option that is not ticked."""

import re
from collections.abc import Sequence

from pincite.language.folding import fold
from pincite.language.labels import leading_label

_BOX = re.compile("[☑☐]")
_ANY_EMPTY_BOX = re.compile("[☐□◻]")
_ANY_REAL_BOX = re.compile("[☐☑☒√✓✔✅]|[□◻][^\n]{1,12}[□◻]")


def uses_boxes(text: str) -> bool:
    """Where nothing is ever ticked, □ is a bullet."""
    return bool(_ANY_EMPTY_BOX.search(text) and _ANY_REAL_BOX.search(text))


def has_empty_box(text: str) -> bool:
    return bool(_ANY_EMPTY_BOX.search(text))


def is_unticked_option(text: str) -> bool:
    folded = fold(text)
    label = leading_label(text)
    return folded[label.end if label else 0 :].lstrip().startswith("☐") and "☑" not in folded


def unticked_sentences(sentences: Sequence[str]) -> list[bool]:
    """In one cell or paragraph, an empty box rules out what follows, up to the next tick, outer item or remark."""
    marks, unticked, introduces = [], False, False
    styles, outer_styles = set[str](), set[str]()
    for words in sentences:
        folded, label = fold(words), leading_label(words)
        if (label and label.style in outer_styles) or (not introduces and folded.startswith(("注", "备注", "note"))):
            unticked = introduces = False
        boxes = _BOX.findall(folded)
        marks.append("☑" not in boxes and (unticked or bool(boxes)))
        styles |= {label.style} if label else set()
        if boxes and not (unticked and introduces and "☑" not in boxes):
            outer_styles = outer_styles if unticked else set(styles)
            unticked, introduces = boxes[-1] == "☐", folded.endswith(":")
    return marks
