"""Two versions of a document, written in a test, and what pincite says changed."""

import gc
import hashlib
from pathlib import Path

from pincite.docparser.reading import read
from pincite.model.comparison import Change, ComparedDocument
from pincite.model.document import DocumentRef
from pincite.pipeline.operations.compare import compare_one
from pincite.store.files.parse_file import encode_parse, parse_key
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


def added(desk: Desk, source: str | Path, name: str) -> DocumentRef:
    """As `Desk.add`, but text is read in this process: starting the parser's child would be most of each test."""
    if isinstance(source, Path):
        return desk.add(source)
    path, key = desk.folder / name, hashlib.sha256(source.encode()).hexdigest()
    path.write_text(source, encoding="utf-8")
    *_, parse = read([path], "text", desk.settings)
    gc.enable()  # the reader expects its process to end
    desk.blobs.write(parse_key("default", key), encode_parse(parse))
    return DocumentRef(f"{name}-{key[:6]}", name, key, "default")


def compared(desk: Desk, old: str | Path | DocumentRef, new: str | Path | DocumentRef) -> ComparedDocument:
    refs = [
        each if isinstance(each, DocumentRef) else added(desk, each, name)
        for each, name in ((old, "old.md"), (new, "new.md"))
    ]
    return compare_one(desk.questions, *refs)


def changes(desk: Desk, old: list[str], new: list[str]) -> tuple[Change, ...]:
    return compared(desk, document(*old), document(*new)).changes


def outline(found: tuple[Change, ...]) -> list[tuple[str, str]]:
    return [(change.kind, change.nature) for change in found]


def edits(change: Change) -> list[tuple[str, str]]:
    return [(edit.old.strip(), edit.new.strip()) for edit in change.edits]
