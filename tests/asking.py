"""Documents written in a test, and questions about them, with no database."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pincite.docparser.parser import DocParser
from pincite.docparser.source import source_of
from pincite.model.answer import Answer, Check, Turn
from pincite.model.document import DocumentRef
from pincite.model.parse import Parse
from pincite.model.settings import Settings
from pincite.pipeline.questions import Questions
from pincite.store.files.blobs import FolderBlobs
from pincite.store.files.parse_file import encode_parse, parse_key

EXAMPLES = Path(__file__).parents[1] / "examples"
TENDER, CONTRACT = EXAMPLES / "tender.pdf", EXAMPLES / "contract.pdf"
_PARSES: dict[str, Parse] = {}


class Desk:
    def __init__(self, folder: Path, **settings: Any) -> None:
        self.now = 0.0
        self.folder, self.blobs = folder, FolderBlobs(folder / "blobs")
        self.settings = Settings.load(**settings)
        self.questions = Questions(self.settings, self.blobs, lambda: self.now)

    def add(self, source: str | Path, name: str = "document.md", tenant: str = "default") -> DocumentRef:
        """`source` is a file, or the text of one."""
        path = source if isinstance(source, Path) else self.folder / name
        if isinstance(source, str):
            path.write_text(source, encoding="utf-8")
        key = hashlib.sha256(path.read_bytes()).hexdigest()
        if key not in _PARSES:
            _PARSES[key] = DocParser(self.settings).parse(source_of([path]))
        self.blobs.write(parse_key(tenant, key), encode_parse(_PARSES[key]))
        return DocumentRef(f"{path.name}-{key[:6]}", path.name, key, tenant)

    def ask(self, question: str, *sources: str | Path | DocumentRef, history: Sequence[Turn] = ()) -> Answer:
        return self.questions.ask(question, self._refs(sources), history)

    def talk(self, questions: Sequence[str], *sources: str | Path | DocumentRef) -> Answer:
        """The answer to the last question of a conversation."""
        history: list[Turn] = []
        for question in questions:
            answer = self.ask(question, *sources, history=history)
            history.append(Turn.of(answer, ()))
        return answer

    def check(self, *sources: str | Path | DocumentRef) -> Check:
        return self.questions.check(self._refs(sources))

    def _refs(self, sources: Sequence[str | Path | DocumentRef]) -> list[DocumentRef]:
        return [source if isinstance(source, DocumentRef) else self.add(source) for source in sources]


def table(*rows: str) -> str:
    """A Markdown table from rows such as "Item|Share", the first being its header."""
    lines = [f"| {' | '.join(row.split('|'))} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0].split("|")) + "|", *lines[1:]])


def document(*blocks: str) -> str:
    return "\n\n".join(blocks) + "\n"


def quotes(answer: Answer) -> list[str]:
    return [citation.cited_text for citation in answer.citations]
