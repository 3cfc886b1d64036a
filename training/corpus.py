"""The labelled questions, with their documents opened as pincite opens them."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

from pincite.docparser.parser import DocParser
from pincite.docparser.source import PARSER_VERSION, source_of
from pincite.language.folding import fold
from pincite.model.constraints import Form, Operation
from pincite.model.document import DEFAULT_TENANT, DocumentRef, Span
from pincite.model.settings import Settings
from pincite.shards.document import OpenDocument
from pincite.shards.manager import ShardManager
from pincite.store.files.blobs import FolderBlobs
from pincite.store.files.parse_file import encode_parse, parse_key

LABELS = Path(__file__).parent / "labels"
FOLDS = 3
_WORDINGS_OF_A_TOPIC = 3  # for each document
TAUGHT, _NEVER_TAUGHT = slice(-12), slice(-12, None)  # of a topic's wordings: the last are for held-out documents
_FARTHEST_MOVE = 20_000
_FORMS: dict[str, Form | None] = {
    **dict.fromkeys(("yes", "no", "yesno"), "yes_no"),
    **dict.fromkeys(("agree", "conflict"), "statement"),
    **dict.fromkeys(("calc", "calculation"), "calculation"),
    "value": "value",
    "text": "text",
    "list": "list",
}
_SAYS_YES = {"yes": True, "agree": True, "no": False, "conflict": False}


@dataclass(frozen=True)
class Example:
    file: str  # within the folder of sets, or within `training`
    question: str
    form: Form | None  # None where the label does not tell
    evidence: tuple[tuple[Span, ...], ...]  # alternatives, each with all that it needs; none if the document is silent
    values: tuple[Span, ...] = ()
    yes: bool | None = None
    operation: Operation | None = None
    operands: tuple[Span | str, ...] = ()  # in the document, or words of the question
    source: str = "written"  # or "topic", "practice" or "asked"
    gold: str | None = None  # the answer, for questions of the practice set
    hops: bool = False  # the first piece of evidence only points to the second


class Corpus:
    def __init__(self, sets: Path, work: Path) -> None:
        self.sets, self.settings, self.blobs = sets, Settings.load(), FolderBlobs(work / "blobs")
        self._shards = ShardManager(self.settings, self.blobs)
        self.document = cache(self._document)

    def _document(self, file: str) -> OpenDocument:
        key = f"{PARSER_VERSION}-{crc32(file.encode()):08x}"
        if not self.blobs.exists(parse_key(DEFAULT_TENANT, key)):
            folder = LABELS.parent if file.startswith("written/") else self.sets
            parse = DocParser(self.settings).parse(source_of([folder / file]))
            self.blobs.write(parse_key(DEFAULT_TENANT, key), encode_parse(parse))
        return self._shards.open([DocumentRef(key, Path(file).name, key)])[0]

    @cached_property
    def held_out(self) -> set[str]:
        """The documents that neither model ever sees, so that their scores can be weighed on them."""
        heads = (json.loads(path.read_text(encoding="utf-8").partition("\n")[0]) for path in LABELS.glob("*.jsonl"))
        return {head["file"] for head in heads if head.get("held_out")}

    def examples(self) -> list[Example]:
        """A document's examples stand together."""
        return sorted([*self._written(), *self._practice()], key=lambda example: example.file)

    def _written(self) -> Iterator[Example]:
        for path in sorted(LABELS.glob("*.jsonl")):
            head, *labels = map(json.loads, path.read_text(encoding="utf-8").splitlines())
            file, chance = head["file"], random.Random(path.name)
            spans = _Spans(self.document(file).parse.text)
            for label in labels:
                try:
                    evidence = tuple(tuple(map(spans.found, group)) for group in label["evidence"])
                    values = tuple(map(spans.found, label.get("values", ())))
                    operands = tuple(o if isinstance(o, str) else spans.found(o) for o in label.get("operands", ()))
                except LookupError:
                    continue
                if (kind := label["kind"]) == "topic":
                    wordings = topic_wordings()[label["topic"]][_NEVER_TAUGHT if file in self.held_out else TAUGHT]
                    for wording in chance.sample(wordings, _WORDINGS_OF_A_TOPIC):
                        yes = wording.get("yes")
                        form: Form = "yes_no" if yes is not None else "value" if values else "text"
                        yield Example(file, wording["question"], form if evidence else None, evidence, values,
                                      yes if evidence else None, source="topic")  # fmt: skip
                    continue
                if kind == "reference":
                    for question in label["questions"]:
                        yield Example(file, question, None, evidence, values, label.get("yes"), hops=True)
                    continue
                yes = _SAYS_YES.get(kind)
                for question in label["questions"]:
                    yield Example(
                        file, question, _FORMS.get(kind), evidence, values, yes, label.get("operation"), operands
                    )

    def asked(self) -> list[Example]:
        """Written as people ask, after both models were trained. They are kept apart, so that no model learns them."""
        examples = []
        for file, labels in labels_by_file(LABELS.parent / "asked.jsonl"):
            spans = _Spans(self.document(file).parse.text)
            for label in labels:
                evidence = tuple(tuple(map(spans.found, group)) for group in label["evidence"])
                values, kind = tuple(map(spans.found, label.get("values", ()))), label["kind"]
                told = {"yes": _SAYS_YES.get(kind), "gold": label.get("result"), "hops": kind == "reference"}
                examples.append(
                    Example(file, label["question"], _FORMS.get(kind), evidence, values, source="asked", **told)
                )
        return examples

    def _practice(self) -> Iterator[Example]:
        for line in (self.sets / "practice/questions.jsonl").read_text(encoding="utf-8").splitlines():
            asked = json.loads(line)
            file, gold = f"practice/{asked['docs'][0]}", asked["answer"]
            text = self.document(file).parse.text
            needed = tuple(span for quoted in asked["evidence"] if (span := _quoted(text, quoted["quote"])))
            if len(needed) < len(asked["evidence"]):
                continue
            others = [(span,) for e in asked["evidence"][:1] if "or" in e and (span := _quoted(text, e["or"]))]
            inside = (_quoted(text[start:end], gold) if asked["kind"] == "value" else None for start, end in needed)
            values = tuple((at + own[0], at + own[1]) for (at, _), own in zip(needed, inside, strict=True) if own)
            yield Example(file, asked["question"], _FORMS.get(asked["kind"]), (needed, *others) if needed else (),
                          values, {"yes": True, "no": False}.get(gold), source="practice", gold=gold,
                          hops=asked["kind"] == "reference")  # fmt: skip


