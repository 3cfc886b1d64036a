"""One thing that a document is held against."""

from dataclasses import dataclass
from functools import cached_property

from pincite.language.folding import fold, is_chinese
from pincite.language.word_file import WordFile
from pincite.model.answer import Citation

WORDS = WordFile("review.toml")


@dataclass(frozen=True)
class Requirement:
    citation: Citation
    words: str  # so that they stand alone: with a row's key, without a serial number, and as amended
    mandatory: bool
    is_rule: bool  # of a playbook, which the document was not written to answer

    @cached_property
    def folded(self) -> str:
        return fold(self.words)

    def say(self, message: str, **values: object) -> str:
        """In the requirement's language."""
        return str(WORDS.tables["messages"][message][is_chinese(self.words)].format(**values))
