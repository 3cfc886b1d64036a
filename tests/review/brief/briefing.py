"""Tenders written in a test, and their briefs."""

from pincite.model.brief import Brief, BriefItem
from pincite.model.progress import ignore_progress
from pincite.review.brief.assembly import brief_of
from tests.asking import Desk, document


def tender(*blocks: str) -> str:
    return document("# 水泵采购项目招标文件", "项目编号：HX-2026-017", "请投标人仔细阅读。", *blocks)


def html_table(*rows: str) -> str:
    """Cells are parted by |. One that starts with ^2 spans two rows, and with >2 two columns."""

    def cell(text: str) -> str:
        span = {"^": "rowspan", ">": "colspan"}.get(text[:1])
        return f'<td {span}="{text[1]}">{text[2:]}</td>' if span else f"<td>{text}</td>"

    head, *body = ("".join(map(cell, row.split("|"))) for row in rows)
    return f"<table><tr>{head.replace('td', 'th')}</tr>{''.join(f'<tr>{row}</tr>' for row in body)}</table>"


def briefed(desk: Desk, *texts: str) -> Brief:
    refs = [desk.add(text, f"file{number}.md") for number, text in enumerate(texts, 1)]
    documents = desk.questions.shards.open(refs)
    brief = brief_of(documents, lambda question: desk.questions.ask(question, refs), ignore_progress)
    texts_by_id = {own.ref.document_id: own.parse.text for own in documents}
    for item in brief.items:
        assert bool(item.citations) == (item.status != "not_found"), item
        assert all(own.cited_text == texts_by_id[own.document_id][own.start : own.end] for own in item.citations)
    return brief


def of_kind(brief: Brief, kind: str) -> list[BriefItem]:
    return [item for item in brief.items if item.kind == kind]


def labels(brief: Brief, kind: str) -> list[str]:
    return [item.label for item in of_kind(brief, kind)]


def keyed(brief: Brief, key: str) -> BriefItem:
    [item] = [own for own in brief.items if own.key == key]
    return item


def values(brief: Brief) -> dict[str | None, object]:
    return {item.key: item.value.normal for item in brief.items if item.value and item.status == "answered"}


def codes(brief: Brief) -> list[str]:
    return [note.code for note in brief.notes]
