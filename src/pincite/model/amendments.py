"""What amendments change, for a person to go through."""

from dataclasses import dataclass
from typing import Literal

from pincite.model.answer import Citation
from pincite.model.document import Note


@dataclass(frozen=True, slots=True)
class AmendingChange:
    kind: Literal["replace", "delete", "insert"]
    words: Citation  # the amendment's; superseded if a later one changed them again
    earlier: tuple[Citation, ...]  # what it supersedes or adds to; empty if its place was not found


@dataclass(frozen=True, slots=True)
class AmendingChanges:
    changes: tuple[AmendingChange, ...]  # in the order in which they were made
    unrelated_ids: tuple[str, ...]  # of the documents that neither amend nor are amended
    notes: tuple[Note, ...]
