"""Documents written in a test, and what `check` finds in them."""

from pincite.model.answer import Check
from tests.asking import Desk, document
from tests.compare.versions import added


def checked(desk: Desk, *blocks: str, **files: str) -> Check:
    files = ({"document": document(*blocks)} if blocks else {}) | files
    return desk.check(*(added(desk, text, f"{name}.md") for name, text in files.items()))


def kinds(check: Check) -> list[str]:
    return [finding.kind for finding in check.findings]


def marked(check: Check) -> list[list[str]]:
    """The marked words of each finding."""
    return [
        [c.cited_text[a - c.start : b - c.start] for c in finding.citations for a, b in c.value_spans]
        for finding in check.findings
    ]


def notes(check: Check, code: str) -> list[str]:
    return [note.message for note in check.notes if note.code == code]
