"""Labelled requirements: playbook rules against contracts, and tenders against bids."""

import json
import re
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
from pincite.review.requirements.tenders import requirements_of
from pincite.shards.document import OpenDocument
from pincite.shards.manager import ShardManager
from pincite.store.files.parse_file import encode_parse, parse_key
from training.corpus import Corpus, _Spans

LABELS = Path(__file__).parent / "review_labels"
_COLUMNS = ("No.|Requirement|Our response|Compliance", "序号|招标文件要求|投标响应|偏离情况")
_CLAIMS, _OTHER = ("Comply", "无偏离"), ("Proposal", "其他说明")
_TAG = re.compile(r"⟦(\w+) ([\d -]+)(?:: ([^⟧]*))?⟧")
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
            evidence = tuple(map(spans.found, label["evidence"]))
            yield Labelled(file, f"{case.kind}s", rule, label["outcome"], evidence, case, document)


def whole_bids(corpus: Corpus, work: Path, model: ReaderModel | None) -> Iterator[Labelled]:
    """Each names its tender in its first line, and marks its answers as ⟦OUTCOME PLACES: WORDS⟧.

    A place is START-END-CHECKSUM in the tender, and ⟦quote PLACE⟧ stands for the words there.
    """
    for path in sorted((LABELS / "bids").glob("*.md")):
        head, _, tagged = path.read_text(encoding="utf-8").partition("\n")
        tender = corpus.document(head.split()[1])
        document = _opened(corpus, work, _untagged(tagged, tender.parse.text))
        every = list(map(Asked, requirements_of([tender], lambda: None) or ()))
        bid, position = Bid(document, every), 0
        for outcome, places, words in (tag for tag in _TAG.findall(tagged) if tag[0] != "quote"):
            start = document.parse.text.index(words, position)
            evidence, position = ((start, start + len(words)),) * bool(words), start + len(words)
            spans = _places(places, tender.parse.text)
            for asked in every:
                own = asked.requirement
                if any(a < own.citation.end and own.citation.start < b for a, b in spans):
                    yield Labelled(path.stem, "whole", own, outcome, evidence, bid.case_of(asked, model), document)


def _untagged(tagged: str, tender: str) -> str:
    def words(tag: re.Match[str]) -> str:
        quoted = tender[slice(*_places(tag[2], tender)[0])] if tag[1] == "quote" else ""
        return tag[3] or " ".join(quoted.split())

    return _TAG.sub(words, tagged)


def _places(places: str, tender: str) -> list[Span]:
    return [_Spans(tender).found(list(map(int, place.split("-")))) for place in places.split()]


def bids(corpus: Corpus, work: Path, model: ReaderModel | None) -> Iterator[Labelled]:
    """Each bid twice: with a response table that quotes the requirements, and as prose that does not."""
    for name, labels in _labels("bids"):
        for layout in ("table", "prose"):
            document = _opened(corpus, work, _written(labels, layout))
            required, nowhere = [label for label in labels if "requirement" in label], document.cite(0, 0)
            every = [Asked(Requirement(nowhere, own["requirement"], True, False, own["group"])) for own in required]
            bid, text, position = Bid(document, every), document.parse.text, 0
            for label, asked in zip(required, every, strict=True):
                evidence = [(at := text.rindex(own), at + len(own)) for own in filter(None, [label.get("prose")])]
                if (own := label.get("response")) and label["outcome"] != "missing":
                    position = text.index(own, position)
                    evidence.append((position, position + len(own)))
                case = bid.case_of(asked, model)
                yield Labelled(name, layout, asked.requirement, label["outcome"], tuple(evidence), case, document)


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
