"""Labelled requirements: playbook rules against contracts, and requirements against bids that are laid out here."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

from pincite.backends.reader.model import ReaderModel
from pincite.docparser.parser import DocParser
from pincite.docparser.source import PARSER_VERSION, source_of
from pincite.language.folding import is_chinese
from pincite.model.document import DEFAULT_TENANT, DocumentRef, Span
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.bids import Bid
from pincite.review.requirements.offers import Case, Offer
from pincite.review.requirements.requirement import Requirement
from pincite.review.requirements.rules import case_of_rule
from pincite.shards.document import OpenDocument
from pincite.shards.manager import ShardManager
from pincite.store.files.parse_file import encode_parse, parse_key
from training.corpus import Corpus, _Spans

LABELS = Path(__file__).parent / "review_labels"
_COLUMNS = ("No.|Requirement|Our response|Compliance", "序号|招标文件要求|投标响应|偏离情况")
_CLAIMS, _OTHER = ("Comply", "无偏离"), ("Proposal", "其他说明")
Label = dict[str, Any]


@dataclass(frozen=True)
class Labelled:
    file: str
    source: str
    requirement: Requirement
    outcome: str
    evidence: tuple[Span, ...]  # any of these decides it
    case: Case
    document: OpenDocument

    def is_gold(self, offer: Offer) -> bool:
        return any(a < end and start < b for a, b in offer.spans for start, end in self.evidence)


def rules(corpus: Corpus, model: ReaderModel) -> Iterator[Labelled]:
    for file, labels in _labels("rules"):
        document = corpus.document(file)
        spans = _Spans(document.parse.text)
        for label in labels:
            rule = Requirement(document.cite(0, 0), label["rule"], mandatory=True, is_rule=True)
            case = case_of_rule(Asked(rule), document, model, lambda: None)
            yield Labelled(
                file, "rules", rule, label["outcome"], tuple(map(spans.found, label["evidence"])), case, document
            )


def bids(corpus: Corpus, work: Path, model: ReaderModel | None) -> Iterator[Labelled]:
    """Each bid twice: with a response table that quotes the requirements, and as prose that does not."""
    for name, labels in _labels("bids"):
        for layout in ("table", "prose"):
            document = _opened(corpus, work, _written(labels, layout))
            bid, text, position = Bid(document), document.parse.text, 0
            for label in (label for label in labels if "requirement" in label):
                asked = Requirement(document.cite(0, 0), label["requirement"], True, False, label["group"])
                evidence = [(at := text.rindex(own), at + len(own)) for own in filter(None, [label.get("prose")])]
                if (own := label.get("response")) and label["outcome"] != "missing":
                    position = text.index(own, position)
                    evidence.append((position, position + len(own)))
                yield Labelled(
                    name, layout, asked, label["outcome"], tuple(evidence), bid.case_of(Asked(asked), model), document
                )


def _written(labels: list[Label], layout: str) -> str:
    chinese, lines, group = is_chinese(labels[0]["requirement"]), [], None
    for number, label in enumerate((label for label in labels if "response" in label), 1):
        if label["group"] != group:
            lines += [
                "",
                f"## {(group := label['group'])}",
                "",
                *[f"|{_COLUMNS[chinese]}|\n|-|-|-|-|"] * (layout == "table"),
            ]
        quoted = label["requirement"][: None if number % 4 else len(label["requirement"]) // 2]  # some abridge it
        row = f"|{number}|{quoted}|{label['response']}|{label.get('claim', _CLAIMS[chinese])}|"
        lines.append(row if layout == "table" else f"{label['response']}\n")
    prose = (f"{label['prose']}\n" for label in labels if "prose" in label)
    return "\n".join([*lines, "", f"## {_OTHER[chinese]}", "", *prose]).replace("*", "\\*")


def _opened(corpus: Corpus, work: Path, text: str) -> OpenDocument:
    key = f"{PARSER_VERSION}-{crc32(text.encode()):08x}"
    if not corpus.blobs.exists(parse_key(DEFAULT_TENANT, key)):
        (path := work / "bid.md").write_text(text, encoding="utf-8")
        parse = DocParser(corpus.settings).parse(source_of([path]))
        corpus.blobs.write(parse_key(DEFAULT_TENANT, key), encode_parse(parse))
    return ShardManager(corpus.settings, corpus.blobs).open([DocumentRef(key, "bid.md", key)])[0]


def _labels(name: str) -> Iterator[tuple[str, list[Label]]]:
    """A line that names a file is followed by that file's labels."""
    by_file: dict[str, list[Label]] = {}
    for line in map(json.loads, (LABELS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()):
        if "file" in line:
            own = by_file.setdefault(line["file"], [])
        else:
            own.append(line)
    yield from by_file.items()
