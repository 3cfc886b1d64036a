"""Two versions of a document, written in a test, and what pincite says changed."""

from pathlib import Path

from pincite.model.comparison import Change, ComparedDocument
from pincite.model.document import DocumentRef
from pincite.pipeline.batches import compare_one
from tests.asking import EXAMPLES, Desk, document

RETURNED = EXAMPLES / "contract-returned.pdf"
CLAUSES = [
    "1.1 The Supplier shall deliver the Goods to the depot named in the order.",
    "1.2 Risk passes to the Customer when unloading is complete. Title passes on payment in full.",
    "1.3 The Customer shall inspect each delivery within 5 business days.",
    "1.4 Goods rejected under Section 1.3 are collected at the Supplier's cost.",
    "1.5 Neither party is liable for delay caused by flood, fire or war.",
    "1.6 Notices are valid only when sent by registered post.",
]


def compared(desk: Desk, old: str | Path | DocumentRef, new: str | Path | DocumentRef) -> ComparedDocument:
    refs = [
        each if isinstance(each, DocumentRef) else desk.add(each, name)
        for each, name in ((old, "old.md"), (new, "new.md"))
    ]
    return compare_one(desk.questions, *refs)


def changes(desk: Desk, old: list[str], new: list[str]) -> tuple[Change, ...]:
    return compared(desk, document(*old), document(*new)).changes


def outline(found: tuple[Change, ...]) -> list[tuple[str, str]]:
    return [(change.kind, change.nature) for change in found]


def edits(change: Change) -> list[tuple[str, str]]:
    return [(edit.old.strip(), edit.new.strip()) for edit in change.edits]