@cache
def topic_wordings() -> dict[str, list[dict[str, Any]]]:
    return json.loads((LABELS / "topics.json").read_text(encoding="utf-8"))


def labels_by_file(path: Path) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """A line that names a file is followed by that file's labels."""
    by_file: dict[str, list[dict[str, Any]]] = {}
    for line in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if "file" in line:
            own = by_file.setdefault(line["file"], [])
        else:
            own.append(line)
    yield from by_file.items()


def fold_of(file: str, files: list[str]) -> int:
    """Folds part documents, never questions. Sorted names spread each language and kind over all of them."""
    return sorted(set(files)).index(file) % FOLDS


class _Spans:
    """A label holds a checksum in place of a quote, by which it is found again when the parser has moved it."""

    def __init__(self, text: str) -> None:
        self._text, self._shift = text, 0

    def found(self, label: list[int]) -> Span:
        start, end, checksum = label
        for step in range(2 * _FARTHEST_MOVE):
            shift = self._shift + (step + 1) // 2 * (1 if step % 2 else -1)
            if crc32(self._text[start + shift : end + shift].encode()) == checksum:
                self._shift = shift
                return start + shift, end + shift
        raise LookupError(label)


@cache
def _letters(text: str) -> tuple[str, list[int]]:
    kept = [(char, at) for at, char in enumerate(fold(text)) if char.isalnum() or char in "%‰"]
    return "".join(char for char, _ in kept), [at for _, at in kept]


def _quoted(text: str, quote: str) -> Span | None:
    (letters, offsets), wanted = _letters(text), _letters(quote)[0]
    at = letters.find(wanted) if wanted else -1
    return (offsets[at], offsets[at + len(wanted) - 1] + 1) if at >= 0 else None
