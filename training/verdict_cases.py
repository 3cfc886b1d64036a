"""Questions of consistency: on schedules that restate a document's terms, and on what a document says twice."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

from pincite.docparser.parser import DocParser
from pincite.docparser.source import PARSER_VERSION, source_of
from pincite.facts.judging.statements import Outcome
from pincite.language.folding import fold, is_chinese
from pincite.language.terms import word_terms
from pincite.model.document import DEFAULT_TENANT, DocumentRef
from pincite.model.parse import Parse
from pincite.router.route import Target
from pincite.shards.document import OpenDocument
from pincite.shards.manager import ShardManager
from pincite.store.files.parse_file import encode_parse, parse_key
from training.corpus import Corpus, _Spans, labels_by_file

LABELS = Path(__file__).parent / "verdict_labels"
OFF_SUBJECT = "off subject"
_TITLES = ("Schedule K - Summary of Key Terms", "附件12 主要条款摘要")
_COLUMNS = ("No.|Term|Summary", "序号|事项|内容")
_ASKED = (
    (
        "Is Schedule K consistent with the agreement on {}?",
        "Does the summary schedule match the contract regarding {}?",
        "Do Schedule K and the main body agree about {}?",
        "{}: does schedule k say the same as the rest of the document",
        "Is there a conflict between the contract and Schedule K as to {}?",
        "Does Schedule K correctly reflect what the agreement says about {}?",
        "Are the two documents consistent on {}?",
        "Any discrepancy on {} between the key terms and the contract itself?",
        "Is Schedule K right about {}?",
        "Do the agreement and Schedule K say the same thing about {}?",
    ),
    (
        "附件12里的{}和正文一致吗？",
        "关于{}，附件十二与合同的约定是否一致",
        "{}，摘要表跟原文对得上吗",
        "合同正文和附件12在{}上有没有冲突？",
        "附件12写的{}与文件中的规定相符吗？",
        "两份文件对{}的说法有矛盾吗？",
        "请核对附件12和合同条款中的{}",
        "{}前后是否一致？",
        "附件12与正文关于{}的约定是否一致？",
        "附件12有没有写错{}？",
    ),
)


@dataclass(frozen=True)
class Case:
    file: str
    question: str
    documents: tuple[OpenDocument, ...]
    first: tuple[Target, ...]  # any of these states the subject, and so does any of the second
    second: tuple[Target, ...]
    outcome: Outcome
    source: str
    is_asked: bool  # else only its two statements are read, which is far quicker


class Cases:
    def __init__(self, corpus: Corpus, work: Path) -> None:
        self._corpus, self._work, self._shards = corpus, work, ShardManager(corpus.settings, corpus.blobs)

    def schedules(self) -> Iterator[Case]:
        """Those in plain words name their rows otherwise than the question does, and so are all asked."""
        yield from self._schedules("schedules", asked_one_in=2)
        yield from self._schedules("plain_words", asked_one_in=1)

    def _schedules(self, source: str, asked_one_in: int) -> Iterator[Case]:
        """Two for each document: where one agrees, the other conflicts."""
        for file, terms in labels_by_file(LABELS / f"{source}.jsonl"):
            document, chance = self._corpus.document(file), random.Random(file)
            chinese, spans = is_chinese(document.parse.text), _Spans(document.parse.text)
            sides = [chance.randrange(2) for _ in terms]
            questions = [chance.choice(_ASKED[chinese]).format(term["subject"]) for term in terms]
            for version in range(2):
                agree = [side == version or not term["conflicting"] for side, term in zip(sides, terms, strict=True)]
                said = [term["agreeing" if own else "conflicting"] for own, term in zip(agree, terms, strict=True)]
                rows = [(term["name"], own) for term, own in zip(terms, said, strict=True)]
                schedule = self._schedule(rows, chinese, as_table=chance.random() < 0.7)
                for order, (term, words, agrees) in enumerate(zip(terms, said, agree, strict=True)):
                    at = schedule.parse.text.index(words)
                    row = Target(schedule, at, at + len(words), -1)
                    evidence = tuple(Target(document, *spans.found(own), -1) for own in term["evidence"])
                    outcome: Outcome = "not_found" if not evidence else "agrees" if agrees else "conflicts"
                    is_asked = not version and not order % asked_one_in
                    yield Case(
                        file, questions[order], (document, schedule), (row,), evidence, outcome, source, is_asked
                    )

    def off_subject(self, cases: Sequence[Case]) -> Iterator[Case]:
        """A schedule is asked about what only another document's has. Its rows may agree, and are beside the point."""
        subjects = [term["subject"] for _, terms in labels_by_file(LABELS / "plain_words.jsonl") for term in terms]
        for file, documents in dict.fromkeys((own.file, own.documents) for own in cases if own.is_asked):
            text, chance = documents[-1].parse.text, random.Random(file)
            chinese, held = is_chinese(text), word_terms(fold(text))
            apart = [own for own in subjects if is_chinese(own) == chinese and held.isdisjoint(word_terms(fold(own)))]
            subject = chance.choice(apart)
            question = chance.choice(_ASKED[chinese]).format(subject)
            yield Case(file, question, documents, (), (), "not_found", OFF_SUBJECT, True)

    def repeats(self) -> Iterator[Case]:
        yield from self._repeats("repeats", all_asked=False)
        yield from self._repeats("asked", all_asked=True)

    def _repeats(self, source: str, all_asked: bool) -> Iterator[Case]:
        """Each as the document has it, and where it agrees, with a few characters of one place changed."""
        for file, labels in labels_by_file(LABELS / f"{source}.jsonl"):
            original = self._corpus.document(file)
            spans, text = _Spans(original.parse.text), list(original.parse.text)
            for label in labels:
                for at, character in label.get("changes", ()):
                    text[spans.found(label["changed"])[0] + at] = character
            changed = self._changed(original, "".join(text))
            versions: list[tuple[OpenDocument, Outcome]] = [(original, "agrees"), (changed, "conflicts")]
            for order, label in enumerate(labels):
                for version, (document, outcome) in enumerate(versions[: 1 + ("changes" in label)]):
                    first, second = (
                        tuple(Target(document, *spans.found(span), -1) for span in label[side])
                        for side in ("first", "second")
                    )
                    own = label.get("outcome", outcome) if second else "not_found"
                    is_asked = all_asked or version == order % (1 + ("changes" in label))
                    yield Case(file, label["question"], (document,), first, second, own, source, is_asked)

    def _schedule(self, rows: list[tuple[str, str]], chinese: bool, as_table: bool) -> OpenDocument:
        numbered = list(enumerate(rows, 1))
        table = [_COLUMNS[chinese], "-|-|-", *(f"{number}|{name}|{words}" for number, (name, words) in numbered)]
        prose = (
            f"{number}. {name}{'：' if chinese else ': '}{words}{'。' * chinese}\n"
            for number, (name, words) in numbered
        )
        text = "\n".join([f"# {_TITLES[chinese]}\n", *((f"|{line}|" for line in table) if as_table else prose)])
        path = self._work / f"{_TITLES[chinese]}.md"
        path.write_text(text, encoding="utf-8")
        return self._opened(DocParser(self._corpus.settings).parse(source_of([path])), path.name)

    def _changed(self, document: OpenDocument, text: str) -> OpenDocument:
        sections = tuple(replace(own, text_content=text[own.start : own.end]) for own in document.parse.sections)
        return self._opened(replace(document.parse, text=text, sections=sections), document.ref.name)

    def _opened(self, parse: Parse, name: str) -> OpenDocument:
        key = f"{PARSER_VERSION}-{crc32(parse.text.encode()):08x}"
        if not self._corpus.blobs.exists(parse_key(DEFAULT_TENANT, key)):
            self._corpus.blobs.write(parse_key(DEFAULT_TENANT, key), encode_parse(parse))
        return self._shards.open([DocumentRef(key, name, key)])[0]
