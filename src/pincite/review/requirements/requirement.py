"""One thing that a document is held against."""

import re
from dataclasses import dataclass
from functools import cached_property

from pincite.language.folding import fold, is_chinese
from pincite.language.labels import leading_label
from pincite.language.word_file import WordFile
from pincite.model.answer import Citation

WORDS = WordFile("review.toml")
_BULLET = re.compile(r"(?:[-*•·●○▪■◆➢►★▲\s]|\d+\t)*")


@dataclass(frozen=True)
class Requirement:
    citation: Citation
    words: str  # so that they stand alone: with a row's key, without a serial number, and as amended
    mandatory: bool
    is_rule: bool  # of a playbook, which the document was not written to answer
    setting: str = ""  # what it stands under, such as the name of a product
    binds_unanswered: bool = False  # as a rule of procedure does, of which a bid rightly says nothing

    @cached_property
    def folded(self) -> str:
        return fold(self.words)

    def reworded(self, table: str) -> str:
        """As a claim about a contract, by the first of a table's rewritings that fits."""
        tried = (re.subn(old, new, self.words, count=1, flags=re.I) for old, new in WORDS.tables[table].items())
        return next((claim for claim, count in tried if count), self.words)

    def say(self, message: str, **values: object) -> str:
        """In the requirement's language."""
        return str(WORDS.tables["messages"][message][is_chinese(self.words)].format(**values))


def mark_length(words: str) -> int:
    """Of a bullet or a serial number. "30 days' notice" and "1.5% a month" begin with their value."""
    bullet = _BULLET.match(words)
    start = bullet.end() if bullet else 0
    label = leading_label(words[start:])
    is_value = label and WORDS["unit_after_label"].match(words, start + label.end)
    if label and label.kind in ("clause", "item") and not (is_value or words[start : start + label.end].isdigit()):
        start += label.end
    return len(words) - len(words[start:].lstrip(" .、\t"))


def unmarked(words: str) -> str:
    return " ".join(words[mark_length(words) :].replace("\t", ": ").replace(" | ", ": ").split())


def blanked(pattern: str, folded: str) -> str:
    return WORDS[pattern].sub(lambda found: "," * len(found[0]), folded)
